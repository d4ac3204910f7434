import type { Tier } from "../../project/tiers";
import { someOf } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import type { CheckResult, Finding } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Copy } from "../change/copy";
import type { ReviewerTests } from "../review/reviewer-tests";
import type { Evidence, Stop } from "../verdict";

/** The files that the gate judges: a git working tree (git.ts), or a folder of deliverables (folder.ts). */
export interface Work {
  /** Records the files as they are now. The record is valid until `use` returns. */
  withSnapshot<T>(use: (snapshot: WorkSnapshot) => Promise<T>): Promise<T>;
}

/** One version of the work, and the steps of the gate that depend on where it is stored. */
export interface WorkSnapshot {
  change: Change;
  /** A scratch folder, in which the reviewer gets the files. */
  copy: Copy;
  contents: Pick<Evidence, "tree" | "files" | "leftOut">;
  /** Where the paths of the checks' evidence start. */
  evidenceBase: string;
  /** Stricter than the task's own if the change holds another task's work. */
  tier: Tier;
  /** Why these files cannot be judged at all. */
  obstacle: Stop | undefined;
  /** What to do about a secret that the guard found. */
  secretRemedy: string;
  guard(isApproved: boolean): Finding[];
  /** Says what the terms ask for and the work does not have. It runs nothing. */
  lacks(): Stop | undefined;
  tryHooks?(): Promise<StepResult>;
  /** With `quickOnly`, the checks that were slow last time are put off. */
  runChecks(quickOnly: boolean): Promise<Checked>;
  replay?(checks: readonly CheckResult[]): Promise<Replayed>;
  /** Absent where there is no suite that a reviewer's test could join. */
  reviewerTests?: ReviewerTests;
  /** The verified features whose tests the change edits. */
  editedFeatures?(): Promise<Feature[]>;
  /** The files that have changed since the snapshot. */
  changedSince(): string[];
}

export interface StepResult {
  stop?: Stop;
  /** Judged files that the step changed, as a formatter does. The gate then starts again. */
  rewritten?: string[];
}

export interface Checked extends StepResult, Pick<Evidence, "checks" | "unrunTests"> {
  newByProducts?: string[];
  /** The names of the checks that have not run yet. */
  putOff?: string[];
}

export interface Replayed extends Pick<Evidence, "findings" | "replay" | "redProof"> {
  /** The output of the failed run behind a finding. */
  output?: Pick<Stop, "tail" | "log">;
}

/** How many files a receipt names as left out. */
export const MAX_LEFT_OUT = 200;

export function changedMeanwhile(files: readonly string[]): Stop {
  return {
    code: "files-changed",
    outcome: "refused",
    step: "snapshot",
    reasons: [`Files changed while the gate ran: ${someOf(files)}`],
    remedy: "Run it again, and leave the files alone until it ends.",
  };
}
