// The edits that record something in a task.md. Each returns the new text, and writes nothing.

import type { Markdown } from "../../system/markdown/markdown";
import { inert, inline } from "../../system/markdown/values";
import { RECORD, TASK } from "./labels";
import { type Actor, nameOf } from "./rules";

export type Values = [labels: readonly string[], value: string][];

/** Sets only the fields that the file already has. */
export function setExisting(file: Markdown, values: Values): Markdown {
  return values.reduce((edited, [labels, value]) => {
    const field = edited.field(labels);
    return field && field.value !== value ? edited.setField(field, value) : edited;
  }, file);
}

/** Sets a required field, adding it below the state if it is missing. */
export function setOrAdd(file: Markdown, labels: readonly [string, ...string[]], value: string): Markdown {
  const state = file.field(TASK.state);
  return state && !file.field(labels) ? file.addField(state, labels[0], value) : setExisting(file, [[labels, value]]);
}

export function setConclusion(file: Markdown, text: string): Markdown {
  return file.set(RECORD.conclusion, text) ?? file.append(["", `## ${RECORD.conclusion[0]}`, "", inert(text)]);
}

/** Adds a dated line to the task's history, if it has one. */
export function logChange(file: Markdown, at: string, actor: Actor, text: string): Markdown {
  const section = file.section(RECORD.changes);
  return section ? file.addLines(section, [`- ${at.slice(0, 10)} ${nameOf(actor)}: ${inline(text)}`]) : file;
}

/** The same for a line that must not be lost, such as the reason for an exception. It starts a history if needed. */
export function logAlways(file: Markdown, at: string, actor: Actor, text: string): Markdown {
  return logChange(withSection(file, RECORD.changes), at, actor, text);
}

export function withSection(file: Markdown, titles: readonly [string]): Markdown {
  return file.section(titles) ? file : file.append(["", `## ${titles[0]}`]);
}
