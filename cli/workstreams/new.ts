import fs from "node:fs";
import path from "node:path";
import template from "../../ai-template/workstreams/brief.md?raw";
import { type ProjectFolder, projectsNamed, projectsOf } from "../project/projects";
import type { Session } from "../project/session";
import { requireWithin } from "../project/workspace";
import { userToday } from "../project/zone";
import { Failure } from "../system/errors";
import { rename, writeFile } from "../system/files";
import { Markdown } from "../system/markdown/markdown";
import { inert, inline } from "../system/markdown/values";
import { isInside } from "../system/paths";
import { brief, clip, fill, oneLine, shellWord, someOf } from "../system/text";
import { requireFreeThread, threadToBind, withThread, withThreadsLock } from "./binding";
import { applyUpdate } from "./files/checkpoint";
import { readOrEmpty } from "./files/files";
import { activeFolder, requireStreamsRoot, type Workstream } from "./files/find";
import { STATUS } from "./files/labels";
import { statusLike, wordsOf } from "./files/status";
import { type StreamResult, viewOf } from "./list";
import { addToBoard } from "./tick";

const MAX_ROW_TITLE = 80;

const NAME = /^[\p{L}\p{N}]([\p{L}\p{M}\p{N}._-]{0,62}[\p{L}\p{M}\p{N}_-])?$/u;
/** The layout's own folders, and the names that Windows does not allow. */
const RESERVED = /^(archived?|.*workstreams|node_modules|con|prn|aux|nul|com\d|lpt\d)$/i;

export interface BriefFields {
  objective: string;
  scope?: string[];
  outOfScope?: string[];
  reference?: string[];
  owner?: string;
}

export interface Example {
  brief: Markdown;
  status: Markdown;
}

export function newStream(session: Session, id: string, request: BriefFields & { thread?: string }): StreamResult {
  const root = requireStreamsRoot(session.cwd);
  const stream = placeFor(root, session.cwd, id);
  const thread = threadToBind(session, request.thread);
  return withThreadsLock(root, (streams) => {
    requireUnused(streams, stream);
    const warnings = thread ? requireFreeThread(streams, thread, stream) : [];
    const inSameProject = streams.filter(({ project }) => project.folder === stream.project.folder);
    const example = exampleAmong([...inSameProject, ...streams]);
    const brief = briefFor(stream, request, example.brief);
    create(stream, thread ? withThread(brief, thread) : brief, firstStatus(stream, example.status));
    warnings.push(...addToBoard(stream, clip(oneLine(request.objective), MAX_ROW_TITLE)));
    return { stream: viewOf(root, stream), warnings };
  });
}

/** The files of the first workstream whose style a new one can copy. Empty files if there is none. */
export function exampleAmong(streams: readonly Workstream[]): Example {
  for (const stream of streams) {
    const faults: string[] = [];
    const [brief, status] = [readOrEmpty(stream, "BRIEF.md", faults), readOrEmpty(stream, "STATUS.md", faults)];
    if (faults.length === 0 && (status.field(STATUS.phase) ?? status.section(STATUS.phase))) return { brief, status };
  }
  return { brief: new Markdown(""), status: new Markdown("") };
}

/** A name that is one plain folder on every system. */
export function requireFolderName(name: string): void {
  if (RESERVED.test(name)) throw new Failure("invalid", `"${name}" is a reserved name.`, "Choose another.");
  if (NAME.test(name)) return;
  throw new Failure(
    "invalid",
    `"${brief(name, 80)}" cannot be a folder's name here.`,
    "Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or a digit.",
  );
}

/** The project that the caller is in, or else those that could be meant. */
function likelyProjects(projects: readonly ProjectFolder[], root: string, cwd: string): ProjectFolder[] {
  const here = projects.findLast(({ folder }) => folder !== root && isInside(cwd, folder));
  const forStreams = projects.filter(({ format }) => format === "workstreams");
  return here ? [here] : forStreams.length > 0 ? forStreams : [...projects];
}

/** The project can be left out inside a project, or if there is only one. */
function placeFor(root: string, cwd: string, id: string): Workstream {
  const parts = id.split("/");
  const name = parts.pop() ?? "";
  requireFolderName(name);
  const all = projectsOf(root);
  const projects = all.filter(({ archived }) => !archived);
  const wanted = parts.join("/");
  const [project, ...others] =
    parts.length === 0 ? likelyProjects(projects, root, cwd) : projectsNamed(projects, wanted);
  const [archived] = project ? [] : projectsNamed(all, wanted);
  if (archived) {
    const remedy = `To bring it back: foreman project archive ${shellWord(archived.name)} --undo`;
    throw new Failure("invalid", `${archived.name} is archived.`, remedy);
  }
  if (!project || others.length > 0) {
    for (const part of parts) requireFolderName(part);
    const known = projects.length > 0 ? `The projects are: ${someOf(projects.map((each) => each.name))}. ` : "";
    throw new Failure(
      "invalid",
      wanted ? `There is no project "${wanted}".` : "Give the workstream as <project>/<name>.",
      `${known}To start one: foreman project new ${wanted ? shellWord(wanted) : "<name>"}`,
    );
  }
  const folder = path.join(project.folder, activeFolder(project), name);
  requireWithin(root, folder);
  return { id: `${project.name}/${name}`, name, folder, project, archived: false };
}

/** Names are compared without case, because some file systems ignore it. */
function requireUnused(streams: readonly Workstream[], { id, folder }: Workstream): void {
  const same = streams.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (!same && !fs.existsSync(folder)) return;
  throw new Failure(
    "refused",
    `${same?.id ?? folder} already exists${same?.archived ? ", in the archive" : ""}.`,
    `Choose another name${same?.archived ? `, or: foreman stream resume ${shellWord(same.id)}` : "."}`,
  );
}

function firstStatus({ name, folder }: Workstream, example: Markdown): Markdown {
  const blank = statusLike(example, `# STATUS — ${name}`);
  const { started, firstStep } = wordsOf(blank);
  return applyUpdate(blank, { phase: started, next: firstStep, unblock: true }, userToday(folder)).status;
}

/** Creates the folder atomically. */
function create({ folder, name }: Workstream, brief: Markdown, status: Markdown): void {
  const draft = path.join(path.dirname(folder), `.${name}.new`);
  fs.mkdirSync(path.join(draft, "output"), { recursive: true });
  writeFile(path.join(draft, "BRIEF.md"), brief.text);
  writeFile(path.join(draft, "STATUS.md"), status.text);
  rename(draft, folder);
}

/** A new BRIEF.md, with no thread yet. It uses fields if the example's objective is a field, and otherwise headings. */
function briefFor(stream: Workstream, fields: BriefFields, example: Markdown): Markdown {
  const { objective, scope = [], outOfScope = [], reference = [], owner = "" } = fields;
  const inFields = example.field(["objective"]) !== undefined;
  const text = fill(template, { name: stream.name });
  const values = {
    project: stream.project.name,
    workstream: stream.name,
    owner,
    created: userToday(stream.folder),
    objective,
  };
  const head = Object.entries(values).reduce(
    (file, [label, value]) => (value ? (file.set([label], value) ?? file) : file),
    new Markdown(inFields ? text.replace("\n## Objective", "objective:") : text),
  );
  const part = (field: string, heading: string, items: string[]): string[] => {
    if (items.length === 0) return [];
    return inFields
      ? [field, ...items.map((item) => `  - ${item}`)]
      : ["", heading, ...items.map((item) => `- ${item}`)];
  };
  const rest = [
    ...part("scope:", "## In scope", scope.map(inert)),
    ...part("out_of_scope:", "## Out of scope", outOfScope.map(inert)),
    ...part("references:", "## References", reference.map(asReference)),
  ];
  return rest.length > 0 ? head.append(rest) : head;
}

/** A path is put in backticks, so that `doctor` can recognise it. */
function asReference(text: string): string {
  return /^[^\s`:：]+$/.test(inline(text)) ? `\`${inline(text)}\`` : inert(text);
}
