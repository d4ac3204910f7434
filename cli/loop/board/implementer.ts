import fs from "node:fs";
import path from "node:path";
import { dependencyBriefs, dependencyLines } from "../../board/dependencies";
import { AUDITS_FILE } from "../../board/files/audits";
import { TASK } from "../../board/files/labels";
import { projectFolder } from "../../board/files/place";
import { latestReport, TERMS_FILE } from "../../board/files/report";
import { resultElsewhere, resultOf } from "../../board/files/result";
import { attemptFolder, type Task } from "../../board/files/task";
import { ensureScratchFolder } from "../../board/work-folder";
import { ROBOTS } from "../../project/layouts/ocws";
import { readText, writeFile } from "../../system/files";
import { pathFrom } from "../../system/paths";
import { activeCorrections } from "../../team/files/corrections";
import { correctionsPart } from "../prompt";
import type { Protection } from "../protect/protect";
import { restoredRemarks } from "../protect/state";
import type { WorkArea } from "../turn";

/** Some AI CLIs cannot read outside their folder, so the prompt quotes more than `next` does. */
const QUOTED_CHARACTERS = 24_000;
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
  const writable = [path.join(root, ROBOTS), ...(resultElsewhere(root, task) ? [projectFolder(task)] : [])];
  return { folder: task.folder, logFolder: ensureScratchFolder(task), writable, protect };
}

/** The implementer's whole prompt. `refusal` comes from this run, and has more detail than the auditor's report. */
export function taskPrompt(root: string, task: Task, refusal: string | undefined): string {
  const report = latestReport(task);
  const returned = refusal ?? (report?.result === "returned" && report.remarks.join("\n"));
  const fromTask = (folder: string): string =>
    `${path.posix.relative(`/${pathFrom(root, task.folder)}`, `/${folder}`)}${folder.endsWith("/") ? "/" : ""}`;
  const given = dependencyLines(dependencyBriefs(root, task, QUOTED_CHARACTERS), fromTask).join("\n");
  const result = resultOf(root, task);
  const parts = [
    RULES,
    `# Your task: ${task.id}\n\n${task.file.value(TASK.goal) ?? task.title}`,
    `## Criteria\n\n${task.criteria.map((criterion, at) => `${at + 1}. ${criterion}`).join("\n")}`,
    task.source && `The task is described in ${pathFrom(task.folder, task.source) || "this folder"}.`,
    result
      ? `Put the deliverables in ${pathFrom(task.folder, result)}, which is judged too.`
      : `Put the deliverables where the criteria say, or else in ${attemptFolder(task, "output")}.`,
    given && `## The output of the tasks that it depends on\n\nBuild on it, and leave it as it is.\n\n${given}`,
    correctionsPart(activeCorrections(task.folder)),
    returned && `## The last attempt was returned\n\nIts work is still under output/.\n\n${returned}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

const RULES = `You do one task, so that every one of its criteria is really true. You are in its folder: task.md describes it,
input/ is yours to read, workspace/ is for drafts, and only output/ is judged. Leave task.md and logs/ alone, and put
no password in a deliverable.

You are run by a loop, and nobody can answer a question. When you end, the loop submits your work to an auditor, who
never sees your own description of it. If it cannot be done honestly, run \`foreman fail <task> -r '<why>'\` and stop.
If it waits for something that only a person can give, run \`foreman block <task> -r '<what>'\` and stop.`;
