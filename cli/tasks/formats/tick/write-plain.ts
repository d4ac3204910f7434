import type { Line, Markdown } from "../../../system/markdown/markdown";
import { inline } from "../../../system/markdown/values";
import { checklistRows, hasStateHeadings, moveRow, type RowState } from "./checklist";
import type { Task, TaskState } from "./task";

// The dialects that are Markdown throughout: free-form, untitled and checklist.

const WORDS: Record<TaskState, { word: string; badge: string; row: RowState; zh?: string }> = {
  backlog: { word: "Backlog", badge: "🔲 TODO", row: "todo", zh: "待办" },
  todo: { word: "Todo", badge: "🔲 TODO", row: "todo", zh: "待办" },
  reopened: { word: "Reopened", badge: "🔲 TODO", row: "todo", zh: "待办" },
  in_progress: { word: "In Progress", badge: "🔄 IN PROGRESS", row: "doing", zh: "进行中" },
  review: { word: "Review", badge: "🔍 REVIEW", row: "todo" },
  blocked: { word: "Blocked", badge: "⏸️ BLOCKED", row: "waiting", zh: "等待中" },
  done: { word: "Done", badge: "✅ COMPLETE", row: "done", zh: "已完成" },
};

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

/** Only the untitled form gets the field where it lacks it. An owner is no claimant, and stays. */
export function withClaimant(board: Markdown, task: Task, name: string | undefined): Markdown {
  if (task.dialect === "checklist" || task.claimant === name) return board;
  const field = board.field(["claimed_by"], task.spans.whole);
  if (field) return board.setField(field, name ?? "null");
  const status = task.dialect === "untitled" && board.field(["status"], task.spans.whole);
  return status && name ? board.addField(status, "claimed_by", name) : board;
}

export function withNote(board: Markdown, task: Task, note: string): Markdown {
  const lines = board.linesIn(task.spans.whole);
  if (task.dialect === "checklist") return board.insertAfter(lines.at(-1) as Line, [`  - ${inline(note)}`]);
  const last = lines.findLast(({ text }) => !/^\s*(-{3,}\s*)?$/.test(text)) as Line;
  return board.insertAfter(last, ["", inline(note)]);
}

/** A list with no headings for states keeps its order, unless a row has to wait, which only a heading can say. */
function withRowState(board: Markdown, { spans }: Task, state: RowState): Markdown {
  if (spans.state && state !== "waiting" && !hasStateHeadings(board)) {
    return board.splice(spans.state, { todo: " ", doing: "-", done: "x" }[state]);
  }
  const row = checklistRows(board).find(({ line }) => line.start === spans.whole.start);
  return row ? moveRow(board, row, state) : board;
}

/** A state, spelt in the manner of the word that it replaces. */
function wordLike(old: string, state: TaskState): string {
  const { word, badge, zh = word } = WORDS[state];
  if (/^\p{Extended_Pictographic}/u.test(old)) return badge;
  if (/^\p{Script=Han}/u.test(old)) return zh;
  return old === old.toLowerCase() ? state : word;
}
