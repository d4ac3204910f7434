import fs from "node:fs";
import path from "node:path";
import { type Survey, survey, type WorkFolder } from "../gate/work/folder-contents";
import { digest } from "../system/digest";
import { unlessMissing } from "../system/errors";
import { writeFile } from "../system/files";
import { isInside, pathFrom } from "../system/paths";
import { credentialsOn } from "./files/credentials";
import { descriptionAt } from "./files/notice-task";
import { projectFolder } from "./files/place";
import { resultElsewhere } from "./files/result";
import { type Task, taskFile } from "./files/task";

/** A folder in logs/, for cached reviews and the full output of checks and models. */
export const SCRATCH = ".foreman";
/** A checkout or a copy writes files in any order, so a file that is only this much newer does not count as changed. */
const TIME_TOLERANCE_MS = 1000;
/**
 * Text that marks a report about the work, whatever the file's name: a `final_status` field, or one of the Chinese
 * headings "Result summary", "Verification report" and "Execution record" (which is in task.md).
 */
const SELF_REPORT = /^(#+ *(完成摘要|验收报告|执行记录)\s*$|[-* ]*final_status\**\s*[:：])/m;

/** What the gate may see of a task's folder: the deliverables and the input, without any report about them. */
export function workFolderOf(root: string, task: Task): WorkFolder {
  const secrets = credentialsOn(root);
  // A copy of task.md, or of any text in logs/, is a report too.
  const reportHashes = new Set([digest(unlessMissing(() => fs.readFileSync(taskFile(task))) ?? task.file.text)]);
  survey(logsAsWorkFolder(task), "logs", (_, bytes) => {
    const isText = bytes.length > 0 && !bytes.includes(0);
    if (isText) reportHashes.add(digest(bytes));
  });
  const currentOutput = `output/att-${task.attempt}`;
  const hasCurrentOutput = fs.existsSync(path.join(task.folder, currentOutput));
  const isOtherAttempt = (folder: string): boolean =>
    hasCurrentOutput && /^output\/att-[^/]+$/.test(folder) && folder !== currentOutput;
  const isWithheld = (name: string, bytes?: Buffer): boolean => {
    const isFolder = bytes === undefined;
    if (isFolder) return isOtherAttempt(name) || /^project\/(tasks|archive)$/.test(name);
    // A file that holds a password is not withheld, because the guard must report it.
    if (secrets.some((secret) => bytes.includes(secret))) return false;
    return /(^|\/)infra\.md$/i.test(name) || reportHashes.has(digest(bytes)) || SELF_REPORT.test(bytes.toString());
  };
  return {
    root: task.folder,
    output: "output",
    input: "input",
    elsewhere: namedByNotice(root, task),
    isWithheld,
    secrets,
  };
}

/** The result and the description, where a notice put them. What is outside the task's folder is named `project/…`. */
function namedByNotice(root: string, task: Task): NonNullable<WorkFolder["elsewhere"]> {
  const part = (partOf: string, place: string): { partOf: string; name: string; place: string } => {
    const inProject = path.posix.join("project", pathFrom(projectFolder(task), place));
    return { partOf, place, name: isInside(place, task.folder) ? pathFrom(task.folder, place) : inProject };
  };
  const result = resultElsewhere(root, task);
  // If the result goes into the folder that describes the task, only the description in it is input.
  const source = task.source && task.source === result ? descriptionAt(task.source) : task.source;
  const isBesideTaskFile = source && path.dirname(source) === task.folder && /(?<![\\/]task)\.md$/i.test(source);
  return [
    ...(result ? [part("output", result)] : []),
    ...(source && (isBesideTaskFile || !isInside(source, task.folder)) ? [part("input", source)] : []),
  ];
}

/** A task's logs/ in the form that `survey` reads, where `output` names the subfolder to look at. */
export function logsAsWorkFolder({ folder }: Task): WorkFolder {
  return { root: folder, output: "logs", isWithheld: (name) => name === `logs/${SCRATCH}`, secrets: [] };
}

/** Creates the task's scratch folder if needed, and returns its path. Git ignores it, since logs may hold secrets. */
export function ensureScratchFolder({ folder }: Task): string {
  const scratch = path.join(folder, "logs", SCRATCH);
  if (!fs.existsSync(scratch)) writeFile(path.join(scratch, ".gitignore"), "*\n");
  return scratch;
}

/** A report written by hand has no hashes, so only the files' times show whether they changed after it. */
export function changedSince({ files }: Survey, timeMs: number): boolean {
  return files.some((file) => fs.statSync(file.place).mtimeMs > timeMs + TIME_TOLERANCE_MS);
}
