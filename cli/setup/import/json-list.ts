import fs from "node:fs";
import path from "node:path";
import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { syntaxFailure } from "../../system/json";
import { MAX_DEPTH, tooDeep } from "../../system/limits";
import { isObject } from "../../system/objects";
import { someOf } from "../../system/text";
import { findContainer } from "./container";
import { unusedName } from "./fields";
import type { SourceFormat } from "./formats";
import { readItem } from "./item";
import { withTaskFiles } from "./task-files";

const PLACES = [
  ...["", "ai/", "docs/", "spec/"].flatMap((folder) =>
    ["feature_list.json", "features.json", "prd.json"].map((name) => folder + name),
  ),
  ...["scripts/ralph/prd.json", "ralph/prd.json", ".taskmaster/tasks/tasks.json", "tasks/tasks.json"],
  ...["ai/tasks/index.json", "ai/features/index.json"],
];

/** The lists of Anthropic's harness, Ralph, Task Master and agent-foreman, and others like them. */
export const jsonList: SourceFormat = {
  places: PLACES,
  recognises: ({ isFolder }) => !isFolder,
  read({ file, name, tag, text, read, nameOf, warn }) {
    const root = parseLeniently(text(), name);
    const { entries, others, ...container } = findContainer(root, name, tag);
    if (others.length > 0) warn(`Not imported: ${someOf(others)}. Each needs an import of its own, with --tag.`);
    const native = path.basename(file) === "index.json" && isObject(root) && isObject(root.features);
    const folder = { path: fs.realpathSync.native(path.dirname(file)), read, nameOf, warn };
    return { ...container, native, items: (native ? withTaskFiles(entries, folder) : entries).map(readItem) };
  },
};

/** JSON, with comments and trailing commas allowed. */
export function parseLeniently(text: string, name: string): unknown {
  const syntax = { allowTrailingComma: true };
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, syntax);
    if (tree && errors.length === 0) return nodeValue(tree, text, 0);
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(name) : error;
  }
  throw syntaxFailure(text, name, syntax);
}

/** Unlike JSON.parse, this keeps both values of a repeated key, and every digit of a long integer. */
function nodeValue(node: Node, text: string, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new RangeError("too deep");
  const { type, children = [], offset, length } = node;
  if (type === "array") return children.map((child) => nodeValue(child, text, depth + 1));
  if (type === "number" && Math.abs(node.value) > Number.MAX_SAFE_INTEGER) return text.slice(offset, offset + length);
  if (type !== "object") return node.value;
  const entries = new Map<string, unknown>();
  const repeats = new Map<string, number>();
  for (const { children: [key, value] = [] } of children) {
    entries.set(unusedName(String(key?.value), entries, repeats), value && nodeValue(value, text, depth + 1));
  }
  return Object.fromEntries(entries);
}
