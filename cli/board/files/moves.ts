import fs from "node:fs";
import path from "node:path";
import { robotsIn } from "../../project/layouts/ocws";
import { userNow } from "../../project/zone";
import { Failure, unlessFailure } from "../../system/errors";
import { editMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { maskSecrets } from "../../system/secrets";
import { brief, shellWord, someOf } from "../../system/text";
import { dispatchesOf, isForThisAttempt } from "./dispatch";
import { dependenciesOf } from "./feature";
import { taskPlaces } from "./find";
import { commitMove, type MoveEffects, withTask } from "./journal";
import { RECORD, TASK } from "./labels";
import { type Mail, moveToTray, workloadOf } from "./notice";
import { taskPlaceOf } from "./notice-task";
import type { TaskPlace } from "./place";
import { logAlways, logChange, setConclusion, setExisting, setOrAdd, type Values } from "./record";
import { latestReport } from "./report";
import { rolesOf } from "./robots";
import { type Actor, isInHand, MOVES, nameOf, requireLegal, type State } from "./rules";
import {
  attemptFolder,
  attemptOf,
  isRevisedFormat,
  nextAttempt,
  parseTask,
  readTask,
  type Task,
  taskFile,
} from "./task";
import { droppedTerms, saveTerms } from "./terms";

/** For each way to end an attempt: its event, the field that holds the text, and the word in the task's history. */
const ENDINGS = {
  submit: { type: "task.completed", key: "summary", word: "submitted" },
  fail: { type: "task.failed", key: "error_summary", word: "failed" },
} as const;

type Closure = "verified" | "cancelled";

/**
 * Starts an assigned task by moving its notice to working/. `undefined` if someone else moved it first. If the notice
 * is already there, after a crash or a move by hand, only task.md is updated.
 */
export function start(root: string, notice: Mail, actor: Actor): Task | undefined {
  return withTask(root, taskPlaceOf(root, notice), (task) => {
    requireLegal("start", task, actor);
    if (notice.tray !== "working" && !moveToTray(root, notice, "working")) return undefined;
    const at = userNow(root);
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

/** Closes a task as verified, or cancels it. The caller checks the receipt first. */
export function archive(root: string, place: TaskPlace, actor: Actor, closure: Closure, reason?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal(closure === "verified" ? "archive" : "cancel", task, actor);
    if (closure === "verified") requireUnblocked(task);
    const at = userNow(root);
    let file = inState(task, "archived", at, [[TASK.closure, closure]]);
    // Older versions of the format have no such field. Without it, a cancelled task would look finished.
    if (closure === "cancelled" || isRevisedFormat(task)) file = setOrAdd(file, TASK.closure, closure);
    const entry = `archived as ${closure}`;
    if (!reason) return commitMove(root, task, logChange(file, at, actor, entry), { at, actor });
    if (isInHand(task)) file = logAttempt(file, task, at, closure);
    file = logAlways(setConclusion(file, reason), at, actor, `${entry}: ${reason}`);
    return commitMove(root, task, file, { at, actor, stopped: stopOf(task, closure, reason) });
  });
}

export function addNote(root: string, place: TaskPlace, actor: Actor, text: string): void {
  const add = (file: Markdown): Markdown => logAlways(file, userNow(root), actor, text);
  withTask(root, place, () => editMarkdown(taskFile(place), add));
}

export function requireUnblocked({ id, blocked }: Task): void {
  if (blocked)
    throw new Failure(
      "refused",
      `${id} is blocked: ${blocked.replace(/\.$/, "")}.`,
      `Once the cause is gone: foreman reopen ${shellWord(id)}`,
    );
}

/** What to tell the executor, if a move takes the task from one. */
export function stopOf(task: Task, word: string, reason: string): MoveEffects["stopped"] {
  if (!isInHand(task)) return undefined;
  return { attempt: task.attempt, reason: `Stop work on this task. It was ${word}: ${reason}` };
}

/**
 * Begins an attempt. With no robot, it goes to the executor who has the fewest notices waiting or in progress. A blocked
 * task needs a named robot, and that lifts the block.
 */
export function assign(root: string, place: TaskPlace, actor: Actor, given?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("assign", task, actor);
    if (given === undefined) requireUnblocked(task);
    const isRetry = task.state !== "new";
    const reason = task.state === "done" ? requireReturned(task) : task.file.value(RECORD.conclusion);
    const robot = requireExecutor(root, given);
    requireDependenciesClosed(root, task);
    // The new attempt saves the terms as they are now, so someone must accept any that were dropped.
    const dropped = isRetry ? brief(droppedTerms(root, task).join(", or "), 600) : "";
    if (dropped && given === undefined)
      throw new Failure(
        "refused",
        `${task.id} no longer has ${dropped}.`,
        `Restore that. Or, to accept it, name the executor: foreman assign ${shellWord(task.id)} ${robot}`,
      );

    const at = userNow(root);
    const attempt = isRetry ? nextAttempt(task) : attemptOf(task);
    let file = inState(task, "assigned", at, [
      [RECORD.assignedTo, robot],
      [RECORD.assignedAt, at],
      [RECORD.startedAt, "-"],
      [RECORD.finishedAt, "-"],
    ]);
    file = setOrAdd(file, TASK.assignee, robot);
    // Older versions of the format do not count attempts, so there the field is added at the second attempt.
    if (isRetry || isRevisedFormat(task)) file = setOrAdd(file, TASK.attempt, attempt);
    const again = isRetry ? ` as attempt ${attempt}${reason ? `, after: ${reason}` : ""}` : "";
    file = logChange(file, at, actor, `assigned to ${robot}${again}${dropped && ` (without ${dropped})`}`);

    const assigned = parseTask(task, file);
    saveTerms(root, assigned);
    for (const name of ["workspace", "output", "logs"])
      fs.mkdirSync(path.join(task.folder, attemptFolder(assigned, name)), { recursive: true });
    const payload = { reassign_reason: reason ?? task.state, previous_assignee: task.assignee };
    return commitMove(root, task, file, {
      at,
      actor,
      notice: { assigned_by: nameOf(actor), assigned_at: at },
      event: isRetry ? { type: "task.reassigned", payload } : undefined,
    });
  });
}

function endAttempt(root: string, place: TaskPlace, actor: Actor, move: keyof typeof ENDINGS, given: string): Task {
  const text = maskSecrets(given);
  return withTask(root, place, (found) => {
    const task = withStartRecorded(root, found, actor);
    requireLegal(move, task, actor);
    const { type, key, word } = ENDINGS[move];
    const state = MOVES[move].to;
    const at = userNow(root);
    const ended = logAttempt(setConclusion(inState(task, state, at, [[RECORD.finishedAt, at]]), text), task, at, state);
    return commitMove(root, task, logChange(ended, at, actor, `${word}: ${text}`), {
      at,
      actor,
      notice: { finished_at: at, [key]: text },
      event: { type, payload: { [key]: text } },
    });
  });
}

/** If the executor moved the notice to working/ by hand, task.md is updated first. */
function withStartRecorded(root: string, task: Task, actor: Actor): Task {
  if (task.state !== "assigned" || (actor.name ?? task.assignee) !== task.assignee) return task;
  const taken = dispatchesOf(root, task, [task.assignee]).find(
    (notice) => notice.tray === "working" && isForThisAttempt(notice, task),
  );
  return (taken && start(root, taken, actor)) ?? task;
}

/** Any block ends with the state that it was set in. */
export function inState(task: Task, state: State, at: string, values: Values): Markdown {
  return setExisting(task.file, [[TASK.state, state], [TASK.updated, at], [TASK.blocked, "-"], ...values]);
}

/** Adds a row to the table of attempts, if the task has one. Rows are never changed. */
export function logAttempt(file: Markdown, task: Task, at: string, result: string): Markdown {
  const section = file.section(RECORD.attempts);
  if (!section) return file;
  const started = file.field(RECORD.startedAt)?.value ?? "-";
  const cells = [attemptOf(task), task.assignee, started, at, result, attemptFolder(task, "output")];
  const last = file.body(section).findLast(({ text }) => text.trimStart().startsWith("|"));
  const row = [`| ${cells.join(" | ")} |`];
  return last ? file.insertAfter(last, row) : file.addLines(section, row);
}

function requireExecutor(root: string, given: string | undefined): string {
  const executors = robotsIn(root).filter((name) => rolesOf(root, name).includes("executor"));
  const robot = given ?? executors.toSorted((one, other) => workloadOf(root, one) - workloadOf(root, other))[0];
  if (robot && executors.includes(robot)) return robot;
  throw new Failure(
    "refused",
    given ? `${given} is not an executor.` : "There is no executor.",
    executors.length > 0
      ? `The executors are ${someOf(executors, 10)}.`
      : "Add one: foreman team add robot-<name> --role executor",
  );
}

/** The dependencies that are not archived, each with its state. */
export function openDependencies(root: string, task: Task): string[] {
  const places = task.dependencies.length > 0 ? taskPlaces(root) : [];
  return dependenciesOf(task, places).flatMap((id) => {
    const place = places.find((each) => each.id === id);
    const state = place ? (unlessFailure(() => readTask(place).state) ?? "unreadable") : "not found";
    return state === "archived" ? [] : `${id} (${state})`;
  });
}

export function requireDependenciesClosed(root: string, task: Task): void {
  const open = openDependencies(root, task);
  if (open.length === 0) return;
  const remedy = `Assign it once all that it depends on is archived: foreman show ${shellWord(task.id)}`;
  throw new Failure("refused", `${task.id} waits for ${someOf(open)}.`, remedy);
}

/** Why the auditor returned this attempt. A conditional pass counts too, since the planner then decides. */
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
