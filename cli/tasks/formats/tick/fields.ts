import type { Markdown, Span } from "../../../system/markdown/markdown";
import { type Entry, holderOf, itemsOf, priorityOf, stateOf, type Task } from "./task";

const STATE = ["status"];
const PRIORITY = ["priority"];
const CLAIMANT = ["claimed_by"];
const OWNER = ["owner"];
const TAGS = ["tags"];
const DEPENDS_ON = ["depends on"];

/** What a task says in plain Markdown fields. */
export function plainFields(board: Markdown, entry: Entry): Omit<Task, "dialect" | "title" | "description"> {
  const state = board.field(STATE, entry);
  const holder = board.field(CLAIMANT, entry) ?? board.field(OWNER, entry);
  return {
    id: entry.id,
    state: stateOf(state?.value),
    priority: priorityOf(board.field(PRIORITY, entry)?.value),
    holder: holderOf(holder?.value),
    claimant: holderOf(board.field(CLAIMANT, entry)?.value),
    tags: plainTags(board, entry),
    dependsOn: listed(board, DEPENDS_ON, entry).flatMap((item) => item.match(/[A-Z][A-Z\d]*-\d+/g) ?? []),
    spans: { whole: { start: entry.start, end: entry.end }, state: state?.span, holder: holder?.span },
  };
}

export function plainTags(board: Markdown, entry: Entry): string[] {
  return listed(board, TAGS, entry);
}

/** The lines quoted with `>`, without the mark. */
export function quotedLines(board: Markdown, entry: Entry): string[] {
  return board.body(entry).flatMap(({ text }) => /^\s*> ?(.*)/.exec(text)?.[1] ?? []);
}

/** `Markdown.list` would take `[a]` for a template's placeholder. */
function listed(board: Markdown, labels: readonly string[], within: Span): string[] {
  const field = board.field(labels, within);
  return field ? itemsOf([field.value, ...field.below.map(({ text }) => text)].join("\n")) : [];
}
