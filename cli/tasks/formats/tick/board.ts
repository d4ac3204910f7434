import type { Markdown } from "../../../system/markdown/markdown";
import type { Fence } from "../../../system/markdown/parse";
import type { Workstream } from "../../../workstreams/files/find";
import { type ChecklistRow, checklistRows } from "./checklist";
import { plainTags } from "./fields";
import { freeFormTask } from "./free-form";
import { structuredTags, structuredTask } from "./structured";
import type { Entry, Task, TaskState } from "./task";
import { untitledTask } from "./untitled";

const ROW_STATES: Record<ChecklistRow["state"], TaskState> = {
  todo: "todo",
  doing: "in_progress",
  waiting: "blocked",
  done: "done",
};
const TASK_HEADING = /^([A-Z][A-Z\d]*-\d+)(?:\s*[:：·—–-]\s*|\s+|$)(.*)$/s;

/**
 * A board's tasks, each read in its own dialect. With `mentioning`, those that do not hold that text may be left out,
 * which saves parsing them.
 */
export function readTasks(board: Markdown, mentioning = ""): Task[] {
  const entries = entriesOf(board);
  if (entries.length === 0) return checklistRows(board).map(rowTask);
  const wanted = entries.filter(({ start, end }) => board.text.slice(start, end).includes(mentioning));
  return wanted.map((entry) => taskOf(board, entry));
}

/** Every tag that any task carries. */
export function tagsOn(board: Markdown): Set<string> {
  const entries = entriesOf(board);
  if (entries.length === 0) return new Set(checklistRows(board).flatMap(({ stream }) => stream ?? []));
  return new Set(
    entries.flatMap((entry) => (entry.data ? structuredTags(board, entry.data) : plainTags(board, entry))),
  );
}

/** The tags that make a task part of a workstream. Only a whole tag counts. */
export function tagsFor({ id, name }: Pick<Workstream, "id" | "name">): string[] {
  return [name, id];
}

function taskOf(board: Markdown, entry: Entry): Task {
  if (entry.data) return structuredTask(board, entry, entry.data);
  return entry.caption ? freeFormTask(board, entry) : untitledTask(board, entry);
}

function rowTask({ line, below, title, state, stream }: ChecklistRow): Task {
  const mark = line.start + line.text.indexOf("[") + 1;
  return {
    dialect: "checklist",
    title,
    description: below.map(({ text }) => text).join("\n"),
    state: ROW_STATES[state],
    tags: stream ? [stream] : [],
    dependsOn: [],
    spans: { whole: { start: line.start, end: (below.at(-1) ?? line).end }, state: { start: mark, end: mark + 1 } },
  };
}

function entriesOf(board: Markdown): Entry[] {
  const headed = board.outline.sections.flatMap((section) => {
    const [, id, caption = ""] = TASK_HEADING.exec(section.title) ?? [];
    return id && section.level > 1 ? { ...section, id, caption } : [];
  });
  const { fences } = board.outline;
  let next = 0;
  return headed.map((entry, at) => {
    const end = Math.min(entry.end, headed[at + 1]?.start ?? entry.end);
    const first = next;
    while ((fences[next]?.start ?? end) < end) next++;
    const fence = fences.slice(first, next).find((each) => each.start > entry.start && holdsTask(board, each));
    const hasOwnFields = fence && board.field(/^status$/, { start: entry.start, end: fence.start });
    return { ...entry, end, data: hasOwnFields ? undefined : fence };
  });
}

/** Any other fence is an example in a task's prose. */
function holdsTask(board: Markdown, { language, start, end }: Fence): boolean {
  return /^ya?ml$/.test(language) && /^(id|status):/m.test(board.text.slice(start, end));
}
