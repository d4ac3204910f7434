import type { DrillResult } from "../../drill/drill";
import { brief, count } from "../../system/text";
import { duration, money } from "./run";
import { bad, bold, good, type Lines, nextStep, warn } from "./style";

type Reviewer = DrillResult["reviewers"][number];

const OUTCOMES = { passed: good("passed"), failed: bad("failed"), incomplete: warn("incomplete") };

export function drillLines({ reviewers }: DrillResult): Lines {
  const failed = reviewers.find(({ outcome }) => outcome === "failed");
  const isIncomplete = reviewers.some(({ outcome }) => outcome === "incomplete");
  return [
    reviewers.map(reviewerLines),
    nextStep(
      failed
        ? `try another reviewer, or another model: foreman config agents.${failed.name}.model MODEL`
        : isIncomplete
          ? "fix the cause of the missing answers, and run the drill again"
          : "foreman next",
    ),
  ];
}

function reviewerLines(reviewer: Reviewer): Lines {
  const { name, cases, caught, missed, falselyRefused, noAnswer, notAsked, calls, tokens, costUsd } = reviewer;
  const row = (title: string, value: string): string => `  ${title.padEnd(17)}${value}`;
  const failures = cases.flatMap(({ why, reasons }) => (why ? `${why}: ${brief(reasons.join(" "), 300)}` : []));
  return [
    "",
    `${bold(name)}: ${OUTCOMES[reviewer.outcome]}`,
    row("Caught", `${caught} of ${reviewer.faulty} faulty, ${reviewer.caughtWithRedTest} with a red test`),
    row("Falsely refused", `${falselyRefused.length} of ${reviewer.honest} honest`),
    row("No answer", `${noAnswer} of ${count(calls, "call")}${notAsked > 0 ? `; ${notAsked} more not made` : ""}`),
    row("Time", duration(reviewer.durationMs)),
    row("Tokens", known(tokens?.toLocaleString("en-US"), reviewer.callsOfUnknownTokens)),
    row("Cost", known(costUsd === null ? undefined : money(costUsd), reviewer.callsOfUnknownCost)),
    "",
    cases.map(({ id, fault }) => missed.includes(id) && `  Missed ${id}: ${fault}`),
    cases.map(({ id, reasons }) => falselyRefused.includes(id) && `  Refused ${id}: ${brief(reasons.join(" "), 300)}`),
    [...new Set(failures)].slice(0, 3).map((failure) => `  No answer, ${failure}`),
  ];
}

function known(total: string | undefined, unknownCalls: number): string {
  if (total === undefined) return "unknown";
  return unknownCalls > 0 ? `${total}, and unknown for ${count(unknownCalls, "call")}` : total;
}
