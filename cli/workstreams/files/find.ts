import fs from "node:fs";
import path from "node:path";
import { findStreamsRoot, ownsStreams, projectsUnder, STREAM_FOLDERS } from "../../project/layouts/workstreams";
import { requireOne } from "../../project/workspace";
import { Failure } from "../../system/errors";
import { subfolders } from "../../system/files";
import { isInside, pathFrom } from "../../system/paths";

export const ARCHIVES = ["workstreams/archived", "archive", "archived-workstreams"];

export interface StreamProject {
  /** Its path below `projects/`; for a workspace that is itself one project, its folder's name. */
  name: string;
  folder: string;
  archived: boolean;
}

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
  const root = findStreamsRoot(folder);
  if (root) return root;
  throw new Failure(
    "invalid",
    `There are no workstreams in ${folder} or above it.`,
    "Start in the workspace's folder with `foreman project new <name>`.",
  );
}

export function projectsIn(root: string): StreamProject[] {
  const workspaces = fs.existsSync(path.join(root, "projects")) ? [""] : subfolders(root);
  const nested = workspaces.flatMap((workspace) => {
    const parent = path.join(root, workspace, "projects");
    return projectsUnder(parent).map((folder) => {
      const below = pathFrom(parent, folder);
      const name = path.posix.join(workspace, below.replace(/^archived\//, ""));
      return { name, folder, archived: below.startsWith("archived/") };
    });
  });
  return ownsStreams(root) ? [{ name: path.basename(root), folder: root, archived: false }, ...nested] : nested;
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
      .map((name) => ({ id: `${project.name}/${name}`, name, folder: parent + path.sep + name, project, archived }));
  });
}

/** The folder in which a project keeps its active workstreams. */
export function activeFolder({ folder }: StreamProject): string {
  return STREAM_FOLDERS.find((subfolder) => fs.existsSync(path.join(folder, subfolder))) ?? "workstreams";
}

/** By `<project>/<name>`, or by a name that only one project has. An active one is preferred to an archived one. */
export function requireWorkstream(all: readonly Workstream[], given: string): Workstream {
  const named = all.filter(({ id, name }) => id === given || name === given);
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
