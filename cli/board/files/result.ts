import fs from "node:fs";
import path from "node:path";
import { succeeds } from "../../system/errors";
import { isInside, pathFrom } from "../../system/paths";
import { dispatchesOf, isForThisAttempt } from "./dispatch";
import { fieldOf } from "./notice";
import { linkIn, pathIn, taskPlaceOf } from "./notice-task";
import { attemptFolder, type Task, taskFile } from "./task";

/** The file or folder that a task's notice asks the result to be in, unless that is its output/. An absolute path. */
export function resultOf(root: string, task: Task): string | undefined {
  const recorded = linkIn(task, task.file, "result");
  // An archived task keeps to what was judged.
  if (recorded || task.state === "archived") return recorded;
  const notice = dispatchesOf(root, task, [task.assignee]).find(
    (each) => isForThisAttempt(each, task) && succeeds(() => taskPlaceOf(root, each)),
  );
  if (!notice) return undefined;
  const given = fieldOf(notice, "result_path") ?? "";
  const isInOwnFolder = isInside(task.source ?? task.folder, task.folder) && /^(\.\/)?output(\/|$)/.test(given);
  const result = isInOwnFolder ? path.resolve(task.folder, given) : pathIn(root, task.project, notice, "result_path");
  const isUsual = /^(output(\/att-[^/]+)?)?$/.test(pathFrom(task.folder, result));
  return isUsual || result === taskFile(task) || (result === task.source && !isFolder(result)) ? undefined : result;
}

/** The same, if it is not below output/, which is always judged. */
export function resultElsewhere(root: string, task: Task): string | undefined {
  const result = resultOf(root, task);
  return result && !isInside(result, path.join(task.folder, "output")) ? result : undefined;
}

/** Where the executor is told to put its work, from the workspace's root. A folder ends in a slash. */
export function outputPath(root: string, task: Task): string {
  const result = resultOf(root, task);
  if (!result) return `${pathFrom(root, task.folder)}/${attemptFolder(task, "output")}`;
  return pathFrom(root, result) + (isFolder(result) ? "/" : "");
}

/** Whether a path is a file, or a folder with one somewhere in it. */
export function holdsFile(place: string): boolean {
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats !== undefined;
  return fs.readdirSync(place).some((name) => !name.startsWith(".") && holdsFile(path.join(place, name)));
}

function isFolder(place: string): boolean {
  return fs.statSync(place, { throwIfNoEntry: false })?.isDirectory() ?? path.extname(place) === "";
}
