import fs from "node:fs";
import path from "node:path";
import { Failure, unlessMissing } from "../../system/errors";
import { isFile, listFolder } from "../../system/files";
import { isObject } from "../../system/objects";
import { someOf } from "../../system/text";
import { parseYaml } from "../../system/yaml";
import { type Fields, textOf } from "./fields";

interface TaskFolder {
  path: string;
  read: (file: string) => string;
  nameOf: (file: string) => string;
  warn: (message: string) => void;
}

/** Completes the entries of agent-foreman's index from their Markdown files, which have priority if the two differ. */
export function withTaskFiles(entries: readonly Fields[], folder: TaskFolder): Fields[] {
  const tasks = new Map<string, Fields>();
  const load = (file: string): Fields => {
    const task = tasks.get(file) ?? parseTask(folder.read(file), folder.nameOf(file));
    tasks.set(file, task);
    return task;
  };
  const missing: string[] = [];
  const completed = entries.map((entry) => {
    const id = textOf(entry.id) ?? "";
    const task = findTask(entry, id, folder.path, load);
    if (!task) missing.push(id);
    return { ...entry, ...task, id };
  });
  if (missing.length > 0) {
    folder.warn(`No task file inside ${folder.nameOf(folder.path)} for ${someOf(missing)}: only the index was read.`);
  }
  return completed;
}

function findTask(entry: Fields, id: string, folder: string, load: (file: string) => Fields): Fields | undefined {
  const [first = "", ...rest] = id.split(".");
  const module = textOf(entry.module) ?? first;
  const named = [
    textOf(entry.filePath)?.replaceAll("\\", "/") ?? "",
    `${module}/${id.startsWith(`${module}.`) ? id.slice(module.length + 1) : id}.md`,
    `${first}/${rest.join(".")}.md`,
    `${id}.md`,
  ];
  const taskAt = (name: string): Fields | undefined => {
    const file = inside(folder, name);
    return file && isFile(file) ? load(file) : undefined;
  };
  for (const name of named) {
    const task = taskAt(name);
    if (task && (name === named[0] || (textOf(task.id) ?? id) === id)) return task;
  }
  const moduleFolder = inside(folder, module);
  return (moduleFolder ? listFolder(moduleFolder) : [])
    .filter((name) => name.endsWith(".md"))
    .map((name) => taskAt(`${module}/${name}`))
    .find((task) => textOf(task?.id) === id);
}

/** The real path, unless it is missing or is outside the folder, because of `..` or a link. */
function inside(folder: string, name: string): string | undefined {
  if (name.includes("\0") || name.split("/").some((step) => Buffer.byteLength(step) > 255)) return undefined;
  const file = unlessMissing(() => fs.realpathSync.native(path.resolve(folder, name)));
  return file?.startsWith(folder + path.sep) ? file : undefined;
}

export function parseTask(text: string, name: string): Fields {
  const { head, body } = splitFrontMatter(text, name);
  return { ...frontMatter(head, name), ...parseBody(body) };
}

export function splitFrontMatter(text: string, name: string): { head: string; body: string } {
  const [whole = "", head = ""] = /---[ \t]*\n(.*?)^---[ \t]*$/msy.exec(text) ?? [];
  if (!whole && text.startsWith("---")) throw frontMatterFault(name, "it has no closing ---");
  return { head, body: text.slice(whole.length) };
}

export function frontMatter(head: string, name: string, schema?: "failsafe"): Fields {
  const { document, fault } = parseYaml(head, schema);
  if (fault) throw frontMatterFault(name, fault);
  try {
    // Through JSON, since an alias can make a circular value.
    const value: unknown = JSON.parse(JSON.stringify(document.toJS()));
    return isObject(value) ? value : {};
  } catch {
    throw frontMatterFault(name, "its aliases cannot be resolved");
  }
}

function frontMatterFault(name: string, cause: string): Failure {
  return new Failure("invalid", `The front matter of ${name} is not valid YAML: ${cause}.`, "Correct it there.");
}

function parseBody(body: string): Fields {
  const acceptance: string[] = [];
  const notes: string[] = [];
  let description: string | undefined;
  let inCriteria = false;
  let inFence = false;
  for (const line of body.split("\n")) {
    if (/^\s*(```|~~~)/.test(line)) inFence = !inFence;
    const [, marks, title = ""] = (!inFence && /^(##?) +(.*)/.exec(line)) || [];
    const [, criterion] = (!inFence && /^(?:\d+[.)]|[-*]) +(?:\[[ xX]\] +)?(.*)/.exec(line)) || [];
    if (marks) inCriteria = /^acceptance criteria:?$/i.test(title.trim());
    if (marks === "#" && description === undefined) description = title.trim();
    else if (marks && (inCriteria || /^notes$/i.test(title.trim()))) continue;
    else if (inCriteria && criterion) acceptance.push(criterion);
    else if (inCriteria && acceptance.length > 0 && /^\s+\S/.test(line))
      acceptance.push(`${acceptance.pop()} ${line.trim()}`);
    else notes.push(line);
  }
  const text = notes.join("\n").trim();
  return {
    ...(description && { description }),
    ...(acceptance.length > 0 && { acceptance }),
    ...(text && { Notes: text }),
  };
}
