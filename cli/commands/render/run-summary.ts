import type { Ending, Spent, Summary } from "../../loop/events";
import type { Session } from "../../project/session";
import { brief, clip, count, plain, someOf } from "../../system/text";
import { waitingLines, wayForward } from "./backlog";
import { bad, bold, command, good, type Lines, nextStep, section, unitOf, warn } from "./style";

const stops = (unit: string): Record<Summary["stopped"], string> => ({
  complete: "Complete",
  stuck: "Nothing more can be handed out",
  "max-time": "Stopped at the time cap",
  "max-features": `Stopped at the ${unit} cap`,
  "max-cost": "Stopped at the cost cap",
  "max-tokens": "Stopped at the token cap",
  failures: `Stopped after too many failed ${unit}s in a row`,
  fatal: "Could not go on",
});

/** What needs a person comes before what went well. */
export function summaryLines(summary: Summary, session: Session): Lines {
  const { stopped, error, endings, waiting } = summary;
  const paint = stopped === "complete" ? good : stopped === "fatal" ? bad : warn;
  const setBack = endings.filter(({ outcome }) => outcome === "failed" || outcome === "blocked");
  const verified = endings.filter(({ outcome }) => outcome === "verified").map(({ feature }) => feature);
  return [
    bold(paint(outcomeOf(summary))),
    error && clip(plain(error.message), 4000).replace(/^/gm, "  "),
    section("Needs you", setBack.map(setBackLines), 10, "foreman list"),
    waitingLines(waiting.filter(({ id }) => !setBack.some(({ feature }) => feature === id))),
    "",
    verified.length > 0 && `Verified: ${someOf(verified, 8)}.`,
    summary.spent.calls > 0 && `Took ${duration(summary.durationMs)}; ${describeSpent(summary.spent)}.`,
    endings.length > 0 && "For a page of it all, with the receipts: foreman report",
    nextStep(advice(summary, setBack[0], session)),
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
  return `${stops(unitOf(onBoard))[stopped]}: ${tally.join(", ")}${remaining > 0 ? `; ${remaining} unfinished in all` : ""}.`;
}

function setBackLines({ feature, outcome, reason, parked }: Ending): string {
  const line = `${brief(feature)} ${outcome}${reason ? `: ${brief(reason, 400)}` : ""}`;
  return parked ? `${line}\n    Its work is on the branch ${brief(parked, 200)}` : line;
}

function describeSpent(spent: Spent): string {
  if (spent.calls === 0) return "no model calls";
  const tokens = spent.tokens === null ? "tokens unknown" : `${spent.tokens.toLocaleString("en-US")} tokens`;
  return `${count(spent.calls, "model call")}, ${tokens}, ${describeCost(spent)}`;
}

function advice(
  { stopped, dryRun, error, waiting, onBoard }: Summary,
  setBack: Ending | undefined,
  session: Session,
): string {
  if (error) return clip(plain(error.remedy), 1000);
  if (onBoard && (setBack || stopped === "stuck")) return command(session, "show", setBack?.feature ?? waiting[0]?.id);
  if (setBack)
    return `${command(session, "show", setBack.feature)}; once the cause is gone, ${command(session, "reopen", setBack.feature)}`;
  if (stopped === "stuck") return plain(wayForward(waiting, session));
  if (stopped !== "complete") return `${command(session, "run")} carries on`;
  return dryRun ? "the same command without --dry-run" : command(session, "status");
}
