import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { inOrder } from "../gate/review/review";
import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { type Agent, resolveAgent } from "../providers/agent";
import { Failure } from "../system/errors";
import { Budget } from "./budget";
import type { Emit, RunOptions } from "./events";

const LONGEST_WAIT_SECONDS = 15 * 60;

/** What all the workers of one run share. */
export interface RunContext {
  home: Project;
  config: Config;
  implementer: Agent;
  budget: Budget;
  emit: Emit;
  /** Aborted when one worker meets something that ends the whole run. */
  halt: AbortController;
}

/** One worker's place, and the feature that it has in hand. */
export interface WorkerContext {
  worker: number;
  session: Session;
  project: Project;
  feature: string;
}

export function requireNoLoopAbove(session: Session): void {
  if (session.isImplementer)
    throw new Failure("refused", "An implementer cannot start another loop.", "Build your feature, and end.");
}

export function openRun(home: Project, config: Config, options: RunOptions, emit: Emit): RunContext {
  const implementer = resolveAgent(options.implementer ?? config.implementer, config.agents);
  return { home, config, implementer, budget: new Budget(options), emit, halt: new AbortController() };
}

/** The gate is to record who really did the work, and to reuse no result that the implementer could have left. */
export function sessionForRun(session: Session, { implementer }: RunContext): Session {
  return session.with({ implementer: implementer.name, resultsSalt: randomUUID() });
}

export function reviewersOf({ config, implementer }: RunContext): Agent[] {
  return inOrder(
    config.reviewers.map((name) => resolveAgent(name, config.agents)),
    [implementer.vendor],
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
