import { verifiedBy } from "../../gate/commit/message";
import { describeFinding } from "../../gate/steps/guard";
import { describeUnrun } from "../../gate/verdict";
import { TIERS, type Tier } from "../../project/tiers";
import { count, someOf } from "../../system/text";
import { commandOf } from "../../tasks/feature";
import type { Receipt } from "../../tasks/receipt";
import { checkWithCount, trailersIn } from "../adhoc/trailers";
import { whatReceiptLacks } from "../verify/receipts";

/** One verified feature, from its receipt, or one ad hoc commit, from its trailers. */
export interface Entry {
  /** The feature's id, or the commit's short one. */
  id: string;
  isAdhoc: boolean;
  title: string;
  at: string;
  tier: string;
  criteria: Criterion[];
  checks: string;
  /** Whether its new tests were seen to fail without it. */
  redProof: string | null;
  /** `null` where no model reviewed it. */
  reviewers: string | null;
  waived: Waiver | null;
  /** Each way in which it was held to less than usual. */
  lowered: string[];
  concerns: string[];
}

interface Criterion extends Pick<Receipt["criteria"][number], "text" | "judgedBy"> {
  /** The reviewer's reason, and the places that it cites. */
  reason: string;
  evidence: string[];
}

export interface Waiver {
  /** An entry's id, or a commit's short one. */
  source: string;
  findings: string[];
  why: string;
  /** The reviewers or the person who accepted the reason. `null` for a trailer that nobody reviewed. */
  by: string | null;
}

export interface Commit {
  id: string;
  at: string;
  subject: string;
  message: string;
}

/** `usualTier` is the default tier of the branch's base. */
export function featureEntry(receipt: Receipt, usualTier: Tier): Entry {
  const { feature: id, tier, reviews, findings, explanation, approval, redProof } = receipt;
  const reviewers = reviews.length > 0 ? verifiedBy(reviews) : null;
  const criteria = receipt.criteria.map((criterion, at) => {
    const answer = reviews[0]?.criteria.find(({ index }) => index === at + 1);
    const evidence = answer?.evidence.map(({ path, line }) => (line ? `${path}:${line}` : path)) ?? [];
    return { ...criterion, reason: answer?.reason ?? "", evidence };
  });
  const blocks = findings.filter(({ severity }) => severity === "block").map(describeFinding);
  const [why, by] = explanation ? [explanation, reviewers] : ["No reason was given.", approval?.by ?? null];
  return {
    id,
    isAdhoc: false,
    title: receipt.description,
    at: receipt.verifiedAt,
    tier,
    criteria,
    checks: receipt.checks
      .filter(({ name }) => !name.startsWith("criterion "))
      .map(checkWithCount)
      .join(", "),
    redProof: redProof?.detail ?? null,
    reviewers,
    waived: waiverOf(id, blocks, explanation !== null, why, by),
    lowered: [...loweredTier(tier, usualTier, criteria), ...allowances(receipt)],
    concerns: reviews.flatMap(({ concerns, contradicts }) => [
      ...contradicts.map(({ feature, reason }) => `It contradicts ${feature}, which now needs review: ${reason}`),
      ...concerns,
    ]),
  };
}

export function adhocEntry({ id: commit, at, subject, message }: Commit, usualTier: Tier): Entry {
  const values = (name: string): string[] => trailersIn(message, name);
  const id = commit.slice(0, 7);
  // A squash of several commits is as weak as the weakest.
  const gates = values("Foreman-Gate");
  const tier = TIERS.find((each) => gates.some((gate) => gate.startsWith(`${each} tier`))) ?? "light";
  const reviewers = [...new Set(values("Verified-by"))].filter((name) => name !== verifiedBy([])).join(", ") || null;
  const stated = values("Foreman-Criterion");
  const criteria = (stated.length > 0 ? stated : [subject]).map((text): Criterion => {
    const judgedBy = commandOf(text) ? "command" : reviewers ? "reviewer" : "unjudged";
    return { text, judgedBy, reason: "", evidence: [] };
  });
  const why = values("Foreman-Explain").join(" ");
  return {
    id,
    isAdhoc: true,
    title: subject,
    at,
    tier,
    criteria,
    checks: gates.at(-1)?.replace(/^.*?; /, "") ?? "",
    redProof: null,
    reviewers,
    waived: waiverOf(id, values("Foreman-Waived"), why !== "", why, reviewers),
    lowered: loweredTier(tier, usualTier, criteria),
    concerns: values("Foreman-Concern"),
  };
}

/** An explanation with no finding has contested a reviewer's defect. */
function waiverOf(
  source: string,
  findings: string[],
  isExplained: boolean,
  why: string,
  by: string | null,
): Waiver | null {
  if (findings.length === 0 && !isExplained) return null;
  return { source, findings: findings.length > 0 ? findings : ["a defect that a reviewer had reported"], why, by };
}

function loweredTier(tier: Tier, usual: Tier, criteria: readonly Criterion[]): string[] {
  const unjudged = criteria.filter(({ judgedBy }) => judgedBy === "unjudged").length;
  const facts = [
    TIERS.indexOf(tier) < TIERS.indexOf(usual) && `It passed on the ${tier} tier, where the default is ${usual}.`,
    unjudged > 0 && `Nobody judged ${count(unjudged, "criterion", "criteria")}.`,
  ].filter(Boolean);
  return facts.length > 0 ? [facts.join(" ")] : [];
}

function allowances(receipt: Receipt): string[] {
  const { checks, findings, unrunTests, independent, redProof } = receipt;
  const lack = whatReceiptLacks(receipt);
  return [
    lack && `Its receipt is not valid: it has ${lack}.`,
    ...findings.map((finding) => finding.kind === "terms-changed" && finding.severity === "notice" && finding.message),
    independent === false && "Its reviewer is of the same vendor as its implementer.",
    unrunTests && describeUnrun(unrunTests),
    ...checks.flatMap(({ name, affected, flaky, knownFailures }) => [
      affected && `The ${name} check ran only what the change affects.`,
      flaky && `These tests passed only on a second try: ${someOf(flaky)}`,
      knownFailures && `These known failures were excused: ${someOf(knownFailures)}`,
    ]),
    redProof?.result === "green" && "Its new tests pass without the change.",
  ].flatMap((line) => line || []);
}
