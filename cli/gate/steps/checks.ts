import path from "node:path";
import { readLedger, updateLedger } from "../../backlog/ledger";
import { type CheckResult, checkResultSchema } from "../../backlog/receipt";
import type { Project } from "../../project/project";
import { type Change, differences } from "../change/change";
import { type Snapshot, takeSnapshot } from "../change/snapshot";
import { writePrint } from "../change/untracked";
import { type Check, checksOf, holdsUnitTests, ranNoTest, runCheck } from "../checks";
import { KeptResults } from "../results";
import type { Submission } from "../submission";
import type { Stop, Verdict } from "../verdict";

const MAX_TIMES_KEPT = 50;

type Checked = Pick<Verdict, "checks" | "newByProducts" | "stop"> & { rewritten: string[] };

/** Runs the checks up to the first that is not green, and works out what they did to the tree. */
export async function checksStep(submission: Submission, change: Change, snapshot: Snapshot): Promise<Checked> {
  const { project, terms, timeouts, logFolder, progress } = submission;
  const needsTests = whyTestsMustRun(submission, change);
  const kept = new KeptResults(project, "checks", checkResultSchema);
  const keyOf = ({ command }: Check | CheckResult): unknown => checkKey(snapshot.tree, project, command);
  const touched = touchedByProducts(project, snapshot, change.repository.top);

  const checks: CheckResult[] = [];
  let stop: Stop | undefined;
  let ranAny = false;
  const started = Date.now();
  const evidence = {
    folder: path.join(project.shared, "evidence", snapshot.tree.slice(0, 12)),
    base: change.repository.commonDir,
  };
  for (const check of [...checksOf(terms, needsTests), ...(await submission.regressions(change))]) {
    const known =
      checks.find(({ command }) => command === check.command) ?? (touched.size === 0 && kept.get(keyOf(check)));
    if (known && !(check.needsTests && ranNoTest(known))) {
      checks.push({ ...known, name: check.name });
      continue;
    }
    const run = await runCheck(check, {
      cwd: project.root,
      timeoutSeconds: timeouts.check,
      logFolder,
      evidence,
      progress,
    });
    checks.push(run.result);
    ranAny = true;
    stop = run.stop;
    if (stop) break;
  }
  if (needsTests && !terms.checks.test && !checks.some((check) => check.tests && !ranNoTest(check))) {
    stop ??= noTestCommand(needsTests);
  }

  if (ranAny)
    updateLedger(project, ({ checkTimes }) => ({
      checkTimes: [...checkTimes.slice(-MAX_TIMES_KEPT), [started, Date.now()]],
    }));

  const aftermath =
    ranAny || touched.size > 0
      ? surveyAftermath(submission, change, snapshot, touched)
      : { newByProducts: [], rewritten: [] };
  // Nothing is kept from a run with a red check, which may need an earlier one's output built afresh.
  if (ranAny && !stop && aftermath.rewritten.length === 0) for (const check of checks) kept.put(keyOf(check), check);
  return { checks, stop, ...aftermath };
}

export function checkKey(tree: string, project: Project, command: string): unknown {
  return [tree, project.prefix, command];
}

function whyTestsMustRun({ project, terms }: Submission, change: Change): string | undefined {
  if (terms.requiredTests.unit !== undefined) return "the feature requires tests";
  const { prefix } = project;
  const files = change
    .entries("base")
    .flatMap(({ path }) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  return holdsUnitTests(files, terms.checks) ? "the project had tests before this change" : undefined;
}

function noTestCommand(why: string): Stop {
  return {
    outcome: "refused",
    step: "checks",
    reasons: [`No test ran, though ${why}: foreman knows no test command.`],
    remedy: "Run `foreman scan`, or set testCommand in ai/capabilities.json.",
  };
}

/** By-products that someone has written to since the checks left them, with their present prints. */
function touchedByProducts(project: Project, snapshot: Snapshot, top: string): Map<string, string> {
  const left = new Map(readLedger(project).byProducts);
  const prints = snapshot.untracked["by-product"].map((file) => [file, writePrint(top, file)] as const);
  return new Map(prints.filter(([file, print]) => left.get(file) !== print));
}

/**
 * Files that appeared during the checks are by-products. One that someone has since edited, and that the checks
 * no longer write, has become work.
 */
function surveyAftermath(
  { project, work }: Submission,
  { repository }: Change,
  before: Snapshot,
  touched: ReadonlyMap<string, string>,
): Pick<Checked, "newByProducts" | "rewritten"> {
  let after = takeSnapshot(project, work);
  const judged = new Set(before.untracked.work);
  const newByProducts = after.untracked.work.filter((file) => !judged.has(file));
  const byProducts = [...after.untracked["by-product"], ...newByProducts]
    .map((file): [string, string] => [file, writePrint(repository.top, file)])
    .filter(([file, print]) => touched.get(file) !== print);
  updateLedger(project, () => ({ byProducts }));
  if (newByProducts.length > 0 || touched.size > 0) after = takeSnapshot(project, work);
  return { newByProducts, rewritten: differences(repository, before.tree, after.tree).map(({ path }) => path) };
}
