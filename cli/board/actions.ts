import path from "node:path";
import { robotsIn } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { isUnset } from "../system/markdown/values";
import { maskSecrets } from "../system/secrets";
import { oneLine, someOf } from "../system/text";
import { requireBoard } from "./choose";
import { dependantsOf } from "./files/feature";
import { requireTaskPlace } from "./files/find";
import { addNote, archive, assign, fail, submit } from "./files/moves";
import { isDispatch, noticesOf } from "./files/notice";
import { taskPlaceOf } from "./files/notice-task";
import type { TaskPlace } from "./files/place";
import { holdsFile } from "./files/result";
import { actorOf, requireRobot } from "./files/robots";
import type { Actor } from "./files/rules";
import { block, release, reopen } from "./files/take-back";
import { type TaskResult, taskResult } from "./view";

export function submitTask(
  { cwd, agent }: Session,
  id: string | undefined,
  summary: string,
): { feature: TaskResult; warnings: string[] } {
  const root = requireBoard(cwd);
  const actor = actorOf(root, agent);
  const text = requireText(summary, "-n", "what you made");
  const feature = taskResult(root, submit(root, chooseTask(root, actor, id), actor, text));
  const isEmpty = !holdsFile(path.resolve(root, feature.output));
  return { feature, warnings: isEmpty ? [`${feature.output} is empty, so there is nothing to accept.`] : [] };
}

export function failTask(
  root: string,
  { agent }: Session,
  id: string | undefined,
  reason: string,
): { feature: TaskResult } {
  const actor = actorOf(root, agent);
  const why = requireText(reason, "-r", "what was tried, and what went wrong");
  return { feature: taskResult(root, fail(root, chooseTask(root, actor, id), actor, why)) };
}

export function noteOnTask(
  root: string,
  { agent }: Session,
  id: string | undefined,
  words: string,
): { feature: string; text: string } {
  const actor = actorOf(root, agent);
  const text = requireText(words, "A note", "what the next reader should know");
  const task = chooseTask(root, actor, id);
  addNote(root, task, actor, text);
  return { feature: task.id, text };
}

export function assignTask({ cwd, agent }: Session, id: string, robot: string | undefined): { feature: TaskResult } {
  const root = requireBoard(cwd);
  const to = robot === undefined ? undefined : requireRobot(root, robot);
  return { feature: taskResult(root, assign(root, requireTaskPlace(root, id), actorOf(root, agent), to)) };
}

export interface TakenBack {
  feature: TaskResult;
  warnings: string[];
}

export function cancelTask(root: string, { agent }: Session, id: string, reason = ""): TakenBack {
  const why = requireReason(reason, "why it is cancelled");
  const task = archive(root, requireTaskPlace(root, id), actorOf(root, agent), "cancelled", why);
  const waiting = dependantsOf(root, task).flatMap(({ id, state }) => (state === "new" ? id : []));
  const warning = `These tasks depend on it: ${someOf(waiting)}. Cancel them too, or use \`foreman edit --drop-depends\`.`;
  return { feature: taskResult(root, task), warnings: waiting.length > 0 ? [warning] : [] };
}

export function releaseTask(
  root: string,
  { agent }: Session,
  id: string | undefined,
  reason = "no reason given",
): TakenBack {
  if (id === undefined)
    throw new Failure("invalid", "On a board, name the task to take back.", "`foreman status` shows who has which.");
  const why = requireReason(reason, "why it is taken back");
  return {
    feature: taskResult(root, release(root, requireTaskPlace(root, id), actorOf(root, agent), why)),
    warnings: [],
  };
}

export function blockTask(root: string, { agent }: Session, id: string | undefined, reason = ""): TakenBack {
  const actor = actorOf(root, agent);
  const why = requireReason(reason, "what it waits for");
  return { feature: taskResult(root, block(root, chooseTask(root, actor, id), actor, why)), warnings: [] };
}

export function reopenTask(root: string, { agent }: Session, id: string, reason: string | undefined): TakenBack {
  const why = reason === undefined ? undefined : requireReason(reason, "why it is reopened");
  return {
    feature: taskResult(root, reopen(root, requireTaskPlace(root, id), actorOf(root, agent), why)),
    warnings: [],
  };
}

export function requireReason(given: string, what: string): string {
  return maskSecrets(requireText(given, "-r", what));
}

function requireText(given: string, flag: string, what: string): string {
  const text = oneLine(given);
  if (isUnset(text)) throw new Failure("invalid", `${flag} needs a text.`, `Say ${what}.`);
  return text;
}

/** The task named, or else the one that the caller is working on. */
function chooseTask(root: string, { name }: Actor, id: string | undefined): TaskPlace {
  if (id !== undefined) return requireTaskPlace(root, id);
  const held = (name ? [name] : robotsIn(root)).flatMap((robot) => noticesOf(root, robot, ["working"]));
  const [notice, ...others] = held.filter(isDispatch);
  if (notice && others.length === 0) return taskPlaceOf(root, notice);
  const tasks = someOf(held.map(({ taskId }) => taskId));
  throw new Failure(
    "invalid",
    notice ? `Several tasks are in progress: ${tasks}.` : "No task is in progress.",
    "Name the task.",
  );
}
