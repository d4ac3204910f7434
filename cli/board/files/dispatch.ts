import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { succeeds } from "../../system/errors";
import { readText, removeLeftovers, writeFile } from "../../system/files";
import { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import type { TaskPlace } from "./find";
import {
  deliver,
  fieldOf,
  grantsWork,
  type Mail,
  mailPlaces,
  moveMail,
  moveToTray,
  readMail,
  TRAY_STATES,
  type Tray,
  taskPlaceOf,
  trayFor,
} from "./notice";
import { robotsIn } from "./robots";
import {
  attemptFolder,
  attemptOf,
  isRevisedFormat,
  mailStem,
  mailText,
  setPresent,
  TASK,
  type Task,
  taskFile,
  type Values,
} from "./task";

/** A notice's optional fields, such as `started_at`. */
export type NoticeFields = Record<string, string>;

/** The notices that hand a task out, in those robots' trays. Only files named for its number are read. */
export function dispatchesOf(root: string, task: Task, robots: readonly (string | undefined)[]): Mail[] {
  const number = /^TASK-\d*/.exec(task.name)?.[0] ?? "";
  return robotsIn(root)
    .filter((robot) => robots.includes(robot))
    .flatMap((robot) => mailPlaces(root, robot, "NOTICE"))
    .filter((place) => place.path.includes(number))
    .flatMap((place) => readMail(root, place) ?? [])
    .filter((notice) => grantsWork(notice) && isAbout(notice, task));
}

/** A notice that has lost its project's id still names the task's folder. */
export function isAbout(notice: Mail, task: TaskPlace): boolean {
  return (
    notice.taskId === task.id || `${fieldOf(notice, "task_path")}/`.includes(`${task.project}/tasks/${task.name}/`)
  );
}

export function isForThisAttempt(notice: Mail, task: Task): boolean {
  return notice.robot === task.assignee && (notice.attempt ?? attemptOf(task)) === attemptOf(task);
}

/**
 * Leaves a task with the one notice that its task.md calls for: moved, corrected or newly written. Any other goes to its
 * robot's cache/, or with an archived task to the project's archive/. The caller holds the task's lock.
 */
export function placeNotice(
  root: string,
  task: Task,
  robots: readonly (string | undefined)[],
  fields: NoticeFields = {},
): void {
  const notices = dispatchesOf(root, task, robots);
  if (task.state === "archived") {
    for (const notice of notices) moveMail(root, notice, path.join(root, PROJECTS, task.project, "archive"));
    return;
  }
  const tray = trayFor(task.state);
  const usable = notices.filter((notice) => tray && isForThisAttempt(notice, task) && isValidNotice(root, notice));
  // One that is already in working/ has been claimed by hand, and to put it back would hand the task out twice.
  const wanted: (Tray | undefined)[] = tray === "inbox" ? ["working", "inbox"] : [tray, ...usable.map((n) => n.tray)];
  const kept = wanted.flatMap((each) => usable.filter((notice) => notice.tray === each))[0];
  for (const notice of notices) if (notice !== kept) moveToTray(root, notice, "cache");
  if (!tray || !task.assignee || !robotsIn(root).includes(task.assignee)) return;
  if (!kept) deliver(root, task.assignee, tray, `NOTICE-${mailStem(task)}`, noticeText(root, task, fields));
  else if (kept.tray === tray) updateFields(path.join(root, kept.path), task, tray, fields);
  else if (tray !== "inbox") updateFields(moveToTray(root, kept, tray), task, tray, fields);
}

function isValidNotice(root: string, notice: Mail): boolean {
  return succeeds(() => taskPlaceOf(root, notice));
}

function updateFields(file: string | undefined, task: Task, tray: Tray, fields: NoticeFields): void {
  const before = file && readText(file);
  if (!before) return;
  // To a robot that lists its tray by hand, a leftover temporary file would look like a second notice.
  removeLeftovers(file);
  const all = {
    ...fields,
    status: TRAY_STATES[tray],
    assignee_robot: task.assignee,
    priority: task.file.field(TASK.priority) && `P${task.priority}`,
  };
  const values: Values = Object.entries(all).flatMap(([key, value]) => (value ? [[[key], value]] : []));
  const { text } = setPresent(new Markdown(before.text), values);
  if (text !== before.text) writeFile(file, { ...before, text });
}

function noticeText(root: string, task: Task, fields: NoticeFields): string {
  const id = `NOTICE-${mailStem(task)}`;
  const { assigned_by, assigned_at, started_at = "-", finished_at = "-" } = fields;
  return mailText(`通知：${id}`, {
    基本信息: {
      notice_id: id,
      task_id: task.name,
      project_id: task.project,
      attempt_id: isRevisedFormat(task) ? attemptOf(task) : task.attempt,
      ...(isRevisedFormat(task) && { notice_type: "dispatch", sender_robot: assigned_by ?? "owner" }),
      assignee_robot: task.assignee,
      assigned_by,
      priority: `P${task.priority}`,
      status: task.state,
    },
    路径信息: {
      project_path: `${PROJECTS}/${task.project}/`,
      task_path: pathFrom(root, taskFile(task)),
      result_path: `${pathFrom(root, task.folder)}/${attemptFolder(task, "output")}`,
    },
    时间信息: { created_at: assigned_at ?? new Date().toISOString(), assigned_at, started_at, finished_at },
  });
}
