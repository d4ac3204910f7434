import fs from "node:fs";
import path from "node:path";
import { requireTaskPlace } from "../../board/files/find";
import { finishMove, withTask } from "../../board/files/journal";
import { actorOf } from "../../board/files/robots";
import { type Actor, requireRole } from "../../board/files/rules";
import type { Task } from "../../board/files/task";
import { mayMakeMove, type Pending, pendingIn, viewBoard } from "../../board/view";
import { ensureScratchFolder, SCRATCH } from "../../board/work-folder";
import { readConfig } from "../../project/config";
import { projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { readText, writeFile } from "../../system/files";
import { isAlive, thisProcess } from "../../system/owner";
import type { Waiting } from "../../tasks/order";
import { requireAgents } from "../agents";
import { attemptTask } from "../attempts";
import type { Emit, RunOptions, Summary } from "../events";
import { mustStop, openRun, type RunContext, requireNotNested, reviewersOf, sessionForRun, summaryOf } from "../run";
import { BoardTaskRunner } from "./task";

/** Runs a board unattended: an executor's own inbox or, for the owner, every task from assignment to archive. */
export async function runBoard(root: string, session: Session, options: RunOptions, emit: Emit): Promise<Summary> {
  requireNotNested(session);
  const actor = actorOf(root, session.agent);
  requireRole(actor, ["executor"], "`run`");
  const only = options.id === undefined ? undefined : requireTaskPlace(root, options.id).id;
  const home = projectAt(root);
  const run = openRun(home, readConfig(home), { ...options, id: only }, emit);
  const { queue } = run;
  const wanted = (): Pending[] =>
    pendingIn(viewBoard(root)).filter((each) => (only ? each.id === only : !actor.name || mayMakeMove(actor, each)));
  const asked = new Set(wanted().map(({ id }) => id));
  const reviewed = viewBoard(root).entries.flatMap(({ view }) => (asked.has(view.id) && !actor.name ? view : []));
  emit({
    type: "start",
    implementer: run.implementers[0].name,
    implementers: run.implementers.map(({ name }) => name),
    reviewers: actor.name ? [] : reviewersOf(run).map(({ name }) => name),
    workers: 1,
    features: asked.size,
    target: actor.name ? `the inbox of ${actor.name}` : "the board",
    caps: run.budget.caps,
    onBoard: true,
  });

  let error: Failure | undefined;
  try {
    if (asked.size > 0) await requireAgents(run, reviewed);
    if (!options.dryRun) await workThrough(run, sessionForRun(session, run), actor, wanted);
  } catch (thrown) {
    if (!(thrown instanceof Failure)) throw thrown;
    error = thrown;
  }

  const endedAs = new Map(queue.endings.map(({ feature, outcome }) => [feature, outcome]));
  const left = wanted().filter(({ id }) => endedAs.get(id) !== "submitted");
  const notPassed = [...endedAs].flatMap(([id, outcome]) => (["failed", "blocked"].includes(outcome) ? id : []));
  const waiting = left
    .filter((each) => endedAs.has(each.id) || !isAvailable(root, actor, each, only))
    .map(
      ({ id, move, detail }): Waiting => ({
        id,
        reason: move === "reopen" ? "blocked" : move ? "pending" : "dependencies",
        detail,
        by: [],
      }),
    );
  const remaining = new Set([...left.map(({ id }) => id), ...notPassed]).size;
  return { ...summaryOf(run, { error, remaining, waiting }), onBoard: true };
}

async function workThrough(run: RunContext, session: Session, actor: Actor, wanted: () => Pending[]): Promise<void> {
  const { queue } = run;
  const { root } = run.home;
  while (!mustStop(run) && queue.hasRoom()) {
    const taken = queue.taken();
    const next = wanted().find((each) => !taken.has(each.id) && isAvailable(root, actor, each, queue.only));
    if (!next) return;
    const task = withTask(root, requireTaskPlace(root, next.id), (found) => (lockTask(found) ? found : undefined));
    if (!task) continue;
    queue.begin(task.id);
    run.emit({ type: "claimed", worker: 1, feature: task.id, description: task.title });
    const context = { worker: 1, session, project: run.home, feature: task.id };
    const ending = await attemptTask(run, context, new BoardTaskRunner(run, context, task));
    if (!ending) return;
    fs.rmSync(lockFile(task), { force: true });
    queue.end(1, ending);
  }
}

/**
 * A task in progress is resumed only by its executor, or if a dead run left it. A failed task needs a person to look at
 * the cause, so it is tried again only when it is named. Any interrupted move of the task is finished first.
 */
function isAvailable(root: string, actor: Actor, pending: Pending, only: string | undefined): boolean {
  if (pending.move === "reopen" || !mayMakeMove(actor, pending)) return false;
  const task = finishMove(root, requireTaskPlace(root, pending.id));
  if (isLocked(task)) return false;
  if (task.state === "working") return actor.name !== undefined || fs.existsSync(lockFile(task));
  return task.state !== "failed" || only !== undefined;
}

function lockTask(task: Task): boolean {
  if (isLocked(task) || task.state === "archived") return false;
  ensureScratchFolder(task);
  writeFile(lockFile(task), JSON.stringify({ version: 1, owner: thisProcess() }));
  return true;
}

/** A run on another machine cannot be checked, so it counts as alive. */
function isLocked(task: Task): boolean {
  const owner = /"owner":"(.*?)"/.exec(readText(lockFile(task))?.text ?? "")?.[1];
  return owner !== undefined && owner !== thisProcess() && isAlive(owner) !== false;
}

function lockFile({ folder }: Task): string {
  return path.join(folder, "logs", SCRATCH, "run.json");
}
