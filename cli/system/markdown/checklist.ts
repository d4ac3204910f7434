import type { Line, Markdown, Span } from "./markdown";
import { BULLET } from "./parse";

/** `[P]`, `[1]` and a link's `[x](…)` only look like boxes. Kiro puts a star after the box of an optional task. */
const ROW = /^([\s>]*(?:[-*+]|\d{1,9}[.)])\s*\[)(\s?[^\]\dP]?\s?)\](?![([])(?:\\?\*(?=\s))?\s*(\S.*)$/su;

/** A list item that starts with a check box. */
export interface Row {
  line: Line;
  /** Where the text between its brackets is. */
  box: Span;
  mark: string;
  /** Only an `x` is a tick. A row with any other mark, such as `~`, is open. */
  isTicked: boolean;
  text: string;
  /** The row that it is nested in. */
  parent: Row | undefined;
  /** The lines under it that are not rows, without their bullets. */
  details: string[];
}

/** Every row outside code fences and comments, in order. */
export function readRows(file: Markdown): Row[] {
  const { lines } = file.outline;
  const rows: Row[] = [];
  let open: Row[] = [];
  for (const [at, line] of lines.entries()) {
    const text = line.text
      .replace(/^[\s>]*/, "")
      .replace(BULLET, "")
      .trim();
    if (text === "") continue;
    const last = open.at(-1);
    const isWrapped = last !== undefined && last.line === lines[at - 1] && /^\p{Ll}/u.test(line.text);
    if (!isWrapped) open = open.filter((row) => indentOf(line) > indentOf(row.line) + 1);
    const row = rowOn(line, open.at(-1));
    if (row) {
      rows.push(row);
      open.push(row);
    } else open.at(-1)?.details.push(text);
  }
  return rows;
}

/** In columns. A quotation's `>` counts as a space. */
export function indentOf({ text }: Line): number {
  return (/^[\s>]*/.exec(text)?.[0] ?? "").replaceAll("\t", "    ").length;
}

function rowOn(line: Line, parent: Row | undefined): Row | undefined {
  const [, lead = "", inside = "", text] = ROW.exec(line.text) ?? [];
  if (text === undefined) return undefined;
  const [start, mark] = [line.start + lead.length, inside.trim()];
  const box = { start, end: start + inside.length };
  return { line, box, mark, isTicked: mark.toLowerCase() === "x", text: text.trim(), parent, details: [] };
}
