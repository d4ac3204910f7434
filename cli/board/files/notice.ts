import fs from "node:fs";
import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { Failure, unlessMissing } from "../../system/errors";
import { listFolder, rename, writeFile } from "../../system/files";
import { withLock } from "../../system/lock";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { labelKey } from "../../system/markdown/parse";
import { isUnset } from "../../system/markdown/values";
import { pathFrom, realPath, staysWithin } from "../../system/paths";
import type { TaskPlace } from "./find";
import { robotFolder } from "./robots";
import type { State } from "./rules";

/** A tray is one of a robot's folders for notices. Each holds the notices of tasks in one state. */
export const TRAY_STATES = { inbox: "assigned", working: "working", done: "done", failed: "failed" } as const;
export const TRAYS = Object.keys(TRAY_STATES) as Tray[];

export const REBUILD = "`foreman doctor --fix` rebuilds a notice from its task.md.";

const NOTICE_PATHS = ["project_path", "task_path", "result_path"];
/** The fields that every version of the format requires. */
const NOTICE_FIELDS = ["notice_id", "task_id", "project_id", ...NOTICE_PATHS, "assignee_robot", "priority", "status"];

export type Tray = keyof typeof TRAY_STATES;

/** Where a notice or an event is. Nothing in it has been read. */
export interface MailPlace {
  robot: string;
  tray: Tray;
  /** From the workspace's root. */
  path: string;
}

/** A notice or an event. Its ids come from its fields, since file names collide across projects. */
export interface Mail extends MailPlace {
  file: Markdown;
  /** `<project>/<task>`, as a task's `id` is. */
  taskId: string;
  attempt: string | undefined;
}

export function trayFor(state: State): Tray | undefined {
  return TRAYS.find((tray) => TRAY_STATES[tray] === state);
}

/** Whether a notice is for work that is waiting or in progress. */
export function isActive({ tray }: MailPlace): boolean {
  return tray === "inbox" || tray === "working";
}

export function mailPlaces(
  root: string,
  robot: string,
  kind: "NOTICE" | "EVENT",
  trays: readonly Tray[] = TRAYS,
): MailPlace[] {
  return trays.flatMap((tray) => {
    const folder = path.join(robotFolder(root, robot), tray);
    const relative = pathFrom(root, folder);
    return listFolder(folder)
      .filter((name) => name.startsWith(`${kind}-`) && name.endsWith(".md"))
      .map((name) => ({ robot, tray, path: `${relative}/${name}` }));
  });
}

/** `undefined` if someone moved it after it was listed. */
export function readMail(root: string, place: MailPlace): Mail | undefined {
  const file = readMarkdown(path.join(root, place.path), place.path);
  if (!file) return undefined;
  const taskId = `${fieldOf({ file }, "project_id") ?? ""}/${fieldOf({ file }, "task_id") ?? ""}`;
  return { ...place, file, taskId, attempt: fieldOf({ file }, "attempt_id") };
}

export function noticesOf(root: string, robot: string, trays: readonly Tray[] = TRAYS): Mail[] {
  return mailPlaces(root, robot, "NOTICE", trays).flatMap((place) => readMail(root, place) ?? []);
}

export function fieldOf({ file }: Pick<Mail, "file">, key: string): string | undefined {
  const wanted = labelKey(key);
  const value = file.outline.fields.find((field) => field.key === wanted)?.value;
  return value === undefined || isUnset(value) ? undefined : value;
}

/** A dispatch is a notice that assigns a task. Other notices, and those about a whole project, only inform. */
export function isDispatch(notice: Mail): boolean {
  const isForProject = /\/NOTICE-PRJ-(?!.*TASK-)[^/]*$/.test(notice.path) && !fieldOf(notice, "task_id");
  return !isForProject && (fieldOf(notice, "notice_type") ?? "dispatch") === "dispatch";
}

export function missingFields(notice: Mail): string[] {
  return NOTICE_FIELDS.filter((key) => fieldOf(notice, key) === undefined);
}

/** The path fields that lead out of the workspace, by `..`, by an absolute path or through a link. */
export function escapingPaths(root: string, notice: Mail): string[] {
  const real = realPath(root);
  return NOTICE_PATHS.filter((key) => !staysWithin(real, fieldOf(notice, key) ?? "."));
}

/** The task that a notice points to. Refuses a notice that is incomplete, or whose path and ids disagree. */
export function taskPlaceOf(root: string, notice: Mail): TaskPlace {
  const refuse = (fault: string): Failure => new Failure("refused", `${notice.path} ${fault}.`, REBUILD);
  const [escaping, missing] = [escapingPaths(root, notice), missingFields(notice)];
  if (escaping.length > 0) throw refuse(`leads out of the workspace, in ${escaping.join(" and ")}`);
  if (missing.length > 0) throw refuse(`lacks ${missing.join(", ")}`);
  const folder = path.resolve(root, fieldOf(notice, "task_path") ?? "").replace(/[\\/]task\.md$/, "");
  const [top, project = "", , name = "", ...deeper] = pathFrom(root, folder).split("/");
  const id = `${project}/${name}`;
  if (top !== PROJECTS || deeper.length > 0 || id !== notice.taskId)
    throw refuse(`has a task_path that is not ${notice.taskId}'s`);
  return { id, project, name, folder };
}

/** Writes a new file into a tray. Its name is free in every tray, so that a later `mv` overwrites nothing. */
export function deliver(root: string, robot: string, tray: string, stem: string, text: string): void {
  const home = robotFolder(root, robot);
  withNamesLock(root, robot, () => {
    const trays = TRAYS.map((each) => path.join(home, each));
    const name = freeName(trays, stem);
    // Others watch the trays, so it is moved there only when it is complete.
    const draft = path.join(home, ".draft.md");
    writeFile(draft, text);
    fs.mkdirSync(path.join(home, tray), { recursive: true });
    rename(draft, path.join(home, tray, name));
  });
}

/** Renames a notice or an event into a folder, overwriting nothing. `undefined` if someone else moved it first. */
export function moveMail(root: string, mail: MailPlace, folder: string): string | undefined {
  fs.mkdirSync(folder, { recursive: true });
  return withNamesLock(root, mail.robot, () => {
    const target = path.join(folder, freeName([folder], path.basename(mail.path, ".md")));
    return unlessMissing(() => {
      rename(path.join(root, mail.path), target);
      return target;
    });
  });
}

export function moveToTray(root: string, mail: MailPlace, tray: string): string | undefined {
  return moveMail(root, mail, path.join(robotFolder(root, mail.robot), tray));
}

function withNamesLock<T>(root: string, robot: string, step: () => T): T {
  return withLock(path.join(robotFolder(root, robot), ".names.lock"), step);
}

function freeName(folders: readonly string[], stem: string): string {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? `${stem}.md` : `${stem}.${copy}.md`;
    if (folders.every((folder) => !fs.lstatSync(path.join(folder, name), { throwIfNoEntry: false }))) return name;
  }
}
