import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { PullRequest } from "../features/pulls/pull-request";
import { inOrder } from "../gate/review/review";
import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { type Agent, resolveAgent } from "../providers/agent";
import { Failure } from "../system/errors";
import type { Waiting } from "../tasks/order";
import { Budget, Queue } from "./budget";
import type { Emit, RunOptions, Summary } from "./events";
import { defaultAttempts, type Implementers, resolveImplementers } from "./implementers";

const LONGEST_WAIT_SECONDS = 15 * 60;
const MAX_WAITING_SHOWN = 20;

/** What all the workers of one run share. */
export interface RunContext {
  home: Project;
  config: Config;
  implementers: Implementers;
  options: RunOptions;
  budget: Budget;
  queue: Queue;
  emit: Emit;
  pullRequests: PullRequest[];
  /** Aborted when one worker has an error that ends the whole run. */
  halt: AbortController;
}

/** One worker's tree, and the feature that it is working on. */
export interface WorkerContext {
  worker: number;
  session: Session;
  project: Project;
  feature: string;
}

export function requireNotNested(session: Session): void {
  if (session.isImplementer)
    throw new Failure("refused", "An implementer cannot start another loop.", "Build your feature, then exit.");
}

export function openRun(home: Project, config: Config, options: RunOptions, emit: Emit): RunContext {
  const implementers = resolveImplementers(options.implementer ?? config.implementer, config.agents);
  const budget = new Budget(options, defaultAttempts(implementers));
  const queue = new Queue(budget, emit, options.id);
  return { home, config, implementers, options, budget, queue, emit, pullRequests: [], halt: new AbortController() };
}

/** `error` ended the run early. `remaining` counts the features that were asked for and are not finished. */
export function summaryOf(
  { budget, queue, options, pullRequests }: RunContext,
  { error, remaining, waiting }: { error: Failure | undefined; remaining: number; waiting: Waiting[] },
): Summary {
  const { id, dryRun = false } = options;
  const held = waiting.filter(({ reason }) => reason !== "awaiting-merge");
  const capped = id === undefined && !queue.hasRoom() && held.length < remaining ? "max-features" : "stuck";
  return {
    stopped: error ? "fatal" : dryRun || remaining === 0 ? "complete" : (budget.reached() ?? capped),
    dryRun,
    error: error ? { code: error.code, message: error.message, remedy: error.remedy } : null,
    endings: queue.endings,
    remaining,
    waiting: waiting.slice(0, MAX_WAITING_SHOWN),
    spent: budget.spent,
    durationMs: Date.now() - budget.startedAt,
    pullRequests: options.pr ? pullRequests : undefined,
  };
}

/** In this session the gate records the first implementer, and reuses no cached result that it could have forged. */
export function sessionForRun(session: Session, { implementers: [first] }: RunContext): Session {
  return session.with({ implementer: first.name, resultsSalt: randomUUID() });
}

export function reviewersOf({ config, implementers }: RunContext): Agent[] {
  return inOrder(
    config.reviewers.map((name) => resolveAgent(name, config.agents)),
    implementers.map(({ vendor }) => vendor),
  );
}

export function mustStop({ budget, halt }: RunContext): boolean {
  return halt.signal.aborted || budget.reached() !== undefined;
}

/** Waits, twice as long each time and never past the time cap. Returns whether the run goes on. */
export async function backOff(
  run: RunContext,
  { worker, feature }: WorkerContext,
  round: number,
  why: string,
): Promise<boolean> {
  const wanted = Math.min(run.config.timeouts.backoff * 2 ** round, LONGEST_WAIT_SECONDS);
  const seconds = Math.max(0, Math.min(wanted, run.budget.secondsLeft + 0.01));
  run.emit({ type: "waiting", worker, feature, seconds, why });
  await pause(run, seconds);
  return !mustStop(run);
}

export async function pause({ halt }: RunContext, seconds: number): Promise<void> {
  await sleep(seconds * 1000, undefined, { signal: halt.signal }).catch((error) => {
    if (!halt.signal.aborted) throw error;
  });
}
