import fs from "node:fs";
import path from "node:path";
import { isNameFor, PROJECTS } from "../../project/layouts/ocws";
import { requireOne } from "../../project/workspace";
import { Failure, unlessFailure } from "../../system/errors";
import { subfolders } from "../../system/files";
import { pathFrom, realPath, staysWithin } from "../../system/paths";
import { fieldOf, isDispatch, type Mail, mailPlaces, missingFields, NOTICE_PATHS, REBUILD, readMail } from "./notice";
import { robotsIn } from "./robots";

export { isNameFor };

const HINT = "`foreman list` shows the tasks and their projects.";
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

/** A notice that leads to no task. `finding` is what `doctor` calls the fault. */
export class BadNotice extends Failure {
  constructor(
    message: string,
    remedy: string,
    readonly finding: string,
  ) {
    super("refused", message, remedy);
  }
}

export function projectsIn(root: string): string[] {
  return subfolders(path.join(root, PROJECTS)).filter((name) => name.startsWith("PRJ-"));
}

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

/** The tasks of these projects that have a folder, including those in a project's archive/. */
function taskFolders(root: string, projects: readonly string[]): TaskPlace[] {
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

/** The task that a notice points to. Refuses a notice that is incomplete, or whose paths and ids disagree. */
export function taskPlaceOf(root: string, notice: Mail): TaskPlace {
  const refuse = (fault: string, finding = "notice-mismatch", remedy = `Correct it. ${REBUILD}`): Failure =>
    new BadNotice(`${notice.path} ${fault}.`, remedy, finding);
  const requireWithin = (what: string, stays: (key: string) => boolean): void => {
    const escaping = NOTICE_PATHS.filter((key) => !stays(key));
    if (escaping.length > 0) throw refuse(`leads out of ${what}, in ${escaping.join(" and ")}`, "outside-path");
  };
  const real = realPath(root);
  requireWithin("the workspace", (key) => staysWithin(real, fieldOf(notice, key) ?? "."));
  const missing = missingFields(notice);
  if (missing.length > 0) throw refuse(`lacks ${missing.join(", ")}`, "incomplete-notice");
  const project = projectOf(root, notice);
  if (!project) throw refuse(`is for ${notice.taskId}, and there is no such project`, "orphan-notice", "Correct it.");
  const home = path.join(root, PROJECTS, project);
  const realHome = realPath(home);
  requireWithin("its project", (key) => staysWithin(realHome, pathIn(root, project, notice, key)));

  const given = fieldOf(notice, "task_id") ?? "";
  const source = pathIn(root, project, notice, "task_path");
  const [, subfolder, own] = /^(tasks|archive)\/(TASK-[^/]+)(?<!\.md)(\/task\.md)?$/.exec(pathFrom(home, source)) ?? [];
  if (subfolder && own) {
    if (isNameFor(nameFor(given), own) || !given.startsWith("TASK-"))
      return { id: `${project}/${own}`, project, name: own, folder: path.join(home, subfolder, own) };
    throw refuse(`has a task_path that is not ${notice.taskId}'s`);
  }
  if (/^infra\.md$/i.test(path.basename(realPath(source))))
    throw refuse("has infra.md, which holds passwords, as its task_path");
  const name = nameFor(given);
  const known = taskFolders(root, [project]).find((place) => isNameFor(name, place.name));
  if (known) return known;
  if (!fs.existsSync(source))
    throw refuse("has a task_path that does not exist", "orphan-notice", "Correct it, or write that file.");
  return { id: `${project}/${name}`, project, name, folder: path.join(home, "tasks", name), notice };
}

/** Where one of a notice's paths leads. It starts at the workspace if it names a top folder, or else at the project. */
export function pathIn(root: string, project: string, notice: Mail, key: string): string {
  const given = path.posix.normalize((fieldOf(notice, key) ?? ".").replaceAll("\\", "/"));
  if (/^\d\d-(system|projects|robots)\//.test(given)) return path.resolve(root, given);
  return path.resolve(root, PROJECTS, /^PRJ-[^/]*\//.test(given) ? "" : project, given);
}

/** The workspace that a task is in. */
export function rootOf({ folder }: TaskPlace): string {
  return path.resolve(folder, "../../../..");
}

function projectOf(root: string, notice: Mail): string | undefined {
  const projects = projectsIn(root);
  const byPath = path.basename(fieldOf(notice, "project_path") ?? "");
  const byId = projects.filter((name) => isNameFor(fieldOf(notice, "project_id") ?? "", name));
  return byId.length === 1 ? byId[0] : projects.find((name) => name === byPath);
}

/** The folder's name for a task's id in any form, such as `T-7`. */
function nameFor(id: string): string {
  return `TASK-${id.replace(/^task-/i, "").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-")}`;
}
