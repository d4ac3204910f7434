// Where a board keeps its projects and tasks, and how their folders are named.
import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { subfolders } from "../../system/files";
import type { Mail } from "./notice";

/** The source of a pattern for one word of a slug: in lower case, or in a script with no case, such as Chinese. */
export const SLUG_WORD = String.raw`[\p{Ll}\p{Lo}\p{Lm}\p{M}\d]+`;
export const SLUG = `${SLUG_WORD}(?:-${SLUG_WORD})*`;

/** Where a task is. Nothing in it has been read. */
export interface TaskPlace {
  /** `<project>/<name>`, since a task's number is unique only in its project. */
  id: string;
  /** The folders' names: `PRJ-001-slug` and `TASK-001-slug`. */
  project: string;
  name: string;
  folder: string;
  /** For a task that has no folder yet: the notice that stands for it. */
  notice?: Mail;
}

export function projectsIn(root: string): string[] {
  return subfolders(path.join(root, PROJECTS)).filter((name) => name.startsWith("PRJ-"));
}

/** The tasks of these projects that have a folder, including those in a project's archive/. */
export function taskFolders(root: string, projects: readonly string[]): TaskPlace[] {
  return projects.flatMap((project) =>
    ["tasks", "archive"].flatMap((subfolder) => {
      const parent = path.join(root, PROJECTS, project, subfolder);
      return subfolders(parent)
        .filter((name) => name.startsWith("TASK-"))
        .map((name) => ({ id: `${project}/${name}`, project, name, folder: parent + path.sep + name }));
    }),
  );
}

/** A task's folder as a path from the root. This is much faster than `pathFrom`. */
export function folderOf(root: string, { folder }: TaskPlace): string {
  return folder.slice(root.endsWith(path.sep) ? root.length : root.length + 1).replaceAll(path.sep, "/");
}

/** The workspace that a task is in. */
export function rootOf({ folder }: TaskPlace): string {
  return path.resolve(folder, "../../../..");
}

/** The folder's name for a task's id in any form, such as `T-7`. */
export function nameFor(id: string): string {
  return `TASK-${id.replace(/^task-/i, "").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-")}`;
}

export function projectFolder(place: TaskPlace): string {
  return path.join(rootOf(place), PROJECTS, place.project);
}
