import path from "node:path";
import picomatch from "picomatch";
import type { CheckResult, UnrunTests } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import { readBlobs } from "../change/trees";
import { type Check, type CheckRun, checksOf, holdsUnitTests, ranNoTest } from "../checks";
import { looksEndToEnd } from "../code-files";
import { addedTests } from "../guard/test-cases";
import type { Place, ScratchRunner } from "../replay/scratch-runner";
import { forgetGreen, keepDuration, keepGreen, knownGreen, lastDurationMs } from "../results";
import { isEnough, reused, runChecks, runLeniently } from "../run-checks";
import type { Submission } from "../submission";
import { affectedCommand, selectedNothing } from "../suites/affected";
import { isCoveredBy } from "../suites/covered";
import { ownTests } from "../suites/own-tests";
import { UNRUN_REMEDY, unrunTests } from "../suites/unrun";
import { isTestFile } from "../test-files";
import type { Stop } from "../verdict";
import { describeUnrun } from "../verdict";
import type { GitSubmission } from "../work/git";
import type { Checked } from "../work/work";
import { regressionChecks } from "./backlog";
import { watchByProducts } from "./by-products";
import { withBaseResult } from "./red-at-base";

/**
 * Runs the checks up to the first that is not green, and works out what they did to the tree. With `quickOnly`, those
 * that were slow last time are put off.
 */
export async function checksStep(
  submission: GitSubmission,
  change: Change,
  snapshot: Snapshot,
  scratchRunner: ScratchRunner,
  quickOnly: boolean,
): Promise<Checked> {
  const { project, feature, terms, timeouts, work, backlog } = submission;
  const needsTests = whyTestsMustRun(submission, change);
  const watch = watchByProducts(submission, change, snapshot);
  const placeFor = scratchRunner.placeForChecks();
  const putOff: string[] = [];
  const ran: CheckRun[] = [];
  const regressions = feature ? await regressionChecks(backlog, feature.id, change) : [];
  const suites: CheckResult[] = [];
  const suiteCovering = (check: Check): CheckResult | undefined =>
    suites.find((suite) => regressions.includes(check) && isCoveredBy(suite, check.command, change, project.prefix));

  const runs = await runChecks([...checksOf(terms, needsTests), ...regressions], async (check) => {
    const suite = suiteCovering(check);
    if (suite) {
      submission.progress(`Not running ${check.name}: the suite has just passed its tests`);
      return reused(suite, check);
    }
    const template = terms.affected[check.name];
    const partial = template && affectedCommand(template, change, project.prefix, work, submission.progress);
    const known =
      watch.mayReuse &&
      (knownGreen(submission, change.hash("tree"), check.command) ??
        (partial && knownGreen(submission, change.hash("tree"), partial)));
    if (known && isEnough(known, check)) {
      if (check.name === "test") suites.push(known);
      return reused(known, check);
    }
    const usual = (partial && template) || check.command;
    // Whatever follows a build may need what it makes.
    if (quickOnly && (putOff.includes("build") || lastDurationMs(submission, usual) > timeouts.slow * 1000)) {
      putOff.push(check.name);
      return undefined;
    }
    watch.beforeCheck();
    const run = await runOne(submission, change, scratchRunner, check, partial, await placeFor(check));
    if (!run.stop) keepDuration(submission, run.result.affected ? usual : check.command, run.result.durationMs);
    if (check.name === "test") suites.push(run.result);
    ran.push(run);
    return run;
  });
  const checks = runs.map(({ result }) => result);

  const effects = watch.finish(ran.length > 0);
  for (const { result, stop } of effects.rewritten.length === 0 ? ran : [])
    if (!stop) keepGreen(submission, change.hash("tree"), result);
  const last = ran.at(-1);
  let stop = last?.stop && (await withBaseResult(submission, change, scratchRunner, last, last.stop));
  // A red check may be caused by missing build output.
  if (stop && terms.checks.build) forgetGreen(submission, change.hash("tree"), terms.checks.build);
  const ranTests = checks.some((check) => check.tests && !ranNoTest(check));
  const isRequired = terms.requiredTests.unit !== undefined;
  if (isRequired && !terms.checks.test && !ranTests && putOff.length === 0) stop ??= NO_TEST_COMMAND;
  const unrun = stop ? [] : testsLeftOut(submission, change);
  if (unrun.length > 0 && !terms.allowUnrunTests)
    stop = {
      code: "tests-not-run",
      outcome: "refused",
      step: "checks",
      reasons: [describeUnrun(unrun)],
      remedy: UNRUN_REMEDY,
    };
  return { checks, stop, putOff, unrunTests: unrun.length > 0 ? unrun : undefined, ...effects };
}

/** Runs the command that stands in for a check, if there is one and it finds anything to run, or else the check. */
async function runOne(
  submission: Submission,
  change: Change,
  scratchRunner: ScratchRunner,
  check: Check,
  partial?: string,
  place?: Place,
): Promise<CheckRun> {
  const { project, terms, timeouts, logFolder, progress } = submission;
  const evidence = {
    folder: path.join(project.shared, "evidence", change.tree.slice(0, 12)),
    base: change.repository.commonDir,
  };
  const setting = { cwd: project.root, timeoutSeconds: timeouts.check, logFolder, evidence, progress, ...place };
  const failedAtBase = async (): Promise<string[]> => {
    const base = { label: "the base", entries: change.entries("base"), newCode: false };
    return (await scratchRunner.run({ ...check, durationMs: Number.POSITIVE_INFINITY }, base)).failures;
  };
  const leniency = { known: terms.knownFailures, isOwn: (name: string) => ownTests(change)(name), failedAtBase };
  const run = partial && (await runLeniently({ ...check, command: partial }, setting, leniency));
  if (!run || selectedNothing(run)) return runLeniently(check, setting, leniency);
  return { ...run, result: { ...run.result, affected: true } };
}

function whyTestsMustRun({ project, terms }: Submission, change: Change): string | undefined {
  if (terms.requiredTests.unit !== undefined) return "the feature requires tests";
  const files = filesOf(change, "base", project.prefix);
  return holdsUnitTests(files, terms.checks) ? "the project had tests before this change" : undefined;
}

/** The base's tests count too, so that deleting tests that nothing ran does not help. */
function testsLeftOut({ project: { root, prefix }, fixed, terms }: Submission, change: Change): UnrunTests[] {
  const checks = Object.entries(terms.checks);
  const present = unrunTests(root, filesOf(change, "tree", prefix), checks);
  const deleted = change.files.flatMap(({ before, after }) => (before && !after ? before : []));
  if (present.length > 0 || deleted.length === 0) return present;
  const read = (file: string): string | undefined => {
    const entry = deleted.find(({ path }) => path === prefix + file);
    return entry && readBlobs(change.repository, [entry.id]).get(entry.id)?.toString();
  };
  return unrunTests(root, filesOf(change, "base", prefix), [...checks, ...Object.entries(fixed.checks)], read);
}

function filesOf(change: Change, side: "base" | "tree", prefix: string): string[] {
  return change.entries(side).flatMap(({ path }) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
}

const NO_TEST_COMMAND: Stop = {
  code: "tests-not-run",
  outcome: "refused",
  step: "checks",
  reasons: ["No test ran, though the feature requires tests: foreman knows no test command."],
  remedy: "Run `foreman scan`, or `foreman config checks.test.command '<command>'`.",
};

/** Checks a feature's `testRequirements` and `e2eTags`, before anything is run. */
export function missingTests({ project: { prefix }, terms }: Submission, change: Change): Stop | undefined {
  const { unit, e2e } = terms.requiredTests;
  if ((e2e !== undefined || terms.e2eTags.length > 0) && !terms.checks.e2e) {
    return {
      code: "check-could-not-run",
      outcome: "unverified",
      step: "checks",
      reasons: ["The feature has to be seen working end to end, and foreman knows no e2e command."],
      remedy: "Add an e2e script and run `foreman scan`, or run `foreman config checks.e2e.command '<command>'`.",
    };
  }
  if (unit === undefined && e2e === undefined) return undefined;

  const files = filesOf(change, "tree", prefix);
  // Code that is judged as it stands has no new tests; those that it has will do.
  const brought = change.isEmpty ? files.filter(isTestFile) : addedTests(change).map(({ path }) => path);
  const reasons = Object.entries({ unit, e2e }).flatMap(([kind, pattern]) => {
    if (pattern === undefined) return [];
    if (pattern !== "")
      return files.some((file) => picomatch.isMatch(file, pattern, { dot: true }))
        ? []
        : `It requires ${kind} tests, and no file matches ${pattern}`;
    return brought.some((file) => kind === "unit" || looksEndToEnd(file))
      ? []
      : `It requires ${kind} tests, and the change adds none`;
  });
  return reasons.length > 0
    ? { code: "tests-missing", outcome: "refused", step: "checks", reasons, remedy: "Write those tests." }
    : undefined;
}
