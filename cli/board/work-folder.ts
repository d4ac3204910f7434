import fs from "node:fs";
import path from "node:path";
import { type Survey, survey, type WorkFolder } from "../gate/work/folder-contents";
import { PROJECTS } from "../project/layouts/ocws";
import { digest } from "../system/digest";
import { unlessMissing } from "../system/errors";
import { writeFile } from "../system/files";
import { unwrap } from "../system/markdown/parse";
import { isUnset } from "../system/markdown/values";
import { projectsIn } from "./files/find";
import { type Task, taskFile } from "./files/task";

/** A folder in logs/, for cached reviews and the full output of checks and models. */
export const SCRATCH = ".foreman";
/** A checkout or a copy writes files in any order. */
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
  const secrets = projectsIn(root).flatMap((project) => secretsIn(path.join(root, PROJECTS, project, "infra.md")));
  const reportHashes = new Set([digest(fs.readFileSync(taskFile(task)))]);
  survey(logsFolderOf(task), "logs", (_, bytes) => {
    if (!bytes.includes(0) && bytes.length > 0) reportHashes.add(digest(bytes));
  });
  const present = `output/att-${task.attempt}`;
  const hasOwnFolder = fs.existsSync(path.join(task.folder, present));
  const isWithheld = (name: string, bytes?: Buffer): boolean => {
    if (!bytes) return hasOwnFolder && /^output\/att-[^/]+$/.test(name) && name !== present;
    // A file that holds a password is not withheld, because the guard must report it.
    if (secrets.some((secret) => bytes.includes(secret))) return false;
    return /(^|\/)infra\.md$/i.test(name) || reportHashes.has(digest(bytes)) || SELF_REPORT.test(bytes.toString());
  };
  return { root: task.folder, output: "output", input: "input", isWithheld, secrets };
}

export function logsFolderOf({ folder }: Task): WorkFolder {
  return { root: folder, output: "logs", isWithheld: (name) => name === `logs/${SCRATCH}`, secrets: [] };
}

/** Git ignores it, since a command may print anything. */
export function scratchOf({ folder }: Task): string {
  const scratch = path.join(folder, "logs", SCRATCH);
  if (!fs.existsSync(scratch)) writeFile(path.join(scratch, ".gitignore"), "*\n");
  return scratch;
}

/** The whole text of an infra.md, and each credential. One that may be a common word counts only with its label. */
function secretsIn(file: string): string[] {
  const text = unlessMissing(() => fs.readFileSync(file, "utf8"))?.trim() ?? "";
  const credentials = text.split(/[\r\n]+/).flatMap((line) => {
    const [, label = "", given = ""] = /^([^=:：]*)[=:：](.*)$/.exec(line) ?? [];
    const isLabelled = SECRET_LABEL.test(label) && !LOCATION_LABEL.test(label);
    const value = PASSWORD_IN_URL.exec(line)?.[1] ?? (isLabelled ? unwrap(given.trim()) : "");
    if (isUnset(value)) return [];
    return value.length < 6 || /^([a-z]{1,11}|\d{1,7})$/i.test(value) ? line.trim() : value;
  });
  return /[\r\n]/.test(text) ? [text, ...credentials] : credentials;
}

/** A report written by hand has no hashes, so only the files' times show whether they changed after it. */
export function changedSince({ folder }: Task, { files }: Survey, timeMs: number): boolean {
  return files.some((file) => fs.statSync(path.join(folder, file.path)).mtimeMs > timeMs + TIME_TOLERANCE_MS);
}
