import { Failure } from "../../../system/errors";
import type { Markdown } from "../../../system/markdown/markdown";
import { inline, quoted } from "../../../system/markdown/values";
import type { Feature } from "../../feature";
import { idOf, readTasks } from "./board";
import { addRowLines, isChecklist } from "./checklist";
import { type Event, editFrontMatter, historyLines } from "./structured";
import { PRIORITIES, type Task } from "./task";

const ID = /^([A-Z][A-Z\d]*)-(\d+)$/;

/** The requested id if it has the board's form (`TASK-007`), or else the board's next free id. */
export function newId(board: Markdown, { id, description }: Pick<Feature, "id" | "description">): string {
  if (dialectOf(board) === "checklist") return idOf({ title: inline(description), tags: [] });
  if (ID.test(id)) return id;
  const ids = readTasks(board).map((task) => ID.exec(task.id ?? ""));
  const prefix = setting(board, "id_prefix") ?? ids.at(-1)?.[1] ?? "TASK";
  const number = Math.max(Number(setting(board, "next_id")) || 1, ...ids.map((each) => Number(each?.[2]) + 1));
  return `${prefix}-${String(number).padStart(3, "0")}`;
}

/** Adds a task, in the same dialect as the board's last one. */
export function withTask(board: Markdown, feature: Feature, created: Event): Markdown {
  const { id, description, acceptance, tags, dependsOn } = feature;
  const dialect = dialectOf(board);
  const title = inline(description);
  const boxes = acceptance.filter((text) => text !== description).map((text) => `- [ ] ${inline(text)}`);
  if (dialect === "checklist") {
    if (tags.length + dependsOn.length === 0) return addRowLines(board, title, boxes);
    throw new Failure("invalid", "A checklist has no place for tags, a tier or dependencies.", "Leave them out.");
  }
  const priority = PRIORITIES[feature.priority - 1] ?? "medium";
  const given = (label: string, items: string[], form = (list: string) => `[${list}]`): string[] =>
    items.length > 0 ? [`${label} ${form(items.map(inline).join(", "))}`] : [];
  const quotation = boxes.map((box) => `> ${box}`);
  const last = readTasks(board).at(-1);
  const marks = last ? /^ *(#+)/.exec(board.text.slice(last.spans.whole.start))?.[1] : "###";
  const bodies = {
    structured: [
      `${marks} ${id} · ${title}`,
      "",
      "```yaml",
      `id: ${id}`,
      "status: todo",
      `priority: ${priority}`,
      "assigned_to: null",
      "claimed_by: null",
      `created_by: ${quoted(created.who)}`,
      `created_at: ${created.ts}`,
      `updated_at: ${created.ts}`,
      ...given("tags:", tags.map(quoted)),
      ...given("depends_on:", dependsOn),
      "history:",
      ...historyLines(created),
      "```",
      ...(boxes.length > 0 ? ["", ...quotation] : []),
    ],
    "free-form": [
      `${marks} ${id}: ${title}`,
      "**Status:** Todo",
      `**Priority:** P${PRIORITIES.indexOf(priority)}`,
      ...given("**Depends on:**", dependsOn, String),
      ...given("**Tags:**", tags, String),
      ...(boxes.length > 0 ? ["", ...boxes] : []),
    ],
    untitled: [
      `${marks} ${id}`,
      "status: todo",
      `priority: ${priority}`,
      ...given("tags:", tags),
      ...given("depends_on:", dependsOn),
      `> ${title}`,
      ...quotation,
    ],
  };
  const added = placedAfter(board, last, bodies[dialect]);
  const next = Math.max(Number(setting(board, "next_id")) || 1, Number(ID.exec(id)?.[2]) + 1);
  return editFrontMatter(added, "next_id", String(next));
}

function placedAfter(board: Markdown, last: Task | undefined, lines: string[]): Markdown {
  const end = last?.spans.whole.end ?? board.section(["tasks"])?.end ?? board.text.length;
  if (end === board.text.length) return board.append(["", ...lines]);
  return board.splice({ start: end, end }, [...lines, "", ""].join(board.eol));
}

function dialectOf(board: Markdown): Task["dialect"] {
  return readTasks(board).at(-1)?.dialect ?? (isChecklist(board) ? "checklist" : "structured");
}

function setting(board: Markdown, key: string): string | undefined {
  const { frontMatter } = board.outline;
  return frontMatter && board.value([key], frontMatter);
}
