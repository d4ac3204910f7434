import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { Failure } from "../../system/errors";
import { subfolders } from "../../system/files";
import { closest, shellWord, someOf } from "../../system/text";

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

/** Every task, those that were moved to their project's archive/ too. */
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

/** Whether `given` is a folder's whole name, its number (`TASK-001`) or its slug. */
export function isNameFor(given: string, name: string): boolean {
  const [, number, slug] = /^([A-Z]+-\d+)(?:-(.*))?$/.exec(name) ?? [];
  return given === name || given === number || given === slug;
}

export function requireProjectName(root: string, given: string): string {
  return requireOne("project", given, projectsIn(root), (name) => isNameFor(given, name), String);
}

/** A task by `[<project>/]<task>`, each part in any form that `isNameFor` takes. */
export function requireTaskPlace(root: string, given: string): TaskPlace {
  const [task = "", project] = given.split("/").reverse();
  const projects = project === undefined ? undefined : [requireProjectName(root, project)];
  return requireOne(
    "task",
    given,
    taskPlaces(root, projects),
    ({ name }) => isNameFor(task, name),
    ({ id }) => id,
  );
}

function requireOne<T>(
  what: string,
  given: string,
  all: T[],
  matches: (each: T) => boolean,
  idOf: (each: T) => string,
): T {
  const found = all.filter(matches);
  if (found[0] !== undefined && found.length === 1) return found[0];
  if (found.length > 1)
    throw new Failure("invalid", `${given} is ambiguous: ${someOf(found.map(idOf), 10)}.`, "Give one of those.");
  const near = closest(
    given,
    all.map(idOf).flatMap((id) => [id, path.posix.basename(id)]),
  );
  const remedy = near ? `Did you mean ${shellWord(near)}?` : "`foreman list` shows the tasks and their projects.";
  throw new Failure("invalid", `There is no ${what} "${given}".`, remedy);
}
