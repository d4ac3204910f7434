import { type CheckCommands, readChecks } from "../project/capabilities";
import { emptySlots, fillEmptySlots, type ScanResult, scan as scanProject } from "../project/scan/scan";
import { type Caller, openProject } from "./workspace";

export interface ScanOptions {
  force?: boolean;
  ai?: boolean;
  agent?: string;
}

export interface Scanned extends ScanResult {
  /** With `ai`: the commands that a model gave for empty slots. They are stored, and have not been run. */
  proposed?: CheckCommands;
}

export async function scan(caller: Caller, { force, ai, agent }: ScanOptions): Promise<Scanned> {
  const project = await openProject(caller);
  const result = scanProject(project, { force });
  if (!ai) return result;
  const wanted = emptySlots(project);
  if (wanted.length === 0) return { ...result, proposed: {} };
  const { proposeChecks } = await import("./plan/propose-checks");
  const proposed = fillEmptySlots(project, await proposeChecks(caller, project, wanted, agent), result.detection);
  return { ...result, checks: readChecks(project), proposed };
}
