import type { Session } from "../../project/session";
import { brief, someOf } from "../../system/text";
import type { GraphProblem } from "../../tasks/graph";
import type { LogEntry } from "../../tasks/log";
import type { Waiting } from "../../tasks/order";
import type { Stats } from "../../tasks/stats";
import type { TaskHistory } from "../../tasks/task-history";
import { command, type Lines, section, warningLines } from "./style";
import { shownTime } from "./time";

export function problemLines(problems: readonly GraphProblem[]): Lines {
  const messages = problems.map(({ message }) => brief(message, 200));
  return section("Problems in the list", messages, 5);
}

export function waitingLines(waiting: readonly Waiting[]): Lines {
  const reasons = waiting.map(({ id, detail }) => brief(`${id} ${detail}`, 160));
  return section("Waiting", reasons, 8, "foreman list");
}

/** The next step for the first feature that is waiting. */
export function howToUnblock([first]: readonly Waiting[], session: Session): string {
  if (first?.reason === "blocked" || first?.reason === "failed")
    return `once the cause is gone, ${command(session, "reopen", first.id)}`;
  if (first?.reason === "awaiting-merge") return mergeOrReopen(first.id, first.by.join(), session);
  if (first?.reason === "on-branch")
    return `merge ${first.by[0]}, or check it out and see ${command(session, "show", first.id)}`;
  if (first?.reason === "taken")
    return `wait for its holder or, if they have gone, ${command(session, "release", first.id)}`;
  if (first?.reason === "duplicate") return "give each feature its own id in the list";
  return first ? command(session, "show", first.id) : command(session, "status");
}

/** The next step when no feature is left to build. */
export function howToAddWork({ total }: Stats): string {
  return total > 0
    ? "nothing is left to build; foreman add takes more"
    : 'foreman add <id> "<description>" --accept "<criterion>"';
}

export function mergeOrReopen(id: string, branch: string, session: Session): string {
  return `merge ${branch} (once it is merged, git fetch) or, to build it again, ${command(session, "reopen", id)}`;
}

export function refusalLines(refusal: TaskHistory["lastRefusal"] | null, width: number): Lines {
  const reasons = refusal?.reasons.map((reason) => brief(reason, width)) ?? [];
  return section(`Last refusal (${refusal?.step})`, reasons, 4);
}

export function logLine(entry: LogEntry, width: number): string {
  const { timestamp, type, action } = entry;
  return `${shownTime(timestamp)}  ${(action === "note" ? "NOTE" : type).padEnd(6)}  ${logText(entry, width)}`;
}

export function logText({ feature, action, summary, reason, note }: LogEntry, width: number): string {
  const text = summary || reason || note || action || "";
  return brief(feature && !text.includes(feature) ? `${feature}: ${text}` : text, width);
}

export function checkLines(checks: Partial<Record<string, string>>): Lines {
  return section(
    "Checks",
    Object.entries(checks).map(([name, line]) => `${name}: ${brief(line ?? "", 160)}`),
  );
}

export function unreadableLines(messages: readonly string[]): Lines {
  return warningLines(messages.length > 0 ? [`${someOf(messages, 3)} \`foreman doctor\` has the remedy.`] : []);
}
