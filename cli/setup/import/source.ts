import fs from "node:fs";
import path from "node:path";
import type { Project } from "../../project/project";
import { Failure, unlessMissing } from "../../system/errors";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { type Container, findContainer } from "./container";
import { decodeLeniently, parseLeniently } from "./decode";
import { isFields } from "./fields";
import { type Item, readItem } from "./item";
import { withTaskFiles } from "./task-files";

const MAX_BYTES = 50 * 1024 * 1024;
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
  const native = path.basename(file) === "index.json" && isFields(root) && isFields(root.features);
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
