import { asCode } from "../system/text";

const TYPES = ["INIT", "STEP", "CHANGE", "REPLAN", "VERIFY"] as const;
/** In the order that agent-foreman writes them. */
const KEYS = ["goal", "feature", "status", "action", "reason", "tests", "note", "summary"] as const;
const BARE: readonly string[] = ["feature", "status", "action"];

export type LogFields = Partial<Record<(typeof KEYS)[number], string>>;
export interface LogEntry extends LogFields {
  timestamp: string;
  type: (typeof TYPES)[number];
}

/**
 * The grammar's only escape is `\"`, and old logs hold raw backslashes, so `\n` would be misread in `C:\new`.
 * What cannot stand in a line is written as `\uXXXX`: control characters, a backslash that would start an escape,
 * and the `=` of a key, since other readers look for keys anywhere in the line.
 */
const UNSAFE = new RegExp(
  `[\\p{Cc}\\p{Cs}\\u2028-\\u202e\\u2066-\\u2069]|\\\\(?=["u]|$)|(?<=${KEYS.join("|")})=`,
  "gu",
);

export function formatEntry(entry: LogEntry): string {
  const fields = KEYS.flatMap((key) => {
    const text = entry[key]?.replace(UNSAFE, asCode);
    if (text === undefined) return [];
    if (BARE.includes(key) && text) return `${key}=${text.replace(/[\s"]/g, asCode)}`;
    return `${key}="${text.replaceAll('"', '\\"')}"`;
  });
  return [entry.timestamp, entry.type, ...fields].join(" ");
}

/** Reads either field order. Prose, and lines that other tools broke, are not entries. */
export function parseEntry(line: string): LogEntry | undefined {
  const [head = "", first = "", second = ""] = /^\s*(\S+)\s+(\S+)/.exec(line) ?? [];
  const type = TYPES.find((candidate) => candidate === first || candidate === second);
  const timestamp = type === first ? second : first;
  if (!type || !/^\d{4}-\d\d-\d\d/.test(timestamp)) return undefined;

  const entry: LogEntry = { timestamp, type };
  const keyPattern = /(?<=\s)(\w{1,12})=/g;
  keyPattern.lastIndex = head.length;
  for (let match = keyPattern.exec(line); match; match = keyPattern.exec(line)) {
    const { raw, end } = valueAt(line, keyPattern.lastIndex);
    const key = KEYS.find((candidate) => candidate === match[1]);
    if (key) entry[key] ??= raw.replace(/\\(?:"|u([0-9a-f]{4}))/g, (_, hex) => (hex ? fromCode(hex) : '"'));
    keyPattern.lastIndex = end;
  }
  return entry;
}

function fromCode(hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}

function valueAt(line: string, start: number): { raw: string; end: number } {
  const quoted = line[start] === '"';
  const terminator = quoted ? /(?<!\\)"|\r?$/g : /[\s"]|$/g;
  terminator.lastIndex = quoted ? start + 1 : start;
  const end = terminator.exec(line)?.index ?? line.length;
  return { raw: line.slice(quoted ? start + 1 : start, end), end };
}
