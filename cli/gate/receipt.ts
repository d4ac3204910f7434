import { maskStrings } from "../system/secrets";
import { commandOf } from "../tasks/feature";
import type { Receipt } from "../tasks/receipt";
import type { Terms } from "../tasks/terms";
import type { Verdict } from "./verdict";

/** What is later compared with the tree, and so is never masked. Nor are the terms. */
const COMPARED = ["tree", "files", "leftOut", "path", "approval", "vendor"];

/** A pass, as it is kept. */
export function receiptOf(
  feature: { id: string; description: string },
  terms: Terms,
  verdict: Verdict,
  { implementer, attempts }: Pick<Receipt, "implementer" | "attempts">,
): Receipt {
  const { tree, files, leftOut, checks, findings, explanation, approval, replay, redProof, reviews, passedOver } =
    maskStrings(verdict, COMPARED);
  const prose = reviews.length > 0 ? "reviewer" : "unjudged";
  return {
    version: 1,
    feature: feature.id,
    description: feature.description,
    verifiedAt: new Date().toISOString(),
    tier: terms.tier,
    criteria: terms.criteria.map((text) => ({ text, judgedBy: commandOf(text) ? "command" : prose })),
    tree,
    files,
    leftOut,
    checks,
    unrunTests: verdict.unrunTests,
    findings,
    explanation,
    approval,
    replay,
    redProof,
    implementer,
    independent: reviews.some((review) => review.independent) || (reviews[0]?.independent ?? null),
    reviews,
    passedOver,
    attempts,
  };
}
