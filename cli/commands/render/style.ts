import type { Session } from "../../project/session";
import { brief, shellWord } from "../../system/text";

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
const isColoured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && process.stdout.isTTY);

/** picocolors is loaded only if colour is on, so a command that an agent runs has one file less to load. */
function painter(name: "bold" | "dim" | "green" | "red" | "yellow"): (text: string) => string {
  return isColoured ? require("picocolors").createColors(true)[name] : (text) => text;
}

export const bold = painter("bold");
export const dim = painter("dim");
export const good = painter("green");
export const bad = painter("red");
export const warn = painter("yellow");

/** Lines of output. Anything that is not a string is left out, so a line can be conditional. */
export type Lines = (string | false | null | undefined | Lines)[];

export function joinLines(lines: Lines): string {
  const flatten = (nested: Lines): string[] =>
    nested.flatMap((line) => (Array.isArray(line) ? flatten(line) : typeof line === "string" ? line : []));
  return flatten(lines)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** A list with a title, cut to `limit` items. `rest` says where to see the others. */
export function section(title: string, items: readonly string[], limit = 10, rest = ""): Lines {
  if (items.length === 0) return [];
  const more = items.length > limit && `  … and ${items.length - limit} more${rest && ` (${rest})`}`;
  return ["", bold(title), items.slice(0, limit).map((item) => `  ${item}`), more];
}

/** A command that the caller can paste. */
export function command(session: Session, verb: string, id?: string): string {
  const name = session.agent && session.agent !== session.defaultAgent ? ` --as ${shellWord(session.agent)}` : "";
  return `foreman ${verb}${id === undefined ? "" : ` ${shellWord(id)}`}${name}`;
}

export function nextStep(text: string): Lines {
  return ["", `${bold("Next:")} ${text}`];
}

export function warningLines(messages: readonly string[]): Lines {
  return messages.map((message) => `${warn("Warning:")} ${message}`);
}

/** The criteria of a feature or a task, numbered. Each is cut to `width` characters. */
export function numbered(criteria: readonly string[], width: number): string[] {
  return criteria.map((criterion, at) => `${at + 1}. ${brief(criterion, width)}`);
}

/** `path:line`, or the path alone. */
export function location(path: string, line: number | null | undefined): string {
  return line ? `${path}:${line}` : path;
}

/** The word for one piece of work. */
export function unitOf(onBoard: boolean | undefined): string {
  return onBoard ? "task" : "feature";
}

export function afterApproval(verb: string, id: string, session: Session): string {
  return `a person runs foreman approve ${shellWord(id)}; then ${command(session, verb, id)}`;
}
