interface Token {
  /** A `quote` is one that is never closed. A `redirect` is the operator alone: its target is the next word. */
  kind: "word" | "separator" | "parenthesis" | "redirect" | "quote";
  /** As written, with its quotes. */
  text: string;
  /** There is no space between it and the previous token. */
  isAttached: boolean;
}

export interface ShellCommand {
  /** Without quotes and redirects. */
  words: string[];
  /** What ends it: `&&`, `||`, `|`, `&` or `;`. The end of a line counts as `;`. */
  separator: string;
}

const QUOTED = /\\[\s\S]|"(?:[^"\\]|\\[\s\S])*"|'[^']*'/g;
const PATTERNS: [Token["kind"] | "comment", RegExp][] = [
  ["comment", /#[^\n]*/],
  ["redirect", /\d?[<>]&|[\d&]?>[>|]?|<+/],
  ["separator", /&&|\|\||[;&|\n]/],
  ["parenthesis", /[()]/],
  ["word", new RegExp(`(?:[^\\s;&|()<>"'\\\\]|${QUOTED.source})+`)],
  ["quote", /["']/],
];
const TOKEN = new RegExp(PATTERNS.map(([, pattern]) => `(${pattern.source})`).join("|"), "g");
const HERE_DOCUMENT = /(?<!<)(<<-?[ \t]*["'\\]?(\w+)["']?[^\n]*)(?:\n|$)[\s\S]*?(?:^\t*\2\r?$|(?![\s\S]))/gm;
const MAX_LENGTH = 100_000;

/** Splits a POSIX shell line or script. Comments and the text of here-documents are dropped. Nothing is expanded. */
export function tokenize(script: string): Token[] {
  const text = script
    .replace(HERE_DOCUMENT, "$1")
    .slice(0, MAX_LENGTH)
    .replace(/\\\r?\n/g, " ");
  let previousEnd = -1;
  return [...text.matchAll(TOKEN)].flatMap((match) => {
    const [kind = "comment"] = PATTERNS.find((_, at) => match[at + 1] !== undefined) ?? [];
    const isAttached = match.index === previousEnd;
    previousEnd = match.index + match[0].length;
    return kind === "comment" ? [] : { kind, text: match[0], isAttached };
  });
}

export function unquote(word: string): string {
  return word.replace(QUOTED, (part) => {
    if (part.startsWith("\\")) return part.slice(1);
    return part.startsWith("'") ? part.slice(1, -1) : part.slice(1, -1).replace(/\\([$`"\\])/g, "$1");
  });
}

/** The parts of a word that are in quotes or after a backslash, as written. */
export function quotedParts(word: string): string[] {
  return word.match(QUOTED) ?? [];
}

/** The commands of a script as a flat list. Grouping is dropped, and `$(a b)` stays among its command's words. */
export function splitCommands(script: string): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let words: string[] = [];
  let isTarget = false;
  for (const { kind, text, isAttached } of tokenize(`${script.slice(0, MAX_LENGTH - 2)} \n`)) {
    if (kind === "separator") {
      const plain = words.map(withoutGrouping).map(unquote).filter(Boolean);
      if (plain.length > 0) commands.push({ words: plain, separator: text === "\n" ? ";" : text });
      words = [];
    } else if (kind !== "redirect" && kind !== "quote" && !isTarget) {
      words.push(isAttached ? (words.pop() ?? "") + text : text);
    }
    isTarget = kind === "redirect";
  }
  return commands;
}

/** One program with its arguments: no list, pipe, subshell or redirect. */
export function isSingleCommand(line: string): boolean {
  return tokenize(line.trim()).every(({ kind }) => kind === "word");
}

/** The braces of `{a,b}.js` are a pattern, and stay. */
function withoutGrouping(word: string): string {
  return word.replace(/^[({]+(?![^{}]*,)|^\(+|(?<!\))\)+$|^\}$/g, "");
}
