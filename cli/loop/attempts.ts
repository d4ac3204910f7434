import type { Stop, Verdict } from "../gate/verdict";
import type { Agent } from "../providers/agent";
import { Failure } from "../system/errors";
import { brief } from "../system/text";
import { reviewCalls } from "../tasks/model-calls";
import type { Outcome } from "./events";
import { implementerFor } from "./implementers";
import { describeStop } from "./prompt";
import { backOff, type RunContext, type WorkerContext } from "./run";

/** How often a reviewer whose answers cannot be read is asked again. */
const UNREADABLE_ROUNDS = 3;

/** A feature of a list or a task of a board, as the attempt loop sees it. */
export interface TaskRunner {
  /** How many extra turns the implementer gets after "could not verify". They do not count as attempts. */
  readonly freeTurns: number;
  /** One turn of the implementer, and then the gate. */
  attempt(attempt: Attempt): Promise<AttemptResult>;
  /** Records that the task failed or is blocked. Returns `undefined` if the user has closed it in the meantime. */
  giveUp(outcome: "failed" | "blocked", reason: string): Promise<{ parked: string | null } | undefined>;
}

export interface Attempt {
  /** From 1. */
  number: number;
  implementer: Agent;
  /** Why the attempt before it was refused, for the implementer's prompt. */
  refusal: string | undefined;
  report(step: "implement" | "gate" | "land", message: string): void;
}

export type AttemptResult =
  | ({ kind: "ended" } & Pick<Outcome, "outcome"> & Partial<Pick<Outcome, "commit" | "reason" | "parked">>)
  /** `remarks` say what the implementer did wrong in its turn. `keepsRefusal`: the last refusal still applies. */
  | { kind: "stopped"; stop: Stop; remarks: string[]; keepsRefusal?: boolean }
  /** The user changed the task during the turn, so it is tried again without using an attempt. */
  | { kind: "edited"; stop: Stop }
  /** The run must stop, or the task is no longer this worker's. */
  | { kind: "interrupted" };

/** Tries one task until it passes or is given up. `undefined`: it was interrupted, and has no outcome. */
export async function attemptTask(
  run: RunContext,
  context: WorkerContext,
  task: TaskRunner,
): Promise<Outcome | undefined> {
  const { worker, feature } = context;
  let [attempt, freeTurns, reason] = [1, task.freeTurns, ""];
  let refusal: string | undefined;
  /** The last refusal of the work itself. It is repeated after a turn that did nothing about it. */
  let lastWorkRefusal = "";
  const report: Attempt["report"] = (step, message) =>
    run.emit({ type: "step", worker, feature, step, attempt, message });
  const giveUp = async (outcome: "failed" | "blocked", why: string): Promise<Outcome | undefined> => {
    const recorded = await task.giveUp(outcome, brief(why, 600));
    return recorded && { feature, outcome, attempts: attempt, commit: null, reason: brief(why, 600), ...recorded };
  };

  for (;;) {
    const implementer = implementerFor(run.implementers, attempt, run.budget.caps.attempts);
    const result = await task.attempt({ number: attempt, implementer, refusal, report });
    if (result.kind === "interrupted") return undefined;
    if (result.kind === "ended") {
      const { outcome, commit = null, reason: why, parked = null } = result;
      return { feature, outcome, attempts: attempt, commit, reason: why ? brief(why, 600) : null, parked };
    }
    if (result.kind === "edited") {
      refusal = describeStop(result.stop);
      continue;
    }

    const { stop, remarks, keepsRefusal } = result;
    run.emit({ type: "refused", worker, feature, attempt, reasons: [...remarks, ...stop.reasons] });
    refusal = [...remarks, describeStop(stop)].join("\n");
    if (keepsRefusal) refusal += `\n\nBefore that:\n${lastWorkRefusal}`;
    else [lastWorkRefusal, reason] = [refusal, [...remarks, ...stop.reasons].join(" ")];
    if (stop.outcome === "unverified") {
      if (freeTurns-- === 0 || stop.code === "needs-approval")
        return giveUp("blocked", `Could not verify: ${reason} ${stop.remedy}`);
    } else if (attempt < run.budget.caps.attempts) attempt++;
    else return giveUp("failed", `Attempt ${attempt}, the last, was refused: ${reason}`);
  }
}

/** Runs a gate, and runs it again while its reviewers are at a usage limit or down. `undefined`: the run must stop. */
export async function retryWhileReviewersFail<T extends { kind: string; verdict?: Verdict }>(
  run: RunContext,
  context: WorkerContext,
  gate: () => Promise<T>,
): Promise<T | undefined> {
  for (let round = 0; ; round++) {
    const result = await gate();
    if (!result.verdict) return result;
    const { stop, passedOver, reviews } = result.verdict;
    run.budget.charge(context.feature, reviewCalls(result.verdict));
    if (stop?.outcome !== "unverified" || stop.step !== "review") return result;
    const causes = passedOver.map(({ why }) => why);
    const mayRecover =
      causes.some((cause) => ["limit", "down", "timeout"].includes(cause)) ||
      (round < UNREADABLE_ROUNDS && causes.some((cause) => ["unreadable", "empty"].includes(cause)));
    if (!mayRecover && reviews.length === 0 && causes.length > 0)
      throw new Failure("unavailable", stop.reasons.join("\n"), stop.remedy, stop.code);
    if (!mayRecover) return result;
    if (!(await backOff(run, context, round, stop.reasons.slice(1).join("; ")))) return undefined;
  }
}
