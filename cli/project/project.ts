import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { ancestors, findRepository, type Repository } from "../system/git";
import { withLock } from "../system/lock";

/** A file's path, and what to call it in messages. */
export interface Place {
  file: string;
  name: string;
}

/** A folder with an `ai/` in it: a repository's top, or a package inside one. */
export interface Project {
  root: string;
  repository: Repository | undefined;
  /** From the repository's top to the root: empty, or ending in a slash. */
  prefix: string;
  /** What stays out of git and is shared by all worktrees: claims, the lock, cached results. */
  shared: string;
  /** What stays out of git and belongs to this project in this worktree: logs, the last good list. */
  local: string;
  list: Place;
  log: Place;
  receipts: Place;
  config: Place;
  capabilities: Place;
}

export function projectAt(root: string): Project {
  const repository = findRepository(root);
  const relative = repository ? path.relative(repository.top, root).split(path.sep).join("/") : "";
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
    list: place("ai/feature_list.json"),
    log: place("ai/progress.log"),
    receipts: place("ai/receipts"),
    config: place("ai/foreman.json"),
    capabilities: place("ai/capabilities.json"),
  };
}

/** Names a working tree in a way that survives moving or renaming its folder. */
export function treeName(repository: Repository | undefined): string {
  return (repository && path.relative(repository.commonDir, repository.gitDir)) || ".";
}

/** The nearest project at or above a folder, within its repository. One that has lost its list still counts. */
export function findProject(folder: string): Project | undefined {
  for (const root of ancestors(folder)) {
    const project = projectAt(root);
    if (fs.existsSync(project.list.file) || fs.existsSync(lastGoodFile(project, project.list))) return project;
    if (root === project.repository?.top) break;
  }
  return undefined;
}

export function requireProject(folder: string): Project {
  const project = findProject(folder);
  if (project) return project;
  throw new Failure(
    "invalid",
    `There is no ai/feature_list.json in ${folder} or above it.`,
    "Run `foreman init \"<goal>\"` in the project's folder, or `foreman import` for another tool's list.",
  );
}

export function requireRepository(project: Project): Repository {
  if (project.repository) return project.repository;
  throw new Failure("invalid", `${project.root} is not in a git repository.`, "Run `foreman init` there.");
}

/** Where the last readable copy of one of the project's files is kept. */
export function lastGoodFile(project: Project, place: Place): string {
  return path.join(project.local, "last-good", path.basename(place.file));
}

/** The one lock for all that foreman writes in a repository. Never held while a check, a hook or a model runs. */
export function withProjectLock<T>(project: Project, step: () => T): T {
  return withLock(path.join(project.shared, "lock"), step);
}
