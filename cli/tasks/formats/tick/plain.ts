import type { Line, Markdown, Span } from "../../../system/markdown/markdown";
import { inline } from "../../../system/markdown/values";
import { checklistRows, hasStateHeadings, moveRow, type RowState } from "./checklist";
import { type Entry, holderOf, itemsOf, priorityOf, stateOf, type Task, type TaskState } from "./task";

// The dialects of tick.md that use no YAML: free-form, untitled and checklist.

const SUFFIX = /(?:✅|🔲|🔄|⏸|🔍)\ufe0f? *(?:COMPLETED?|DONE|TODO|IN PROGRESS|BLOCKED|(?:IN )?REVIEW)$/iu;
const OWN_FIELDS = /^(status|priority|owner|claimed by|depends on|blocks|tags|due)$/;

const WORDS: Record<TaskState, { word: string; badge: string; row: RowState; zh?: string }> = {
  backlog: { word: "Backlog", badge: "🔲 TODO", row: "todo", zh: "待办" },
  todo: { word: "Todo", badge: "🔲 TODO", row: "todo", zh: "待办" },
  reopened: { word: "Reopened", badge: "🔲 TODO", row: "todo", zh: "待办" },
  in_progress: { word: "In Progress", badge: "🔄 IN PROGRESS", row: "doing", zh: "进行中" },
  review: { word: "Review", badge: "🔍 REVIEW", row: "todo" },
  blocked: { word: "Blocked", badge: "⏸️ BLOCKED", row: "waiting", zh: "等待中" },
  done: { word: "Done", badge: "✅ COMPLETE", row: "done", zh: "已完成" },
};

export function plainTags(board: Markdown, entry: Entry): string[] {
  return listed(board, ["tags"], entry);
}

/** The lines quoted with `>`, without the mark. */
export function quotedLines(board: Markdown, entry: Entry): string[] {
  return board.body(entry).flatMap(({ text }) => /^\s*> ?(.*)/.exec(text)?.[1] ?? []);
}

/** `## TASK-001: Title`, then bold fields and prose. A state at the heading's end overrides the field. */
export function freeFormTask(board: Markdown, entry: Entry): Task {
  const fields = plainFields(board, entry);
  const taken = new Set(board.fields(OWN_FIELDS, entry).flatMap(({ line, below }) => [line, ...below]));
  const prose = board.body(entry).flatMap((line) => (taken.has(line) ? [] : line.text.replace(/^> ?/, "")));
  const task: Task = { dialect: "free-form", title: entry.caption, description: prose.join("\n"), ...fields };

  const suffix = SUFFIX.exec(entry.caption);
  if (!suffix) return task;
  const start = entry.start + entry.heading.text.lastIndexOf(suffix[0]);
  return {
    ...task,
    title: entry.caption.slice(0, suffix.index).trim(),
    state: stateOf(suffix[0]),
    spans: { ...task.spans, state: { start, end: start + suffix[0].length } },
  };
}

/** `### TASK-001` alone, then fields that only look like YAML, then the title as a quotation. */
export function untitledTask(board: Markdown, entry: Entry): Task {
  const [title = "", ...rest] = quotedLines(board, entry);
  return { dialect: "untitled", title, description: rest.join("\n").trim(), ...plainFields(board, entry) };
}

export function withState(board: Markdown, task: Task, state: TaskState): Markdown {
  const { whole, state: span } = task.spans;
  if (task.dialect === "checklist") return withRowState(board, task, WORDS[state].row);
  const heading = board.linesIn(whole)[0] as Line;
  if (!span) {
    return board.insertAfter(heading, [
      task.dialect === "untitled" ? `status: ${state}` : `**Status:** ${WORDS[state].word}`,
    ]);
  }
  const field = board.field(["status"], whole);
  const edited = field ? board.setField(field, wordLike(field.value, state)) : board;
  return span.start < heading.end ? edited.splice(span, WORDS[state].badge) : edited;
}

/** Only the untitled form gets the field where it lacks it. The owner field is not changed. */
export function withClaimant(board: Markdown, task: Task, name: string | undefined): Markdown {
  if (task.dialect === "checklist" || task.claimant === name) return board;
  const field = board.field(["claimed_by"], task.spans.whole);
  if (field) return board.setField(field, name ?? "null");
  const status = task.dialect === "untitled" && board.field(["status"], task.spans.whole);
  return status && name ? board.addField(status, "claimed_by", name) : board;
}

export function withNote(board: Markdown, task: Task, note: string): Markdown {
  const lines = board.linesIn(task.spans.whole);
  const indent = /^\s*/.exec(lines[0]?.text ?? "")?.[0];
  if (task.dialect === "checklist") return board.insertAfter(lines.at(-1) as Line, [`${indent}  - ${inline(note)}`]);
  const last = lines.findLast(({ text }) => !/^\s*(-{3,}\s*)?$/.test(text)) as Line;
  return board.insertAfter(last, ["", inline(note)]);
}

/** What a task says in plain Markdown fields. */
function plainFields(board: Markdown, entry: Entry): Omit<Task, "dialect" | "title" | "description"> {
  const state = board.field(["status"], entry);
  const claimant = board.field(["claimed_by"], entry);
  const holder = claimant ?? board.field(["owner"], entry);
  return {
    id: entry.id,
    state: stateOf(state?.value),
    priority: priorityOf(board.field(["priority"], entry)?.value),
    holder: holderOf(holder?.value),
    claimant: holderOf(claimant?.value),
    tags: plainTags(board, entry),
    dependsOn: listed(board, ["depends on"], entry).flatMap((item) => item.match(/[A-Z][A-Z\d]*-\d+/g) ?? []),
    spans: { whole: { start: entry.start, end: entry.end }, state: state?.span, holder: holder?.span },
  };
}

/** `Markdown.list` is not used, since it treats `[a]` as a template's placeholder. */
function listed(board: Markdown, labels: readonly string[], within: Span): string[] {
  const field = board.field(labels, within);
  return field ? itemsOf([field.value, ...field.below.map(({ text }) => text)].join("\n")) : [];
}

/** If the list has no headings for states, the row stays in place. "waiting" has no mark, so it needs a heading. */
function withRowState(board: Markdown, { spans }: Task, state: RowState): Markdown {
  if (spans.state && state !== "waiting" && !hasStateHeadings(board)) {
    return board.splice(spans.state, { todo: " ", doing: "-", done: "x" }[state]);
  }
  const row = checklistRows(board).find(({ line }) => line.start === spans.whole.start);
  return row ? moveRow(board, row, state) : board;
}

/** A state, written in the style of the word that it replaces. */
function wordLike(old: string, state: TaskState): string {
  const { word, badge, zh = word } = WORDS[state];
  if (/^\p{Extended_Pictographic}/u.test(old)) return badge;
  if (/^\p{Script=Han}/u.test(old)) return zh;
  return old === old.toLowerCase() ? state : word;
}
