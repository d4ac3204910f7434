import * as z from "zod/mini";
import { agentSchema, type Config } from "../project/config";
import { TDD_MODES, TIERS, type Tier } from "../project/tiers";
import { resolveAgent } from "../providers/agent";
import { KINDS } from "./kinds";

/** What a feature must satisfy, and who judges that. They are copied when it is first claimed. */
export const termsSchema = z.object({
  criteria: z.array(z.string()),
  tier: z.enum(TIERS),
  reviewers: z.array(z.object({ name: z.string(), vendor: z.string(), config: agentSchema })),
  checks: z.record(z.string(), z.string()),
  /** Globs of files that the guard skips. */
  exemptions: z.array(z.string()),
  /** Whether the feature must bring tests, and where they must be. */
  requiredTests: z.prefault(z.object({ unit: z.optional(z.string()), e2e: z.optional(z.string()) }), {}),
  e2eTags: z.prefault(z.array(z.string()), []),
  tdd: z.prefault(z.enum(TDD_MODES), "recommended"),
  /** Whether a reviewer of the implementer's own vendor is ruled out. */
  requireIndependent: z.prefault(z.boolean(), false),
  /** Commands that replace checks, by the check's name. */
  affected: z.prefault(z.record(z.string(), z.string()), {}),
  /** Tests that may fail without causing a refusal. */
  knownFailures: z.prefault(z.array(z.string()), []),
  // The rest are absent unless set, so that the digests of terms stored without them stay the same.
  allowUnrunTests: z.optional(z.literal(true)),
  /** A reviewer's defects are only noted, as concerns. */
  defects: z.optional(z.literal("note")),
  kind: z.optional(z.enum(KINDS)),
});
export type Terms = z.infer<typeof termsSchema>;

/**
 * The terms of work that is a folder of deliverables: it has criteria and reviewers, and none of a project's checks.
 */
export function deliverableTerms(config: Config, criteria: string[], tier: Tier = config.tier): Terms {
  return z.parse(termsSchema, {
    criteria,
    tier,
    reviewers: config.reviewers.map((name) => resolveAgent(name, config.agents)),
    checks: {},
    exemptions: config.guard.allow,
    requireIndependent: config.review.requireIndependent,
    ...(config.review.defects === "note" && { defects: "note" }),
  });
}
