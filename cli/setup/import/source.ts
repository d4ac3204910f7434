import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { type Node, type ParseError, parseTree } from "jsonc-parser";
import type { Project } from "../../project/project";
import { Failure, unlessMissing } from "../../system/errors";
import { encodingFault } from "../../system/files";
import { syntaxFailure } from "../../system/json";
import { MAX_DEPTH, MB, tooDeep } from "../../system/limits";
import { isObject } from "../../system/objects";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { type Container, findContainer } from "./container";
import { unusedName } from "./fields";
import { type Item, readItem } from "./item";
import { withTaskFiles } from "./task-files";

const MAX_BYTES = 50 * MB;
const PLACES = [
  ...["", "ai/", "docs/", "spec/"].flatMap((folder) =>
    ["feature_list.json", "features.json", "prd.json"].map((name) => folder + name),
  ),
  ...["scripts/ralph/prd.json", "ralph/prd.json", ".taskmaster/tasks/tasks.json", "tasks/tasks.json"],
  ...["ai/tasks/index.json", "ai/features/index.json"],
];

export interface Source extends Pick<Container, "scope" | "tag" | "goal"> {
  /** Its path from the project's root. */
  name: string;
  /** Whether it is agent-foreman's index of task files, whose ids and fields are the list's own. */
  native: boolean;
  items: Item[];
  warnings: string[];
}

/** Reads another tool's list: the file given, or the only one in the usual places. */
export function readSource(project: Project, given: string | undefined, tag?: string): Source {
  const file = given === undefined ? findSource(project) : requireSource(project, given);
  const nameOf = (other: string): string => pathFrom(project.root, other);
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const read = (other: string): string => {
    if (fs.statSync(other).size <= MAX_BYTES) return decodeLeniently(fs.readFileSync(other), nameOf(other), warn);
    throw new Failure("invalid", `${nameOf(other)} is over the limit of 50 MB.`, "Check that it is the right file.");
  };
  const name = nameOf(file);
  const root = parseLeniently(read(file), name);
  const { entries, others, ...container } = findContainer(root, name, tag);
  if (others.length > 0) warn(`Not imported: ${someOf(others)}. Each needs an import of its own, with --tag.`);
  const native = path.basename(file) === "index.json" && isObject(root) && isObject(root.features);
  const folder = { path: fs.realpathSync(path.dirname(file)), read, nameOf, warn };
  const items = (native ? withTaskFiles(entries, folder) : entries).map(readItem);
  return { ...container, name, native, items, warnings };
}

function findSource(project: Project): string {
  const present = PLACES.filter((name) => isFile(path.join(project.root, name)));
  const [only, ...more] = present.filter((name) => name !== project.list.name);
  if (only === undefined && present.length > 0) throw ownList(project);
  if (only === undefined) {
    throw new Failure("invalid", `No list to import was found in ${project.root}.`, "Name it: foreman import <file>");
  }
  if (more.length === 0) return path.join(project.root, only);
  throw new Failure(
    "invalid",
    `There are several lists: ${[only, ...more].join(", ")}.`,
    `Name one: foreman import ${shellWord(only)}`,
  );
}

function requireSource(project: Project, given: string): string {
  const file = [given, path.join(given, "index.json")].find(isFile);
  if (!file) throw new Failure("invalid", `There is no file ${given}.`, "Check the path, or leave it out to search.");
  if (fs.realpathSync(file) === unlessMissing(() => fs.realpathSync(project.list.file))) throw ownList(project);
  return path.join(fs.realpathSync(path.dirname(file)), path.basename(file));
}

function ownList({ list }: Project): Failure {
  return new Failure(
    "invalid",
    `${list.name} is where foreman keeps its own list, so it cannot be imported.`,
    "If `foreman status` reads it, it needs no import. If it is another tool's, move it elsewhere and import it from there.",
  );
}

function isFile(file: string): boolean {
  return unlessMissing(() => fs.statSync(file))?.isFile() ?? false;
}

/** Decodes UTF-8, or UTF-16 with a byte order mark, and makes line ends LF. Warns if it had to replace bytes. */
export function decodeLeniently(bytes: Buffer, name: string, warn: (message: string) => void): string {
  const text = decode(bytes)
    .replace(/^\ufeff+/, "")
    .replace(/\r\n?/g, "\n");
  if (!text.includes("\0") && (!text.includes("\ufffd") || isUtf8(bytes))) return text;
  const cause = `${name} is not UTF-8: ${encodingFault(bytes)}.`;
  // A text stays readable if a few characters are lost. Four in a row mean that whole words are lost.
  if (/\0|\ufffd{4}/.test(text)) throw new Failure("invalid", cause, "Save it again as UTF-8.");
  warn(`${cause} Those bytes were replaced by "\ufffd". To keep them, save the file as UTF-8 before you import it.`);
  return text;
}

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
