import { asPlainMarkdown, codeSpan } from "../../system/markdown/escape";
import { brief, count, someOf } from "../../system/text";
import type { Entry, Waiver } from "./entries";
import type { BranchSummary } from "./summary";

/** GitHub takes 65,536 characters in a pull request's body. The rest is left for what people add. */
const MAX_CHARACTERS = 50_000;
const MAX_ITEMS = 20;
const JUDGED = { command: "ran green", reviewer: "confirmed by review", unjudged: "**not judged**" };

/** What needs a person's attention comes first. Text from users and agents can add no link, mention or HTML. */
export function summaryMarkdown(summary: BranchSummary): string {
  const { from, head, files, unexplained, waived, notices, entries, earlierPasses, otherCommits } = summary;
  const ofEntries = (lines: (entry: Entry) => string[]): string[] => [
    ...entries.flatMap((entry) => lines(entry).map((line) => `${name(entry.id)}: ${text(line)}`)),
    ...earlierPasses.flatMap((entry) =>
      lines(entry).map((line) => `${name(entry.id)}, before it was reopened: ${text(line)}`),
    ),
  ];
  const attention = [
    list("Findings that nobody has explained", unexplained.map(text)),
    list("Waived", waived.map(describeWaiver)),
    list(
      "Lowered",
      ofEntries(({ lowered }) => lowered),
    ),
    list(
      "Concerns",
      ofEntries(({ concerns }) => concerns),
    ),
  ].filter(Boolean);
  const adhoc = entries.filter(({ isAdhoc }) => isAdhoc).length;
  const totals = [
    entries.length > adhoc && count(entries.length - adhoc, "verified feature"),
    adhoc > 0 && count(adhoc, "verified commit"),
    count(files, "changed file"),
  ].filter(Boolean);
  const blocks = [
    "## Read this first",
    ...(attention.length > 0 ? attention : ["Nothing was waived or lowered, and no reviewer left a concern."]),
    "## What changed",
    `${totals.join(", ")}, from ${from.slice(0, 7)} to ${head.slice(0, 7)}. This text comes from their receipts and commit messages.`,
    ...entries.map(describeEntry),
    list("Other commits, which have no evidence of their own", otherCommits.map(text)),
    list("Notices from the guard", notices.map(text)),
  ];
  return `${fitted(blocks.filter(Boolean).join("\n\n"))}\n`;
}

function describeWaiver({ source, findings, why, by }: Waiver): string {
  const accepted = by ? `Accepted by ${text(by)}.` : "**No reviewer has read this reason.**";
  const shown = findings.slice(0, MAX_ITEMS).map((finding) => `\n  - ${text(finding)}`);
  return `${name(source)}: "${text(why)}" ${accepted}${shown.join("")}${more(findings, "\n  - ")}`;
}

function describeEntry({ id, title, tier, criteria, checks, redProof, reviewers }: Entry): string {
  const items = criteria.slice(0, MAX_ITEMS).map((criterion, at) => {
    const { judgedBy, reason, evidence } = criterion;
    const proof = [reason && text(reason), evidence.length > 0 && text(someOf(evidence, 3))].filter(Boolean).join(" ");
    return `${at + 1}. ${text(criterion.text)} (${JUDGED[judgedBy]})${proof && `\n    - ${proof}`}`;
  });
  const facts = [
    `- Checks: ${text(checks) || "none"}`,
    redProof && `- Red proof: ${text(redProof)}`,
    `- Reviewer: ${reviewers ? text(reviewers) : "none"}, on the ${tier} tier`,
  ];
  const heading = `### ${name(id)} ${asPlainMarkdown(brief(title, 200))}`;
  return [heading, items.join("\n") + more(criteria, "\n\n"), facts.filter(Boolean).join("\n")].join("\n\n");
}

function list(title: string, items: readonly string[]): string {
  const shown = items.slice(0, MAX_ITEMS).map((item) => `- ${item}`);
  return items.length > 0 ? `### ${title}\n\n${shown.join("\n")}${more(items, "\n- ")}` : "";
}

function more(items: readonly unknown[], before: string): string {
  return items.length > MAX_ITEMS ? `${before}And ${items.length - MAX_ITEMS} more.` : "";
}

/** Cuts a text that is too long at the end of a line. */
function fitted(whole: string): string {
  if (whole.length <= MAX_CHARACTERS) return whole;
  const kept = whole.slice(0, whole.lastIndexOf("\n", MAX_CHARACTERS - 100));
  return `${kept}\n\nThe rest is left out. \`foreman report --markdown --base REF --json\` has all of it.`;
}

function name(id: string): string {
  return codeSpan(brief(id));
}

function text(given: string): string {
  return asPlainMarkdown(brief(given, 600));
}
