import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { existsIn, subfolders } from "../../system/files";
import { ancestors, ancestorsInRepository } from "../../system/git";
import { findOcwsRoot, PROJECTS } from "./ocws";

export const GUIDE = MARKERS.workstreams.guide;
/** The folders in which a project keeps its active workstreams: the current name, then the older one. */
export const STREAM_FOLDERS = [MARKERS.workstreams.streams, MARKERS.workstreams.olderStreams];
const MAX_NESTING = 4;
const NOT_PROJECTS = /^(\..*|node_modules|code|docs|archive|output|reference|.*workstreams)$/;

/** The workspace of workstreams that a folder is in. A board is one as soon as one of its projects has workstreams. */
export function findStreamsRoot(folder: string): string | undefined {
  const [found, board] = [findOwnRoot(folder), findOcwsRoot(folder)];
  if (board === undefined || found === board) return found;
  const parent = path.join(board, PROJECTS);
  if (found !== undefined && found.length > board.length && path.dirname(found) !== parent) return found;
  const hasStreams = subfolders(parent).some((name) => ownsStreams(path.join(parent, name)));
  return hasStreams || holdsProjects(board) ? board : found;
}

/** Whether a folder has projects in its `projects/`. */
export function holdsProjects(folder: string): boolean {
  return projectsUnder(path.join(folder, "projects")).length > 0;
}

/**
 * By the files of workstreams alone. The search ends at a repository's top, unless the repository is
 * inside a workstream or below a WORKSTREAMS.md: `~/projects` is usually not a workspace.
 */
function findOwnRoot(folder: string): string | undefined {
  const all = ancestors(folder);
  const guided = all.find((each) => existsIn(each, GUIDE));
  if (guided) return guided;

  const stream = all.find((each) => STREAM_FOLDERS.includes(path.basename(path.dirname(each))));
  const near = ancestorsInRepository(stream ?? folder);
  const holdsWorkspaces = (): boolean => subfolders(folder).some((name) => holdsProjects(path.join(folder, name)));
  return near.find(holdsProjects) ?? near.find(ownsStreams) ?? (holdsWorkspaces() ? folder : undefined);
}

export function ownsStreams(folder: string): boolean {
  return STREAM_FOLDERS.some((name) => existsIn(folder, name));
}

/** The project folders at any depth below a `projects/`, archived ones too. Links are not followed. */
export function projectsUnder(parent: string, depth = 1): string[] {
  return subfolders(parent)
    .filter((name) => (depth === 1 ? !name.startsWith(".") : !NOT_PROJECTS.test(name)))
    .flatMap((name) => {
      const folder = path.join(parent, name);
      const isProject = ownsStreams(folder) || existsIn(folder, "PROJECT.md");
      const isCode = !isProject && ["package.json", ".git"].some((file) => existsIn(folder, file));
      return [
        ...(isProject ? [folder] : []),
        ...(depth < MAX_NESTING && !isCode ? projectsUnder(folder, depth + 1) : []),
      ];
    });
}

/** Whether `projectsUnder` would look at that path. */
export function canNest(parts: readonly string[]): boolean {
  return parts.length <= MAX_NESTING && !parts.slice(1).some((part) => NOT_PROJECTS.test(part));
}
