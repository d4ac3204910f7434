import path from "node:path";
import { PROJECTS, robotsIn } from "../../project/layouts/ocws";
import { userNow } from "../../project/zone";
import { succeeds, unlessFailure } from "../../system/errors";
import { readText, removeLeftovers, writeFile } from "../../system/files";
import { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { TASK } from "./labels";
import {
  deliver,
  fieldOf,
  isDispatch,
  type Mail,
  mailPlaces,
  mailText,
  meansWaiting,
  moveMail,
  moveToTray,
  priorityIn,
  readMail,
  TRAY_STATES,
  type Tray,
  trayFor,
} from "./notice";
import { linkIn, taskPlaceOf } from "./notice-task";
import { rootOf, type TaskPlace } from "./place";
import { setExisting, type Values } from "./record";
import { attemptFolder, attemptOf, isRevisedFormat, mailStem, type Task, taskFile } from "./task";

/** A notice's optional fields, such as `started_at`. */
export type NoticeFields = Record<string, string>;

/** The notices that assign a task, in these robots' trays. Files named after another task are not read. */
export function dispatchesOf(root: string, task: Task, robots: readonly (string | undefined)[]): Mail[] {
  const number = /^TASK-\d*/.exec(task.name)?.[0] ?? "";
  return robotsIn(root)
    .filter((robot) => robots.includes(robot))
    .flatMap((robot) => mailPlaces(root, robot, "NOTICE"))
    .filter((place) => place.path.includes(number) || !/\/NOTICE-.*TASK-\d/.test(place.path))
    .flatMap((place) => readMail(root, place) ?? [])
    .filter((notice) => isDispatch(notice) && isAbout(notice, task));
}

/** A notice with no project id is recognised by its task_path. */
export function isAbout(notice: Mail, task: TaskPlace): boolean {
  if (notice.taskId === task.id || `${fieldOf(notice, "task_path")}/`.includes(`${task.project}/tasks/${task.name}/`))
    return true;
  return unlessFailure(() => taskPlaceOf(rootOf(task), notice))?.id === task.id;
}

export function isForThisAttempt(notice: Mail, task: Task): boolean {
  return notice.robot === task.assignee && (notice.attempt ?? attemptOf(task)) === attemptOf(task);
}

/**
 * Moves, corrects or writes a task's notice, so that it agrees with task.md. Any other notice of the task goes to its
 * robot's cache/. All notices of an archived task go to the project's archive/. The caller holds the task's lock.
 */
export function placeNotice(
  root: string,
  task: Task,
  robots: readonly (string | undefined)[],
  fields: NoticeFields = {},
): void {
  const notices = dispatchesOf(root, task, robots);
  const tray = trayFor(task.state);
  if (!tray) {
    const archive = path.join(root, PROJECTS, task.project, "archive");
    const moved = notices.map((notice) =>
      task.state === "archived" ? moveMail(root, notice, archive) : moveToTray(root, notice, "cache"),
    );
    // A robot that works by hand takes no lock, and may have moved its notice to the next tray meanwhile.
    if (moved.includes(undefined)) placeNotice(root, task, robots);
    return;
  }
  const isValid = (notice: Mail): boolean => succeeds(() => taskPlaceOf(root, notice));
  const usable = notices.filter((notice) => isForThisAttempt(notice, task) && isValid(notice));
  // A notice that is already in working/ was taken by hand. Moving it back would give the task out twice.
  const wanted: Tray[] = tray === "inbox" ? ["working", "inbox"] : [tray, ...usable.map((n) => n.tray)];
  const kept = wanted.flatMap((each) => usable.filter((notice) => notice.tray === each))[0];
  for (const notice of notices) if (notice !== kept) moveToTray(root, notice, "cache");
  if (!task.assignee || !robotsIn(root).includes(task.assignee)) return;
  if (!kept) deliver(root, task.assignee, tray, `NOTICE-${mailStem(task)}`, noticeText(root, task, fields));
  else if (kept.tray === tray) updateFields(path.join(root, kept.path), task, tray, fields);
  else if (tray !== "inbox") updateFields(moveToTray(root, kept, tray), task, tray, fields);
}

/** The fields of a notice that disagree with task.md, with their right values. A person's own word for one is right too. */
export function correctionsFor(notice: Pick<Mail, "file">, task: Task, tray: Tray): NoticeFields {
  const [status = "", robot = "", priority] = ["status", "assignee_robot", "priority"].map((key) =>
    fieldOf(notice, key)?.toLowerCase(),
  );
  const isStatusRight = status === TRAY_STATES[tray] || (tray === "inbox" && meansWaiting(status));
  const { assignee = robot } = task;
  return {
    ...(!isStatusRight && { status: TRAY_STATES[tray] }),
    ...(![robot, `robot-${robot}`].includes(assignee.toLowerCase()) && { assignee_robot: assignee }),
    ...(task.file.field(TASK.priority) && priorityIn(priority) !== task.priority && { priority: `P${task.priority}` }),
  };
}

function updateFields(file: string | undefined, task: Task, tray: Tray, fields: NoticeFields): void {
  const before = file && readText(file);
  if (!before) return;
  // To a robot that lists its tray by hand, a leftover temporary file would look like a second notice.
  removeLeftovers(file);
  const all = { ...fields, ...correctionsFor({ file: new Markdown(before.text) }, task, tray) };
  const values: Values = Object.entries(all).flatMap(([key, value]) => (value ? [[[key], value]] : []));
  const { text } = setExisting(new Markdown(before.text), values);
  if (text !== before.text) writeFile(file, { ...before, text });
}

function noticeText(root: string, task: Task, fields: NoticeFields): string {
  const id = `NOTICE-${mailStem(task)}`;
  const result = linkIn(task, task.file, "result");
  const { assigned_by, assigned_at, started_at = "-", finished_at = "-" } = fields;
  // The title is "Notice", and the headings are "Basic information", "Paths" and "Times".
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
      task_path: pathFrom(root, task.source ?? taskFile(task)),
      result_path: result ? pathFrom(root, result) : `${pathFrom(root, task.folder)}/${attemptFolder(task, "output")}`,
    },
    时间信息: { created_at: assigned_at ?? userNow(root), assigned_at, started_at, finished_at },
  });
}
