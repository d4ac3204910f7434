import fs from "node:fs";
import path from "node:path";
import { robotsIn } from "../../project/layouts/ocws";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { readText, removeLeftovers, writeFile } from "../../system/files";
import { writeJson } from "../../system/json";
import { withLock } from "../../system/lock";
import { editMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { type NoticeFields, placeNotice } from "./dispatch";
import { type EventType, type Payload, sendEvent } from "./events";
import { TASK } from "./labels";
import { meansWaiting } from "./notice";
import { descriptionAt, LINKS } from "./notice-task";
import type { TaskPlace } from "./place";
import { projectFolder } from "./place";
import { setExisting, setOrAdd } from "./record";
import { resultElsewhere } from "./result";
import { noteWork } from "./robots";
import type { Actor, State } from "./rules";
import { attemptOf, parseTask, readTask, stateIn, type Task, taskFile } from "./task";

/** What must still be done after task.md has recorded a move. */
export interface MoveEffects {
  at: string;
  actor: Actor;
  notice?: NoticeFields;
  event?: { type: EventType; payload: Payload };
  /** The attempt that this move stops. Its executor is told why. */
  stopped?: { attempt: string | undefined; reason: string };
}

interface Journal extends MoveEffects {
  version: 1;
  from: State;
  /** If the move keeps the state: a digest of task.md before it, which then shows whether it took effect. */
  before?: string;
  previousAssignee: string | undefined;
}

/** Runs a step on a task as it is now, under its lock, after finishing any interrupted move. It may be nested. */
export function withTask<T>(root: string, place: TaskPlace, step: (task: Task) => T): T {
  // Taking the lock would create the task's folder. With neither task.md nor a notice, `readTask` throws.
  if (!fs.existsSync(taskFile(place))) readTask(place);
  return withLock(path.join(place.folder, ".task.md.lock"), () => {
    const task = withNoticeRecorded(root, readTask(place));
    const journal = readJournal(place);
    if (journal) for (const file of [taskFile(place), statusFile(place)]) removeLeftovers(file);
    const isUnmoved = journal?.from === task.state && (!journal.before || journal.before === digest(task.file.text));
    if (isUnmoved) fs.rmSync(journalFile(place));
    else if (journal) finish(root, task, journal);
    return step(task);
  });
}

/**
 * Makes a move, inside `withTask`. The move takes effect when task.md is written. The journal is written before that,
 * and lists the steps that follow. Each step is safe to repeat after a crash.
 */
export function commitMove(root: string, task: Task, file: Markdown, effects: MoveEffects): Task {
  const moved = parseTask(task, file);
  const before = moved.state === task.state ? digest(task.file.text) : undefined;
  const journal: Journal = { version: 1, from: task.state, before, previousAssignee: task.assignee, ...effects };
  writeFile(journalFile(task), JSON.stringify(journal));
  editMarkdown(taskFile(task), () => file);
  finish(root, moved, journal);
  noteWork(root, effects.actor, task.id);
  return moved;
}

export function hasUnfinishedMove(place: TaskPlace): boolean {
  return fs.existsSync(journalFile(place));
}

/** Finishes an interrupted move, if there is one, and returns the task. */
export function finishMove(root: string, place: TaskPlace): Task {
  return hasUnfinishedMove(place) ? withTask(root, place, (task) => task) : readTask(place);
}

/** Makes a task's notices, in every robot's trays, agree with its task.md. */
export function rebuildNotice(root: string, place: TaskPlace): void {
  withTask(root, place, (task) => {
    placeNotice(root, task, robotsIn(root));
    writeStatusFile(task);
  });
}

/** Writes status.json, which is for other programs. Foreman never reads it. */
export function writeStatusFile(task: Task): void {
  writeJson(statusFile(task), {
    version: 1,
    derivedFrom: "task.md",
    id: task.id,
    state: task.state,
    assignee: task.assignee ?? null,
    attempt: task.state === "new" ? null : attemptOf(task),
    closure: task.closure ?? null,
  });
}

function finish(root: string, task: Task, { previousAssignee, notice, event, stopped, actor, at }: Journal): void {
  placeNotice(root, task, [previousAssignee, task.assignee], notice);
  if (event) sendEvent(root, task, actor, event.type, event.payload, at);
  if (stopped && previousAssignee !== actor.name) {
    const payload = { reassign_reason: stopped.reason, previous_assignee: previousAssignee };
    const asItWas = { ...task, assignee: previousAssignee, attempt: stopped.attempt };
    sendEvent(root, asItWas, actor, "task.reassigned", payload, at);
  }
  copyState(task);
  writeStatusFile(task);
  fs.rmSync(journalFile(task));
}

/** Writes into task.md what only the task's notice has said so far, since a notice is replaced at each attempt. */
function withNoticeRecorded(root: string, task: Task): Task {
  const result = resultElsewhere(root, task);
  if (!result && !task.source) return task;
  const file = result ? setOrAdd(task.file, LINKS.result, pathFrom(projectFolder(task), result) || ".") : task.file;
  return parseTask(
    task,
    editMarkdown(taskFile(task), () => file),
  );
}

/** A description outside the task's folder is edited only if it has a state of its own. A project's is not the task's. */
function copyState({ source, folder, state }: Task): void {
  const file = source && descriptionAt(source);
  if (!file || path.dirname(file) === folder || path.basename(file) === "project.md") return;
  editMarkdown(file, (before) => {
    const written = before.field(TASK.state)?.value ?? "";
    return stateIn(written) || meansWaiting(written) ? setExisting(before, [[TASK.state, state]]) : before;
  });
}

function statusFile({ folder }: TaskPlace): string {
  return path.join(folder, "status.json");
}

function journalFile({ folder }: TaskPlace): string {
  return `${folder}${path.sep}.move.json`;
}

function readJournal(place: TaskPlace): Journal | undefined {
  const content = readText(journalFile(place));
  if (!content) return undefined;
  try {
    const journal = JSON.parse(content.text);
    if (journal.version === 1 && journal.actor && journal.at) return journal;
  } catch {
    // Refused below, like one from a newer foreman.
  }
  throw new Failure(
    "invalid",
    `${place.id} has a .move.json that this foreman cannot read.`,
    "Upgrade foreman, or remove that file and run `foreman doctor --fix`.",
  );
}
