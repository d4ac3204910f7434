/** From the least strict to the most. */
export const TIERS = ["light", "standard", "critical"] as const;
export type Tier = (typeof TIERS)[number];

/** How firmly the gate asks that a feature's tests fail without it. */
export const TDD_MODES = ["strict", "recommended", "disabled"] as const;
export type TddMode = (typeof TDD_MODES)[number];
