import type { Waiver } from "../../features/summary/entries";
import type { Explanation } from "../../features/verify/explanations";
import type { RangeReport } from "../../features/verify/range";
import type { VerifyResult } from "../../features/verify/verify";
import { brief, count, someOf } from "../../system/text";
import { bad, good, type Lines, nextStep, section, unitOf, warn } from "./style";
import { describeCheck, describeReview, findingLine } from "./verdict";

export const OUTCOMES = { passed: "Verified", refused: "Not verified", unverified: "Could not verify" } as const;

export function verifyLines(result: VerifyResult): Lines {
  const { outcome, reviewsOnTrust, checks, range, faults, marked } = result;
  const paint = { passed: good, refused: bad, unverified: warn }[outcome];
  const withOutput = faults.filter(({ tail }) => tail).slice(0, 3);
  const { explained, lenient, notices } = sortFindings(range);
  const all = "--json has all";
  return [
    `${paint(OUTCOMES[outcome])}: ${tally(result)}`,
    reviewsOnTrust > 0 && `${count(reviewsOnTrust, "review")} read from the receipts, and not run again.`,
    range &&
      `Guarded ${range.from.slice(0, 12)}..${range.head.slice(0, 12)}: ${count(range.findings.length, "finding")}.`,
    range && range.uncommitted.length > 0 && `Uncommitted, so not in that range: ${someOf(range.uncommitted)}.`,
    section("Green", checks.filter(({ green }) => green).map(describeCheck), 8),
    section("Reviewed again", reviewLines(result), 10, all),
    section("Waived", (result.branch?.waived ?? []).map(waiverLine), 30, all),
    section("Explained", explained.map(explainedLine), 30, all),
    section(
      "Allowed, because the range does not change ai/ (--strict would refuse)",
      lenient.map(findingLine),
      20,
      all,
    ),
    section("Notices", notices.map(findingLine), 5, all),
    section(
      "Faults",
      faults.map(
        ({ kind, message, features }) =>
          `${brief(message, 600)}${kind === "red" && features.length > 1 ? ` (${someOf(features)})` : ""}`,
      ),
      20,
      all,
    ),
    withOutput.map(({ message, tail = "" }) => ["", brief(message, 200), tail.replace(/^/gm, "  | ")]),
    marked.length > 0 && ["", `Set to needs_review: ${someOf(marked, 10)}.`],
    nextStep(marked.length > 0 ? "foreman next" : (faults[0]?.remedy ?? (range ? toRead(range) : "foreman status"))),
  ];
}

function toRead({ base }: RangeReport): string {
  return `foreman report --markdown --base ${base.slice(0, 12)}`;
}

/** Unlike the explained findings of the range, these include what only running tests can find. */
function waiverLine({ source, findings, why, by }: Waiver): string {
  const heading = `${brief(source)}, ${by ? `accepted by ${brief(by)}` : "not reviewed"}: ${brief(why, 1000)}`;
  return [heading, ...findings.slice(0, 10).map((finding) => brief(finding, 400))].join("\n    ");
}

export function tally({ verified, claimed, checks, checksLeftOut, onBoard }: VerifyResult): string {
  const green = checks.filter((check) => check.green).length;
  return `${count(verified, unitOf(onBoard))} with a receipt, ${claimed} without; ${green} of ${count(checks.length, "check")} green.${checksLeftOut ? " The project's own checks were not run (--no-checks): that is left to your other CI." : ""}`;
}

type Findings = RangeReport["findings"];

/** `failing` findings are also listed as faults. `lenient` ones would be faults if `range.binding` were true. */
export function sortFindings(
  range: RangeReport | null,
): Record<"explained" | "failing" | "lenient" | "notices", Findings> {
  const findings = range?.findings ?? [];
  const open = findings.filter(({ severity, explanations }) => severity === "block" && explanations.length === 0);
  return {
    explained: findings.filter(({ explanations }) => explanations.length > 0),
    failing: range?.binding ? open : [],
    lenient: range?.binding ? [] : open,
    notices: findings.filter(({ severity }) => severity === "notice"),
  };
}

export function explainedLine(finding: Findings[number]): string {
  return [findingLine(finding), ...finding.explanations.slice(0, 5).map(explanationLine)].join("\n    ");
}

function explanationLine({ by, source, text }: Explanation): string {
  return `${by === "trailer" ? `commit ${source.slice(0, 12)}` : `receipt of ${brief(source)}`}: ${brief(text, 1000)}`;
}

export function reviewLines({ reviewed }: VerifyResult): string[] {
  return reviewed.flatMap(({ feature, reviews }) =>
    reviews.map((review) => `${brief(feature ?? "the explanations")}: ${describeReview(review)}`),
  );
}
