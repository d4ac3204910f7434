import type { Caps, Ending, RunEvent } from "../../loop/events";
import type { Session } from "../../project/session";
import { brief, count, someOf } from "../../system/text";
import { duration, money, summaryLines } from "./run-summary";
import { bad, dim, good, type Lines, unitOf, warn, warnings } from "./style";

/** An event as lines for a log. All that others wrote is cut to one line, so it cannot pass for a line of ours. */
export function eventLines(event: RunEvent, session: Session): Lines {
  switch (event.type) {
    case "start":
      return [
        `${count(event.features, unitOf(event.onBoard))} to build on ${brief(event.target)}, with ${count(event.workers, "worker")}.`,
        `Implementer: ${brief(event.implementer)}. Reviewers: ${someOf(event.reviewers) || "none"}.`,
        `Caps: ${describeCaps(event.caps, unitOf(event.onBoard))}.`,
      ];
    case "progress":
      return [dim(brief(event.message, 300))];
    case "warning":
      return warnings([brief(event.message, 600)]);
    case "claimed":
      return [`${about(event)} claimed: ${brief(event.description, 200)}`];
    case "step":
      return [`${about(event)} ${event.step}, attempt ${event.attempt}: ${brief(event.message, 200)}`];
    case "refused":
      return [
        `${about(event)} attempt ${event.attempt} refused`,
        event.reasons.slice(0, 3).map((reason) => `    - ${brief(reason, 300)}`),
        event.reasons.length > 3 && `    … and ${event.reasons.length - 3} more`,
      ];
    case "waiting":
      return [`${about(event)} waiting ${duration(event.seconds * 1000)}: ${brief(event.why, 300)}`];
    case "ended":
      return [`${about(event)} ${describeEnding(event)}`];
    case "summary":
      return summaryLines(event, session);
  }
}

export function describeEnding({ outcome, attempts, commit, reason }: Ending): string {
  const paint = { verified: good, submitted: good, failed: bad, blocked: warn }[outcome];
  return [
    paint(outcome),
    commit && ` as ${commit.slice(0, 7)}`,
    attempts > 1 && ` after ${attempts} attempts`,
    reason && `: ${brief(reason, 200)}`,
  ]
    .filter(Boolean)
    .join("");
}

function about({ worker, feature }: { worker: number; feature: string }): string {
  return `[${worker}] ${brief(feature)}:`;
}

function describeCaps(caps: Caps, unit: string): string {
  return [
    duration(caps.maxTimeSeconds * 1000),
    `${count(caps.attempts, "attempt")} a ${unit}`,
    `${count(caps.failuresInARow, `failed ${unit}`)} in a row`,
    caps.maxFeatures !== null && count(caps.maxFeatures, unit),
    caps.maxTokens !== null && count(caps.maxTokens, "token"),
    caps.maxCostUsd === null ? "none on cost" : money(caps.maxCostUsd),
  ]
    .filter(Boolean)
    .join(", ");
}
