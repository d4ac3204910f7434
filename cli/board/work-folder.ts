import fs from "node:fs";
import path from "node:path";
import { type Survey, survey, type WorkFolder } from "../gate/work/folder-contents";
import { PROJECTS } from "../project/layouts/ocws";
import { digest } from "../system/digest";
import { unlessMissing } from "../system/errors";
import { writeFile } from "../system/files";
import { unwrap } from "../system/markdown/parse";
import { isUnset } from "../system/markdown/values";
import { isInside, pathFrom } from "../system/paths";
import { descriptionAt } from "./files/notice-task";
import { projectFolder, projectsIn } from "./files/place";
import { resultElsewhere } from "./files/result";
import { type Task, taskFile } from "./files/task";

/** A folder in logs/, for cached reviews and the full output of checks and models. */
export const SCRATCH = ".foreman";
/** An OCWS project keeps its servers' addresses and credentials in this file. */
const CREDENTIALS_FILE = "infra.md";
/** A checkout or a copy writes files in any order, so a file that is only this much newer does not count as changed. */
const TIME_TOLERANCE_MS = 1000;
/**
 * Text that marks a report about the work, whatever the file's name: a `final_status` field, or one of the Chinese
 * headings "Result summary", "Verification report" and "Execution record" (which is in task.md).
 */
const SELF_REPORT = /^(#+ *(完成摘要|验收报告|执行记录)\s*$|[-* ]*final_status\**\s*[:：])/m;
/** The Chinese words mean "password", "passphrase" and "secret key". */
const SECRET_LABEL = /pass|pwd|secret|token|key|密码|口令|密钥/i;
/** A label such as "key file", whose value only says where a secret is. The Chinese word means "path". */
const LOCATION_LABEL = /(path|file|name|url|路径)\W*$/i;
const PASSWORD_IN_URL = /:\/\/[^\s:@/]+:([^\s@]+)@/;

/** What the gate may see of a task's folder: the deliverables and the input, without any report about them. */
export function workFolderOf(root: string, task: Task): WorkFolder {
  const secrets = projectsIn(root).flatMap((project) =>
    secretsIn(path.join(root, PROJECTS, project, CREDENTIALS_FILE)),
  );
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

/**
 * The texts that must not leak from a credentials file: its whole content, and each password, token or key in it. A
 * short value such as "admin" also occurs in ordinary text, so its whole line ("password: admin") is returned in its
 * place.
 */
function secretsIn(file: string): string[] {
  const text = unlessMissing(() => fs.readFileSync(file, "utf8"))?.trim() ?? "";
  const credentials = text.split(/[\r\n]+/).flatMap((line) => {
    const [, label = "", given = ""] = /^([^=:：]*)[=:：](.*)$/.exec(line) ?? [];
    const isLabelled = SECRET_LABEL.test(label) && !LOCATION_LABEL.test(label);
    const value = PASSWORD_IN_URL.exec(line)?.[1] ?? (isLabelled ? unwrap(given.trim()) : "");
    if (isUnset(value)) return [];
    const mayBeCommonWord = value.length < 6 || /^([a-z]{1,11}|\d{1,7})$/i.test(value);
    return mayBeCommonWord ? line.trim() : value;
  });
  return /[\r\n]/.test(text) ? [text, ...credentials] : credentials;
}

/** A report written by hand has no hashes, so only the files' times show whether they changed after it. */
export function changedSince({ files }: Survey, timeMs: number): boolean {
  return files.some((file) => fs.statSync(file.place).mtimeMs > timeMs + TIME_TOLERANCE_MS);
}
