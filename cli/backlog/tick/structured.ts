import type { Markdown, Span } from "../../system/markdown/markdown";
import { quotedLines } from "./fields";
import { type Entry, holderOf, itemsOf, priorityOf, stateOf, type Task } from "./task";

/** `### TASK-001 · Title`, a `yaml` fence, and a quoted description. */
export async function structuredTask(board: Markdown, entry: Entry, data: Span): Promise<Task> {
  const { isScalar, isSeq, parseDocument } = await import("yaml");
  // This schema keeps every value a string, such as a tag of digits.
  const document = parseDocument(board.text.slice(data.start, data.end), { schema: "failsafe" });
  const text = (node: unknown): string => (isScalar(node) ? String(node.value ?? "") : "");
  const value = (key: string): string => text(document.get(key, true));
  const list = (key: string): string[] => {
    const node = document.get(key, true);
    return isSeq(node) ? node.items.map(text).filter(Boolean) : itemsOf(text(node));
  };
  const span = (key: string): Span | undefined => {
    const node = document.get(key, true);
    const range = isScalar(node) ? node.range : undefined;
    return range ? { start: data.start + range[0], end: data.start + range[1] } : undefined;
  };
  return {
    dialect: "structured",
    id: entry.id,
    title: entry.caption,
    description: quotedLines(board, entry).join("\n").trim(),
    state: stateOf(value("status")),
    priority: priorityOf(value("priority")),
    holder: holderOf(value("claimed_by")),
    tags: list("tags"),
    dependsOn: list("depends_on"),
    fault: document.errors.length > 0 ? "its YAML is not valid" : undefined,
    spans: { whole: { start: entry.start, end: entry.end }, state: span("status"), holder: span("claimed_by") },
  };
}

/** The tags alone, without the YAML parser, which is too slow for every task of every board. */
export function structuredTags(board: Markdown, data: Span): string[] {
  const value = /^tags:(.*(?:\r?\n[ \t-].*)*)/m.exec(board.text.slice(data.start, data.end))?.[1] ?? "";
  return itemsOf(value.replace(/\s#.*/g, ""));
}
