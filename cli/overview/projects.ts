// `project list` and `project archive`, for the projects of both formats.

import fs from "node:fs";
import path from "node:path";
import { requireSponsor } from "../board/files/create";
import { taskPlaces } from "../board/files/find";
import { TASK } from "../board/files/labels";
import { actorOf } from "../board/files/robots";
import { readTask } from "../board/files/task";
import { findOcwsRoot, PROJECTS } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { backlogsBelow, foldersOfProject, type ProjectFolder, projectsNamed, projectsOf } from "../project/projects";
import type { Session } from "../project/session";
import { requireOne, requireWithin } from "../project/workspace";
import { userNow } from "../project/zone";
import { Failure, unlessFailure } from "../system/errors";
import { existsIn, rename } from "../system/files";
import { editMarkdown } from "../system/markdown/file";
import type { Labels, Markdown } from "../system/markdown/markdown";
import { isInside, pathFrom } from "../system/paths";
import { count, shellWord, someOf } from "../system/text";
import { isFinished } from "../tasks/feature";
import { featuresIfReadable } from "../tasks/read-list";
import { withThreadsLock } from "../workstreams/binding";
import { workstreamsOf } from "../workstreams/files/find";

const EARLIER_STATE = "before_archive";

export interface Amount {
  total: number;
  /** The ids of those that are not finished. What cannot be read counts as open, under its file's name. */
  open: string[];
}

export interface ProjectView extends Omit<ProjectFolder, "folder"> {
  path: string;
  /** Its folder on the board, if that is a second one. */
  boardPath?: string;
  threads: Amount;
  /** Those of a board, and those of a tick.md. */
  tasks: Amount;
  features: Amount;
}

export interface ArchiveResult {
  project: ProjectView;
  changed: boolean;
  warnings: string[];
}

type Placed = ProjectFolder & { id: string; root: string };
type Item = { id: string; isOpen: boolean };

export function listProjects({ cwd }: Session, all = false): { projects: ProjectView[]; archived: number } {
  const folders = projectsAround(cwd);
  const projects = folders.filter((each) => foldersOfProject(folders, each)[0] === each);
  return {
    projects: projects.filter(({ archived }) => all || !archived).map((project) => viewOf(project, folders)),
    archived: projects.filter(({ archived }) => archived).length,
  };
}

/** On a board, only the state in project.md changes. A project of workstreams moves to projects/archived/. */
export function archiveProject(
  { cwd, agent }: Session,
  given: string,
  { force = false, undo = false }: { force?: boolean; undo?: boolean },
): ArchiveResult {
  const all = projectsAround(cwd);
  const project = requireProjectFolder(all, given, undo);
  const { root, name } = project;
  const board = foldersOfProject(all, project).find(({ format }) => format === "board");
  if (board) requireSponsor(board.root, actorOf(board.root, agent), "archiving a project");
  // The projects inside it move with it, so their work counts too.
  const view = viewOf(project, all, { nested: true });
  if (project.archived !== undo) return { project: view, changed: false, warnings: [] };
  if (project.folder === root)
    throw new Failure(
      "invalid",
      `${name} is the whole workspace.`,
      "Archive its workstreams: foreman stream archive <name>",
    );

  const open = undo ? "" : describeOpenWork(view);
  if (open && !force) {
    const remedy = `Finish or close it, or archive it as it is: foreman project archive ${shellWord(name)} --force`;
    throw new Failure("refused", `${name} has open work: ${open}.`, remedy);
  }
  const folder = withThreadsLock(root, () => {
    const moved = project === board ? undefined : moveProject(project, undo);
    const onBoard = board && archiveOnBoard(board, undo);
    return moved ?? onBoard ?? project.folder;
  });
  return {
    project: { ...view, archived: !undo, path: pathFrom(root, folder) },
    changed: true,
    warnings: open ? [`It still has open work, which is kept: ${open}.`] : [],
  };
}

/** A board and a workspace of workstreams usually have the same root. */
function projectsAround(cwd: string): Placed[] {
  const roots = [...new Set([findOcwsRoot(cwd), findStreamsRoot(cwd)])].flatMap((root) => root ?? []);
  if (roots.length > 0)
    return roots.flatMap((root) => projectsOf(root).map((project) => ({ ...project, id: project.name, root })));
  const remedy = "Start one in the workspace's folder: foreman project new <name>";
  throw new Failure("invalid", `There are no projects in ${cwd} or above it.`, remedy);
}

/** An archived project and an active one may have the same name. The one that can be changed is preferred. */
function requireProjectFolder(all: readonly Placed[], given: string, archived: boolean): Placed {
  const changeable = projectsNamed(
    all.filter((project) => project.archived === archived),
    given,
  );
  const named = changeable.length > 0 ? changeable : projectsNamed(all, given);
  const hint = "`foreman project list --all` shows them.";
  return foldersOfProject(all, requireOne(named, { what: "project", given, all, hint }))[0];
}

function viewOf(project: Placed, all: readonly Placed[], { nested = false } = {}): ProjectView {
  const { root, name, folder, format, archived } = project;
  const inner = all.filter((other) => other.folder !== folder && isInside(other.folder, folder));
  const folders = foldersOfProject(all, project);
  const backlogs = folders.flatMap((own) =>
    backlogsBelow(own.folder).filter(
      (each) => nested || !inner.some((other) => other !== own && isInside(each.root, other.folder)),
    ),
  );
  const itemsIn = (wanted: "json" | "tick"): Item[] =>
    backlogs
      .filter((backlog) => backlog.format === wanted)
      .flatMap(
        (backlog) =>
          featuresIfReadable(backlog)?.map((each) => ({ id: each.id, isOpen: !isFinished(each) })) ?? {
            id: pathFrom(root, backlog.list.file),
            isOpen: true,
          },
      );
  const threads = [...new Set([...folders, ...(nested ? inner : [])])]
    .flatMap((each) => workstreamsOf({ ...each, archived: false }))
    .map((stream) => ({ id: stream.name, isOpen: !stream.archived }));
  const board = folders.find((each) => each.format === "board");
  const tasks = (board ? taskPlaces(board.root, [pathFrom(path.join(board.root, PROJECTS), board.folder)]) : []).map(
    (place) => ({
      id: place.name,
      isOpen: unlessFailure(() => readTask(place))?.state !== "archived",
    }),
  );
  return {
    name,
    format,
    archived,
    path: pathFrom(root, folder) || ".",
    ...(folders[1] && { boardPath: pathFrom(root, folders[1].folder) }),
    threads: amountOf(threads),
    tasks: amountOf([...tasks, ...itemsIn("tick")]),
    features: amountOf(itemsIn("json")),
  };
}

function amountOf(items: readonly Item[]): Amount {
  return { total: items.length, open: items.flatMap(({ id, isOpen }) => (isOpen ? id : [])) };
}

function describeOpenWork({ threads, tasks, features }: ProjectView): string {
  return Object.entries({ thread: threads, task: tasks, feature: features })
    .flatMap(([noun, { open }]) => (open.length > 0 ? `${count(open.length, noun)} (${someOf(open)})` : []))
    .join(", ");
}

/** Notices and other projects' tasks point into the folder, so it stays. One that was moved by hand is moved back. */
function archiveOnBoard({ root, name, folder: before }: Placed, undo: boolean): string {
  const folder = path.join(root, PROJECTS, name);
  if (folder !== before) move(root, before, folder);
  const file = path.join(folder, "project.md");
  requireWithin(root, file);
  editMarkdown(file, (text) => {
    const changed =
      withState(text, TASK.state, undo) ?? text.append(["", `- ${TASK.state[0]}：\`${undo ? "active" : "archived"}\``]);
    return changed.setFirstLine(TASK.updated, userNow(root)) ?? changed;
  });
  return folder;
}

function moveProject({ root, name, folder }: Placed, undo: boolean): string {
  const parts = name.split("/");
  // In a folder of several workspaces, a project's name begins with its workspace's.
  const workspace = existsIn(root, "projects") ? "" : (parts.shift() ?? "");
  const target = path.join(root, workspace, "projects", undo ? "" : "archived", ...parts);
  move(root, folder, target);
  const file = path.join(target, "PROJECT.md");
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isFile())
    editMarkdown(file, (text) => withState(text, ["status"], undo) ?? text);
  return target;
}

/** Sets the state to `archived`, or back. Meanwhile, a state other than `active` is kept in a field of its own. */
function withState(text: Markdown, labels: Labels, undo: boolean): Markdown | undefined {
  const kept = text.field([EARLIER_STATE]);
  const rest = kept ? text.removeLine(kept.line) : text;
  if (undo) return rest.setFirstLine(labels, kept?.value || "active");
  const state = rest.field(labels);
  const isWorthKeeping = state && !/^(active|archived|)$/i.test(state.value);
  return (isWorthKeeping ? rest.addField(state, EARLIER_STATE, state.value) : rest).setFirstLine(labels, "archived");
}

function move(root: string, from: string, to: string): void {
  requireWithin(root, to);
  if (fs.existsSync(to))
    throw new Failure("refused", `${pathFrom(root, to)} already exists.`, "Rename it, then try again.");
  fs.mkdirSync(path.dirname(to), { recursive: true });
  rename(from, to);
}
