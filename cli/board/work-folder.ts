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

/** In logs/: kept reviews, and all that checks and models printed. */
export const SCRATCH = ".foreman";
/** A checkout or a copy writes files in any order. */
const CLOCK_SLACK_MS = 1000;
/** What marks a result file, a task.md or a verification report, whatever it is called. */
const ACCOUNT = /^(#+ *(完成摘要|验收报告|执行记录)\s*$|[-* ]*final_status\**\s*[:：])/m;
const SECRET_LABEL = /pass|pwd|secret|token|key|密码|口令|密钥/i;
const POINTER_LABEL = /(path|file|name|url|路径)\W*$/i;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s:@/]+:([^\s@]+)@/;

/** A task's folder as the gate is to see it: the deliverables and the input, and nobody's word about them. */
export function workFolderOf(root: string, task: Task): WorkFolder {
  const secrets = projectsIn(root).flatMap((project) => secretsIn(path.join(root, PROJECTS, project, "infra.md")));
  const accounts = new Set([digest(fs.readFileSync(taskFile(task)))]);
  survey(logsFolderOf(task), "logs", (_, bytes) => {
    if (!bytes.includes(0) && bytes.length > 0) accounts.add(digest(bytes));
  });
  const present = `output/att-${task.attempt}`;
  const hasOwnFolder = fs.existsSync(path.join(task.folder, present));
  const isWithheld = (name: string, bytes?: Buffer): boolean => {
    if (!bytes) return hasOwnFolder && /^output\/att-[^/]+$/.test(name) && name !== present;
    // One that holds a password is a finding, so it must not be passed over in silence.
    if (secrets.some((secret) => bytes.includes(secret))) return false;
    return /(^|\/)infra\.md$/i.test(name) || accounts.has(digest(bytes)) || ACCOUNT.test(bytes.toString());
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

/** The whole text, and each credential. One that could be an everyday word counts only with its label. */
function secretsIn(file: string): string[] {
  const text = unlessMissing(() => fs.readFileSync(file, "utf8"))?.trim() ?? "";
  const credentials = text.split(/[\r\n]+/).flatMap((line) => {
    const [, label = "", given = ""] = /^([^=:：]*)[=:：](.*)$/.exec(line) ?? [];
    const isLabelled = SECRET_LABEL.test(label) && !POINTER_LABEL.test(label);
    const value = PASSWORD_IN_ADDRESS.exec(line)?.[1] ?? (isLabelled ? unwrap(given.trim()) : "");
    if (isUnset(value)) return [];
    return value.length < 6 || /^([a-z]{1,11}|\d{1,7})$/i.test(value) ? line.trim() : value;
  });
  return /[\r\n]/.test(text) ? [text, ...credentials] : credentials;
}

/** A report written by hand names no content, so only the files' times can tell whether it is about them. */
export function changedSince({ folder }: Task, { files }: Survey, timeMs: number): boolean {
  return files.some((file) => fs.statSync(path.join(folder, file.path)).mtimeMs > timeMs + CLOCK_SLACK_MS);
}
