import { digest } from "../system/digest";
import type { ModelCall, Receipt } from "./receipt";

/** Only what the CLIs reported. A sum is `null` if no call reported it. An unusable review is not counted. */
export interface Totals {
  tokens: number | null;
  costUsd: number | null;
  calls: number;
  callsOfUnknownCost: number;
  callsOfUnknownTokens: number;
}

export function totalsOf(calls: readonly Pick<ModelCall, "tokens" | "costUsd">[]): Totals {
  const tokens = calls.flatMap((call) => call.tokens ?? []);
  const costs = calls.flatMap((call) => call.costUsd ?? []);
  const sum = (amounts: number[]): number | null => (amounts.length > 0 ? amounts.reduce((a, b) => a + b) : null);
  return {
    tokens: sum(tokens),
    costUsd: sum(costs),
    calls: calls.length,
    callsOfUnknownCost: calls.length - costs.length,
    callsOfUnknownTokens: calls.length - tokens.length,
  };
}

/** A cached review gets the id that it had the first time, so that it is counted once. */
export function reviewCalls({ files, reviews }: Pick<Receipt, "files" | "reviews">): ModelCall[] {
  return reviews.map(({ reviewer, durationMs, tokens, costUsd }) => ({
    id: digest([files, reviewer, durationMs]),
    role: "reviewer",
    agent: reviewer,
    tokens,
    costUsd,
  }));
}

/** Joins lists of calls in order, with each call once. */
export function joinCalls(...lists: (readonly ModelCall[] | undefined)[]): ModelCall[] {
  return [...new Map(lists.flatMap((list) => list ?? []).map((call) => [call.id, call])).values()];
}

/** A receipt with no list of calls still has the reviews that passed it. */
export function callsOn(receipt: Receipt, role: ModelCall["role"]): ModelCall[] {
  return (receipt.calls ?? reviewCalls(receipt)).filter((call) => call.role === role);
}

/** The names of the implementers, in the order of their first turns. */
export function implementersIn(calls: readonly ModelCall[]): string[] {
  return [...new Set(calls.flatMap(({ role, agent }) => (role === "implementer" ? agent : [])))];
}
