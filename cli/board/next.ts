import path from "node:path";
import { isArchivedProject, PROJECTS, robotsIn } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { Failure, unlessFailure } from "../system/errors";
import { listFolder } from "../system/files";
import { compareText, shellWord } from "../system/text";
import { type DependencyBrief, dependencyBriefs } from "./dependencies";
import { dispatchesOf, isForThisAttempt, placeNotice } from "./files/dispatch";
import { type Message, takeMessages } from "./files/events";
import { requireTaskPlace, taskPlaces } from "./files/find";
import { finishMove, withTask } from "./files/journal";
import { RECORD } from "./files/labels";
import { start } from "./files/moves";
import { fieldOf, isActive, isDispatch, type Mail, noticesOf, priorityIn, REBUILD, readMail } from "./files/notice";
import { taskPlaceOf } from "./files/notice-task";
import { projectsIn, type TaskPlace } from "./files/place";
import { actorOf } from "./files/robots";
import { type Actor, isInHand, requireLegal } from "./files/rules";
import { readTask, type Task } from "./files/task";
import {
  isExecution,
  mayMakeMove,
  nextCommand,
  type Pending,
  pendingIn,
  type TaskResult,
  taskResult,
  viewBoard,
} from "./view";

interface Claim {
  task: Task;
  resumed: boolean;
}

type Remaining =
  | { complete: true; next: string }
  | { complete: false; waiting: { id: string; reason: string; detail: string; by: string | null }[] };

/** A move that waits for the caller, other than an executor's. `next` names it, and does not make it. */
export interface Job extends Pending {
  command: string;
}

export type Next = { cwd: string; events: Message[]; warnings: string[] } & (
  | { feature: TaskResult; resumed: boolean; notes: string[]; dependencies: DependencyBrief[] }
  | (Remaining & { jobs: Job[]; hasJob: boolean })
);

const ENDED = ["done", "failed", "archived"];

const MAX_JOBS = 20;

/**
 * Resumes a robot's task or starts its most urgent one, and returns its messages. With no such task, it returns the
 * jobs of the caller's other roles. The owner takes no task, and looks into the inboxes only in a dry run.
 */
export function nextTask(root: string, { agent }: Session, id: string | undefined, dryRun: boolean): Next {
  const actor = actorOf(root, agent);
  const robots = actor.name ? [actor.name] : dryRun ? robotsIn(root) : [];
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
  if (!claimed) {
    const remaining = remainingWork(root, actor);
    const jobs = remaining.complete ? [] : jobsOf(root, actor);
    // The script of an executor, or of the owner, takes a success to mean that a task was started.
    return { ...remaining, jobs, hasJob: jobs.length > 0 && !actor.roles.includes("executor"), ...common };
  }
  const { task, resumed } = claimed;
  const notes = task.file.list(RECORD.changes).slice(-3);
  return { feature: taskResult(root, task), resumed, notes, dependencies: dependencyBriefs(root, task), ...common };
}

/** The most urgent first, but blocked tasks before all, since no robot will move those. */
function jobsOf(root: string, actor: Actor): Job[] {
  // This spares an executor, who asks often, from reading the whole board.
  if (actor.roles.every((role) => role === "executor" || role === "sponsor")) return [];
  return pendingIn(viewBoard(root))
    .filter((each) => !isExecution(each) && mayMakeMove(actor, each))
    .sort((a, b) => Number(b.move === "reopen") - Number(a.move === "reopen"))
    .slice(0, MAX_JOBS)
    .map((each) => ({ ...each, command: nextCommand(actor, [each]) }));
}

function byUrgency(notices: Mail[]): Mail[] {
  // In UTC, since two notices may have different offsets.
  const created = (notice: Mail): string => new Date(fieldOf(notice, "created_at") ?? 0).toJSON() ?? "";
  const rank = (notice: Mail): string => `${priorityIn(fieldOf(notice, "priority"))} ${created(notice)}`;
  const ranked = notices.map((notice) => ({ notice, rank: rank(notice) }));
  return ranked.sort((a, b) => compareText(a.rank, b.rank)).map(({ notice }) => notice);
}

/** Starts or resumes the task of a notice. `undefined` if the notice was moved after it was read. */
function claim(root: string, notice: Mail, actor: Actor, dryRun: boolean): Claim | undefined {
  const claimTask = (task: Task): Claim | undefined => {
    if (!readMail(root, notice)) return undefined;
    // Someone changed task.md by hand, and did not move the notice.
    const isNoticeOutdated = notice.tray === "inbox" ? task.state === "working" : ENDED.includes(task.state);
    if (!isForThisAttempt(notice, task) || !(isNoticeOutdated || isInHand(task))) {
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
  if (!actor.name && !dryRun && isInHand(task))
    throw new Failure(
      "refused",
      `${task.id} is for ${task.assignee}, and a caller with no name takes no robot's task.`,
      `If you are that robot, add --as ${task.assignee}. To take it back: foreman release ${shellWord(task.id)} -r "<why>"`,
    );
  if (task.state === "working" && (actor.name ?? task.assignee) === task.assignee) return { task, resumed: true };
  requireLegal("start", task, actor);
  const notice = dispatchesOf(root, task, [task.assignee]).find(isActive);
  if (!notice) throw new Failure("refused", `${task.id} has no notice in the inbox of ${task.assignee}.`, REBUILD);
  return claim(root, notice, actor, dryRun);
}

/** Whether any work remains. It stops at the first open task, and does not read tasks whose notice is archived. */
function remainingWork(root: string, actor: Actor): Remaining {
  const places = taskPlaces(root).reverse();
  for (const project of projectsIn(root).reverse()) {
    if (isArchivedProject(path.join(root, PROJECTS, project))) continue;
    const archived = listFolder(path.join(root, PROJECTS, project, "archive")).join("\n");
    for (const place of places.filter((each) => each.project === project)) {
      if (archived.includes(place.name)) continue;
      const task = unlessFailure(() => readTask(place));
      if (task?.state === "archived") continue;
      const detail = `It is ${task?.state ?? "unreadable"}.`;
      const reason = task?.blocked
        ? "blocked"
        : task?.state === "failed"
          ? "failed"
          : task?.assignee
            ? "taken"
            : "unassigned";
      return { complete: false, waiting: [{ id: place.id, reason, detail, by: task?.assignee ?? null }] };
    }
  }
  return { complete: true, next: nextCommand(actor, []) };
}
