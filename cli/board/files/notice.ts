import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { listFolder, rename, writeFile } from "../../system/files";
import { withLock } from "../../system/lock";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { labelKey } from "../../system/markdown/parse";
import { asValue, isUnset } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { robotFolder } from "./robots";
import type { State } from "./rules";

/** A tray is one of a robot's folders for notices. Each holds the notices of tasks in one state. */
export const TRAY_STATES = { inbox: "assigned", working: "working", done: "done", failed: "failed" } as const;
export const TRAYS = Object.keys(TRAY_STATES) as Tray[];

export const REBUILD = "`foreman doctor --fix` rebuilds a notice from its task.md.";

export const NOTICE_PATHS = ["project_path", "task_path", "result_path"];
/** The fields that every version of the format requires. */
const NOTICE_FIELDS = ["notice_id", "task_id", "project_id", ...NOTICE_PATHS, "assignee_robot", "priority", "status"];

/** The Chinese word means "notice". */
const FILE_NAMES = { NOTICE: /^(notice(?![a-z])|通知).*\.md$/i, EVENT: /^EVENT-.*\.md$/ };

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
  /** `<project>/<task>`, as they are written. */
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
      .filter((name) => FILE_NAMES[kind].test(name))
      .map((name) => ({ robot, tray, path: `${relative}/${name}` }));
  });
}

/** How many notices a robot has waiting or in progress. */
export function workloadOf(root: string, robot: string): number {
  return mailPlaces(root, robot, "NOTICE", ["inbox", "working"]).length;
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

/** A priority from 0 to 3, where 0 goes first. The Chinese words mean "urgent", "high", "medium" and "low". */
export function priorityIn(text = ""): number {
  const level = [/^(P0|urgent|critical|紧急)/i, /^(P1|high|高)/i, /^(P2|medium|中)/i, /^(P3|low|低)/i].findIndex(
    (words) => words.test(text),
  );
  return level < 0 ? 2 : level;
}

/** Whether a status that was written by hand says that the work has not started. The Chinese word means "awaiting". */
export function meansWaiting(status: string): boolean {
  return /^(assigned|pending|new|open|to ?do|unread|待.*)$/i.test(status);
}

/** A new notice or event: a title, and sections of fields. Those with no value are left out. */
export function mailText(title: string, sections: Record<string, Record<string, string | undefined>>): string {
  const blocks = Object.entries(sections).flatMap(([heading, fields]) => {
    const lines = Object.entries(fields).flatMap(([key, value]) =>
      value === undefined ? [] : `- ${key}: ${asValue(value)}`,
    );
    return lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [];
  });
  return `${[`# ${title}`, ...blocks].join("\n\n")}\n`;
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
