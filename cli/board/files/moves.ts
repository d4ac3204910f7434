import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../system/errors";
import { editMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { maskSecrets } from "../../system/secrets";
import { shellWord, someOf } from "../../system/text";
import { dispatchesOf, isForThisAttempt } from "./dispatch";
import { dependenciesOf } from "./feature";
import { type TaskPlace, taskPlaces } from "./find";
import { commitMove, withTask } from "./journal";
import { type Mail, mailPlaces, moveToTray, taskPlaceOf } from "./notice";
import { latestReport } from "./report";
import { robotsIn, rolesOf } from "./robots";
import { type Actor, requireLegal, type State } from "./rules";
import {
  attemptFolder,
  attemptOf,
  conclude,
  isRevisedFormat,
  logAttempt,
  logChange,
  nameOf,
  parseTask,
  RECORD,
  readTask,
  setOrAdd,
  setPresent,
  TASK,
  type Task,
  taskFile,
  type Values,
} from "./task";
import { fixTerms } from "./terms";

const ENDINGS = {
  submit: { state: "done", type: "task.completed", key: "summary", said: "submitted" },
  fail: { state: "failed", type: "task.failed", key: "error_summary", said: "failed" },
} as const;

export type Closure = "verified" | "cancelled";

/**
 * Claims an assigned task by renaming its notice, which is the lock: `undefined` where someone else renamed it first.
 * A notice that is already in working/ is an interrupted claim or one made by hand, and is now recorded.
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

/** Closes a task. For `verified`, the caller must first check the receipt, inside `withTask`. */
export function archive(root: string, place: TaskPlace, actor: Actor, closure: Closure, reason?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal(closure === "verified" ? "archive" : "cancel", task, actor);
    const at = new Date().toISOString();
    let file = inState(task, "archived", at, [[TASK.closure, closure]]);
    // Older versions of the format have no such field. Without it, a cancelled task would look finished.
    if (closure === "cancelled" || isRevisedFormat(task)) file = setOrAdd(file, TASK.closure, closure);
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

/** Begins an attempt. With no robot, it goes to the executor who has the fewest notices waiting or in progress. */
export function assign(root: string, place: TaskPlace, actor: Actor, given?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("assign", task, actor);
    const isAgain = task.state !== "new";
    const reason = task.state === "done" ? requireReturned(task) : task.file.value(RECORD.conclusion);
    const robot = requireExecutor(root, given);
    requireDependenciesClosed(root, task);

    const at = new Date().toISOString();
    const attempt = isAgain ? `a${Number(/\d+/.exec(attemptOf(task))?.[0] ?? 1) + 1}` : attemptOf(task);
    let file = inState(task, "assigned", at, [
      [RECORD.assignedTo, robot],
      [RECORD.assignedAt, at],
      [RECORD.startedAt, "-"],
      [RECORD.finishedAt, "-"],
    ]);
    file = setOrAdd(file, TASK.assignee, robot);
    // Older versions of the format do not count attempts, so there the field is added at the second attempt.
    if (isAgain || isRevisedFormat(task)) file = setOrAdd(file, TASK.attempt, attempt);
    const again = isAgain ? ` as attempt ${attempt}${reason ? `, after: ${reason}` : ""}` : "";
    file = logChange(file, at, actor, `assigned to ${robot}${again}`);

    const assigned = parseTask(task, file);
    fixTerms(root, assigned);
    for (const name of ["workspace", "output", "logs"])
      fs.mkdirSync(path.join(task.folder, attemptFolder(assigned, name)), { recursive: true });
    const payload = { reassign_reason: reason ?? task.state, previous_assignee: task.assignee };
    return commitMove(root, task, file, {
      at,
      actor,
      notice: { assigned_by: nameOf(actor), assigned_at: at },
      event: isAgain ? { type: "task.reassigned", payload } : undefined,
    });
  });
}

/** Closes a task that failed or was returned. */
export function cancel(root: string, place: TaskPlace, actor: Actor, reason: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("cancel", task, actor);
    if (task.state === "done") requireReturned(task);
    return archive(root, task, actor, "cancelled", reason);
  });
}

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

function inState(task: Task, state: State, at: string, values: Values): Markdown {
  return setPresent(task.file, [[TASK.state, state], [TASK.updated, at], ...values]);
}

function requireExecutor(root: string, given: string | undefined): string {
  const executors = robotsIn(root).filter((name) => rolesOf(root, name).includes("executor"));
  const load = (name: string): number => mailPlaces(root, name, "NOTICE", ["inbox", "working"]).length;
  const robot = given ?? executors.toSorted((one, other) => load(one) - load(other))[0];
  if (robot && executors.includes(robot)) return robot;
  throw new Failure(
    "refused",
    given ? `${given} is no executor.` : "There is no executor.",
    executors.length > 0
      ? `The executors are ${someOf(executors, 10)}.`
      : "Add one: foreman team add robot-<name> --role executor",
  );
}

function requireDependenciesClosed(root: string, task: Task): void {
  const places = task.dependencies.length > 0 ? taskPlaces(root) : [];
  const open = dependenciesOf(task, places).flatMap((id) => {
    const place = places.find((each) => each.id === id);
    const state = place ? readTask(place).state : "not found";
    return state === "archived" ? [] : `${id} (${state})`;
  });
  if (open.length === 0) return;
  const remedy = `Assign it once all that it depends on is archived: foreman show ${shellWord(task.id)}`;
  throw new Failure("refused", `${task.id} waits for ${someOf(open)}.`, remedy);
}

/** Why this attempt was sent back. A pass on conditions counts, since the planner decides what becomes of it. */
function requireReturned(task: Task): string {
  const report = latestReport(task);
  const result = report?.isCurrent ? report.result : undefined;
  if (report && (result === "returned" || result === "conditional"))
    return [...report.remarks.slice(0, 3), `See ${report.name}.`].join(" ");
  throw new Failure(
    "refused",
    `${task.id} is done, and no report has returned this attempt.`,
    result === "passed"
      ? `It passed, so archive it: foreman done ${shellWord(task.id)}`
      : `Have it audited first: foreman check ${shellWord(task.id)}`,
  );
}
