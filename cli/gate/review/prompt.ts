import role from "../../../agents/reviewer.md?raw";
import { roleText } from "../../providers/provider";
import { digest } from "../../system/digest";
import { maskStrings } from "../../system/secrets";
import { commandOf } from "../../tasks/feature";
import type { Approval, CheckResult, Finding, Trial } from "../../tasks/receipt";
import type { Change, ChangedFile } from "../change/change";

/** Well inside what all three CLIs take whole, and leaving the model room to read files. */
const INLINE_CHARACTERS = 200_000;
/** Codex cuts a read at about 40,000 characters, and Gemini at 2,000 lines. */
const PART_CHARACTERS = 30_000;
const PART_LINES = 1500;
const PARTS_FOLDER = "foreman-review";

export interface Brief {
  feature: { id: string; description: string };
  criteria: readonly string[];
  change: Change;
  /** From the repository's top to the folder that the reviewer stands in. */
  prefix: string;
  checks: readonly CheckResult[];
  findings: readonly Finding[];
  explanation: string | null;
  approval?: Approval | null;
  redProof?: Trial | null;
  earlierRejections: readonly string[];
}

export interface Request {
  prompt: string;
  /** Files to put in the reviewer's folder: a change too large for the prompt, in parts. */
  parts: Record<string, string>;
}

/** Nothing in it is the implementer's account of success: no notes, no commit messages, no output. */
export function composeRequest(given: Brief, secrets: ReadonlySet<string>): Request {
  // The reviewer must judge the real criteria and the real code: a mask there could hide a fault.
  const brief = maskStrings(given, ["change", "criteria", "id", "path", "prefix"]);
  const { change, feature } = brief;
  const shown = change.files.filter((file) => !secrets.has(file.path) && change.isText(file));
  const visible = new Set(shown);
  const listing = change.files.map((file) => describeFile(file, visible.has(file), secrets)).join("\n");
  const material = `${listing}\n\n${change.patch(shown)}`;
  const parts = material.length > INLINE_CHARACTERS ? splitIntoParts(material) : {};

  const prompt = [
    roleText(role),
    `# The feature: ${feature.id}\n\n${feature.description}`,
    section("Criteria", brief.criteria.map(describeCriterion)),
    section("Checks that foreman ran, all green", brief.checks.map(describeCheck)),
    section("Findings of foreman's guard", brief.findings.map(describeFinding)),
    brief.explanation && `## The author's explanation of the \`block\` findings\n\n${quoted(brief.explanation)}`,
    brief.approval &&
      "A person has read the change and accepted these findings. The criteria are still yours to judge.",
    brief.redProof &&
      `## The new tests, tried on the code without the change\n\n${brief.redProof.result}: ${brief.redProof.detail}`,
    section(
      "Earlier rejections of this feature",
      brief.earlierRejections.map((reason) => `- ${reason}`),
    ),
    `## The change\n\n${describeFolder(brief.prefix)}\n\n${describeChange(change, material, Object.keys(parts))}`,
    ANSWER,
  ];
  return { prompt: `${prompt.filter(Boolean).join("\n\n")}\n`, parts };
}

/** The sample is deliberately not valid JSON, so that an echo of the prompt can never be taken for an answer. */
const ANSWER = `## Your answer

Answer with one JSON object and nothing else:

{ "criteria": [{ "index": <its number above>, "met": <boolean>, "evidence": [{ "path": <file>, "line": <number or null> }], "reason": <one or two sentences> }],
  "vetoes": [<none, or for each: { "path": <file>, "reason": <why> }>], "summary": <one sentence> }

Give one entry for each criterion that is yours to judge. A met criterion needs at least one piece of evidence: a file
that exists after the change. For something removed, cite a file that used to refer to it.`;

function section(title: string, lines: readonly string[]): string {
  return lines.length === 0 ? "" : `## ${title}\n\n${lines.join("\n")}`;
}

function describeCriterion(criterion: string, at: number): string {
  return `${at + 1}. ${criterion}${commandOf(criterion) ? " (foreman runs this itself: give no entry for it)" : ""}`;
}

function describeCheck({ name, command, tests, knownFailures }: CheckResult): string {
  return `- ${name}: \`${command}\`${tests ? ` (${tests.passed} passed, ${tests.skipped} skipped)` : ""}${knownFailures ? `, but for ${knownFailures.length} listed as failing before this work` : ""}`;
}

function describeFinding({ severity, kind, path, line, message }: Finding): string {
  const [first, ...output] = message.split("\n");
  return `- ${severity}, ${kind}: ${path}${line ? `:${line}` : ""}: ${first}${output.length > 0 ? `\n${quoted(output.join("\n"))}` : ""}`;
}

function describeFile({ path, before, after }: ChangedFile, shown: boolean, secrets: ReadonlySet<string>): string {
  const how = !before ? "added" : !after ? "deleted" : before.path === path ? "changed" : `moved from ${before.path}`;
  const why = secrets.has(path) ? "it holds secrets" : "binary or over 5 MB";
  return `${path}: ${how}${shown ? "" : ` (no diff: ${why})`}`;
}

function describeFolder(prefix: string): string {
  const place = prefix ? ` You stand in ${prefix}, and the diff's paths start at the repository's top.` : "";
  return `Your folder is a copy of the code after the change.${place} Files of instructions for agents are left out of it, and appear only in the diff.`;
}

function describeChange(change: Change, material: string, parts: readonly string[]): string {
  if (change.files.length === 0) return "No file changed. Judge the code as it stands.";
  if (change.isEmpty && parts.length === 0)
    return `Only foreman's own set-up changed. Judge the code as it stands.\n\n${quoted(material)}`;
  if (parts.length === 0) return quoted(material);
  return [
    `The change to ${change.files.length} files is too large for this prompt. All of it, the list of files and then the diff, is in ${parts.length} files in your folder. Read them before you answer.`,
    `${parts[0]} to ${parts.at(-1)}, in order.`,
    `It begins:\n\n${quoted(material.slice(0, PART_CHARACTERS))}`,
  ].join("\n\n");
}

/** The markers depend on the text, so the text cannot close its own quotation. */
function quoted(text: string): string {
  const tag = `quoted-${digest(text).slice(0, 8)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

function splitIntoParts(text: string): Record<string, string> {
  const parts: [string, string][] = [];
  for (let start = 0; start < text.length; ) {
    const room = text.slice(start, start + PART_CHARACTERS);
    const wholeLines = room.split("\n").slice(0, -1).slice(0, PART_LINES);
    const end = start + (wholeLines.length > 0 ? wholeLines.join("\n").length + 1 : room.length);
    parts.push([`${PARTS_FOLDER}/change-${String(parts.length + 1).padStart(4, "0")}.diff`, text.slice(start, end)]);
    start = end;
  }
  return Object.fromEntries(parts);
}
