/** From the least strict to the most. */
export const TIERS = ["light", "standard", "critical"] as const;
export type Tier = (typeof TIERS)[number];
