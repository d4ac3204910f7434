import path from "node:path";
import { isArchivedProject, PROJECTS } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { Failure, unlessFailure } from "../system/errors";
import { listFolder } from "../system/files";
import { dispatchesOf, isForThisAttempt, placeNotice } from "./files/dispatch";
import { type Message, takeMessages } from "./files/events";
import { projectsIn, requireTaskPlace, type TaskPlace, taskPlaces } from "./files/find";
import { finishMove, withTask } from "./files/journal";
import { start } from "./files/moves";
import { fieldOf, isActive, isDispatch, type Mail, noticesOf, REBUILD, readMail, taskPlaceOf } from "./files/notice";
import { actorOf, robotsIn } from "./files/robots";
import { type Actor, requireLegal } from "./files/rules";
import { RECORD, readTask, type Task } from "./files/task";
import { nextCommand, type TaskResult, taskResult } from "./view";

interface Claim {
  task: Task;
  resumed: boolean;
}

type Remaining =
  | { complete: true; next: string }
  | { complete: false; waiting: { id: string; reason: string; detail: string; by: string | null }[] };

export type Next = { cwd: string; events: Message[]; warnings: string[] } & (
  | { feature: TaskResult; resumed: boolean; notes: string[] }
  | Remaining
);

const ENDED = ["done", "failed", "archived"];

/** Resumes a robot's task or starts its most urgent one, and returns its messages. The owner reads every inbox. */
export function nextTask(root: string, { agent }: Session, id: string | undefined, dryRun: boolean): Next {
  const actor = actorOf(root, agent);
  const robots = actor.name ? [actor.name] : robotsIn(root);
  const faults: Failure[] = [];
  const inbox = robots.flatMap((robot) => noticesOf(root, robot, ["inbox"]));
  // Listed after the inbox, so that a notice that is being moved from inbox/ to working/ is not missed.
  const working = (): Mail[] => robots.flatMap((robot) => noticesOf(root, robot, ["working"]));
  const claimFirst = (notices: Mail[]): Claim | undefined => {
    for (const notice of byUrgency(notices.filter(isDispatch))) {
      try {
        const claimed = claim(root, notice, actor, dryRun);
        if (claimed) return claimed;
      } catch (error) {
        // One bad notice must not block the others.
        if (!(error instanceof Failure)) throw error;
        faults.push(error);
      }
    }
    return undefined;
  };
  const claimed =
    id === undefined
      ? (claimFirst(working()) ?? claimFirst(inbox))
      : claimNamed(root, requireTaskPlace(root, id), actor, dryRun);
  if (!claimed && faults[0]) throw faults[0];

  const common = {
    cwd: root,
    events: actor.name ? takeMessages(root, actor.name, inbox, { dryRun }) : [],
    warnings: faults.slice(0, 5).map(({ message, remedy }) => `${message} ${remedy}`),
  };
  if (!claimed) return { ...remainingWork(root, actor), ...common };
  const { task, resumed } = claimed;
  return { feature: taskResult(root, task), resumed, notes: task.file.list(RECORD.changes).slice(-3), ...common };
}

function byUrgency(notices: Mail[]): Mail[] {
  // In UTC, since two notices may have different offsets.
  const created = (notice: Mail): string => new Date(fieldOf(notice, "created_at") ?? 0).toJSON() ?? "";
  const rank = (notice: Mail): string => `${fieldOf(notice, "priority") ?? "P9"} ${created(notice)}`;
  const ranked = notices.map((notice) => ({ notice, rank: rank(notice) }));
  return ranked.sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank)).map(({ notice }) => notice);
}

/** Starts or resumes the task of a notice. `undefined` if the notice was moved after it was read. */
function claim(root: string, notice: Mail, actor: Actor, dryRun: boolean): Claim | undefined {
  const claimTask = (task: Task): Claim | undefined => {
    if (!readMail(root, notice)) return undefined;
    // Someone changed task.md by hand, and did not move the notice.
    const isNoticeOutdated = notice.tray === "inbox" ? task.state === "working" : ENDED.includes(task.state);
    const isOpen = task.state === "assigned" || task.state === "working";
    if (!isForThisAttempt(notice, task) || !(isNoticeOutdated || isOpen)) {
      const message = `${notice.path} disagrees with ${task.id}, which is ${task.state} for ${task.assignee ?? "nobody"}.`;
      throw new Failure("refused", message, REBUILD);
    }
    if (isNoticeOutdated && !dryRun) placeNotice(root, task, [notice.robot]);
    if (task.state !== "assigned") return task.state === "working" ? { task, resumed: true } : undefined;
    const started = dryRun ? task : start(root, notice, actor);
    return started && { task: started, resumed: notice.tray === "working" };
  };
  const place = taskPlaceOf(root, notice);
  return dryRun ? claimTask(readTask(place)) : withTask(root, place, claimTask);
}

function claimNamed(root: string, place: TaskPlace, actor: Actor, dryRun: boolean): Claim | undefined {
  const task = finishMove(root, place);
  if (task.state === "working" && (actor.name ?? task.assignee) === task.assignee) return { task, resumed: true };
  requireLegal("start", task, actor);
  const notice = dispatchesOf(root, task, [task.assignee]).find(isActive);
  if (!notice) throw new Failure("refused", `${task.id} has no notice in the inbox of ${task.assignee}.`, REBUILD);
  return claim(root, notice, actor, dryRun);
}

/** Whether any work remains. It stops at the first open task, and does not read tasks whose notice is archived. */
function remainingWork(root: string, actor: Actor): Remaining {
  for (const project of projectsIn(root).reverse()) {
    if (isArchivedProject(path.join(root, PROJECTS, project))) continue;
    const archived = listFolder(path.join(root, PROJECTS, project, "archive")).join("\n");
    for (const place of taskPlaces(root, [project]).reverse()) {
      if (archived.includes(place.name)) continue;
      const task = unlessFailure(() => readTask(place));
      if (task?.state === "archived") continue;
      const detail = `It is ${task?.state ?? "unreadable"}.`;
      const reason = task?.state === "failed" ? "failed" : task?.assignee ? "taken" : "unassigned";
      return { complete: false, waiting: [{ id: place.id, reason, detail, by: task?.assignee ?? null }] };
    }
  }
  return { complete: true, next: nextCommand(actor, []) };
}
