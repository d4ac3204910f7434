import path from "node:path";
import { readConfig } from "../../project/config";
import type { Project } from "../../project/project";
import { withLongLock } from "../../system/lock";
import type { Progress } from "../verdict";

const END_TO_END = /\b(e2e|playwright|cypress|puppeteer|wdio|nightwatch|testcafe|start-server-and-test)\b/;
const REMIND_SECONDS = 30;

export function isEndToEnd({ name, command }: { name: string; command: string }): boolean {
  return name === "e2e" || END_TO_END.test(command);
}

/** Such checks tend to share a fixed port or a database, so a repository runs one at a time unless config says not. */
export function inTurn<T>(project: Project, progress: Progress, run: () => Promise<T>): Promise<T> {
  if (readConfig(project).checks.e2e?.parallel) return run();
  let nextReminder = 0;
  return withLongLock(path.join(project.shared, "e2e-lock"), run, (pid, seconds) => {
    if (seconds < nextReminder) return;
    nextReminder += REMIND_SECONDS;
    progress(`Waiting for another end-to-end check, in process ${pid}${seconds > 0 ? ` (${seconds} s so far)` : ""}`);
  });
}
