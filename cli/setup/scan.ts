import { openProject } from "../features/workspace";
import { unrunTestsOnDisk } from "../gate/suites/unrun";
import { type CheckCommands, collectChecks, readChecks } from "../project/capabilities";
import { readConfig } from "../project/config";
import type { Project } from "../project/project";
import { emptySlots, fillEmptySlots, type ScanResult, scan as scanProject } from "../project/scan/scan";
import type { Session } from "../project/session";
import type { UnrunTests } from "../tasks/receipt";
import type { Baseline } from "./baseline";

export interface ScanOptions {
  force?: boolean;
  ai?: boolean;
  baseline?: boolean;
  agent?: string;
}

export interface Scanned extends ScanResult {
  /** With `ai`: the commands that a model gave for empty slots. They are stored, and have not been run. */
  proposed?: CheckCommands;
  /** Proposals for `checks.<name>.affected`, where none is set. */
  affected: CheckCommands;
  baseline?: Baseline;
  /** Tests that no check runs, and whether the settings allow that. */
  unrunTests: UnrunTests[];
  allowUnrunTests: boolean;
}

export async function scan(session: Session, options: ScanOptions): Promise<Scanned> {
  const project = await openProject(session);
  const found = await findChecks(session, project, options);
  const { allowUnrunTests } = readConfig(project);
  return { ...found, unrunTests: unrunTestsOnDisk(project.root, found.checks), allowUnrunTests };
}

type Found = Omit<Scanned, "unrunTests" | "allowUnrunTests">;

async function findChecks(
  session: Session,
  project: Project,
  { force, ai, agent, baseline }: ScanOptions,
): Promise<Found> {
  const scanned = scanProject(project, { force });
  const { checks } = readConfig(project);
  const result: Found = {
    ...scanned,
    affected: collectChecks((name) =>
      checks[name]?.affected || scanned.kept.includes(name) ? undefined : scanned.detection.affected[name],
    ),
    baseline: baseline ? await (await import("./baseline")).recordBaseline(session, project) : undefined,
  };
  if (!ai) return result;
  const wanted = emptySlots(project);
  if (wanted.length === 0) return { ...result, proposed: {} };
  const { proposeChecks } = await import("./plan/propose-checks");
  const proposed = fillEmptySlots(project, await proposeChecks(session, project, wanted, agent), result.detection);
  return { ...result, checks: readChecks(project), proposed };
}
