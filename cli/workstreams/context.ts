import fs from "node:fs";
import path from "node:path";
import { type ContextPart, type ContextRequest, linesOf, MAX_LINE, type Section } from "../project/context";
import { tickFilePath } from "../project/layouts/tick";
import { ContextFiles } from "../project/workspace";
import { unlessMissing } from "../system/errors";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom, realPath, staysWithin } from "../system/paths";
import { clip, oneLine, shellWord, someOf } from "../system/text";
import type { Task } from "../tasks/formats/tick/task";
import { type Workstream, workstreamContaining, workstreamsIn } from "./files/find";
import { boundTo, chooseWorkstream, isUnattended, nearMisses } from "./files/thread";
import { openTasks } from "./tick";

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
  // A cron run needs no workstream, so its key asks for one only if a brief holds it.
  const asksForNone = thread !== undefined && isUnattended(thread) && !boundTo(workstreamsIn(root), thread).matches[0];
  const stream = chooseWorkstream(session, root, asksForNone ? {} : { thread });
  if (!stream) return unbound(root, thread ?? session.hostThread);

  const files = new StreamFiles(root, stream);
  // So that one very long file leaves room for the others.
  const limit = Math.max(MAX_LINE, budget / 2);
  const folder = files.pathOf(stream.folder);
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
  const problems = { name: "problems", priority: 0, lines: [...files.problems], limit: 1000, source: "foreman doctor" };
  const target = shellWordOr(stream.id, "<project>/<name>");
  return {
    stream: stream.id,
    sections: [...sections, problems],
    closing: `Before you stop: foreman stream update ${target} --did "…" --next "…"`,
  };
}

function unbound(root: string, hostThread: string | undefined): ContextPart {
  const howToLoad = "Workstreams: `foreman stream list`, then `foreman context --thread ID`.";
  if (hostThread === undefined) return { sections: [], closing: howToLoad };
  if (isUnattended(hostThread)) return { stream: null, sections: [], closing: howToLoad };
  const thread = shellWordOr(hostThread, '"$FOREMAN_SESSION_KEY"');
  const closing = `This thread has no workstream. To bind one: foreman stream bind <project>/<name> --thread ${thread}`;
  const near = nearMisses(workstreamsIn(root), hostThread);
  const sections = near ? [{ name: "near miss", priority: 0, lines: [near], source: "foreman stream list" }] : [];
  return { stream: null, sections, closing };
}

/** A text as a shell word, or a placeholder if it is long: the closing line must fit the smallest budget. */
function shellWordOr(text: string, placeholder: string): string {
  const word = shellWord(text);
  return word.length <= 120 && word === oneLine(word) ? word : placeholder;
}

function fileSection(files: StreamFiles, file: string, priority: number, { required = false } = {}): Section {
  const name = files.name(file);
  const lines = linesOf(files.read(file) ?? "");
  if (required && !fs.existsSync(file)) files.problems.add(`${name} is missing.`);
  return { name, priority, heading: `=== ${name} ===`, lines, source: files.pathOf(file) };
}

function taskSections(files: StreamFiles, stream: Workstream): Section[] {
  const board = tickFilePath(stream.project);
  if (!board) return [];
  const lines = openTasks(new Markdown(files.read(board) ?? ""), stream).map(taskLine);
  return [
    { name: "tasks", priority: 3, heading: "=== Open tasks ===", lines, limit: 2000, source: files.pathOf(board) },
  ];
}

function taskLine({ id, title, state, priority, holder, dependsOn, fault }: Task): string {
  const after = dependsOn.length > 0 && `after ${someOf(dependsOn)}`;
  const facts = [state, priority, holder && `held by ${holder}`, after, fault].filter(Boolean).join(", ");
  return oneLine(`- ${id ?? ""} ${clip(title, 160)} (${clip(facts, 200)})`);
}

/** The names of these files are always listed, even when their text does not fit the budget. */
function deeperSections(files: StreamFiles, deep = false): Section[] {
  const present = files.list(".");
  const checkpoint = modifiedAt(files.own("STATUS.md"));
  const notes = present.filter((file) => /^note_.*\.md$/.test(path.basename(file)) && modifiedAt(file) > checkpoint);
  const kinds: [label: string, files: string[]][] = [
    ["Notes newer than STATUS.md", notes.toReversed()],
    ["Deeper files", DEEPER_FILES.map((name) => files.own(name)).filter((file) => present.includes(file))],
    ...DEEPER_FOLDERS.map((folder): [string, string[]] => [`In ${folder}/`, files.list(folder, { nested: true })]),
  ];
  const lines = kinds.flatMap(([label, all]) => {
    const names = all.map((file) => files.name(file));
    return all.length > 0 ? `${label}: ${someOf(names, MAX_OF_A_KIND)}` : [];
  });
  const heading = deep ? "=== Also here ===" : "=== Not loaded (--deep loads them) ===";
  const loaded = deep ? kinds.flatMap(([, all]) => all.slice(0, MAX_OF_A_KIND)) : [];
  return [
    { name: "file names", priority: 4, heading, lines, source: files.pathOf(files.own(".")) },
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

function modifiedAt(file: string): number {
  return fs.existsSync(file) ? fs.statSync(file).mtimeMs : 0;
}

/** The files that one workstream may show. */
class StreamFiles extends ContextFiles {
  private all: Workstream[] | undefined;

  constructor(
    private readonly root: string,
    private readonly stream: Workstream,
  ) {
    super();
  }

  own(name: string): string {
    return path.join(this.stream.folder, name);
  }

  /** From the workspace's root. */
  pathOf(file: string): string {
    return oneLine(pathFrom(this.root, file));
  }

  /** From the workstream's folder, or the project's. */
  name(file: string): string {
    return oneLine(pathFrom(this.stream.folder, file).replace(/^(\.\.\/)+/, ""));
  }

  /** The files in one of its folders, sorted by name. */
  list(name: string, { nested = false } = {}): string[] {
    const walk = (folder: string, depth: number): string[] =>
      (unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [])
        .filter((entry) => !/^(\.|node_modules$)/.test(entry.name))
        .flatMap((entry) => {
          const file = path.join(folder, entry.name);
          return entry.isDirectory() && depth > 0 ? walk(file, depth - 1) : file;
        });
    return this.ifAllowed(this.own(name), () => walk(this.own(name), nested ? MAX_DEPTH : 0).sort()) ?? [];
  }

  protected whyHidden(file: string): string | undefined {
    const real = realPath(file);
    if (real === file) return undefined;
    if (!staysWithin(this.root, real)) return "is a link out of the workspace";
    this.all ??= workstreamsIn(this.root);
    const owner = workstreamContaining(this.all, real);
    if (owner) return owner.folder === this.stream.folder ? undefined : "is a link into another workstream";
    const holdsAny = this.all.some(({ folder }) => folder.startsWith(real + path.sep));
    return holdsAny ? "is a link to a folder of workstreams" : undefined;
  }
}
