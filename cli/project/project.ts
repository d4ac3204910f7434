import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import MARKERS from "../../plugin/layouts.json";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { readText } from "../system/files";
import { ancestors, findRepository, type Repository } from "../system/git";
import { withFileLock, withLock } from "../system/lock";
import { pathFrom } from "../system/paths";
import { shellWord, someOf } from "../system/text";
import { findTeamRoot } from "./layouts/team";
import { findTickFile, tickFilePath } from "./layouts/tick";
import { findStreamsRoot, projectsUnder } from "./layouts/workstreams";

/** A file's path, and what to call it in messages. */
export interface Place {
  file: string;
  name: string;
}

const LIST = MARKERS.features.list;

/** A folder with a backlog in it: a repository's top, a package inside one, or the folder of a tick.md. */
export interface Project {
  root: string;
  repository: Repository | undefined;
  /** From the repository's top to the root: empty, or ending in a slash. */
  prefix: string;
  /** What stays out of git and is shared by all worktrees: claims, the lock, cached results. */
  shared: string;
  /** What stays out of git and belongs to this project in this worktree: logs, the last good list. */
  local: string;
  /** How the backlog is stored, and where. */
  format: "json" | "tick";
  list: Place;
  log: Place;
  /** The folder of the logs that are written on branches other than the trunk. */
  branchLogs: Place;
  receipts: Place;
  config: Place;
  capabilities: Place;
}

/** A folder's backlog is its feature list, or its tick.md if it has only that. */
export function projectAt(root: string): Project {
  const project = listProjectAt(root);
  return (hasList(project) ? undefined : tickProjectAt(root)) ?? project;
}

/** The project for the tick.md in this folder, if it has one. */
export function tickProjectAt(root: string): Project | undefined {
  const name = findTickFile(root);
  return name ? { ...listProjectAt(root), format: "tick", list: { file: path.join(root, name), name } } : undefined;
}

/** The project for a feature list in this folder, even if the list does not exist yet. */
export function listProjectAt(root: string): Project {
  const repository = findRepository(root);
  const relative = repository ? pathFrom(repository.top, root) : "";
  const shared = repository
    ? path.join(repository.commonDir, "foreman")
    : path.join(os.tmpdir(), `foreman-${digest([os.homedir(), root])}`);
  const place = (name: string): Place => ({ file: path.join(root, name), name });
  return {
    root,
    repository,
    prefix: relative && `${relative}/`,
    shared,
    local: path.join(shared, "projects", digest([treeName(repository), relative])),
    format: "json",
    list: place(LIST),
    log: place("ai/progress.log"),
    branchLogs: place("ai/progress"),
    receipts: place("ai/receipts"),
    config: place("ai/foreman.json"),
    capabilities: place("ai/capabilities.json"),
  };
}

/** An id for a working tree that stays the same when its folder is moved or renamed. */
export function treeName(repository: Repository | undefined): string {
  return (repository && path.relative(repository.commonDir, repository.gitDir)) || ".";
}

/** The tick.md in this folder itself; or else the nearest feature list at or above it; or else the nearest tick.md. */
export function findProject(folder: string): Project | undefined {
  const here = projectAt(folder);
  if (here.format !== "json" || hasList(here)) return here;
  return findListProject(folder) ?? nearest(folder, projectAt, ({ format }) => format !== "json");
}

export function findListProject(folder: string): Project | undefined {
  return nearest(folder, listProjectAt, hasList);
}

/** The search ends at a repository's top. */
function nearest(
  folder: string,
  at: (root: string) => Project,
  counts: (project: Project) => boolean,
): Project | undefined {
  for (const root of ancestors(folder)) {
    const project = at(root);
    if (counts(project)) return project;
    if (root === project.repository?.top) break;
  }
  return undefined;
}

/** Also true if the list was deleted and its backup remains. */
function hasList(project: Project): boolean {
  return fs.existsSync(project.list.file) || fs.existsSync(lastGoodFile(project, project.list));
}

export function requireProject(folder: string, find = findProject): Project {
  const project = find(folder);
  if (project) return project;
  const boards = find === findProject ? projectsUnder(path.join(folder, "projects")).filter(findTickFile) : [];
  if (boards.length > 0) {
    const choices = someOf(boards.map((board) => `-C ${shellWord(path.relative(process.cwd(), board))}`));
    throw new Failure(
      "invalid",
      `There is no ${LIST} in ${folder} or above it, but there are task boards below.`,
      `Choose one with ${choices}. Or run \`foreman init "<goal>"\` for a feature list. \`foreman stream list\` shows the workstreams.`,
    );
  }
  const page = find === findProject ? tickFilePath({ folder }) : undefined;
  // This throws if the file was not recognised as a board because of its encoding.
  if (page) readText(page, path.basename(page));
  const remedies = [
    page && `${path.basename(page)} has no task in it, so it does not count as a task board.`,
    findStreamsRoot(folder) && "`foreman stream list` shows the workstreams here.",
    findTeamRoot(folder) && "`foreman team list` shows the team here.",
    "Run `foreman init \"<goal>\"` in the project's folder, or `foreman import` for another tool's list.",
  ];
  throw new Failure("invalid", `There is no ${LIST} in ${folder} or above it.`, remedies.filter(Boolean).join(" "));
}

/** Outside git, a tick.md's work is a folder of deliverables. A feature list always needs its repository. */
export function worksOutsideGit({ format, repository }: Project): boolean {
  return format !== "json" && repository === undefined;
}

/** Branches and worktrees need the list to be merged feature by feature. Only the JSON feature list supports that. */
export function requireMergeable({ format, list }: Project): void {
  if (format === "json") return;
  throw new Failure(
    "invalid",
    `The tasks of ${list.name} are built in this working tree, on this branch.`,
    "Leave out --branch, --worktree, --remote, --parallel and --pr.",
  );
}

export function requireRepository(project: Project): Repository {
  if (project.repository) return project.repository;
  // `foreman init` would put a feature list in the place of a tick.md.
  const remedy = `Run \`${project.format === "json" ? "foreman" : "git"} init\` there.`;
  throw new Failure("invalid", `${project.root} is not in a git repository.`, remedy);
}

/** Where the last readable copy of one of the project's files is kept. */
export function lastGoodFile(project: Project, place: Place): string {
  return path.join(project.local, "last-good", path.basename(place.file));
}

export function logFolder(project: Project, id: string): string {
  return path.join(project.local, "logs", digest(id).slice(0, 8));
}

/** The one lock for all that foreman writes in a repository. Never held while a check, a hook or a model runs. */
export function withProjectLock<T>(project: Project, step: () => T): T {
  // A tick.md is also edited by the workstream verbs, and from other machines.
  const locked = project.format === "json" ? step : () => withFileLock(project.list.file, step);
  return withLock(path.join(project.shared, "lock"), locked);
}
