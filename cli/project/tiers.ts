/** From the least strict to the most. */
export const TIERS = ["light", "standard", "critical"] as const;
export type Tier = (typeof TIERS)[number];
export const DEFAULT_TIER: Tier = "standard";

export function strictest(tiers: readonly Tier[]): Tier {
  return TIERS.findLast((tier) => tiers.includes(tier)) ?? "light";
}

/** How strictly the gate requires that a feature's tests fail without the feature's code. */
export const TDD_MODES = ["strict", "recommended", "disabled"] as const;
export type TddMode = (typeof TDD_MODES)[number];
