import { groupBy } from "../../system/objects";
import { plain } from "../../system/text";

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

/** Splits interleaved output into one text for each package, with lines trimmed and no colours or prefixes. */
export function outputStreams(output: string): string[] {
  const streams = groupBy(cleanLines(output), prefixOf);
  return [...streams.values()].map((lines) => lines.flatMap((line) => withoutPrefix(line).trim() || []).join("\n"));
}

/** The lines that hold anything, trimmed and without colours. */
function cleanLines(output: string): string[] {
  return plain(output)
    .split("\n")
    .map((line) => line.trim().slice(0, MAX_LINE))
    .filter(Boolean);
}

/** Clean lines, whichever package they came from. */
export function bareLines(output: string): string[] {
  return cleanLines(output).map((line) => withoutPrefix(line).trim());
}

export function prefixOf(line: string): string {
  return PREFIX.exec(line)?.[0].trim() ?? "";
}

/** The line as its runner wrote it, with its indentation. */
export function withoutPrefix(line: string): string {
  return line.replace(PREFIX, "");
}
