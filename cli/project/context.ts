import { clip } from "../system/text";
import type { Session } from "./session";

export const DEFAULT_BUDGET = 9000;
export const DEEP_BUDGET = 30_000;
export const MIN_BUDGET = 300;
export const MAX_LINE = 2000;

/** One part of the text that `foreman context` gives to a new conversation. */
export interface Section {
  name: string;
  /** A lower number gets space first when not everything fits. It does not change the order of the sections. */
  priority: number;
  heading?: string;
  lines: readonly string[];
  /** Which lines to keep if only some fit. */
  keep?: "first" | "last";
  /** The most characters that it may take, however large the budget. */
  limit?: number;
  /** Only the first `characters` get `priority`. The remaining lines get the priority `rest`. */
  share?: { characters: number; rest: number };
  /** Where to find the full text: a file or a command. */
  source: string;
}

interface Omission {
  name: string;
  lines: number;
  source: string;
}

export interface Fitted {
  text: string;
  leftOut: Omission[];
}

export interface ContextRequest {
  session: Session;
  budget: number;
  thread?: string;
  deep?: boolean;
  /** The conversation is with the user alone, not a group. */
  direct?: boolean;
  /** From a host that keeps a workspace for each agent, and loads some of its files itself. */
  host?: { workspace: string; loaded: string[] };
  /** The workstream that the conversation is about, or `null` where it may see none. Absent, it may see all. */
  stream?: string | null;
  /** The text starts with the owner's overview of the workspace. */
  hasOverview?: boolean;
}

/** What one layout tells a conversation. Its `stream` also applies to the layouts after it. */
export interface ContextPart extends Pick<ContextRequest, "stream"> {
  sections: Section[];
  /** A short line that ends the text, whatever else is left out. */
  closing?: string;
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).flatMap((line) => (line.trim() ? clip(line.trimEnd(), MAX_LINE) : []));
}

/** Fits sections into `budget` characters, including a footer that says what was left out and where to find it. */
export function fitWithin(sections: readonly Section[], budget: number): Fitted {
  let reserved = 0;
  for (;;) {
    const { body, leftOut } = shareOutSpace(sections, budget - reserved);
    const footer = clip(describeOmissions(leftOut), Math.floor(budget / 3));
    // Making room for the footer can leave out more, and so make it longer. Its length is limited, so this ends.
    if (body.length + footer.length <= budget) return { text: (body + footer).trim(), leftOut };
    reserved = Math.max(reserved + 1, footer.length);
  }
}

function shareOutSpace(sections: readonly Section[], room: number): { body: string; leftOut: Omission[] } {
  const shown = new Map<Section, readonly string[]>();
  let left = room;
  const turns = sections.flatMap((section) => {
    const { priority, share, limit = room } = section;
    const whole = { section, priority: share?.rest ?? priority, limit };
    return share ? [{ section, priority, limit: Math.min(limit, share.characters) }, whole] : whole;
  });
  for (const { section, limit } of turns.sort((a, b) => a.priority - b.priority)) {
    left += render(section, shown.get(section) ?? []).length;
    const lines = linesWithin(section, Math.min(left, limit));
    shown.set(section, lines);
    left -= render(section, lines).length;
  }
  const leftOut = sections.flatMap((section) => {
    const lines = section.lines.length - (shown.get(section)?.length ?? 0);
    return lines > 0 ? { name: section.name, lines, source: section.source } : [];
  });
  return {
    body: sections
      .map((section) => render(section, shown.get(section) ?? []))
      .join("")
      .trimEnd(),
    leftOut,
  };
}

function linesWithin(section: Section, room: number): readonly string[] {
  const { lines, keep } = section;
  let used = render(section, [""]).length - 1;
  const tooMany = (keep === "last" ? lines.toReversed() : lines).findIndex((line) => {
    used += line.length + 1;
    return used > room;
  });
  if (tooMany < 0) return lines;
  return keep === "last" ? lines.slice(lines.length - tooMany) : lines.slice(0, tooMany);
}

function render({ heading }: Section, lines: readonly string[]): string {
  return lines.length === 0 ? "" : `${[heading ?? [], lines].flat().join("\n")}\n\n`;
}

function describeOmissions(leftOut: readonly Omission[]): string {
  const sources = [...new Set(leftOut.map(({ source }) => source))];
  const parts = sources.map((source) => {
    const names = leftOut.filter((each) => each.source === source).map(({ name, lines }) => `${name} (${lines})`);
    return names[0]?.startsWith(`${source} (`) ? names.join(", ") : `${names.join(", ")}: ${source}`;
  });
  return parts.length === 0 ? "" : `\n\nLeft out, in lines: ${parts.join("; ")}`;
}
