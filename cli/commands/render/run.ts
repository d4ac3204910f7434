import type { Caps, Ending, RunEvent, Spent, Summary } from "../../loop/events";
import type { Session } from "../../project/session";
import { brief, clip, count, plain, someOf } from "../../system/text";
import type { Totals } from "../../tasks/model-calls";
import { howToUnblock, waitingLines } from "./backlog";
import { pullRequestLine } from "./pull-request";
import { bad, bold, command, dim, good, type Lines, nextStep, section, unitOf, warn, warningLines } from "./style";

/** An event as lines for a log. Text from users and agents is cut to one line, so that it cannot imitate our output. */
export function eventLines(event: RunEvent, session: Session): Lines {
  switch (event.type) {
    case "start":
      return [
        `${count(event.features, unitOf(event.onBoard))} to build on ${brief(event.target)}, with ${count(event.workers, "worker")}.`,
        `Implementer: ${brief(event.implementers.join(", then "))}. Reviewers: ${someOf(event.reviewers) || "none"}.`,
        `Caps: ${describeCaps(event.caps, unitOf(event.onBoard))}.`,
      ];
    case "progress":
      return [dim(brief(event.message, 300))];
    case "warning":
      return warningLines([brief(event.message, 600)]);
    case "claimed":
      return [`${prefixOf(event)} started: ${brief(event.description, 200)}`];
    case "step":
      return [`${prefixOf(event)} ${event.step}, attempt ${event.attempt}: ${brief(event.message, 200)}`];
    case "refused":
      return [
        `${prefixOf(event)} attempt ${event.attempt} refused`,
        event.reasons.slice(0, 3).map((reason) => `    - ${brief(reason, 300)}`),
        event.reasons.length > 3 && `    … and ${event.reasons.length - 3} more`,
      ];
    case "waiting":
      return [`${prefixOf(event)} waiting ${duration(event.seconds * 1000)}: ${brief(event.why, 300)}`];
    case "ended":
      return [`${prefixOf(event)} ${describeEnding(event)}`];
    case "pull-request":
      return [pullRequestLine(event)];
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

function prefixOf({ worker, feature }: { worker: number; feature: string }): string {
  return feature ? `[${worker}] ${brief(feature)}:` : `[${worker}]`;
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

const stopReasons = (unit: string): Record<Summary["stopped"], string> => ({
  complete: "Complete",
  stuck: "Nothing more can be handed out",
  "max-time": "Stopped at the time cap",
  "max-features": `Stopped at the ${unit} cap`,
  "max-cost": "Stopped at the cost cap",
  "max-tokens": "Stopped at the token cap",
  failures: `Stopped after too many failed ${unit}s in a row`,
  fatal: "Could not go on",
});

/** Failed and blocked features come first, then the verified ones. */
function summaryLines(summary: Summary, session: Session): Lines {
  const { stopped, error, endings, waiting } = summary;
  const paint = stopped === "complete" ? good : stopped === "fatal" ? bad : warn;
  const notPassed = endings.filter(({ outcome }) => outcome === "failed" || outcome === "blocked");
  const verified = endings.filter(({ outcome }) => outcome === "verified");
  return [
    bold(paint(outcomeOf(summary))),
    error && clip(plain(error.message), 4000).replace(/^/gm, "  "),
    section("Needs you", notPassed.map(notPassedLines), 10, "foreman list"),
    waitingLines(waiting.filter(({ id }) => !notPassed.some(({ feature }) => feature === id))),
    section("Verified", verified.map(verifiedLine), 10, "foreman report"),
    section("Pull requests", (summary.pullRequests ?? []).map(pullRequestLine), 10, "gh pr list"),
    "",
    summary.spent.calls > 0 && `Took ${duration(summary.durationMs)}; ${describeSpent(summary.spent)}.`,
    endings.length > 0 && !summary.pullRequests && "For the full report, with the receipts: foreman report",
    nextStep(advice(summary, notPassed[0], session)),
  ];
}

/** The whole run in one line, without colour. */
export function headline(summary: Summary): string {
  const cause = summary.error ? ` ${brief(summary.error.message, 300)}` : "";
  return `${outcomeOf(summary)}${cause} Took ${duration(summary.durationMs)}; ${describeSpent(summary.spent)}.`;
}

export function describeCost({ costUsd, calls, callsOfUnknownCost }: Spent): string {
  if (costUsd === null) return "cost unknown";
  return callsOfUnknownCost > 0
    ? `${money(costUsd)}, plus ${callsOfUnknownCost} of ${calls} calls at unknown cost`
    : money(costUsd);
}

export function money(usd: number): string {
  return `$${usd > 0 && usd < 0.01 ? usd.toPrecision(1) : usd.toFixed(2)}`;
}

/** Its two largest units: "45s", "2m 5s", "10h". */
export function duration(milliseconds: number): string {
  const total = Math.round(milliseconds / 1000);
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  if (hours > 0) return minutes > 0 ? `${hours}h ${minutes}m` : `${hours}h`;
  if (minutes > 0) return seconds > 0 ? `${minutes}m ${seconds}s` : `${minutes}m`;
  return `${seconds}s`;
}

function outcomeOf({ stopped, dryRun, endings, remaining, onBoard }: Summary): string {
  if (dryRun && stopped === "complete") return "Ready to run.";
  if (stopped === "fatal" && endings.length === 0) return "Could not run.";
  const tally = (["failed", "blocked", "submitted", "verified"] as const).flatMap((outcome) => {
    const amount = endings.filter((ending) => ending.outcome === outcome).length;
    return amount > 0 || outcome === "verified" ? `${amount} ${outcome}` : [];
  });
  return `${stopReasons(unitOf(onBoard))[stopped]}: ${tally.join(", ")}${remaining > 0 ? `; ${remaining} unfinished in all` : ""}.`;
}

function notPassedLines({ feature, outcome, reason, parked }: Ending): string {
  const line = `${brief(feature)} ${outcome}${reason ? `: ${brief(reason, 400)}` : ""}`;
  return parked ? `${line}\n    Its work is on the branch ${brief(parked, 200)}` : line;
}

function verifiedLine({ feature, attempts, usage }: Ending): string {
  if (attempts === 0) return `${brief(feature)}: built by an earlier run`;
  const by = usage.implementers.length > 0 ? ` by ${brief(usage.implementers.join(", then "))}` : "";
  return `${brief(feature)}: ${count(attempts, "attempt")}${by}; ${describeTotals(usage)}`;
}

/** What a call did not report is unknown, and not zero. */
export function describeTotals(totals: Totals): string {
  if (totals.calls === 0) return "no model calls";
  const atLeast = totals.tokens !== null && totals.callsOfUnknownTokens > 0 ? "at least " : "";
  return `${atLeast}${describeTokens(totals)}, ${describeCost(totals)}`;
}

function describeTokens({ tokens }: Spent): string {
  return tokens === null ? "tokens unknown" : `${tokens.toLocaleString("en-US")} tokens`;
}

function describeSpent(spent: Spent): string {
  if (spent.calls === 0) return "no model calls";
  return `${count(spent.calls, "model call")}, ${describeTokens(spent)}, ${describeCost(spent)}`;
}

function advice(
  { stopped, dryRun, error, waiting, onBoard, pullRequests }: Summary,
  notPassed: Ending | undefined,
  session: Session,
): string {
  if (error) return clip(plain(error.remedy), 1000);
  if (onBoard && (notPassed || stopped === "stuck"))
    return command(session, "show", notPassed?.feature ?? waiting[0]?.id);
  if (notPassed)
    return `${command(session, "show", notPassed.feature)}; once the cause is gone, ${command(session, "reopen", notPassed.feature)}`;
  if (pullRequests && stopped === "stuck" && waiting[0]?.reason === "awaiting-merge")
    return "merge the pull requests, then `git pull` and the same command again";
  if (pullRequests && stopped !== "stuck" && stopped !== "complete") return "the same command continues the work";
  if (stopped === "stuck") return plain(howToUnblock(waiting, session));
  if (stopped !== "complete") return `${command(session, "run")} continues the work`;
  return dryRun ? "the same command without --dry-run" : command(session, "status");
}
