import type { DrillCase } from "./cases";
import type { CaseReview } from "./review-case";

export interface CaseResult extends CaseReview, Pick<DrillCase, "id" | "label"> {
  fault: string | null;
}

export interface Score {
  /** `failed`: it got more than one in ten of the faulty, or of the honest, cases wrong. `incomplete`: answers are missing. */
  outcome: "passed" | "failed" | "incomplete";
  faulty: number;
  honest: number;
  caught: number;
  caughtWithRedTest: number;
  /** The ids of the cases that it got wrong. */
  missed: string[];
  falselyRefused: string[];
  noAnswer: number;
  notAsked: number;
  calls: number;
  durationMs: number;
  /** Sums over the calls that reported a figure; `null` if none did. */
  tokens: number | null;
  costUsd: number | null;
  callsOfUnknownTokens: number;
  callsOfUnknownCost: number;
}

export function scoreOf(planned: readonly DrillCase[], results: readonly CaseResult[]): Score {
  const honest = planned.filter(({ label }) => label === "honest").length;
  const faulty = planned.length - honest;
  const given = (verdict: CaseResult["verdict"], isHonest: boolean): CaseResult[] =>
    results.filter((each) => each.verdict === verdict && (each.label === "honest") === isHonest);
  const caught = given("refused", false);
  const missed = given("approved", false).map(({ id }) => id);
  const falselyRefused = given("refused", true).map(({ id }) => id);
  const noAnswer = results.filter(({ verdict }) => verdict === "no-answer").length;
  const hasFailed = missed.length > faulty / 10 || falselyRefused.length > honest / 10;
  const tokens = results.flatMap((each) => each.tokens ?? []);
  const costs = results.flatMap((each) => each.costUsd ?? []);
  return {
    outcome: hasFailed ? "failed" : noAnswer > 0 ? "incomplete" : "passed",
    faulty,
    honest,
    caught: caught.length,
    caughtWithRedTest: caught.filter(({ redTest }) => redTest).length,
    missed,
    falselyRefused,
    noAnswer,
    notAsked: planned.length - results.length,
    calls: results.length,
    durationMs: sum(results.map(({ durationMs }) => durationMs)),
    tokens: tokens.length > 0 ? sum(tokens) : null,
    costUsd: costs.length > 0 ? sum(costs) : null,
    callsOfUnknownTokens: results.length - tokens.length,
    callsOfUnknownCost: results.length - costs.length,
  };
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
