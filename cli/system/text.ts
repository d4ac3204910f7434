import { maskSecrets } from "./secrets";

const ESC = "\u001b";
/** Node's own stripVTControlCharacters also swallows the words between a colour code and a later bell. */
const ESCAPES = new RegExp(
  `${ESC}(?:\\[[0-?]*[ -/]*[@-~]|\\][^\\p{Cc}]*(?:\u0007|${ESC}\\\\)|[()][0-9A-Z]|[78=>cM])`,
  "gu",
);

/** Text from users, tools and models, without terminal escape codes or control characters. */
export function plain(text: string): string {
  return text
    .replace(ESCAPES, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** A character as JSON would escape it. */
export function asCode(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, " ").trim();
}

/** At most `limit` characters, with a mark where the rest was cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Any text as one line of at most `limit` characters. */
export function brief(text: string, limit = 100): string {
  return clip(oneLine(text), limit);
}

/** The end of a program's output, safe to show, store or send. */
export function lastLines(text: string, lines: number, width = 240): string {
  return maskSecrets(plain(text.slice(-64_000)))
    .trimEnd()
    .split("\n")
    .slice(-lines)
    .map((line) => clip(line, width))
    .join("\n");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more" */
export function someOf(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).map((item) => brief(item, 120));
  return items.length > limit ? `${shown.join(", ")} and ${items.length - limit} more` : shown.join(", ");
}

/** Any text as part of a file's or a branch's name. */
export function slug(text: string): string {
  return (
    text
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "feature"
  );
}

/** One POSIX shell word, whatever the text. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The candidate that `word` is most likely a typo of, if any is near. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= least || candidate.length > 200) continue;
    const edits = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < least && edits < word.length) [best, least] = [candidate, edits];
  }
  return best;
}

export function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (from[i] === to[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** Puts a value in for each `{{name}}` that has one. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (placeholder, key) => values[key] ?? placeholder);
}

/** For sorting by code units, which is the same in every locale. */
export function compareText(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}
