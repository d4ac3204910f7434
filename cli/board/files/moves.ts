import { editMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { maskSecrets } from "../../system/secrets";
import { dispatchesOf, isForThisAttempt } from "./dispatch";
import type { TaskPlace } from "./find";
import { commitMove, withTask } from "./journal";
import { type Mail, taskPlaceOf } from "./notice";
import { conclude, isLater, logAttempt, logChange, RECORD, setOrAdd, setPresent, type Values } from "./record";
import { type Actor, requireLegal, type State } from "./rules";
import { parseTask, TASK, type Task, taskFile } from "./task";
import { moveToTray } from "./trays";

export type Closure = "verified" | "cancelled";

/**
 * Claims an assigned task by renaming its notice, which is the lock: `undefined` where someone else renamed it first.
 * A notice that is already in working/ is a claim cut short or made by hand, and is now recorded.
 */
export function start(root: string, notice: Mail, actor: Actor): Task | undefined {
  return withTask(root, taskPlaceOf(root, notice), (task) => {
    requireLegal("start", task, actor);
    if (notice.tray !== "working" && !moveToTray(root, notice, "working")) return undefined;
    const at = new Date().toISOString();
    const file = logChange(inState(task, "working", at, [[RECORD.startedAt, at]]), at, actor, "started");
    return commitMove(root, task, file, { at, actor, notice: { started_at: at } });
  });
}

export function submit(root: string, place: TaskPlace, actor: Actor, summary: string): Task {
  return endAttempt(root, place, actor, "submit", summary);
}

export function fail(root: string, place: TaskPlace, actor: Actor, reason: string): Task {
  return endAttempt(root, place, actor, "fail", reason);
}

const ENDINGS = {
  submit: { state: "done", type: "task.completed", key: "summary", said: "submitted" },
  fail: { state: "failed", type: "task.failed", key: "error_summary", said: "failed" },
} as const;

function endAttempt(root: string, place: TaskPlace, actor: Actor, move: keyof typeof ENDINGS, given: string): Task {
  const text = maskSecrets(given);
  return withTask(root, place, (found) => {
    const task = withClaimRecorded(root, found, actor);
    requireLegal(move, task, actor);
    const { state, type, key, said } = ENDINGS[move];
    const at = new Date().toISOString();
    const ended = logAttempt(conclude(inState(task, state, at, [[RECORD.finishedAt, at]]), text), task, at, state);
    return commitMove(root, task, logChange(ended, at, actor, `${said}: ${text}`), {
      at,
      actor,
      notice: { finished_at: at, [key]: text },
      event: { type, payload: { [key]: text } },
    });
  });
}

function withClaimRecorded(root: string, task: Task, actor: Actor): Task {
  if (task.state !== "assigned" || (actor.name ?? task.assignee) !== task.assignee) return task;
  const claimed = dispatchesOf(root, task, [task.assignee]).find(
    (notice) => notice.tray === "working" && isForThisAttempt(notice, task),
  );
  return (claimed && start(root, claimed, actor)) ?? task;
}

/** Closes a task. That it has earned `verified` is for the caller to establish, inside `withTask`. */
export function archive(root: string, place: TaskPlace, actor: Actor, closure: Closure, reason?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal(closure === "verified" ? "archive" : "cancel", task, actor);
    const at = new Date().toISOString();
    let file = inState(task, "archived", at, [[TASK.closure, closure]]);
    // The first generations have no such field, and there a cancelled task would pass for a finished one.
    if (closure === "cancelled" || isLater(task)) file = setOrAdd(file, TASK.closure, closure);
    if (reason) file = conclude(file, reason);
    const said = `archived as ${closure}${reason ? `: ${reason}` : ""}`;
    return commitMove(root, task, logChange(file, at, actor, said), { at, actor });
  });
}

export function addNote(root: string, place: TaskPlace, actor: Actor, text: string): Task {
  return withTask(root, place, (task) => {
    const file = editMarkdown(taskFile(task), (before) => {
      const kept = before.section(RECORD.changes) ? before : before.append(["", `## ${RECORD.changes[0]}`]);
      return logChange(kept, new Date().toISOString(), actor, text);
    });
    return parseTask(task, file);
  });
}

export function inState(task: Task, state: State, at: string, values: Values): Markdown {
  return setPresent(task.file, [[TASK.state, state], [TASK.updated, at], ...values]);
}
