import type { Feature, Status } from "./feature";
import type { Receipts } from "./receipts";

export interface Stats {
  passing: number;
  /** `verified` and `claimed` (unverified) add up to `passing`. */
  verified: number;
  claimed: number;
  failing: number;
  failed: number;
  needsReview: number;
  blocked: number;
  deprecated: number;
  total: number;
}

export function statsOf(features: readonly Feature[], receipts: Pick<Receipts, "isVerified">): Stats {
  const amount = (status: Status): number => features.filter((feature) => feature.status === status).length;
  const passing = features.filter(({ status }) => status === "passing");
  const verified = passing.filter((feature) => receipts.isVerified(feature)).length;
  return {
    passing: passing.length,
    verified,
    claimed: passing.length - verified,
    failing: amount("failing"),
    failed: amount("failed"),
    needsReview: amount("needs_review"),
    blocked: amount("blocked"),
    deprecated: amount("deprecated"),
    total: features.length,
  };
}

/** The share of features that pass, in per cent, of those that are not deprecated. */
export function completionOf({ passing, total, deprecated }: Stats): number {
  return total === deprecated ? 0 : Math.round((100 * passing) / (total - deprecated));
}

/** Open features that are awaiting merge are no longer to do. */
export function describeStats(stats: Stats, unmerged: readonly Pick<Feature, "status">[] = []): string {
  const [failing = 0, needsReview = 0] = ["failing", "needs_review"].map(
    (status) => unmerged.filter((feature) => feature.status === status).length,
  );
  const parts = {
    verified: stats.verified,
    unverified: stats.claimed,
    "awaiting merge": failing + needsReview,
    "to do": stats.failing - failing,
    "to review": stats.needsReview - needsReview,
    blocked: stats.blocked,
    failed: stats.failed,
    deprecated: stats.deprecated,
  };
  const shown = Object.entries(parts).flatMap(([label, amount]) => (amount > 0 ? `${amount} ${label}` : []));
  return stats.total === 0
    ? "No features yet"
    : `${stats.passing} of ${stats.total - stats.deprecated} passing: ${shown.join(", ")}`;
}
