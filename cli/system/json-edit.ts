import type { JSONPath, Node } from "jsonc-parser";

/** Only an edit or a syntax error needs the library, so it is loaded on use. */
export function loadJsonc(): typeof import("jsonc-parser") {
  return require("jsonc-parser");
}

interface Layout {
  eol: string;
  /** One level of indentation; empty in a minified file. */
  step: string;
}

/**
 * Sets one value (`undefined` removes it), leaving all other bytes alone: layout, line endings, key order and
 * numbers too large for JavaScript. jsonc-parser's own formatter would also reflow the neighbouring lines.
 */
export function editJson(text: string, at: JSONPath, value: unknown): string {
  const { applyEdits, findNodeAtLocation, modify, parseTree } = loadJsonc();
  const root = parseTree(text);
  if (!root || value === undefined) return applyEdits(text, modify(text, at, value, {}));
  const layout = layoutOf(text);

  const node = findNodeAtLocation(root, at);
  if (node) {
    const entry = node.parent?.type === "property" ? node.parent : node;
    const staysInline = node.children?.length ? !spansLines(text, node) : !startsLine(text, entry.offset);
    const content = render(value, staysInline ? undefined : indentAt(text, entry.offset), layout);
    return splice(text, node.offset, node.length, content);
  }
  const [parentPath, key] = [at.slice(0, -1), at.at(-1) ?? ""];
  const parent = findNodeAtLocation(root, parentPath);
  if (parent?.type === "array" && typeof key === "number") return append(text, parent, "", [value], layout);
  if (parent?.type !== "object") return editJson(text, parentPath, { [key]: value });
  return append(text, parent, `${JSON.stringify(key)}:${layout.step && " "}`, [value], layout);
}

/** Puts values into the array at `at`, each group after the item of that index, or else at the end. */
export function insertJson(text: string, at: JSONPath, groups: ReadonlyMap<number, readonly unknown[]>): string {
  const { findNodeAtLocation, parseTree } = loadJsonc();
  const root = parseTree(text);
  const array = root && findNodeAtLocation(root, at);
  if (!array) return editJson(text, at, [...groups.values()].flat());
  const layout = layoutOf(text);
  const lastFirst = [...groups].sort(([a], [b]) => b - a);
  return lastFirst.reduce((edited, [index, values]) => append(edited, array, "", values, layout, index), text);
}

function layoutOf(text: string): Layout {
  const step = /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? (text.trim() === "{}" ? "  " : "");
  return { eol: text.includes("\r\n") ? "\r\n" : "\n", step };
}

function append(
  text: string,
  parent: Node,
  label: string,
  values: readonly unknown[],
  layout: Layout,
  after = -1,
): string {
  const last = parent.children?.at(after);
  if (last) {
    const indent = startsLine(text, last.offset) ? indentAt(text, last.offset) : undefined;
    const gap = indent === undefined ? layout.step && " " : layout.eol + indent;
    return splice(
      text,
      last.offset + last.length,
      0,
      values.map((value) => `,${gap}${label}${render(value, indent, layout)}`).join(""),
    );
  }
  const outer = indentAt(text, parent.offset);
  const lead = layout.step && layout.eol + outer + layout.step;
  const entries = values.map((value) => lead + label + render(value, outer + layout.step, layout));
  return splice(text, parent.offset + 1, parent.length - 2, entries.join(",") + (layout.step && layout.eol + outer));
}

/** With no `indent`, on one line. */
function render(value: unknown, indent: string | undefined, { eol, step }: Layout): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, step).replaceAll("\n", eol + indent);
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
}

function startsLine(text: string, offset: number): boolean {
  return lineBefore(text, offset).trim() === "";
}

function spansLines(text: string, node: Node): boolean {
  return text.slice(node.offset, node.offset + node.length).includes("\n");
}

function splice(text: string, offset: number, length: number, content: string): string {
  return text.slice(0, offset) + content + text.slice(offset + length);
}
