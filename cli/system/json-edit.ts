import { applyEdits, findNodeAtLocation, type JSONPath, modify, type Node, parseTree } from "jsonc-parser";

interface Layout {
  eol: string;
  /** One level of indentation; empty in a minified file. */
  step: string;
}

/**
 * Sets one value (`undefined` removes it), leaving all other bytes alone: layout, line endings, key order and
 * numbers too large for JavaScript. With `insert`, the value is appended to the array that holds `at`.
 * jsonc-parser's own formatter would also reflow the neighbouring lines.
 */
export function editJson(text: string, at: JSONPath, value: unknown, insert = false): string {
  const root = parseTree(text);
  if (!root || value === undefined) return applyEdits(text, modify(text, at, value, {}));
  const step = /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? (text.trim() === "{}" ? "  " : "");
  const layout = { eol: text.includes("\r\n") ? "\r\n" : "\n", step };

  const node = insert ? undefined : findNodeAtLocation(root, at);
  if (node) {
    const entry = node.parent?.type === "property" ? node.parent : node;
    const staysInline = node.children?.length ? !spansLines(text, node) : !startsLine(text, entry.offset);
    const content = render(value, staysInline ? undefined : indentAt(text, entry.offset), layout);
    return splice(text, node.offset, node.length, content);
  }
  const [parentPath, key] = [at.slice(0, -1), at.at(-1) ?? ""];
  const parent = findNodeAtLocation(root, parentPath);
  if (parent?.type === "array" && typeof key === "number") return append(text, parent, "", value, layout);
  if (parent?.type !== "object") return editJson(text, parentPath, { [key]: value });
  return append(text, parent, `${JSON.stringify(key)}:${step && " "}`, value, layout);
}

function append(text: string, parent: Node, label: string, value: unknown, layout: Layout): string {
  const last = parent.children?.at(-1);
  if (last) {
    const indent = startsLine(text, last.offset) ? indentAt(text, last.offset) : undefined;
    const gap = indent === undefined ? layout.step && " " : layout.eol + indent;
    return splice(text, last.offset + last.length, 0, `,${gap}${label}${render(value, indent, layout)}`);
  }
  const outer = indentAt(text, parent.offset);
  const entry = label + render(value, outer + layout.step, layout);
  const content = layout.step ? layout.eol + outer + layout.step + entry + layout.eol + outer : entry;
  return splice(text, parent.offset + 1, parent.length - 2, content);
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
