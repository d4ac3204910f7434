import type { Usage } from "../providers/ask";
import { implementersIn, joinCalls, totalsOf } from "../tasks/model-calls";
import type { ModelCall } from "../tasks/receipt";
import type { Caps, Emit, Ending, Outcome, RunOptions, Spent, Summary } from "./events";

const TEN_HOURS = 10 * 60 * 60;

/** A run's caps, and what it has spent so far. */
export class Budget {
  readonly caps: Caps;
  private readonly callsByFeature = new Map<string, ModelCall[]>();
  readonly startedAt = Date.now();
  private failuresInARow = 0;
  private warnedOfUnknownCost = false;

  constructor(options: RunOptions, defaultAttempts: number) {
    this.caps = {
      attempts: options.attempts ?? defaultAttempts,
      failuresInARow: 3,
      maxTimeSeconds: options.maxTime ?? TEN_HOURS,
      maxFeatures: options.maxFeatures ?? null,
      maxCostUsd: options.maxCost ?? null,
      maxTokens: options.maxTokens ?? null,
    };
  }

  charge(feature: string, calls: readonly ModelCall[]): void {
    this.callsByFeature.set(feature, joinCalls(this.callsFor(feature), calls));
  }

  callsFor(feature: string): ModelCall[] {
    return this.callsByFeature.get(feature) ?? [];
  }

  get spent(): Spent {
    const { callsOfUnknownTokens, ...spent } = totalsOf([...this.callsByFeature.values()].flat());
    return spent;
  }

  /** Whether this is the first call that reported no cost, in a run with --max-cost. */
  shouldWarnOfUnknownCost({ costUsd }: Usage): boolean {
    if (this.caps.maxCostUsd === null || costUsd !== null || this.warnedOfUnknownCost) return false;
    this.warnedOfUnknownCost = true;
    return true;
  }

  count(outcome: Ending["outcome"]): void {
    if (outcome !== "blocked" && this.failuresInARow < this.caps.failuresInARow) {
      this.failuresInARow = outcome === "failed" ? this.failuresInARow + 1 : 0;
    }
  }

  get secondsLeft(): number {
    return this.caps.maxTimeSeconds - (Date.now() - this.startedAt) / 1000;
  }

  /** The cap that has been reached, if any. The implementer is then not called again. */
  reached(): Summary["stopped"] | undefined {
    const { caps, spent } = this;
    if (this.secondsLeft <= 0) return "max-time";
    if (caps.maxCostUsd !== null && (spent.costUsd ?? 0) >= caps.maxCostUsd) return "max-cost";
    if (caps.maxTokens !== null && (spent.tokens ?? 0) >= caps.maxTokens) return "max-tokens";
    return this.failuresInARow >= caps.failuresInARow ? "failures" : undefined;
  }
}

/** Which features this run has begun, and how the finished ones ended. */
export class Queue {
  readonly endings: Ending[] = [];
  private readonly begun = new Set<string>();

  constructor(
    private readonly budget: Budget,
    private readonly emit: Emit,
    /** The one feature that was asked for, if one was. */
    readonly only: string | undefined,
  ) {}

  hasRoom(): boolean {
    const limit = this.only === undefined ? this.budget.caps.maxFeatures : 1;
    return limit === null || this.begun.size < limit;
  }

  /** The features that must not be handed out again: a run tries each feature once. */
  taken(): Map<string, string> {
    return new Map([...this.begun].map((id) => [id, "this run"]));
  }

  begin(feature: string): void {
    this.begun.add(feature);
  }

  /** For a feature that somebody else has taken over or closed. It does not count toward the cap. */
  forget(feature: string): void {
    this.begun.delete(feature);
  }

  end(worker: number, outcome: Outcome): void {
    const calls = this.budget.callsFor(outcome.feature);
    const ending = { ...outcome, usage: { ...totalsOf(calls), implementers: implementersIn(calls) } };
    this.endings.push(ending);
    this.budget.count(ending.outcome);
    this.emit({ type: "ended", worker, spent: this.budget.spent, ...ending });
  }
}
