import fs from "node:fs";
import path from "node:path";
import { AUDITS_FILE } from "../../board/files/audits";
import { latestReport, TERMS_FILE } from "../../board/files/report";
import { attemptFolder, TASK, type Task } from "../../board/files/task";
import { ensureScratchFolder } from "../../board/work-folder";
import { ROBOTS } from "../../project/layouts/ocws";
import { readText, writeFile } from "../../system/files";
import { activeCorrections } from "../../team/files/corrections";
import { correctionsPart } from "../prompt";
import type { Protection } from "../protect/protect";
import { restoredRemarks } from "../protect/state";
import type { WorkArea } from "../turn";

const PROTECTED = [`logs/${TERMS_FILE}`, AUDITS_FILE];

/** The implementer works in the task's own folder. */
export function workAreaOf(root: string, task: Task): WorkArea {
  fs.mkdirSync(path.join(task.folder, attemptFolder(task, "output")), { recursive: true });
  const read = (name: string): string | undefined => readText(path.join(task.folder, name))?.text;
  const protect = (): Protection => {
    const before = PROTECTED.map((name) => ({ name, text: read(name) }));
    const end = (): string[] => {
      const changed = before.filter(({ name, text }) => read(name) !== text);
      for (const { name, text } of changed) {
        if (text === undefined) fs.rmSync(path.join(task.folder, name));
        else writeFile(path.join(task.folder, name), text);
      }
      return restoredRemarks(changed.map(({ name }) => name));
    };
    return { env: {}, end };
  };
  return { folder: task.folder, logFolder: ensureScratchFolder(task), writable: [path.join(root, ROBOTS)], protect };
}

/** The implementer's whole prompt. `refusal` comes from this run, and has more detail than the auditor's report. */
export function taskPrompt(task: Task, refusal: string | undefined): string {
  const report = latestReport(task);
  const returned = refusal ?? (report?.result === "returned" && report.remarks.join("\n"));
  const parts = [
    RULES,
    `# Your task: ${task.id}\n\n${task.file.value(TASK.goal) ?? task.title}`,
    `## Criteria\n\n${task.criteria.map((criterion, at) => `${at + 1}. ${criterion}`).join("\n")}`,
    `Put the deliverables where the criteria say, or else in ${attemptFolder(task, "output")}.`,
    correctionsPart(activeCorrections(task.folder)),
    returned && `## The last attempt was returned\n\nIts work is still under output/.\n\n${returned}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

const RULES = `You do one task, so that every one of its criteria is really true. You are in its folder: task.md describes it,
input/ is yours to read, workspace/ is for drafts, and only output/ is judged. Leave task.md and logs/ alone, and put
no password in a deliverable.

You are run by a loop, and nobody can answer a question. When you end, the loop submits your work to an auditor, who
never sees your own description of it. If it cannot be done honestly, run \`foreman fail <task> -r '<why>'\` and stop.`;
