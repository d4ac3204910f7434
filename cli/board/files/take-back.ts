// The moves that OCWS calls exceptions. Each records its reason in task.md.

import path from "node:path";
import { userNow } from "../../project/zone";
import { Failure } from "../../system/errors";
import type { Markdown } from "../../system/markdown/markdown";
import { brief, shellWord, someOf } from "../../system/text";
import { dependantsOf } from "./feature";
import { commitMove, type MoveEffects, withTask } from "./journal";
import { RECORD, TASK } from "./labels";
import { inState, logAttempt, stopOf } from "./moves";
import type { TaskPlace } from "./place";
import { logAlways, setConclusion, setOrAdd } from "./record";
import { type Actor, isInHand, requireLegal } from "./rules";
import { nextAttempt, type Task } from "./task";
import { droppedTerms } from "./terms";

type Word = "taken back" | "blocked" | "reopened";

/** Takes a task from its executor. What was made so far stays in its folder. */
export function release(root: string, place: TaskPlace, actor: Actor, reason: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("release", task, actor);
    return makeNew(root, task, actor, "taken back", reason);
  });
}

/** Marks a task as waiting for the owner. If an executor has it, it is taken back too. */
export function block(root: string, place: TaskPlace, actor: Actor, reason: string): Task {
  return withTask(root, place, (task) => {
    const isOnlyExecutor = actor.roles.includes("executor") && !actor.roles.includes("planner");
    requireLegal(isOnlyExecutor ? "blockOwn" : "block", task, actor);
    if (isInHand(task)) return makeNew(root, task, actor, "blocked", reason);
    const at = userNow(root);
    const file = logAlways(inState(task, task.state, at, []), at, actor, `blocked: ${reason}`);
    return commitBlocked(root, task, file, reason, { at, actor });
  });
}

/** Lifts a block. A task that is not blocked becomes new again, which needs a reason. */
export function reopen(root: string, place: TaskPlace, actor: Actor, reason: string | undefined): Task {
  return withTask(root, place, (task) => {
    requireLegal("reopen", task, actor);
    const id = shellWord(task.id);
    if (task.blocked) {
      const at = userNow(root);
      const file = logAlways(inState(task, task.state, at, []), at, actor, `unblocked${reason ? `: ${reason}` : ""}`);
      return commitMove(root, task, file, { at, actor });
    }
    if (task.state === "new") throw new Failure("refused", `${task.id} is new, and not blocked.`, `foreman show ${id}`);
    if (!reason)
      throw new Failure("invalid", "A board records why a task is reopened.", `foreman reopen ${id} -r "<why>"`);
    if (task.state === "archived") requireReopenable(root, task);
    return makeNew(root, task, actor, "reopened", reason);
  });
}

/**
 * Ends the attempt, so that none of its notices, reports or receipts counts for the next. That one will save its own
 * terms, so if task.md now asks for less, the task is blocked until someone has accepted that.
 */
function makeNew(root: string, task: Task, actor: Actor, word: Word, reason: string): Task {
  const at = userNow(root);
  const dropped = task.state === "archived" ? [] : droppedTerms(root, task);
  const weakened = dropped.length > 0 ? `It no longer has ${brief(dropped.join(", or "), 600)}.` : undefined;
  const { assignedTo, assignedAt, startedAt, finishedAt } = RECORD;
  const emptied = [TASK.assignee, TASK.closure, assignedTo, assignedAt, startedAt, finishedAt];
  let file = inState(
    task,
    "new",
    at,
    emptied.map((labels) => [labels, "-"]),
  );
  if (isInHand(task)) file = logAttempt(file, task, at, word);
  file = setConclusion(setOrAdd(file, TASK.attempt, nextAttempt(task)), reason);
  const was = `${task.state}${task.assignee ? `, ${task.assignee}` : ""}`;
  const fullReason = weakened ? `${reason} (${weakened})` : reason;
  file = logAlways(file, at, actor, `${word} (was ${was}): ${fullReason}`);
  const effects = { at, actor, stopped: stopOf(task, word, reason) };
  const blocked = word === "blocked" ? fullReason : weakened;
  return blocked ? commitBlocked(root, task, file, blocked, effects) : commitMove(root, task, file, effects);
}

function commitBlocked(root: string, task: Task, file: Markdown, reason: string, effects: MoveEffects): Task {
  const event = { type: "task.blocked", payload: { block_reason: reason } } as const;
  return commitMove(root, task, setOrAdd(file, TASK.blocked, reason), { ...effects, event });
}

function requireReopenable(root: string, task: Task): void {
  if (path.basename(path.dirname(task.folder)) === "archive")
    throw new Failure("refused", `${task.id} is in its project's archive/.`, "Move its folder back to tasks/ first.");
  const begun = dependantsOf(root, task).filter(({ state }) => state !== "new" && state !== "archived");
  if (begun.length === 0) return;
  throw new Failure(
    "refused",
    `Work that depends on ${task.id} has begun: ${someOf(begun.map(({ id, state }) => `${id} (${state})`))}.`,
    "Take that back first, with `foreman release` or `foreman reopen`. Or add a new task for the change.",
  );
}
