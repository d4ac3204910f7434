import fs from "node:fs";
import path from "node:path";
import { type ContextPart, type ContextRequest, linesOf, MAX_LINE, type Section } from "../project/context";
import { boardFile } from "../project/layouts/tick";
import { asFailure, unlessMissing } from "../system/errors";
import { readText } from "../system/files";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom, realPath, staysWithin } from "../system/paths";
import { clip, oneLine, shellWord, someOf } from "../system/text";
import { readTasks } from "../tasks/formats/tick/board";
import type { Task } from "../tasks/formats/tick/task";
import { tagsFor, type Workstream, workstreamAround, workstreamsIn } from "./files/find";
import { chooseWorkstream } from "./files/thread";

const DEEPER_FILES = ["DECISIONS.md", "STAKEHOLDERS.md", "MEMORY.md", "RESOURCES.md"];
const DEEPER_FOLDERS = ["output", "docs", "reference"];
const MEMORY_LINES = 80;
const MAX_OF_A_KIND = 20;

const MAX_DEPTH = 3;

/** The one workstream that a conversation is about, and nothing of any other. */
export async function contextPart(
  root: string,
  { session, thread, deep, budget }: ContextRequest,
): Promise<ContextPart> {
  const stream = chooseWorkstream(session, root, { thread });
  if (!stream) return unbound(session.hostThread);

  const files = new StreamFiles(root, stream);
  // So that one overgrown file leaves room for the others.
  const limit = Math.max(MAX_LINE, budget / 2);
  const folder = files.name(stream.folder);
  const title = `Workstream ${stream.id}${stream.archived ? " (archived)" : ""}, in ${folder}/`;
  const agents = path.join(stream.project.folder, "AGENTS.md");
  const sections = [
    { name: "title", priority: -1, lines: [oneLine(title)], source: folder },
    { ...fileSection(files, agents, 6), heading: "=== The project's AGENTS.md ===" },
    { ...fileSection(files, files.own("BRIEF.md"), 1, { required: true }), limit },
    { ...fileSection(files, files.own("STATUS.md"), -2, { required: true }), limit },
    ...taskSections(files, stream),
    ...deeperSections(files, deep),
  ];
  const problems = { name: "problems", priority: 0, lines: files.problems, limit: 1000, source: "foreman doctor" };
  const target = wordOr(stream.id, "<project>/<name>");
  return {
    stream: stream.id,
    sections: [...sections, problems],
    closing: `Before you stop: foreman stream update ${target} --did "…" --next "…"`,
  };
}

function unbound(hostThread: string | undefined): ContextPart {
  if (hostThread === undefined)
    return { sections: [], closing: "Workstreams: `foreman stream list`, then `foreman context --thread ID`." };
  const closing = `This thread has no workstream. To bind one: foreman stream bind <project>/<name> --thread ${wordOr(hostThread, '"$FOREMAN_SESSION_KEY"')}`;
  return { stream: null, sections: [], closing };
}

/** A closing line must fit the smallest budget. */
function wordOr(text: string, standIn: string): string {
  const word = shellWord(text);
  return word.length <= 120 && word === oneLine(word) ? word : standIn;
}

function fileSection(files: StreamFiles, file: string, priority: number, { required = false } = {}): Section {
  const name = files.shortName(file);
  const lines = linesOf(files.read(file, { required }) ?? "");
  return { name, priority, heading: `=== ${name} ===`, lines, source: files.name(file) };
}

function taskSections(files: StreamFiles, stream: Workstream): Section[] {
  const board = boardFile(stream.project);
  if (!board) return [];
  const tasks = readTasks(new Markdown(files.read(board) ?? ""), stream.name);
  const lines = tasks
    .filter((task) => task.state !== "done" && tagsFor(stream).some((tag) => task.tags.includes(tag)))
    .map(taskLine);
  return [{ name: "tasks", priority: 3, heading: "=== Open tasks ===", lines, limit: 2000, source: files.name(board) }];
}

function taskLine({ id, title, state, priority, holder, dependsOn, fault }: Task): string {
  const after = dependsOn.length > 0 && `after ${someOf(dependsOn)}`;
  const facts = [state, priority, holder && `held by ${holder}`, after, fault].filter(Boolean).join(", ");
  return oneLine(`- ${id ?? ""} ${clip(title, 160)} (${clip(facts, 200)})`);
}

/** The names of these files are always listed, even when their text does not fit the budget. */
function deeperSections(files: StreamFiles, deep = false): Section[] {
  const present = files.list(".");
  const checkpoint = files.modified(files.own("STATUS.md"));
  const notes = present.filter(
    (file) => /^note_.*\.md$/.test(path.basename(file)) && files.modified(file) > checkpoint,
  );
  const kinds: [label: string, files: string[]][] = [
    ["Notes newer than STATUS.md", notes.toReversed()],
    ["Deeper files", DEEPER_FILES.map((name) => files.own(name)).filter((file) => present.includes(file))],
    ...DEEPER_FOLDERS.map((folder): [string, string[]] => [`In ${folder}/`, files.list(folder, { nested: true })]),
  ];
  const lines = kinds.flatMap(([label, all]) => {
    const names = all.map((file) => files.shortName(file));
    return all.length > 0 ? `${label}: ${someOf(names, MAX_OF_A_KIND)}` : [];
  });
  const heading = deep ? "=== Also here ===" : "=== Not loaded (--deep loads them) ===";
  const loaded = deep ? kinds.flatMap(([, all]) => all.slice(0, MAX_OF_A_KIND)) : [];
  return [
    { name: "file names", priority: 4, heading, lines, source: files.name(files.own(".")) },
    ...loaded.map((file) => newestLast(fileSection(files, file, 10))),
  ];
}

/** In DECISIONS.md and MEMORY.md the newest entries are last, so the last lines are kept. */
function newestLast(section: Section): Section {
  if (section.name === "DECISIONS.md") return { ...section, keep: "last" };
  if (section.name !== "MEMORY.md") return section;
  const heading =
    section.lines.length > MEMORY_LINES ? `=== MEMORY.md, its last ${MEMORY_LINES} lines ===` : section.heading;
  return { ...section, heading, lines: section.lines.slice(-MEMORY_LINES), keep: "last" };
}

/**
 * The files that one workstream may show. A file that is unreadable or not allowed is skipped and added to `problems`.
 */
class StreamFiles {
  readonly problems: string[] = [];
  private all: Workstream[] | undefined;

  constructor(
    private readonly root: string,
    private readonly stream: Workstream,
  ) {}

  own(name: string): string {
    return path.join(this.stream.folder, name);
  }

  /** From the workspace's top. */
  name(file: string): string {
    return oneLine(pathFrom(this.root, file));
  }

  /** From the workstream's folder, or the project's. */
  shortName(file: string): string {
    return oneLine(pathFrom(this.stream.folder, file).replace(/^(\.\.\/)+/, ""));
  }

  read(file: string, { required = false } = {}): string | undefined {
    return this.attempt(file, () => {
      const text = readText(file, this.shortName(file))?.text;
      if (text === undefined && required) this.problems.push(`${this.shortName(file)} is missing.`);
      return text;
    });
  }

  /** The files in one of its folders, by name. */
  list(name: string, { nested = false } = {}): string[] {
    const walk = (folder: string, depth: number): string[] =>
      (unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [])
        .filter((entry) => !/^(\.|node_modules$)/.test(entry.name))
        .flatMap((entry) => {
          const file = path.join(folder, entry.name);
          return entry.isDirectory() && depth > 0 ? walk(file, depth - 1) : file;
        });
    return this.attempt(this.own(name), () => walk(this.own(name), nested ? MAX_DEPTH : 0).sort()) ?? [];
  }

  modified(file: string): number {
    return fs.existsSync(file) ? fs.statSync(file).mtimeMs : 0;
  }

  private attempt<T>(file: string, read: () => T): T | undefined {
    try {
      const stray = this.strayLink(file);
      if (!stray) return read();
      this.problems.push(`Not loaded: ${this.shortName(file)} is a link ${stray}.`);
    } catch (error) {
      this.problems.push(`Not loaded: ${oneLine(asFailure(error).message)}`);
    }
    return undefined;
  }

  private strayLink(file: string): string | undefined {
    const real = realPath(file);
    if (real === file) return undefined;
    if (!staysWithin(this.root, real)) return "out of the workspace";
    this.all ??= workstreamsIn(this.root);
    const owner = workstreamAround(this.all, real);
    if (owner) return owner.folder === this.stream.folder ? undefined : "into another workstream";
    const holdsAny = this.all.some(({ folder }) => folder.startsWith(real + path.sep));
    return holdsAny ? "to a folder of workstreams" : undefined;
  }
}
