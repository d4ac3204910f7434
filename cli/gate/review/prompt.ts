import fs from "node:fs";
import path from "node:path";
import role from "../../../agents/reviewer.md?raw";
import type { Tier } from "../../project/tiers";
import { roleText } from "../../providers/provider";
import { digest } from "../../system/digest";
import { maskStrings } from "../../system/secrets";
import { clip } from "../../system/text";
import { commandOf, type Feature } from "../../tasks/feature";
import type { Kind } from "../../tasks/kinds";
import type { Approval, CheckResult, Finding, Trial } from "../../tasks/receipt";
import type { Change, ChangedFile } from "../change/change";
import type { TestPlace } from "../test-places";
import { summaryOf } from "./summaries";

/** Well inside what all three CLIs take whole, and leaving the model room to read files. */
const INLINE_CHARACTERS = 200_000;
/** Codex cuts a read at about 40,000 characters, and Gemini at 2,000 lines. */
const PART_CHARACTERS = 30_000;
const PART_LINES = 1500;
const MAX_SCREENSHOTS = 10;
/** Where foreman puts files for the reviewer, inside its folder. */
const OWN_FOLDER = "foreman-review";

export interface Brief {
  feature: { id: string; description: string };
  criteria: readonly string[];
  tier: Tier;
  kind?: Kind;
  /** The project's goal, and the corrections that apply to all work in it. */
  goal?: string;
  corrections: readonly string[];
  change: Change;
  /** From the repository's top to the folder that the reviewer stands in. */
  prefix: string;
  checks: readonly CheckResult[];
  /** Where the paths of the checks' evidence start. Without it, the reviewer gets no screenshots. */
  evidenceBase?: string;
  findings: readonly Finding[];
  explanation: string | null;
  approval?: Approval | null;
  redProof?: Trial | null;
  earlierRejections: readonly string[];
  /** Verified features whose tests the change edits. */
  editedFeatures?: readonly Pick<Feature, "id" | "acceptance">[];
  /** Set if foreman will run the reviewer's tests. */
  tests?: { place: TestPlace | undefined };
}

export interface Request {
  prompt: string;
  /** Files to put in the reviewer's folder: a change too large for the prompt, in parts. */
  parts: Record<string, string>;
  /** Pictures to copy there: the name in that folder, and the source. */
  screenshots: Record<string, string>;
}

/** Nothing in it is the implementer's account of success: no notes, no commit messages, no output. */
export function composeRequest(given: Brief, secrets: ReadonlySet<string>): Request {
  // The reviewer must judge the real criteria and the real code: a mask there could hide a fault.
  const brief = maskStrings(given, ["change", "criteria", "acceptance", "id", "path", "prefix", "evidenceBase"]);
  const { change, feature, editedFeatures = [] } = brief;
  const files = change.files.map((file) => ({ file, noDiff: whyNoDiff(change, file, secrets) }));
  const shown = files.flatMap(({ file, noDiff }) => (noDiff ? [] : file));
  const material = `${files.map(({ file, noDiff }) => describeFile(file, noDiff)).join("\n")}\n\n${change.patch(shown)}`;
  const parts = material.length > INLINE_CHARACTERS ? splitIntoParts(material) : {};
  const screenshots = screenshotsOf(brief);

  const prompt = [
    roleText(role),
    brief.tier === "critical" && CRITICAL,
    brief.goal && `The project's goal: ${clip(brief.goal, 600)}`,
    `# The feature: ${feature.id}\n\n${feature.description}`,
    brief.kind && `Its kind is \`${brief.kind}\`: ${KIND_RULES[brief.kind]}`,
    section("Criteria", brief.criteria.map(describeCriterion)),
    section("Corrections that apply to all work here", bullets(brief.corrections), CORRECTIONS),
    section("Checks that foreman ran, all green", brief.checks.map(describeCheck)),
    section("Screenshots that the checks left, in your folder", bullets(Object.keys(screenshots))),
    section("Findings of foreman's guard", brief.findings.map(describeFinding)),
    brief.explanation &&
      `## The author's explanation of the \`block\` findings, or answer to an earlier defect\n\n${quoted(brief.explanation)}`,
    brief.approval &&
      "A person has read the change and accepted these findings. The criteria and defects are still yours to judge.",
    brief.redProof && describeRedProof(brief.redProof),
    section(
      "Verified features whose tests this change edits",
      editedFeatures.flatMap(({ id, acceptance }) => [`- ${id}`, ...bullets(acceptance).map((line) => `  ${line}`)]),
      CONTRADICTIONS,
    ),
    section("Earlier rejections of this feature", bullets(brief.earlierRejections), EARLIER_REJECTIONS),
    `## The change\n\n${describeFolder(brief.prefix)}\n\n${describeChange(change, material, Object.keys(parts))}`,
    ANSWER,
    brief.tests ? askForTests(brief.tests.place) : "No test of yours will be run here, so give null for each `test`.",
  ];
  return { prompt: `${prompt.filter(Boolean).join("\n\n")}\n`, parts, screenshots };
}

const CRITICAL = `This feature is critical. Answer three questions for yourself, and report each failure that this change brings as a defect.
Access: can anyone read or do what they should not? Money: can an amount be wrong, or be charged or paid twice?
Data: can any be lost, corrupted or leaked, also when a step fails halfway?`;

const KIND_RULES: Record<Kind, string> = {
  feat: "it adds behaviour.",
  fix: "it must remove the cause of a fault, and not only hide it.",
  refactor: "it must keep behaviour as it was. Veto any change of behaviour.",
  perf: "it must give the same results at less cost. Veto any change of results.",
  test: "it changes only tests, which must be able to fail.",
  docs: "it changes only documents and comments, which must be true of the code.",
  build: "it changes dependencies or the build. Veto an edit of the product that this does not need.",
  chore: "it is upkeep. Veto any change of the product's behaviour.",
};

const CORRECTIONS = "Veto work that breaks one. A correction can only ask for more: it never excuses anything.";

const CONTRADICTIONS = `If the change makes one of these criteria false, name that feature under \`contradicts\`. It will be reviewed
again. That alone is no objection to this change.`;

const EARLIER_REJECTIONS = `Report a defect that is still there again, with the same input. A new defect refuses the work only if it lies in
lines that have changed since, or if your test for it fails.`;

/** The sample is deliberately not valid JSON, so that an echo of the prompt can never be taken for an answer. */
const ANSWER = `## Your answer

Answer with one JSON object and nothing else:

{ "criteria": [{ "index": <its number above>, "met": <boolean>, "evidence": [{ "path": <file>, "line": <number or null> }], "reason": <one or two sentences>, "test": <a test, or null> }],
  "vetoes": [<none, or for each: { "path": <file>, "reason": <why> }>],
  "defects": [<none, or for each: { "path": <file>, "line": <number>, "kind": <"security", "data-loss", "crash" or "wrong-result">, "input": <the exact input>, "expected": <what should happen>, "got": <what happens>, "test": <a test, or null> }>],
  "concerns": [<none, or up to three sentences>],
  "contradicts": [<none; or, if verified features are listed above, for each that the change makes false: { "feature": <its id>, "reason": <why> }>],
  "summary": <one sentence> }

Give one entry for each criterion that is yours to judge. A met criterion needs at least one piece of evidence: a file
that exists after the change. For something removed, cite a file that used to refer to it.`;

function askForTests(place: TestPlace | undefined): string {
  const where = place ? ` Tests go in ${place.pattern}${place.example ? `, such as ${place.example}` : ""}.` : "";
  return `Prove each defect and each unmet criterion with a small test: { "path": <a new file>, "content": <the whole file> }.
Write it in the project's own style, with a file of its own.${where}
It must fail on an assertion now, and pass after any correct fix. For a crash, assert that the call does not throw.
It gets no secrets and no ignored files, and must reach no other machine, nor write outside a temporary folder.
It is not run if it holds a token, a key or a URL with a password, even a dummy one.
Foreman runs it. If it fails, it joins the suite. If it passes, your defect is dropped. Give null where no test can show it.`;
}

function describeRedProof({ result, detail }: Trial): string {
  const limit = "\n\nThis shows only that the tests need the change. It does not show that the change is right.";
  return `## The new tests, tried on the code without the change\n\n${result}: ${detail}${result === "red" ? limit : ""}`;
}

function screenshotsOf({ checks, evidenceBase }: Brief): Record<string, string> {
  if (evidenceBase === undefined) return {};
  const pictures = checks
    .flatMap(({ evidence = [] }) => evidence)
    .filter(({ name }) => /\.(png|jpe?g|gif|webp)$/i.test(name))
    .map(({ name, path: file }) => ({ name: name.replaceAll("/", "-"), source: path.join(evidenceBase, file) }))
    .filter(({ source }) => fs.existsSync(source))
    .slice(0, MAX_SCREENSHOTS);
  return Object.fromEntries(pictures.map(({ name, source }, at) => [`${OWN_FOLDER}/${at + 1}-${name}`, source]));
}

function bullets(items: readonly string[]): string[] {
  return items.map((item) => `- ${item}`);
}

function section(title: string, lines: readonly string[], advice?: string): string {
  return lines.length === 0 ? "" : [`## ${title}`, lines.join("\n"), advice ?? []].flat().join("\n\n");
}

function describeCriterion(criterion: string, at: number): string {
  return `${at + 1}. ${criterion}${commandOf(criterion) ? " (foreman runs this itself: give no entry for it)" : ""}`;
}

function describeCheck({ name, command, tests, knownFailures }: CheckResult): string {
  return `- ${name}: \`${command}\`${tests ? ` (${tests.passed} passed, ${tests.skipped} skipped)` : ""}${knownFailures ? `, but for ${knownFailures.length} listed as failing before this work` : ""}`;
}

function describeFinding({ severity, kind, path: file, line, message, details = [] }: Finding): string {
  const [first, ...output] = message.split("\n");
  const rest = [...output, ...details];
  return `- ${severity}, ${kind}: ${file}${line ? `:${line}` : ""}: ${first}${rest.length > 0 ? `\n${quoted(clip(rest.join("\n"), PART_CHARACTERS))}` : ""}`;
}

function whyNoDiff(change: Change, file: ChangedFile, secrets: ReadonlySet<string>): string | undefined {
  if (secrets.has(file.path)) return "it holds secrets";
  return change.isText(file) ? summaryOf(change, file) : "binary or over 5 MB";
}

function describeFile({ path: file, before, after }: ChangedFile, noDiff: string | undefined): string {
  const how = !before ? "added" : !after ? "deleted" : before.path === file ? "changed" : `moved from ${before.path}`;
  return `${file}: ${how}${noDiff ? ` (no diff: ${noDiff})` : ""}`;
}

function describeFolder(prefix: string): string {
  const place = prefix
    ? ` You stand in ${prefix}: start your answer's paths there. The diff's paths start at the repository's top.`
    : "";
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
    parts.push([`${OWN_FOLDER}/change-${String(parts.length + 1).padStart(4, "0")}.diff`, text.slice(start, end)]);
    start = end;
  }
  return Object.fromEntries(parts);
}
