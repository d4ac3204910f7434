import path from "node:path";
import { isNameFor, PROJECTS } from "../../project/layouts/ocws";
import { requireOne } from "../../project/workspace";
import { subfolders } from "../../system/files";

export { isNameFor };

const HINT = "`foreman list` shows the tasks and their projects.";
/** The source of a pattern for a slug: words in lower case, or in a script with no case, such as Chinese. */
export const SLUG = /[\p{Ll}\p{Lo}\p{Lm}\p{M}\d]+(?:-[\p{Ll}\p{Lo}\p{Lm}\p{M}\d]+)*/u.source;

/** Where a task is. Nothing in it has been read. */
export interface TaskPlace {
  /** `<project>/<name>`, since a task's number is unique only in its project. */
  id: string;
  /** The folders' names: `PRJ-001-slug` and `TASK-001-slug`. */
  project: string;
  name: string;
  folder: string;
}

export function projectsIn(root: string): string[] {
  return subfolders(path.join(root, PROJECTS)).filter((name) => name.startsWith("PRJ-"));
}

/** Every task, including those in a project's archive/. */
export function taskPlaces(root: string, projects = projectsIn(root)): TaskPlace[] {
  return projects.flatMap((project) =>
    ["tasks", "archive"].flatMap((subfolder) => {
      const parent = path.join(root, PROJECTS, project, subfolder);
      return subfolders(parent)
        .filter((name) => name.startsWith("TASK-"))
        .map((name) => ({ id: `${project}/${name}`, project, name, folder: parent + path.sep + name }));
    }),
  );
}

export function requireProjectName(root: string, given: string): string {
  const all = projectsIn(root).map((id) => ({ id }));
  const matches = all.filter(({ id }) => isNameFor(given, id));
  return requireOne(matches, { what: "project", given, all, hint: HINT }).id;
}

/** A task by `[<project>/]<task>`, each part in any form that `isNameFor` takes. */
export function requireTaskPlace(root: string, given: string): TaskPlace {
  const [task = "", project] = given.split("/").reverse();
  const projects = project === undefined ? undefined : [requireProjectName(root, project)];
  const all = taskPlaces(root, projects);
  const matches = all.filter(({ name }) => isNameFor(task, name));
  return requireOne(matches, { what: "task", given, all, hint: HINT });
}
