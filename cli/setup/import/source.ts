import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import type { Project } from "../../project/project";
import { Failure, ifReadable, unlessFailure, unlessMissing } from "../../system/errors";
import { encodingFault, isFile } from "../../system/files";
import { MB } from "../../system/limits";
import { pathFrom } from "../../system/paths";
import { shellWord, someOf } from "../../system/text";
import { isOwnList } from "../../tasks/formats/feature-list/schema";
import type { Container } from "./container";
import { FORMATS, type SourceFormat } from "./formats";
import type { Item } from "./item";
import { jsonList, parseLeniently } from "./json-list";
import { pathsLike } from "./places";

const MAX_BYTES = 50 * MB;

export interface Source extends Pick<Container, "scope" | "tag" | "goal"> {
  /** Its path from the project's root. */
  name: string;
  /** Whether it is agent-foreman's index of task files, whose ids and fields are the list's own. */
  native?: boolean;
  /** Whether it is a Markdown plan, whose changes a later import takes up. */
  isPlan?: boolean;
  items: Item[];
  warnings: string[];
}

/** The file or folder to import, as a format is given it. */
export interface Input {
  file: string;
  /** Its path from the project's root. */
  name: string;
  isFolder: boolean;
  tag?: string;
  /** The file's text, which is read only once. */
  text: () => string;
  /** The text of another file. */
  read: (file: string) => string;
  nameOf: (file: string) => string;
  warn: (message: string) => void;
}

/** Reads other tools' lists: the files or folders given, from `cwd`, or else those in the usual places. */
export function readSources(project: Project, cwd: string, given: readonly string[], tag?: string): Source[] {
  const skipped = new Set<string>();
  // A file that was not named is skipped if it has no tasks, unless there is nothing else.
  const withTasks = (files: string[]): string[] => {
    const empty = files.filter((file) => hasNoTasks(project, file));
    if (empty.length === files.length) return files;
    for (const file of empty) skipped.add(pathFrom(project.root, file));
    return files.filter((file) => !empty.includes(file));
  };
  const named = given.flatMap((name) => {
    const file = requireSource(project, path.resolve(cwd, name));
    const plans = isFile(file) || formatFor(inputOf(project, file)) ? [] : plansIn(file);
    return plans.length > 0 ? withTasks(plans) : file;
  });
  const files = named.length > 0 ? [...new Set(named)] : findSources(project, cwd, withTasks);
  const sources = files.map((file) => readSource(project, file, tag));
  if (skipped.size > 0) sources[0]?.warnings.push(`Skipped, with no tasks: ${someOf([...skipped])}.`);
  return sources;
}

function plansIn(folder: string): string[] {
  const names = ["*.md", "*/tasks.md"].flatMap((place) => pathsLike(folder, place));
  return names.map((name) => path.join(folder, name)).filter(isFile);
}

/** A file that cannot be read may have tasks, so its fault is reported later. */
function hasNoTasks(project: Project, file: string): boolean {
  const input = inputOf(project, file);
  const isEmpty = (): boolean => {
    const format = formatFor(input);
    return !format || format.isEmpty?.(input) === true;
  };
  return ifReadable(isEmpty) ?? false;
}

function formatFor(input: Input): SourceFormat | undefined {
  return FORMATS.find((each) => each.recognises(input));
}

function readSource(project: Project, file: string, tag?: string): Source {
  const warnings: string[] = [];
  const input = { ...inputOf(project, file, (message) => void warnings.push(message)), tag };
  const format = formatFor(input);
  if (!format)
    throw new Failure(
      "invalid",
      `The folder ${file} holds no plan or list.`,
      "Name a file, or leave out the path to search.",
    );
  return { name: input.name, ...format.read(input), warnings };
}

function inputOf(project: Project, file: string, warn: Input["warn"] = () => {}): Input {
  const nameOf = (other: string): string => pathFrom(project.root, other);
  const read = (other: string): string => {
    if (fs.statSync(other).size <= MAX_BYTES) return decodeLeniently(fs.readFileSync(other), nameOf(other), warn);
    throw new Failure("invalid", `${nameOf(other)} is over the limit of 50 MB.`, "Check that it is the right file.");
  };
  let content: string | undefined;
  const text = (): string => {
    content ??= read(file);
    return content;
  };
  return { file, name: nameOf(file), isFolder: !isFile(file), text, read, nameOf, warn };
}

/** Several are taken only if all are of one kind, such as the specs of spec-kit. Two kinds may hold the same work. */
function findSources(project: Project, cwd: string, withTasks: (files: string[]) => string[]): string[] {
  const { root, list } = project;
  if (holdsOtherList(project)) return [list.file];
  const foundBy = ({ places }: SourceFormat): string[][] => places.map((place) => pathsLike(root, place));
  // A JSON list is taken even if there is also, say, a TODO.md.
  const hasJson = foundBy(jsonList)
    .flat()
    .some((name) => name !== list.name);
  const byPlace = (hasJson ? [jsonList] : FORMATS).flatMap(foundBy);
  const usable = new Set(withTasks(byPlace.flat().map((name) => path.join(root, name))));
  const found = byPlace.flat().filter((name) => usable.has(path.join(root, name)));
  // Kiro's tasks bring their requirements with them.
  const isWanted = (name: string): boolean =>
    name !== list.name && found.includes(name) && !found.includes(name.replace(/requirements\.md$|$/, "tasks.md"));
  const kinds = byPlace.map((names) => names.filter(isWanted)).filter((names) => names.length > 0);
  const [only, ...more] = kinds.map((names) => names.map((name) => path.join(root, name)));
  if (only === undefined && found.length > 0) throw ownList(project);
  if (only === undefined)
    throw new Failure("invalid", `No list to import was found in ${root}.`, "Name it: foreman import <file>");
  if (more.length === 0) return only;
  const commands = [only, ...more].map(
    (files) => `  foreman import ${files.map((file) => shellWord(pathFrom(cwd, file) || ".")).join(" ")}`,
  );
  throw new Failure(
    "invalid",
    `There are several lists: ${someOf(kinds.flat(), 12)}.`,
    ["Name those that you want:", ...commands].join("\n"),
  );
}

function requireSource(project: Project, given: string): string {
  const file = ["index.json", "tasks.md"].map((name) => path.join(given, name)).find(isFile) ?? given;
  if (!isFile(file) && !unlessMissing(() => fs.statSync(file))?.isDirectory()) throw noSuchFile(given);
  if (fs.realpathSync.native(file) === unlessMissing(() => fs.realpathSync.native(project.list.file))) {
    if (holdsOtherList(project)) return project.list.file;
    throw ownList(project);
  }
  return path.join(fs.realpathSync.native(path.dirname(file)), path.basename(file));
}

/** Whether the file in the place of foreman's list is JSON of another shape. */
function holdsOtherList({ list: { file, name } }: Project): boolean {
  if (!isFile(file) || fs.statSync(file).size > MAX_BYTES) return false;
  const text = (): string => decodeLeniently(fs.readFileSync(file), name, () => {});
  return unlessFailure(() => !isOwnList(parseLeniently(text(), name))) ?? false;
}

function noSuchFile(file: string): Failure {
  return new Failure("invalid", `There is no file ${file}.`, "Check the path, or leave it out to search.");
}

function ownList({ list }: Project): Failure {
  return new Failure(
    "invalid",
    `${list.name} is where foreman keeps its own list, so it cannot be imported.`,
    "If `foreman status` reads it, it needs no import. If not, correct the fault that it names, or move the file elsewhere and import it from there.",
  );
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
