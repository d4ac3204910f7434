import type { Section, Span } from "../../../system/markdown/markdown";
import { labelKey } from "../../../system/markdown/parse";
import { itemText, meansNone } from "../../../system/markdown/values";

export type TaskState = "backlog" | "todo" | "in_progress" | "review" | "done" | "blocked" | "reopened";
type TaskPriority = (typeof PRIORITIES)[number];

/** A task on a project's board, whichever dialect it is written in. */
export interface Task {
  dialect: "structured" | "free-form" | "untitled" | "checklist";
  /** A checklist has none. */
  id?: string;
  title: string;
  description: string;
  state: TaskState;
  priority?: TaskPriority;
  /** Who has claimed it (`claimant`), or else its owner. */
  holder?: string;
  claimant?: string;
  tags: string[];
  dependsOn: string[];
  /** Why some of it may be misread. */
  fault?: string;
  /** Where the whole task is, and the words that decide its state and its holder, if it has them. */
  spans: { whole: Span; state?: Span; holder?: Span; data?: Span };
}

/** From a heading that starts with a task's id to the end of that task. */
export interface Entry extends Section {
  id: string;
  /** What follows the id. */
  caption: string;
  /** Its `yaml` fence. */
  data?: Span;
}

export const PRIORITIES = ["urgent", "high", "medium", "low"] as const;
/** How each state is written, in English and in Chinese. */
const STATE_WORDS: [TaskState, RegExp][] = [
  ["done", /^(done|completed?|已完成)/],
  ["in_progress", /^(in progress|进行中)/],
  ["review", /^(in )?review/],
  ["blocked", /^(blocked|等待中)/],
  ["backlog", /^backlog/],
  ["reopened", /^reopened/],
];

/** An unknown word counts as "todo", so that the task stays visible. */
export function stateOf(text = ""): TaskState {
  const key = labelKey(text).replace(/^\P{L}+/u, "");
  return STATE_WORDS.find(([, words]) => words.test(key))?.[0] ?? "todo";
}

export function priorityOf(text = ""): TaskPriority | undefined {
  const level = /\bP([0-3])\b/i.exec(text)?.[1];
  return level ? PRIORITIES[Number(level)] : PRIORITIES.find((word) => text.toLowerCase().includes(word));
}

export function holderOf(text = ""): string | undefined {
  return meansNone(text) || /^unassigned$/i.test(text) ? undefined : text;
}

/** The items of `a, b`, of `[a, b]`, or of a list with one on each line. */
export function itemsOf(text: string): string[] {
  return text
    .split(/[,，、\n[\]]/)
    .map((item) => itemText(item.trim()).replace(/^#/, ""))
    .filter((item) => !meansNone(item));
}
