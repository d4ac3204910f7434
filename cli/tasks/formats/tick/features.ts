import type { Markdown } from "../../../system/markdown/markdown";
import { BULLET, labelKey } from "../../../system/markdown/parse";
import { oneLine } from "../../../system/text";
import { commandOf, type Status, UNNAMED } from "../../feature";
import type { StoredFeature } from "../feature-list/schema";
import { readTasks } from "./board";
import { readHistory } from "./structured";
import { PRIORITIES, type Task, type TaskState } from "./task";

const STATUSES: Record<TaskState, Status> = {
  backlog: "failing",
  todo: "failing",
  in_progress: "failing",
  reopened: "failing",
  review: "needs_review",
  blocked: "blocked",
  done: "passing",
};
/** How a note stands in the dialects that keep no history. */
const NOTE = /^(?:\s+- )?(\[\d{4}-\d\d-\d\d\] .*)$/;
const BOX = /^\[[ xX-]\] +/;
const CRITERIA = /^((acceptance|success) criteria|acceptance|criteria|done when|definition of done|验收标准)$/;

export function featuresOn(board: Markdown): StoredFeature[] {
  return readTasks(board).map((task) => featureOf(board, task));
}

export function goalOf(board: Markdown): string {
  const { frontMatter, sections } = board.outline;
  const named = frontMatter && (board.value(["title"], frontMatter) ?? board.value(["project"], frontMatter));
  return named ?? sections.find(({ level }) => level === 1)?.title ?? "";
}

/** A checklist has no ids, so a row is named by its words, which stay the same wherever it is moved. */
export function idOf({ id, title, tags }: Pick<Task, "id" | "title" | "tags">): string {
  if (id) return id;
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["task"];
  return [...new Set([...tags, [...words.join("-")].slice(0, 48).join("")])].join(".");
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
