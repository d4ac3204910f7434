import * as z from "zod";
import { agentSchema, type Config } from "../project/config";
import { TDD_MODES, TIERS, type Tier } from "../project/tiers";
import { resolveAgent } from "../providers/agent";

/** What a feature must satisfy, and who says whether it does. The first claim copies them. */
export const termsSchema = z.object({
  criteria: z.array(z.string()),
  tier: z.enum(TIERS),
  reviewers: z.array(z.object({ name: z.string(), vendor: z.string(), config: agentSchema })),
  checks: z.record(z.string(), z.string()),
  /** Globs of files that the guard lets by. */
  exemptions: z.array(z.string()),
  /** Whether the feature must bring tests, and where they must be. */
  requiredTests: z.object({ unit: z.string().optional(), e2e: z.string().optional() }).default({}),
  e2eTags: z.array(z.string()).default([]),
  tdd: z.enum(TDD_MODES).default("recommended"),
  /** Whether a reviewer of the implementer's own vendor is ruled out. */
  requireIndependent: z.boolean().default(false),
  /** Commands that stand in for checks, by the check's name. */
  affected: z.record(z.string(), z.string()).default({}),
  /** Tests whose failure refuses nothing. */
  knownFailures: z.array(z.string()).default([]),
});
export type Terms = z.infer<typeof termsSchema>;

/** The terms of work that is a folder of deliverables: it has criteria and reviewers, and none of a project's checks. */
export function deliverableTerms(config: Config, criteria: string[], tier: Tier = config.tier): Terms {
  return termsSchema.parse({
    criteria,
    tier,
    reviewers: config.reviewers.map((name) => resolveAgent(name, config.agents)),
    checks: {},
    exemptions: config.guard.allow,
    requireIndependent: config.review.requireIndependent,
  });
}
