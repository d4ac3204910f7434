import { someOf } from "../../system/text";
import { commandOf } from "../../tasks/feature";
import { formatOf } from "../../tasks/format";
import { changesBehaviour, type Kind } from "../../tasks/kinds";
import { type Change, linesNotIn } from "../change/change";
import { addedTests, compareTests } from "../guard/test-cases";
import { ADHOC_ID, type Policy, type Submission } from "../submission";
import { isTestFile } from "../test-files";
import type { Evidence, Stop } from "../verdict";
import { filesIn } from "./file-roles";
import { howToSetKind } from "./fit";

type Task = Pick<Submission, "project" | "terms">;

/** The kind whose proof the work needs. A `build` or `chore` that edits the product is held to that of `feat`. */
function kindToProve({ project, terms: { kind = "feat" } }: Task, change: Change): Kind {
  const editsProduct = (kind === "build" || kind === "chore") && filesIn("product", change, project.prefix).length > 0;
  return editsProduct ? "feat" : kind;
}

/** Whether `tdd strict` asks this work for a test that fails without it. */
export function needsRedTest(task: Task, change: Change): boolean {
  return changesBehaviour(kindToProve(task, change));
}

/** The files whose tests ought to fail without the change. A fix often only adds an assertion to an old test. */
export function provingTests({ project, terms }: Task, change: Change): string[] {
  const added = addedTests(change).map(({ path }) => path);
  if (added.length > 0 || terms.kind !== "fix") return added;
  return filesIn("test", change, project.prefix).flatMap(({ path, after }) => (after && isTestFile(path) ? path : []));
}

/** Whether the work passes only if a test is seen to fail without it. */
export function dependsOnRedProof({ terms: { kind, tier, criteria } }: Task): boolean {
  return kind === "fix" && tier === "light" && !criteria.some(commandOf);
}

/** Whether all the new tests are inside source files. Such tests cannot be run against the old code. */
export function addsOnlyInlineTests(change: Change): boolean {
  const added = addedTests(change);
  return added.length > 0 && !added.some(({ path }) => isTestFile(path));
}

/** The light tier's verdict. With no reviewer, green checks that the work added nothing to say nothing about it. */
export function missingProof(
  task: Task,
  id: string,
  change: Change,
  { lightNeeds }: Policy,
  evidence: Evidence,
): Stop | undefined {
  const { project, terms } = task;
  if (lightNeeds === "nothing" || terms.criteria.some(commandOf)) return undefined;
  const how = id === ADHOC_ID ? "--run COMMAND" : formatOf(project).howToAddCommand(id, project.list.name);
  if (lightNeeds === "command")
    return noProof(
      "Nothing shows that this light task is done: it has no `run:` criterion.",
      `Add a criterion that foreman can run: ${how}. Or take it off the light tier, so that it is reviewed.`,
    );
  if (!terms.kind) {
    if ((terms.checks.test ?? terms.checks.e2e) !== undefined && addedTests(change).length > 0) return undefined;
    return noProof(
      "Nothing shows that this change works on the light tier: it has no `run:` criterion, and adds no test that runs.",
      `Add a test for it, or a criterion that foreman can run: ${how}.`,
    );
  }
  const [why, fix] = lackOfProof(task, change, evidence) ?? [];
  if (!why) return undefined;
  return noProof(
    `Nothing proves this \`${terms.kind}\` change on the light tier: ${why}.`,
    `${fix}, or add a criterion that foreman can run: ${how}. If it is another kind of work, say which: ${howToSetKind(id)}.`,
  );
}

function noProof(reason: string, remedy: string): Stop {
  return { code: "no-proof", outcome: "unverified", step: "review", reasons: [reason], remedy };
}

function lackOfProof(task: Task, change: Change, evidence: Evidence): [why: string, fix: string] | undefined {
  const { project, terms } = task;
  const kind = kindToProve(task, change);
  if (change.isEmpty) return ["nothing has changed", "Make the change"];
  if (kind === "docs") return undefined;

  const hasRun = evidence.checks.some(({ name, tests }) => /^(test|e2e)$/.test(name) && tests?.passed !== 0);
  if (kind === "feat") {
    if (hasRun && addedTests(change).length > 0) return undefined;
    const product = kind === terms.kind ? [] : filesIn("product", change, project.prefix).map(({ path }) => path);
    const edits = product.length > 0 ? `edits the product (${someOf(product, 3)}), and ` : "";
    return [`it ${edits}adds no test that runs`, "Add a test for it"];
  }
  if (!hasRun && kind !== "chore") return ["no test ran", "Give the project a test command"];
  if (kind === "fix") {
    const { result, detail = "the new tests were not tried without it" } = evidence.redProof ?? {};
    if (result === "red" || addsOnlyInlineTests(change)) return undefined;
    return [detail, "Add a test that fails without the fix"];
  }
  if (kind === "test")
    return filesIn("test", change, project.prefix).length > 0 ? undefined : ["it edits no test", "Add the tests"];
  const edited = editedTests(change, project.prefix);
  return edited.length > 0
    ? [`it edits existing tests, in ${someOf(edited, 3)}`, "Leave those tests as they were"]
    : undefined;
}

/** Files in which an existing test, or what it uses, was edited or removed. Adding a test edits none. */
function editedTests(change: Change, prefix: string): string[] {
  const { kept, lost } = compareTests(change);
  const words = ({ source, body }: (typeof lost)[number]): string => source.slice(body).replace(/\s+/g, " ");
  const tests = [...lost, ...kept.flatMap(([was, is]) => (was.parent || words(was) === words(is) ? [] : was))];
  const files = filesIn("test", change, prefix).filter(({ before, after }) => {
    if (!before || before.id === after?.id) return false;
    const [was, is] = [change.text(before), change.text(after)];
    return was === undefined || linesNotIn(was, is).length > 0;
  });
  return [...new Set([...tests.map(({ source }) => source.path), ...files.map(({ path }) => path)])];
}
