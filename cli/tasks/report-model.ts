import { type Config, readConfig } from "../project/config";
import type { Finding } from "../project/findings";
import type { Project } from "../project/project";
import type { Tier } from "../project/tiers";
import { asFailure, type Failure } from "../system/errors";
import { shellWord } from "../system/text";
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
  /** On a board, its project. */
  project?: string;
  /** As in a `Need`. */
  folder?: string;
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
  /** The folder of its backlog, if that is not the one that commands use without `-C`. */
  folder?: string;
  /** A robot who can do it in the owner's place. Only the report shows such a need. */
  robot?: string;
}

/** One line about a board, a feature list, a tick.md, the workstreams or the team. */
export interface Summary {
  kind: "board" | "list" | "workstreams" | "team";
  name: string;
  text: string;
  /** How many of its tasks or features are not finished. */
  open: number;
  /** The command that goes on with it. */
  next: string;
}

/** What `status`, `context` and `report` show of one backlog or layout. */
export interface Part<Details> {
  summary?: Summary;
  needs: Need[];
  /** What the report shows in place of `needs`, if that is more. */
  allNeeds?: Need[];
  /** What only the report shows. It is slower to read. */
  details: () => Details | Promise<Details>;
}

/** The report's data from one feature list, tick.md or board. */
export interface Backlog {
  goal: string;
  items: Item[];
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

/** Collects what could not be read, so that one bad file hides nothing else. */
export class Faults {
  readonly all: Failure[] = [];
  /** The settings could not be read. */
  badSettings = false;

  readonly add = (error: unknown): undefined => {
    this.all.push(asFailure(error));
  };

  try<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      return this.add(error);
    }
  }
}

/** For looking only. A mistake in the settings is a fault, and the defaults stand in. */
export function configOrDefaults(project: Project, faults: Faults): Config {
  const config = faults.try(() => readConfig(project));
  faults.badSettings ||= !config;
  return config ?? readConfig(undefined);
}

export function isPassing({ state }: Item): boolean {
  return state === "verified" || state === "claimed";
}

export function errorNeed({
  message,
  remedy,
  member,
  command,
}: Pick<Finding, "message" | "remedy" | "member" | "command">): Need {
  const advice = command ? null : remedy;
  return { kind: "error", id: null, detail: message, member, advice, command: command ?? "foreman doctor" };
}

/** A command of foreman or of git, made to run in another folder. */
export function commandIn(folder: string | undefined, command: string): string {
  return folder ? command.replace(/^\w+/, (program) => `${program} -C ${shellWord(folder)}`) : command;
}

/** An id that is unique among all backlogs. */
export function idIn(folder: string | undefined, id: string): string {
  return folder ? `${folder}: ${id}` : id;
}
