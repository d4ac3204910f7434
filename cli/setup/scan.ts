import { openProject } from "../features/loaded-list";
import { surveyTree } from "../features/work-in-progress";
import { checksOf, runCheck } from "../gate/checks";
import { stopsAtFirstFailure } from "../gate/run-checks";
import { failedTests } from "../gate/runners/failures";
import { type CiDifferences, compareWithCi } from "../gate/suites/ci-tests";
import { unrunTestsOnDisk } from "../gate/suites/unrun";
import { type CheckCommands, collectChecks, readChecks } from "../project/capabilities";
import { readConfig } from "../project/config";
import { logFolder, type Project } from "../project/project";
import { emptySlots, fillEmptySlots, type ScanResult, scan as scanProject } from "../project/scan/scan";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { someOf } from "../system/text";
import type { UnrunTests } from "../tasks/receipt";
import { proposeChecks } from "./plan/propose-checks";
import { setSetting } from "./settings";

export interface ScanOptions {
  force?: boolean;
  ai?: boolean;
  baseline?: boolean;
  agent?: string;
}

export interface Scanned extends ScanResult, CiDifferences {
  /** With `ai`: the commands that a model gave for empty slots. They are stored, and have not been run. */
  proposed?: CheckCommands;
  /** Proposals for `checks.<name>.affected`, where none is set. */
  affected: CheckCommands;
  baseline?: Baseline;
  /** Tests that no check runs, and whether the settings allow that. */
  unrunTests: UnrunTests[];
  allowUnrunTests: boolean;
}

export async function scan(session: Session, { force, ai, agent, baseline }: ScanOptions): Promise<Scanned> {
  const project = await openProject(session);
  const scanned = scanProject(project, { force });
  const { checks: settings, allowUnrunTests } = readConfig(project);
  const affected = collectChecks((name) =>
    settings[name]?.affected || scanned.kept.includes(name) ? undefined : scanned.detection.affected[name],
  );
  const recorded = baseline ? await recordBaseline(session, project) : undefined;
  const proposed = ai ? await askForMissingChecks(session, project, scanned, agent) : undefined;
  const checks = readChecks(project);
  const unrunTests = unrunTestsOnDisk(project.root, checks);
  const ci = compareWithCi(project.root, checks);
  return { ...scanned, checks, affected, baseline: recorded, proposed, unrunTests, allowUnrunTests, ...ci };
}

async function askForMissingChecks(
  session: Session,
  project: Project,
  { detection }: ScanResult,
  agent: string | undefined,
): Promise<CheckCommands> {
  const wanted = emptySlots(project);
  if (wanted.length === 0) return {};
  return fillEmptySlots(project, await proposeChecks(session, project, wanted, agent), detection);
}

export interface Baseline {
  knownFailures: string[];
  warnings: string[];
}

/** Lists in the config the tests that fail twice in a row on the committed code. */
async function recordBaseline(session: Session, project: Project): Promise<Baseline> {
  const { modified } = surveyTree(project);
  if (modified.length > 0) {
    throw new Failure(
      "refused",
      `A baseline is of committed code, and these have changed: ${someOf(modified)}.`,
      "Commit or stash them first.",
    );
  }
  const setting = {
    cwd: project.root,
    timeoutSeconds: readConfig(project).timeouts.check,
    logFolder: logFolder(project, ""),
    progress: session.progress,
  };
  const { test, e2e } = readChecks(project);
  const baseline: Baseline = { knownFailures: [], warnings: [] };
  for (const check of checksOf({ checks: { ...(test && { test }), ...(e2e && { e2e }) }, criteria: [] })) {
    const failures = async (): Promise<string[]> => {
      const { stop, output } = await runCheck(check, setting);
      const names = stop?.outcome === "refused" ? failedTests(output, project.root) : [];
      if (!stop || names.length > 0) return names;
      throw new Failure(
        "unavailable",
        `${stop.reasons[0]}, and named no failing test.`,
        `${stop.remedy} Log: ${stop.log}`,
      );
    };
    const first = await failures();
    const lasting = first.length > 0 ? (await failures()).filter((name) => first.includes(name)) : [];
    baseline.knownFailures.push(...lasting.sort());
    if (lasting.length > 0 && stopsAtFirstFailure(check.command))
      baseline.warnings.push(
        `The ${check.name} command stops at the first failure, so nothing is excused until it runs every test.`,
      );
  }
  setSetting(
    session,
    "knownFailures",
    baseline.knownFailures.length > 0 ? [JSON.stringify(baseline.knownFailures)] : undefined,
  );
  return baseline;
}
