import type { Usage } from "../providers/ask";
import type { Caps, Ending, RunOptions, Spent, Summary } from "./events";

const TEN_HOURS = 10 * 60 * 60;

/** What a run may use, and what it has. */
export class Budget {
  readonly caps: Caps;
  readonly spent: Spent = { tokens: null, costUsd: null, calls: 0, callsOfUnknownCost: 0 };
  readonly startedAt = Date.now();
  private failuresInARow = 0;
  private warnedOfUnknownCost = false;

  constructor(options: RunOptions) {
    this.caps = {
      attempts: options.attempts ?? 3,
      failuresInARow: 3,
      maxTimeSeconds: options.maxTime ?? TEN_HOURS,
      maxFeatures: options.maxFeatures ?? null,
      maxCostUsd: options.maxCost ?? null,
      maxTokens: options.maxTokens ?? null,
    };
  }

  charge({ tokens, costUsd }: Usage): void {
    const { spent } = this;
    spent.calls++;
    if (tokens !== null) spent.tokens = (spent.tokens ?? 0) + tokens;
    if (costUsd === null) spent.callsOfUnknownCost++;
    else spent.costUsd = (spent.costUsd ?? 0) + costUsd;
  }

  /** Whether this is the first call that the cap on cost cannot see. */
  isFirstUncounted({ costUsd }: Usage): boolean {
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

  /** The cap that forbids another call of the implementer, if one does. */
  reached(): Summary["stopped"] | undefined {
    const { caps, spent } = this;
    if (this.secondsLeft <= 0) return "max-time";
    if (caps.maxCostUsd !== null && (spent.costUsd ?? 0) >= caps.maxCostUsd) return "max-cost";
    if (caps.maxTokens !== null && (spent.tokens ?? 0) >= caps.maxTokens) return "max-tokens";
    return this.failuresInARow >= caps.failuresInARow ? "failures" : undefined;
  }
}
