/** No summary is this long. Cutting lines to it keeps every pattern's work linear in the output. */
const MAX_LINE = 400;

/** What a task runner puts before each line of a package's output. */
const PREFIX = new RegExp(
  [
    /[\w@./-]{1,100}:(?:test|e2e|spec|check)[\w:.-]{0,40}:(?: |$)/, // turbo
    /[\w@./-]{1,100} (?:test|e2e|spec|check)[\w:.-]{0,40}:(?: |$)/, // pnpm, bun
    /@[\w./-]{1,100}:(?: |$)/, // lerna
    /\[(?!INFO\]|WARN|ERROR\]|ELIFECYCLE\]|ERR_)[\w@./: -]{1,100}\]:?(?: |$)/, // concurrently, yarn; not a log level
    /[\w.-]{1,100}[_-]\d{1,3} {1,40}\|(?: |$)/, // docker compose
  ]
    .map(({ source }) => `^${source}`)
    .join("|"),
);

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's escape sequences start with one
const ESCAPE = /\x1b\[[\d;?]{0,40}[A-Za-z]/g;

/** Sorts interleaved output into one text a source, with lines trimmed and no colours or prefixes. */
export function outputStreams(output: string): string[] {
  const streams = new Map<string, string[]>();
  for (const line of cleanLines(output)) {
    const prefix = PREFIX.exec(line)?.[0] ?? "";
    const lines = streams.get(prefix.trim()) ?? [];
    streams.set(prefix.trim(), lines);
    const rest = line.slice(prefix.length).trim();
    if (rest) lines.push(rest);
  }
  return [...streams.values()].map((lines) => lines.join("\n"));
}

/** The lines that hold anything, trimmed and without colours. */
function cleanLines(output: string): string[] {
  return output
    .replace(ESCAPE, "")
    .split(/[\r\n]/)
    .map((line) => line.trim().slice(0, MAX_LINE))
    .filter(Boolean);
}

/** Clean lines, whichever package they came from. */
export function bareLines(output: string): string[] {
  return cleanLines(output).map((line) => withoutPrefix(line).trim());
}

/** The line as its runner wrote it, indentation and all. */
export function withoutPrefix(line: string): string {
  return line.replace(PREFIX, "");
}
