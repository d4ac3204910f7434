import type { Markdown } from "../../../system/markdown/markdown";
import { BULLET, type Fence, labelKey } from "../../../system/markdown/parse";
import { oneLine } from "../../../system/text";
import { commandOf, type Status, UNNAMED } from "../../feature";
import type { StoredFeature } from "../feature-list/schema";
import { type ChecklistRow, checklistRows } from "./checklist";
import { freeFormTask, plainTags, untitledTask } from "./plain";
import { readHistory, structuredTags, structuredTask } from "./structured";
import { type Entry, PRIORITIES, type Task, type TaskState } from "./task";

const ROW_STATES: Record<ChecklistRow["state"], TaskState> = {
  todo: "todo",
  doing: "in_progress",
  waiting: "blocked",
  done: "done",
};
const TASK_HEADING = /^([A-Z][A-Z\d]*-\d+)(?:\s*[:：·—–-]\s*|\s+|$)(.*)$/s;

const STATUSES: Record<TaskState, Status> = {
  backlog: "failing",
  todo: "failing",
  in_progress: "failing",
  reopened: "failing",
  review: "needs_review",
  blocked: "blocked",
  done: "passing",
};
/** How a note is written in the dialects that have no history. */
const NOTE = /^(?:\s+- )?(\[\d{4}-\d\d-\d\d\] .*)$/;
const BOX = /^\[[^\]\dP]\] +/;
/** The Chinese label means "acceptance criteria". */
const CRITERIA = /^((acceptance|success) criteria|acceptance|criteria|done when|definition of done|验收标准)$/;

/**
 * A board's tasks, each read in its own dialect. With `mentioning`, those that do not contain that text may be left
 * out, which saves parsing them.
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

export function featuresOn(board: Markdown): StoredFeature[] {
  return readTasks(board).map((task) => featureOf(board, task));
}

export function goalOf(board: Markdown): string {
  const { frontMatter, sections } = board.outline;
  const named = frontMatter && (board.value(["title"], frontMatter) ?? board.value(["project"], frontMatter));
  return named ?? sections.find(({ level }) => level === 1)?.title ?? "";
}

/** A checklist has no ids, so a row's id is made from its words. It stays the same when the row is moved. */
export function idOf({ id, title, tags }: Pick<Task, "id" | "title" | "tags">): string {
  if (id) return id;
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["task"];
  return [...new Set([...tags, [...words.join("-")].slice(0, 48).join("")])].join(".");
}

function taskOf(board: Markdown, entry: Entry): Task {
  if (entry.data) return structuredTask(board, entry, entry.data);
  return entry.caption ? freeFormTask(board, entry) : untitledTask(board, entry);
}

function rowTask({ line, box, below, title, state, stream }: ChecklistRow): Task {
  return {
    dialect: "checklist",
    title,
    description: below.map(({ text }) => text).join("\n"),
    state: ROW_STATES[state],
    tags: stream ? [stream] : [],
    dependsOn: [],
    spans: { whole: { start: line.start, end: (below.at(-1) ?? line).end }, state: box },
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

function featureOf(board: Markdown, task: Task): StoredFeature {
  const lines = board.linesIn(task.spans.whole).map(({ text }) => text);
  const criteria = criteriaAmong(lines.slice(1));
  const prose = task.description.split("\n").filter((line) => !NOTE.test(line));
  const description = task.title || idOf(task);
  const { data } = task.spans;
  const notes = data ? readHistory(board, data).notes : lines.flatMap((line) => NOTE.exec(line)?.[1] ?? []);
  const unnamed = task.state === "in_progress" ? UNNAMED : undefined;
  return {
    id: idOf(task),
    description,
    module: task.tags.find((tag) => !tag.includes(":")) ?? "board",
    priority: PRIORITIES.indexOf(task.priority ?? "medium") + 1,
    status: STATUSES[task.state],
    acceptance: criteria.length > 0 ? criteria : [[description, oneLine(prose.join(" "))].filter(Boolean).join(": ")],
    dependsOn: task.dependsOn,
    tags: task.tags,
    notes: notes.join("\n"),
    version: 1,
    claimedBy: task.state === "done" ? undefined : (task.claimant ?? unnamed),
  };
}

/** Check boxes, commands, and the items under a label such as "Acceptance criteria". A tick in a box proves nothing. */
function criteriaAmong(lines: readonly string[]): string[] {
  let isListed = false;
  return lines.flatMap((quoted) => {
    const line = quoted.replace(/^\s*> ?/, "");
    const item = line.replace(BULLET, "").trim();
    if (item === "" || NOTE.test(line)) return [];
    const isItem = BULLET.test(line);
    const isLabel = CRITERIA.test(labelKey(item.replace(/^#+/, "")));
    if (isLabel || !isItem) isListed = isLabel;
    return !isLabel && (commandOf(item) || (isItem && (isListed || BOX.test(item)))) ? item.replace(BOX, "") : [];
  });
}
