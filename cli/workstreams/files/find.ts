import fs from "node:fs";
import path from "node:path";
import { findOcwsRoot } from "../../project/layouts/ocws";
import { findStreamsRoot, ownsStreams, STREAM_FOLDERS } from "../../project/layouts/workstreams";
import { type ProjectFolder, projectsNamed, projectsOf } from "../../project/projects";
import { requireOne } from "../../project/workspace";
import { Failure } from "../../system/errors";
import { existsIn, subfolders } from "../../system/files";
import { isInside } from "../../system/paths";

const ARCHIVES = ["workstreams/archived", "archive", "archived-workstreams"];

export type StreamProject = ProjectFolder;

/** Where a workstream is. Nothing in it has been read. */
export interface Workstream {
  /** `<project>/<name>` */
  id: string;
  name: string;
  folder: string;
  project: StreamProject;
  archived: boolean;
}

/** A workstream, with its folder's path from the workspace's top. */
export interface PlacedWorkstream extends Workstream {
  place: string;
}

export function requireStreamsRoot(folder: string): string {
  const root = findStreamsRoot(folder) ?? findOcwsRoot(folder);
  if (root) return root;
  throw new Failure(
    "invalid",
    `There are no workstreams in ${folder} or above it.`,
    "Start in the workspace's folder with `foreman project new <name>`.",
  );
}

/** The projects that are meant to have workstreams. On a board, a project need not have any. */
export function projectsIn(root: string): StreamProject[] {
  return projectsOf(root).filter(({ format, folder }) => format !== "board" || ownsStreams(folder));
}

/** Every workstream, archived ones too. */
export function workstreamsIn(root: string): Workstream[] {
  return projectsIn(root).flatMap(workstreamsOf);
}

export function workstreamsOf(project: StreamProject): Workstream[] {
  return [...STREAM_FOLDERS, ...ARCHIVES].flatMap((subfolder) => {
    const parent = path.join(project.folder, subfolder);
    const archived = project.archived || ARCHIVES.includes(subfolder);
    return subfolders(parent)
      .filter((name) => name !== "archived" && !name.startsWith("."))
      .filter((name) => !isBoardsArchive(project, subfolder) || existsIn(parent, `${name}/BRIEF.md`))
      .map((name) => ({ id: `${project.name}/${name}`, name, folder: parent + path.sep + name, project, archived }));
  });
}

/** The folders in which a project may put its archived workstreams. */
export function archivesOf(project: StreamProject): string[] {
  return ARCHIVES.filter((subfolder) => !isBoardsArchive(project, subfolder));
}

/** On a board, a project's archive/ is for tasks and notices. */
function isBoardsArchive({ format }: StreamProject, subfolder: string): boolean {
  return format === "board" && subfolder === "archive";
}

/** The folder in which a project keeps its active workstreams. */
export function activeFolder({ folder }: StreamProject): string {
  return STREAM_FOLDERS.find((subfolder) => fs.existsSync(path.join(folder, subfolder))) ?? "workstreams";
}

/** By `<project>/<name>`, or by a name that only one project has. An active one is preferred to an archived one. */
export function requireWorkstream(all: readonly Workstream[], given: string): Workstream {
  const projects = projectsNamed(
    all.map(({ project }) => project),
    path.posix.dirname(given),
  );
  const named = all.filter(
    ({ name, project }) => name === given || (name === path.posix.basename(given) && projects.includes(project)),
  );
  const active = named.filter(({ archived }) => !archived);
  const hint = "`foreman stream list` shows them.";
  return requireOne(active.length > 0 ? active : named, { what: "workstream", given, all, hint });
}

/** The tags that make a task part of a workstream. Only a whole tag counts. */
export function tagsFor({ id, name }: Workstream): string[] {
  return [name, id];
}

export function workstreamContaining(streams: readonly Workstream[], folder: string): Workstream | undefined {
  return streams.find((stream) => isInside(folder, stream.folder));
}
