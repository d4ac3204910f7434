import { CHECK_NAMES } from "../project/capabilities";
import { someOf } from "../system/text";
import type { CheckResult } from "../tasks/receipt";
import { type Check, type CheckRun, type CheckSetting, ranNoTest, runCheck } from "./checks";
import { type FailedTest, nameOf } from "./runners/failed-test";
import { readFailures } from "./runners/failures";
import { matchKnown } from "./suites/known-failures";

const MAX_NAMES_KEPT = 200;
/** Such a command leaves tests unrun once one has failed. */
const STOPS_EARLY =
  /(?<!\bcd \S+ )&&|\s(-x|--exitfirst|--bail|--maxfail|--max-failures|--fail-?fast)\b|\bpnpm\s(?!.*--no-bail).*(-r|--recursive|--filter)\b|\bturbo\s(?!.*--continue)|\bcargo test\b(?!.*--no-fail-fast)/;

/**
 * Runs checks in order, up to the first that is not green. With `keepGoing`, every one runs, whatever came before.
 * `run` may return nothing for a check that it puts off.
 */
export async function runChecks<C extends Check>(
  checks: Iterable<C>,
  run: (check: C) => Promise<CheckRun | undefined>,
  { keepGoing = false } = {},
): Promise<(CheckRun & { check: C })[]> {
  const runs: (CheckRun & { check: C })[] = [];
  for (const check of checks) {
    // A command that was just green is not run again, unless it must run tests and ran none.
    const same = keepGoing ? undefined : runs.find(({ result }) => result.command === check.command);
    const outcome = same && isEnough(same.result, check) ? reused(same.result, check) : await run(check);
    if (outcome) runs.push({ ...outcome, check });
    if (outcome?.stop && !keepGoing) break;
  }
  return runs;
}

/** Whether a green result of the same command also satisfies this check. */
export function isEnough(result: CheckResult, check: Check): boolean {
  return !(check.needsTests && ranNoTest(result));
}

export function reused(result: CheckResult, { name }: Check): CheckRun {
  return { result: { ...result, name }, output: "" };
}

export interface Leniency {
  /** Tests that the config lists as failing. */
  known: readonly string[];
  /** Whether the work being judged added or edited a test. Its failure is never excused. */
  isOwn?: (name: string) => boolean;
  /** The tests that fail without the work. They decide which test is meant by an entry that has no file. */
  failedAtBase?: () => Promise<readonly string[]>;
  retry?: boolean;
}

/**
 * Runs a check, excusing known failures and flaky tests. The second try is of the whole command, since a test that
 * another one breaks would pass if it ran alone.
 */
export async function runLeniently(check: Check, setting: CheckSetting, leniency: Leniency): Promise<CheckRun> {
  const { isOwn = () => false, retry = true } = leniency;
  const isSuite = CHECK_NAMES.some((name) => name === check.name);
  const attempt = async (): Promise<{ run: CheckRun; failed: string[] }> => {
    const run = await runCheck(check, setting);
    const { stop, result, output } = run;
    if (stop?.outcome !== "refused" || !result.tests) return { run, failed: [] };
    const reported = readFailures(output, setting.cwd);
    const tests = reported.filter(({ isParent }) => !isParent);
    const excusable = isSuite && leniency.known.length > 0 ? tests.filter((test) => !isOwn(nameOf(test))) : [];
    const { certain, doubtful, nameless } = matchKnown(excusable, leniency.known, setting.cwd);
    const excused = [...certain, ...(await resolveDoubtful(doubtful, leniency, setting))];
    const failed = tests.map(nameOf).filter((name) => !excused.includes(name));
    if (excused.length > 0 && failed.length === 0 && result.tests.failed <= reported.length)
      return { run: excuse(run, excused), failed };
    const unclear = [...nameless, ...doubtful.map(nameOf)].filter((name) => failed.includes(name));
    if (unclear.length === 0) return { run, failed };
    const reason = `An entry in knownFailures fits more than one test, so it does not excuse: ${someOf(unclear)}`;
    const remedy = `${stop.remedy} If that test failed before this work, ${nameless.length > 0 ? "give it a name of its own, and " : ""}list it again: \`foreman scan --baseline\`.`;
    return { run: { ...run, stop: { ...stop, reasons: [...stop.reasons, reason], remedy } }, failed };
  };

  const first = await attempt();
  if (!retry || first.failed.length === 0 || first.failed.some(isOwn)) return first.run;
  setting.progress(`Failed: ${someOf(first.failed, 3)}. Trying once more`);
  const { run } = await attempt();
  if (run.stop) return run.stop.outcome === "refused" ? run : first.run;
  return { ...run, result: { ...run.result, flaky: first.failed.slice(0, MAX_NAMES_KEPT) } };
}

export function stopsAtFirstFailure(command: string): boolean {
  return STOPS_EARLY.test(command);
}

/** Which of the doubtful failures are excused. If the base cannot be run, an entry excuses one test at most. */
async function resolveDoubtful(
  doubtful: readonly FailedTest[],
  leniency: Leniency,
  setting: CheckSetting,
): Promise<string[]> {
  if (doubtful.length === 0) return [];
  setting.progress("An entry in knownFailures may fit several tests. `foreman scan --baseline` writes full names");
  const atBase = await leniency.failedAtBase?.();
  if (atBase) return doubtful.map(nameOf).filter((name) => atBase.includes(name));
  const entries = doubtful.map(({ shortNames }) => shortNames.join("\n"));
  return doubtful.filter((_, at) => entries.filter((entry) => entry === entries[at]).length === 1).map(nameOf);
}

function excuse(run: CheckRun, names: readonly string[]): CheckRun {
  const { stop, result } = run;
  if (!stop) return run;
  if (!stopsAtFirstFailure(result.command))
    return { ...run, stop: undefined, result: { ...result, knownFailures: names.slice(0, MAX_NAMES_KEPT) } };
  const remedy =
    "Only known failures showed, but this command stops at the first failure, so other tests did not run. Make it run them all, as with `pnpm -r --no-bail` or `turbo run --continue`.";
  return { ...run, stop: { ...stop, code: "tests-not-run", outcome: "unverified", remedy } };
}
