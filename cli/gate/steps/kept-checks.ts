import * as z from "zod/mini";
import { type CheckResult, checkResultSchema } from "../../tasks/receipt";
import { KeptResults, type ResultScope } from "../results";

/** How a command did on the files that a `Change.print` names, if it was green there. */
export function knownGreen(scope: ResultScope, print: string, command: string): CheckResult | undefined {
  return greens(scope).get([print, scope.project.prefix, command]);
}

export function keepGreen(scope: ResultScope, print: string, result: CheckResult): void {
  greens(scope).put([print, scope.project.prefix, result.command], result);
}

export function forgetGreen(scope: ResultScope, print: string, command: string): void {
  greens(scope).forget([print, scope.project.prefix, command]);
}

/** How long a command took when it last ran, on whatever tree. */
export function lastDurationMs(scope: ResultScope, command: string): number {
  return durations(scope).get([scope.project.prefix, command]) ?? 0;
}

export function keepDuration(scope: ResultScope, command: string, durationMs: number): void {
  durations(scope).put([scope.project.prefix, command], durationMs);
}

function greens(scope: ResultScope): KeptResults<CheckResult> {
  return new KeptResults(scope, "checks", checkResultSchema);
}

function durations(scope: ResultScope): KeptResults<number> {
  return new KeptResults(scope, "durations", z.number());
}
