import type { Tier } from "../project/tiers";
import type { Feature } from "./feature";
import type { LogEntry } from "./log";
import type { Receipt } from "./receipt";

/** The states of a feature or a board's task in the report, the most urgent first. */
export const STATES = [
  "failed",
  "blocked",
  "approval",
  "review",
  "merge",
  "claimed",
  "working",
  "open",
  "verified",
  "dropped",
] as const;
export type State = (typeof STATES)[number];

export interface Item extends Pick<Feature, "id" | "description" | "acceptance" | "dependsOn" | "tags" | "notes"> {
  state: State;
  tier: Tier;
  holder: string | null;
  /** The reasons for its last refusal. */
  refusal: string[];
  receipt: Receipt | null;
  /** Where the paths of its receipt's evidence start. */
  evidenceBase: string;
}

/** Something that waits for a person. */
export interface Need {
  kind: State | "error";
  /** The feature, task or workstream, if it is about one. */
  id: string | null;
  detail: string;
  /** What to do before the command, or instead of it. */
  advice: string | null;
  command: string;
  /** The team member that it is about, if any. */
  member?: string;
}

/** The report's data from one feature list, tick.md or board. */
export interface Backlog {
  goal: string;
  items: Item[];
  needs: Need[];
  /** Oldest first. */
  log: LogEntry[];
}

export interface Progress {
  /** How many were passing from each moment on. Times are in milliseconds. */
  points: { at: number; passing: number }[];
  refusals: number[];
  /** Those that pass with no record of when, and so count from the start. */
  undated: number;
}

/** By SHA-256: the picture as a data URL, or why it is not on the page. */
export type Screenshots = Map<
  string,
  { url: string } | { absent: "missing" | "changed" | "not-a-picture" | "too-large" | "no-room" }
>;

/** Reads one part. If that fails, the page shows the error, and still shows the other parts. */
export type TryRead = <T>(read: () => T | Promise<T>) => Promise<T | undefined>;

export function isPassing({ state }: Item): boolean {
  return state === "verified" || state === "claimed";
}
