import { CHECK_NAMES } from "../../project/capabilities";
import { someOf } from "../../system/text";
import { type Check, type CheckRun, type CheckSetting, runCheck } from "../checks";
import { failedTests } from "../runners/failures";

const MAX_NAMES_KEPT = 200;
/** Such a command leaves tests unrun once one has failed. */
const STOPS_EARLY =
  /(?<!\bcd \S+ )&&|\s(-x|--exitfirst|--bail|--maxfail|--fail-?fast)\b|\bpnpm\s(?!.*--no-bail).*(-r|--recursive|--filter)\b|\bturbo\s(?!.*--continue)|\bcargo test\b(?!.*--no-fail-fast)/;

export interface Leniency {
  /** Tests that the config lists as failing. */
  known: readonly string[];
  /** Whether the work being judged added or edited a test. Its failure is never excused. */
  isOwn?: (name: string) => boolean;
  retry?: boolean;
}

/**
 * Runs a check, excusing known failures and flaky tests. The second try is of the whole command, since a test that
 * another one breaks would pass if it ran alone.
 */
export async function runLeniently(check: Check, setting: CheckSetting, leniency: Leniency): Promise<CheckRun> {
  const { isOwn = () => false, retry = true } = leniency;
  const isSuite = CHECK_NAMES.some((name) => name === check.name);
  const known = new Set(isSuite ? leniency.known : []);
  const attempt = async (): Promise<{ run: CheckRun; failed: string[] }> => {
    const run = await runCheck(check, setting);
    const failed = run.stop?.outcome === "refused" && run.result.tests ? failedTests(run.output, setting.cwd) : [];
    const excused = failed.filter((name) => known.has(name) && !isOwn(name));
    if (failed.length > 0 && excused.length === failed.length) return { run: excuse(run, excused), failed: [] };
    return { run, failed: failed.filter((name) => !excused.includes(name)) };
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

function excuse(run: CheckRun, names: readonly string[]): CheckRun {
  const { stop, result } = run;
  if (!stop || (result.tests?.failed ?? 0) > names.length) return run;
  if (!stopsAtFirstFailure(result.command))
    return { ...run, stop: undefined, result: { ...result, knownFailures: names.slice(0, MAX_NAMES_KEPT) } };
  const remedy =
    "Only known failures showed, but this command stops at the first failure, so other tests did not run. Make it run them all, as with `pnpm -r --no-bail` or `turbo run --continue`.";
  return { ...run, stop: { ...stop, outcome: "unverified", remedy } };
}
