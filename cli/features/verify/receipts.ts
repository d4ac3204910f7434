import { isRejection } from "../../gate/review/answer";
import { countVendors } from "../../providers/vendors";
import { Failure } from "../../system/errors";
import type { Feature } from "../../tasks/feature";
import type { Receipt } from "../../tasks/receipt";
import type { Receipts } from "../../tasks/receipts";
import type { Fault } from "./fault";

/** The receipt that makes a feature verified, or what is wrong. */
export async function examine(feature: Feature, receipts: Receipts): Promise<Receipt | Fault> {
  const { id } = feature;
  const fault = (
    kind: Fault["kind"],
    message: string,
    remedy = "Put it through the gate: foreman done <id>",
  ): Fault => ({ kind, features: [id], message: `${id} ${message}`, remedy });
  if (feature.status !== "passing") return fault("not-passing", `is ${feature.status}, not passing`);
  if (receipts.namesFor(id).length === 0)
    return fault("claimed", "is unverified: it is marked passing, with no receipt");
  const found = receipts.find(feature);
  if (!found) return fault("criteria-changed", "has had its criteria or tier changed since its receipt");

  const { name, tier } = found;
  const remedy = "Restore the receipt from git, or run `foreman reopen <id>` and `foreman done <id>`.";
  try {
    const receipt = await receipts.read(name);
    const terms = JSON.stringify([receipt?.feature, receipt?.tier, receipt?.criteria.map(({ text }) => text)]);
    if (!receipt || terms !== JSON.stringify([id, tier, feature.acceptance]))
      return fault("bad-receipt", "has a receipt that was given for something else", remedy);
    const lack = whatReceiptLacks(receipt);
    return lack ? fault("bad-receipt", `has a receipt with ${lack}`, remedy) : receipt;
  } catch (error) {
    if (error instanceof Failure) return fault("bad-receipt", `has an unreadable receipt: ${error.message}`, remedy);
    throw error;
  }
}

/** Why the gate could not have given this receipt, if it could not. */
export function whatReceiptLacks({
  tier,
  tree,
  reviews,
  approval,
  explanation,
  findings,
}: Receipt): string | undefined {
  const vendors = reviews.some(isRejection) ? 0 : countVendors(reviews);
  const approved = approval?.tree === tree;
  if (tier !== "light" && vendors === 0) return "no approving review";
  if (tier === "critical" && vendors < 2 && !approved)
    return "neither a second vendor's review nor a person's approval";
  const accepted = approved || (explanation !== null && vendors > 0);
  if (!accepted && findings.some(({ severity }) => severity === "block")) return "a finding that nobody accepted";
  return undefined;
}
