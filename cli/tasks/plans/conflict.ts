import { withoutMark } from "./boxes";

/** Our side and theirs. In the diff3 style, the ancestor is between them. */
const CONFLICT = /^<{7} [^\n]*\n(.*?)^(?:\|{7}[^\n]*\n.*?^)?={7}\r?\n(.*?)^>{7} [^\n]*\n?/gms;
/** A byte order mark may come before the first row. */
const ROW = /^(?:\xef\xbb\xbf)?[\s>]*(?:[-*+]|\d+[.)])\s*\[[^[\]]{0,5}\](?![([])/;
const TICKED = /^[^[]*\[\s?x\s?\]/i;

export function hasConflict(text: string): boolean {
  return /^<{7} /m.test(text) && /^>{7} /m.test(text);
}

/**
 * A plan with the ticks of both sides, and no conflict markers. `undefined` if the sides differ in more than their
 * boxes. The bytes are read as Latin-1, which changes none of them.
 */
export function withTicksMerged(bytes: Buffer, ancestor: Buffer | undefined): Buffer | undefined {
  const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
  const old = new Set(linesOf(ancestor?.toString("latin1") ?? "").map((line) => line.trim()));
  const merge = (ours: string, theirs = ""): string | undefined => {
    if (ours === theirs) return ours;
    if (!ROW.test(ours) || withoutMark(ours) !== withoutMark(theirs)) return undefined;
    // The side that changed the box wins, also if it took a tick back.
    const changed = [ours, theirs].filter((line) => !old.has(line.trim()));
    return changed.length === 1 ? changed[0] : [ours, theirs].find((line) => TICKED.test(line));
  };
  const text = bytes.toString("latin1").replace(CONFLICT, (whole, ours: string, theirs: string) => {
    const others = linesOf(theirs);
    const lines = linesOf(ours).map((line, at) => merge(line, others[at]));
    return lines.length === others.length && !lines.includes(undefined) ? lines.join("") : whole;
  });
  return /^(<{7}|>{7}) /m.test(text) ? undefined : Buffer.from(text, "latin1");
}
