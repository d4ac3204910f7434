import { type Check, checksOf, holdsUnitTests } from "../../gate/checks";
import { runLeniently } from "../../gate/run-checks";
import { describeUnrun, UNRUN_REMEDY, unrunTests } from "../../gate/suites/unrun";
import type { Progress } from "../../gate/verdict";
import type { Project } from "../../project/project";
import { newlyFoundChecks } from "../../project/scan/scan";
import { withScratchFolder } from "../../system/files";
import { tryGit } from "../../system/git";
import type { Feature } from "../../tasks/feature";
import type { CheckResult } from "../../tasks/receipt";
import type { Fault } from "./fault";
import type { Settings } from "./range";

export interface Ran {
  checks: (CheckResult & { green: boolean })[];
  faults: Fault[];
}

/** Each distinct command runs once, whichever features share it. */
export async function runChecks(
  project: Project,
  settings: Settings,
  features: readonly Feature[],
  withProjectChecks: boolean,
  progress: Progress,
): Promise<Ran> {
  const tracked = tryGit(project.root, ["ls-files", "-z"])?.split("\0") ?? [];
  const checks = { ...newlyFoundChecks(project), ...settings.checks };
  const needsTests = holdsUnitTests(tracked, checks) ? "the project has tests" : undefined;
  const byCommand = new Map<string, { check: Check; ids: string[] }>();
  const enter = (check: Check, ids: string[]): void => {
    const entry = byCommand.get(check.command) ?? { check, ids: [] };
    entry.check.needsTests ??= check.needsTests;
    entry.ids.push(...ids);
    byCommand.set(check.command, entry);
  };
  const ofProject = checksOf({ checks, criteria: [] }, needsTests);
  for (const check of ofProject) enter(check, []);
  for (const { id, acceptance } of features) {
    for (const check of checksOf({ checks: {}, criteria: acceptance }))
      enter({ ...check, name: `${id} ${check.name}` }, [id]);
  }
  if (!withProjectChecks) for (const { command } of ofProject) byCommand.delete(command);

  return withScratchFolder(async (logFolder) => {
    const setting = { cwd: project.root, timeoutSeconds: settings.config.timeouts.check, logFolder, progress };
    const ran: Ran = { checks: [], faults: [] };
    const unrun = withProjectChecks ? unrunTests(project.root, tracked, Object.entries(checks)) : [];
    if (unrun.length > 0 && settings.config.allowUnrunTests)
      progress(`${describeUnrun(unrun)} allowUnrunTests allows it`);
    else if (unrun.length > 0)
      ran.faults.push({ kind: "unrun-tests", features: [], message: describeUnrun(unrun), remedy: UNRUN_REMEDY });
    for (const { check, ids } of byCommand.values()) {
      const { result, stop } = await runLeniently(check, setting, { known: settings.config.knownFailures });
      ran.checks.push({ ...result, green: !stop });
      if (!stop) continue;
      const { outcome, reasons, remedy, tail } = stop;
      const kind = outcome === "refused" ? "red" : "could-not-run";
      ran.faults.push({ kind, features: ids, message: reasons.join(" "), remedy, check: check.name, tail });
    }
    return ran;
  });
}
