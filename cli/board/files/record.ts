import type { Markdown } from "../../system/markdown/markdown";
import { asValue, inert, inline } from "../../system/markdown/values";
import type { Actor } from "./rules";
import { TASK, type Task } from "./task";

/** The labels and headings of task.md that moves write to. */
export const RECORD = {
  assignedTo: ["分配给"],
  assignedAt: ["分配时间"],
  startedAt: ["开始时间"],
  finishedAt: ["完成时间"],
  conclusion: ["当前结论"],
  attempts: ["执行批次记录"],
  changes: ["变更记录"],
} as const;

export type Values = [labels: readonly string[], value: string][];

/** Whether a task is in the 1.1 revision or after, which has a folder, a notice and a row for each attempt. */
export function isLater({ file }: Pick<Task, "file">): boolean {
  return Boolean(file.section(RECORD.attempts) ?? (file.field(TASK.attempt) && file.field([TASK.type[0]])));
}

export function attemptOf(task: Task): string {
  return task.attempt ?? "a1";
}

/** Where this attempt's files go in `output`, `workspace` or `logs`, from the task's folder. */
export function attemptFolder(task: Task, name: string): string {
  return isLater(task) ? `${name}/att-${attemptOf(task).replace(/\W/g, "")}/` : `${name}/`;
}

/** What follows `NOTICE-` or an event's type in a file's name. */
export function mailStem(task: Task): string {
  return isLater(task) ? `${task.project}-${task.name}-${attemptOf(task).replace(/\W/g, "")}` : task.name;
}

export function nameOf(actor: Actor): string {
  return actor.name ?? "owner";
}

/** Sets those of the fields that the file has. */
export function setPresent(file: Markdown, values: Values): Markdown {
  return values.reduce((edited, [labels, value]) => {
    const field = edited.field(labels);
    return field && field.value !== value ? edited.setField(field, value) : edited;
  }, file);
}

/** Sets a field that cannot be done without, adding it below the state where the file lacks it. */
export function setOrAdd(file: Markdown, labels: readonly [string, ...string[]], value: string): Markdown {
  const state = file.field(TASK.state);
  return state && !file.field(labels) ? file.addField(state, labels[0], value) : setPresent(file, [[labels, value]]);
}

export function conclude(file: Markdown, text: string): Markdown {
  return file.set(RECORD.conclusion, text) ?? file.append(["", `## ${RECORD.conclusion[0]}`, "", inert(text)]);
}

/** Adds a dated line to the task's history, where it keeps one. */
export function logChange(file: Markdown, at: string, actor: Actor, text: string): Markdown {
  const section = file.section(RECORD.changes);
  return section ? file.addLines(section, [`- ${at.slice(0, 10)} ${nameOf(actor)}: ${inline(text)}`]) : file;
}

/** Adds a row to the table of attempts, where the task has one. Rows are never changed. */
export function logAttempt(file: Markdown, task: Task, at: string, result: string): Markdown {
  const section = file.section(RECORD.attempts);
  if (!section) return file;
  const started = file.field(RECORD.startedAt)?.value ?? "-";
  const cells = [attemptOf(task), task.assignee, started, at, result, attemptFolder(task, "output")];
  const last = file.body(section).findLast(({ text }) => text.trimStart().startsWith("|"));
  const row = [`| ${cells.join(" | ")} |`];
  return last ? file.insertAfter(last, row) : file.addLines(section, row);
}

/** A new notice or event: a title, and sections of fields. Those with no value are left out. */
export function mailText(title: string, sections: Record<string, Record<string, string | undefined>>): string {
  const blocks = Object.entries(sections).flatMap(([heading, fields]) => {
    const lines = Object.entries(fields).flatMap(([key, value]) =>
      value === undefined ? [] : `- ${key}: ${asValue(value, { wrapping: "", inFrontMatter: false })}`,
    );
    return lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [];
  });
  return `${[`# ${title}`, ...blocks].join("\n\n")}\n`;
}
