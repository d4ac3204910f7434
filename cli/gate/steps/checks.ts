import path from "node:path";
import { type CheckResult, checkResultSchema } from "../../backlog/receipt";
import type { Project } from "../../project/project";
import type { Change } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import { type Check, checksOf, holdsUnitTests, ranNoTest, runCheck } from "../checks";
import { KeptResults } from "../results";
import type { Submission } from "../submission";
import type { Stop, Verdict } from "../verdict";
import { watchByProducts } from "./by-products";

type Checked = Pick<Verdict, "checks" | "newByProducts" | "stop"> & { rewritten: string[] };

/** Runs the checks up to the first that is not green, and works out what they did to the tree. */
export async function checksStep(submission: Submission, change: Change, snapshot: Snapshot): Promise<Checked> {
  const { project, terms, timeouts, logFolder, progress } = submission;
  const needsTests = whyTestsMustRun(submission, change);
  const kept = new KeptResults(project, "checks", checkResultSchema);
  const keyOf = ({ command }: Check | CheckResult): unknown => checkKey(snapshot.tree, project, command);
  const watch = watchByProducts(submission, change, snapshot);

  const checks: CheckResult[] = [];
  let stop: Stop | undefined;
  let ranAny = false;
  const evidence = {
    folder: path.join(project.shared, "evidence", snapshot.tree.slice(0, 12)),
    base: change.repository.commonDir,
  };
  for (const check of [...checksOf(terms, needsTests), ...(await submission.regressions(change))]) {
    const known = checks.find(({ command }) => command === check.command) ?? (watch.mayReuse && kept.get(keyOf(check)));
    if (known && !(check.needsTests && ranNoTest(known))) {
      checks.push({ ...known, name: check.name });
      continue;
    }
    watch.beforeCheck();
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

  const aftermath = watch.finish(ranAny);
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
