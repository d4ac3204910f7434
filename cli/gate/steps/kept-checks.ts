import * as z from "zod/mini";
import type { Project } from "../../project/project";
import { type CheckResult, checkResultSchema } from "../../tasks/receipt";
import { KeptResults } from "../results";

/** How a command did on the files that a `Change.print` names, if it was green there. */
export function knownGreen(project: Project, print: string, command: string): CheckResult | undefined {
  return greens(project).get([print, project.prefix, command]);
}

export function keepGreen(project: Project, print: string, result: CheckResult): void {
  greens(project).put([print, project.prefix, result.command], result);
}

export function forgetGreen(project: Project, print: string, command: string): void {
  greens(project).forget([print, project.prefix, command]);
}

/** How long a command took when it last ran, on whatever tree. */
export function lastDurationMs(project: Project, command: string): number {
  return durations(project).get([project.prefix, command]) ?? 0;
}

export function keepDuration(project: Project, command: string, durationMs: number): void {
  durations(project).put([project.prefix, command], durationMs);
}

function greens(project: Project): KeptResults<CheckResult> {
  return new KeptResults(project, "checks", checkResultSchema);
}

function durations(project: Project): KeptResults<number> {
  return new KeptResults(project, "durations", z.number());
}
