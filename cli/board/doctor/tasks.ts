import fs from "node:fs";
import path from "node:path";
import type { Finding } from "../../project/findings";
import { isNameFor } from "../../project/layouts/ocws";
import type { Tier } from "../../project/tiers";
import { userZone } from "../../project/zone";
import { momentIn } from "../../system/dates";
import { isUnset } from "../../system/markdown/values";
import { count, someOf } from "../../system/text";
import { graphProblems } from "../../tasks/graph";
import { standingOf } from "../files/feature";
import { RECORD, TASK } from "../files/labels";
import { latestReport } from "../files/report";
import { holdsFile, outputPath } from "../files/result";
import type { State } from "../files/rules";
import { ADD_CRITERIA, lacksCriteria, type Task, taskFile } from "../files/task";
import type { BoardIndex } from "./board-index";

const HOUR = 3_600_000;
/** The labels "task ID" and "project", under which a task.md names itself. */
const OWN_IDS = { name: ["任务 ID"], project: ["所属项目"] } as const;

/** For each state that waits on someone: the field that says since when, and the hours allowed. */
const WAIT_LIMITS: Partial<Record<State, { since: readonly string[]; hours: number }>> = {
  assigned: { since: RECORD.assignedAt, hours: 4 },
  working: { since: RECORD.startedAt, hours: 4 },
  done: { since: RECORD.finishedAt, hours: 24 },
};

export function stateFindings(board: BoardIndex, task: Task): Finding[] {
  const { state, assignee, file } = task;
  const found = board.about(task);
  const findings = (["name", "project"] as const).flatMap((part) => {
    const given = file.field(OWN_IDS[part])?.value ?? "";
    if (isUnset(given) || isNameFor(given, task[part])) return [];
    return found(
      "bad-name",
      "error",
      `gives its ${OWN_IDS[part][0]} as "${given}"`,
      "Change that value to the folder's name.",
    );
  });
  if (state !== "new" && state !== "archived" && !board.robots.includes(assignee ?? "")) {
    const fault = assignee ? `is ${state} for ${assignee}, who is not in 20-robots/` : `is ${state} with no assignee`;
    findings.push(found("illegal-state", "error", fault, `Set ${TASK.assignee[0]} in its task.md to a robot's name.`));
  }
  return findings;
}

export function stuckFindings(board: BoardIndex, task: Task, staleDays: number | undefined): Finding[] {
  const limit = WAIT_LIMITS[task.state];
  if (!limit) return [];
  const recorded = [limit.since, TASK.updated].map((labels) => parseTime(task.file.field(labels)?.value ?? "", task));
  const hours = (Date.now() - (recorded.find(Number.isFinite) ?? fs.statSync(taskFile(task)).mtimeMs)) / HOUR;
  if (hours <= (staleDays === undefined ? limit.hours : 24 * staleDays)) return [];
  const age = hours < 48 ? count(Math.floor(hours), "hour") : count(Math.floor(hours / 24), "day");
  const remedy =
    task.state === "done"
      ? "`foreman status` says which move it waits for."
      : "Ask its executor. If the executor has stopped, take the task back with `foreman release` and assign it again.";
  return [board.about(task)("stuck", "warning", `has been ${task.state} for ${age}`, remedy)];
}

export function criteriaFindings(board: BoardIndex, task: Task, defaultTier: Tier | undefined): Finding[] {
  if (task.state === "archived" || !lacksCriteria(task, defaultTier)) return [];
  return [board.about(task)("no-criteria", "warning", "has no criteria, so it cannot pass an audit", ADD_CRITERIA)];
}

export function resultFindings(board: BoardIndex, task: Task, defaultTier: Tier | undefined): Finding[] {
  const found = board.about(task);
  const { state, file } = task;
  if (
    state === "done" &&
    !holdsFile(path.join(task.folder, "output")) &&
    !holdsFile(path.resolve(board.root, outputPath(board.root, task)))
  ) {
    const remedy = `Put the deliverables in ${outputPath(board.root, task)}, or assign the task again.`;
    return [found("no-result", "error", "is done, but has no deliverable", remedy)];
  }
  if ((state === "done" || state === "failed") && isUnset(file.field(RECORD.finishedAt)?.value ?? "absent")) {
    const remedy = `Fill in ${RECORD.finishedAt[0]} and ${RECORD.conclusion[0]} in its task.md.`;
    return [found("no-result", "warning", `is ${state} with no finish time`, remedy)];
  }
  if ((task.tier ?? defaultTier) === "light" || standingOf(task) !== "claimed") return [];
  const report = latestReport(task);
  if (report?.isCurrent && (report.result === "passed" || report.result === "conditional")) return [];
  const remedy = `Set its ${TASK.state[0]} back to done and have it audited. If it was cancelled, set ${TASK.closure[0]} to cancelled.`;
  return [found("unaudited", "error", "is archived with no passing report", remedy)];
}

export function dependencyFindings(board: BoardIndex): Finding[] {
  const { seen, places } = board;
  const unread = new Set(places.flatMap(({ id }) => (seen.has(id) ? [] : id)));
  const features = [...seen.values()].map(({ feature }) => ({
    ...feature,
    dependsOn: feature.dependsOn.filter((id) => !unread.has(id)),
  }));
  const broken = graphProblems(features).map(({ kind, ids: [id = ""], message }): Finding => {
    const place = seen.get(id)?.place;
    const remedy = `Correct ${TASK.dependency[0]} in its task.md.`;
    const file = place ? board.pathOf(place) : null;
    return { kind, severity: "error", path: file, message: `On the board: ${message}.`, remedy };
  });
  const startedEarly = [...seen.values()].flatMap(({ place, state, feature }) => {
    const open = feature.dependsOn.filter((id) => (seen.get(id)?.state ?? "archived") !== "archived");
    if (state === "new" || state === "archived" || open.length === 0) return [];
    const fault = `is ${state}, though it depends on ${someOf(open)}, which is not archived`;
    return board.about(place)(
      "open-dependency",
      "warning",
      fault,
      "Finish the other task first, or remove the dependency.",
    );
  });
  return [...broken, ...startedEarly];
}

/** A date with no time means the end of that day. A time with no offset is on the user's clock. */
function parseTime(text: string, { folder }: Task): number {
  const [, day, time = "23:59", offset] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:[\d:.]+) ?(Z|[+-]\d\d:?\d\d)?)?/.exec(text) ?? [];
  const moment = Date.parse(`${day}T${time}${offset ?? "Z"}`);
  return offset || Number.isNaN(moment) ? moment : momentIn(userZone(folder), moment);
}
