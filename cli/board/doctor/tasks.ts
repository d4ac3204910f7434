import fs from "node:fs";
import path from "node:path";
import type { Finding } from "../../project/findings";
import type { Tier } from "../../project/tiers";
import { unlessMissing } from "../../system/errors";
import { isUnset } from "../../system/markdown/values";
import { count } from "../../system/text";
import { isNameFor } from "../files/find";
import { standingOf } from "../files/receipt";
import { RECORD } from "../files/record";
import { latestReport } from "../files/report";
import type { State } from "../files/rules";
import { TASK, type Task, taskFile } from "../files/task";
import type { Site } from "./site";

const HOUR = 3_600_000;
const OWN_IDS = { name: ["任务 ID"], project: ["所属项目"] } as const;

/** For each state that waits on someone: the field that says since when, and the hours allowed. */
const PATIENCE: Partial<Record<State, { since: readonly string[]; hours: number }>> = {
  assigned: { since: RECORD.assignedAt, hours: 4 },
  working: { since: RECORD.startedAt, hours: 4 },
  done: { since: RECORD.finishedAt, hours: 24 },
};

export function stateFindings(site: Site, task: Task): Finding[] {
  const { state, assignee, file } = task;
  const found = site.about(task);
  const findings = (["name", "project"] as const).flatMap((part) => {
    const given = file.field(OWN_IDS[part])?.value ?? "";
    if (isUnset(given) || isNameFor(given, task[part])) return [];
    return found("bad-name", "error", `gives its ${OWN_IDS[part][0]} as "${given}"`, "Make it the folder's name.");
  });
  if (state !== "new" && state !== "archived" && !site.robots.includes(assignee ?? "")) {
    const fault = assignee ? `is ${state} for ${assignee}, who is not in 20-robots/` : `is ${state} with no assignee`;
    findings.push(found("illegal-state", "error", fault, `Set ${TASK.assignee[0]} in its task.md to a robot's name.`));
  }
  return findings;
}

export function stuckFindings(site: Site, task: Task, staleDays: number | undefined): Finding[] {
  const patience = PATIENCE[task.state];
  if (!patience) return [];
  const recorded = [patience.since, TASK.updated].map((labels) => momentOf(task.file.field(labels)?.value ?? ""));
  const hours = (Date.now() - (recorded.find(Number.isFinite) ?? fs.statSync(taskFile(task)).mtimeMs)) / HOUR;
  if (hours <= (staleDays === undefined ? patience.hours : 24 * staleDays)) return [];
  const age = hours < 48 ? count(Math.floor(hours), "hour") : count(Math.floor(hours / 24), "day");
  const remedy =
    task.state === "done"
      ? "`foreman status` says which move it waits for."
      : "Ask its executor. Once that has stopped for certain, `foreman fail` the working task and assign it again.";
  return [site.about(task)("stuck", "warning", `has been ${task.state} for ${age}`, remedy)];
}

/** A day with no time counts from its end. */
function momentOf(text: string): number {
  const [, day, time = "23:59"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:[\d:.]+ ?(?:Z|[+-]\d\d:?\d\d)?))?/.exec(text) ?? [];
  return Date.parse(`${day}T${time.replace(" ", "")}`);
}

export function resultFindings(site: Site, task: Task, defaultTier: Tier | undefined): Finding[] {
  const found = site.about(task);
  if (task.state === "done" && !holdsFile(path.join(task.folder, "output")))
    return [
      found(
        "no-result",
        "error",
        "is done, but its output/ is empty",
        "Put the deliverables there, or assign it again.",
      ),
    ];
  if (
    (task.state === "done" || task.state === "failed") &&
    isUnset(task.file.field(RECORD.finishedAt)?.value ?? "absent")
  )
    return [
      found(
        "no-result",
        "warning",
        `is ${task.state} with no finish time`,
        `Fill in ${RECORD.finishedAt[0]} and ${RECORD.conclusion[0]} in its task.md.`,
      ),
    ];
  if ((task.tier ?? defaultTier) === "light" || standingOf(task) !== "claimed") return [];
  const report = latestReport(task);
  if (report?.isCurrent && (report.result === "passed" || report.result === "conditional")) return [];
  const remedy = `Set its ${TASK.state[0]} back to done and have it audited or, if it was called off, set ${TASK.closure[0]} to cancelled.`;
  return [found("unaudited", "error", "is archived with no passing report", remedy)];
}

function holdsFile(folder: string): boolean {
  const entries = unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.some(
    (entry) => !entry.name.startsWith(".") && (!entry.isDirectory() || holdsFile(path.join(folder, entry.name))),
  );
}
