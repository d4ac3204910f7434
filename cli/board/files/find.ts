// Finds tasks and projects: all of them, or one by the name that a caller gave.

import { isNameFor, robotsIn } from "../../project/layouts/ocws";
import { requireOne } from "../../project/workspace";
import { unlessFailure } from "../../system/errors";
import { isDispatch, mailPlaces, readMail } from "./notice";
import { taskPlaceOf } from "./notice-task";
import { nameFor, projectsIn, type TaskPlace, taskFolders } from "./place";

const HINT = "`foreman list` shows the tasks and their projects.";

/** The tasks of all projects, or of these, including those that are so far only a notice. */
export function taskPlaces(root: string, projects?: readonly string[]): TaskPlace[] {
  const places = taskFolders(root, [...new Set([...projectsIn(root), ...(projects ?? [])])]);
  // A notice that is named after a task's folder is not read, since a board has thousands.
  const names = new Set(places.flatMap(({ name }) => (/^TASK-\d+-\D/.test(name) ? name : [])));
  const isKnown = (file: string): boolean => {
    const stem = /TASK-[^/.]*(?=(\.\d+)?\.md$)/.exec(file)?.[0] ?? "";
    return names.has(stem) || names.has(stem.replace(/-a\d+$/, ""));
  };
  const byId = new Map(places.map((place) => [place.id, place]));
  for (const mail of robotsIn(root).flatMap((robot) => mailPlaces(root, robot, "NOTICE"))) {
    const notice = isKnown(mail.path) ? undefined : unlessFailure(() => readMail(root, mail));
    const place = notice && isDispatch(notice) ? unlessFailure(() => taskPlaceOf(root, notice)) : undefined;
    if (place?.notice && !byId.has(place.id)) {
      byId.set(place.id, place);
      places.push(place);
    }
  }
  return projects ? places.filter(({ project }) => projects.includes(project)) : places;
}

export function requireProjectName(root: string, given: string): string {
  const all = projectsIn(root).map((id) => ({ id }));
  const matches = all.filter(({ id }) => isNameFor(given, id));
  return requireOne(matches, { what: "project", given, all, hint: HINT }).id;
}

/** A task by `[<project>/]<task>`, each part in any form that `isNameFor` takes. */
export function requireTaskPlace(root: string, given: string): TaskPlace {
  const [task = "", project] = given.split("/").reverse();
  const all = taskPlaces(root, project === undefined ? undefined : [requireProjectName(root, project)]);
  const matches = all.filter(({ name }) => isNameFor(task, name) || nameFor(task) === name);
  return requireOne(matches, { what: "task", given, all, hint: HINT });
}
