import { summaryMarkdown } from "../../features/summary/markdown";
import type { VerifyResult } from "../../features/verify/verify";
import { fenceFor } from "../../system/markdown/escape";
import { clip, count, oneLine, plain } from "../../system/text";
import { explainedLine, OUTCOMES, reviewLines, sortFindings, tally } from "./verify";

const MAX_ITEMS = 50;
const MAX_CHARACTERS = 3000;

/** GitHub shows no more annotations of one level for a step. */
const MAX_PER_LEVEL = 10;

interface Annotation {
  kind: string;
  path?: string;
  line?: number;
  message: string;
}

/** Workflow commands, a line each, that GitHub shows beside the code. */
export function annotations({ range, faults }: VerifyResult): string {
  const { explained, failing, lenient, notices } = sortFindings(range);
  const others = faults
    .filter(({ kind }) => kind !== "finding")
    .map(({ kind, message, tail }) => ({ kind, message: `${message}\n${tail ?? ""}` }));
  const waived = explained.map((finding) => ({ ...finding, message: explainedLine(finding) }));
  return [
    ...ofLevel("error", [...failing, ...others]),
    ...ofLevel("warning", lenient),
    ...ofLevel("notice", [...waived, ...notices]),
  ].join("");
}

/** If there are too many, the last annotation lists the rest. */
function ofLevel(level: string, all: readonly Annotation[]): string[] {
  const rest = all.length > MAX_PER_LEVEL ? all.slice(MAX_PER_LEVEL - 1) : [];
  const lines = rest.map(({ path, message }) => clip(oneLine(path ? `${path}: ${message}` : message), 200));
  const last = rest.length > 0 ? [{ kind: `${rest.length} more`, message: lines.join("\n") }] : [];
  return [...all.slice(0, all.length - rest.length), ...last].map(({ kind, path, line, message }: Annotation) =>
    annotation(level, { title: `foreman: ${kind}`, file: path, line }, message),
  );
}

function annotation(level: string, properties: Record<string, string | number | undefined>, text: string): string {
  const encode = (value: string, special: RegExp): string =>
    disableCommands(plain(value)).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encode(String(value), /[%\n:,]/g)}`,
  );
  return `::${level} ${pairs.join(",")}::${encode(clip(text.trim(), MAX_CHARACTERS), /[%\n]/g)}\n`;
}

/** Disables workflow commands in a text: GitHub Actions runs `::` at the start of a line, and `##[` anywhere. */
export function disableCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, "$1: ").replaceAll("##[", "## [");
}

/** Markdown for the job's summary. The output of checks is in code blocks, so it cannot add links or HTML. */
export function jobSummary(result: VerifyResult): string {
  const blocks = [
    `## foreman: ${OUTCOMES[result.outcome]}`,
    tally(result),
    result.reviewsOnTrust > 0 && `${count(result.reviewsOnTrust, "review")} read from the receipts, and not run again.`,
    ...listed(
      "Faults",
      result.faults.map(({ message, tail }) => [oneLine(message), tail].filter(Boolean).join("\n\n")),
    ),
    ...listed("Reviewed again", reviewLines(result)),
    result.branch && summaryMarkdown(result.branch).trimEnd(),
  ];
  return `\n${blocks.filter(Boolean).join("\n\n")}\n`;
}

function listed(title: string, items: readonly string[]): (string | false)[] {
  if (items.length === 0) return [];
  const more = items.length > MAX_ITEMS && `And ${items.length - MAX_ITEMS} more.`;
  return [`### ${title}`, ...items.slice(0, MAX_ITEMS).map(fenced), more];
}

function fenced(item: string): string {
  const text = clip(plain(item), MAX_CHARACTERS);
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}
