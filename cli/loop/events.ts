import type { PullRequest } from "../features/pulls/pull-request";
import type { Code } from "../system/errors";
import type { Totals } from "../tasks/model-calls";
import type { Waiting } from "../tasks/order";

export interface RunOptions {
  /** Only this feature. */
  id?: string;
  /** One name, or several with commas. */
  implementer?: string;
  attempts?: number;
  /** In seconds. */
  maxTime?: number;
  maxFeatures?: number;
  /** In US dollars. */
  maxCost?: number;
  maxTokens?: number;
  parallel?: number;
  remote?: string;
  branch?: string;
  /** Open a pull request for each feature, or one for `branch`. */
  pr?: boolean;
  /** Work in the user's own tree, not in a worktree. */
  inPlace?: boolean;
  dryRun?: boolean;
}

/** `null`: no such cap. */
export interface Caps {
  attempts: number;
  failuresInARow: number;
  maxTimeSeconds: number;
  maxFeatures: number | null;
  maxCostUsd: number | null;
  maxTokens: number | null;
}

/** Only what the CLIs reported; `null` where none did. */
export type Spent = Omit<Totals, "callsOfUnknownTokens">;

/** How the work on one feature ended. */
export interface Ending {
  feature: string;
  /** `submitted`: on a board, an executor has submitted it for its audit. */
  outcome: "verified" | "submitted" | "failed" | "blocked";
  attempts: number;
  /** The commit of a verified feature. */
  commit: string | null;
  /** Why it failed or is blocked, and the branch that holds its work. */
  reason: string | null;
  parked: string | null;
  /** The turns and reviews that this run spent on it, and who took the turns. */
  usage: Totals & { implementers: string[] };
}

/** An ending, before the queue adds what it cost. */
export type Outcome = Omit<Ending, "usage">;

export interface Summary {
  /** `complete`: all that was asked for is verified. `stuck`: what remains cannot be handed out. `fatal`: see `error`. */
  stopped: "complete" | "stuck" | "max-time" | "max-features" | "max-cost" | "max-tokens" | "failures" | "fatal";
  /** A dry run that found nothing wrong is `complete`. */
  dryRun: boolean;
  error: { code: Code; message: string; remedy: string } | null;
  endings: Ending[];
  /** How many of the features asked for are still unfinished, and what the first of them wait for. */
  remaining: number;
  waiting: Waiting[];
  spent: Spent;
  durationMs: number;
  /** Only with `--pr`. */
  pullRequests?: PullRequest[];
  onBoard?: boolean;
}

interface OnFeature {
  /** From 1. */
  worker: number;
  feature: string;
}

/** The loop never prints. It emits these events, and commands/ shows them. */
export type RunEvent =
  | {
      type: "start";
      /** The first of `implementers`. */
      implementer: string;
      implementers: string[];
      reviewers: string[];
      workers: number;
      features: number;
      target: string;
      caps: Caps;
      onBoard?: boolean;
    }
  /** Progress that belongs to no feature, such as the preflight's. */
  | { type: "progress"; message: string }
  | { type: "warning"; message: string }
  | ({ type: "claimed"; description: string } & OnFeature)
  | ({ type: "step"; step: "implement" | "gate" | "land"; attempt: number; message: string } & OnFeature)
  | ({ type: "refused"; attempt: number; reasons: string[] } & OnFeature)
  | ({ type: "waiting"; seconds: number; why: string } & OnFeature)
  | ({ type: "ended"; worker: number; spent: Spent } & Ending)
  | ({ type: "pull-request" } & PullRequest)
  | ({ type: "summary" } & Summary);

export type Emit = (event: RunEvent) => void;
