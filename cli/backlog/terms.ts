import * as v from "valibot";
import { agentSchema, type Config } from "../project/config";
import { TDD_MODES, TIERS, type Tier } from "../project/tiers";
import { resolveAgent } from "../providers/agent";

/** What a feature must satisfy, and who says whether it does. The first claim copies them. */
export const termsSchema = v.object({
  criteria: v.array(v.string()),
  tier: v.picklist(TIERS),
  reviewers: v.array(v.object({ name: v.string(), vendor: v.string(), config: agentSchema })),
  checks: v.record(v.string(), v.string()),
  /** Globs of files that the guard lets by. */
  exemptions: v.array(v.string()),
  /** Whether the feature must bring tests, and where they must be. */
  requiredTests: v.optional(v.object({ unit: v.optional(v.string()), e2e: v.optional(v.string()) }), {}),
  e2eTags: v.optional(v.array(v.string()), []),
  tdd: v.optional(v.picklist(TDD_MODES), "recommended"),
  /** Whether a reviewer of the implementer's own vendor is ruled out. */
  requireIndependent: v.optional(v.boolean(), false),
  /** Commands that stand in for checks, by the check's name. */
  affected: v.optional(v.record(v.string(), v.string()), {}),
  /** Tests whose failure refuses nothing. */
  knownFailures: v.optional(v.array(v.string()), []),
  /** Absent unless set, so that the digests of terms stored without it still hold. */
  allowUnrunTests: v.optional(v.literal(true)),
});
export type Terms = v.InferOutput<typeof termsSchema>;

/** The terms of work that is a folder of deliverables: it has criteria and reviewers, and none of a project's checks. */
export function deliverableTerms(config: Config, criteria: string[], tier: Tier = config.tier): Terms {
  return v.parse(termsSchema, {
    criteria,
    tier,
    reviewers: config.reviewers.map((name) => resolveAgent(name, config.agents)),
    checks: {},
    exemptions: config.guard.allow,
    requireIndependent: config.review.requireIndependent,
  });
}
