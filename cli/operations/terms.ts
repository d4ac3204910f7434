import { type Feature, type TestRequirement, tierOf } from "../backlog/feature";
import type { Terms } from "../backlog/terms";
import type { CheckCommands } from "../project/capabilities";
import type { Config } from "../project/config";
import type { Project } from "../project/project";
import { locateAgent, resolveAgent } from "../providers/agent";

/** A feature's terms, as the given settings have them. */
export function termsOf(
  feature: Pick<Feature, "acceptance" | "tags" | "testRequirements">,
  config: Config,
  checks: CheckCommands,
): Terms {
  const where = (requirement: TestRequirement | undefined): string | undefined =>
    requirement?.required ? (requirement.pattern ?? "") : undefined;
  const terms: Terms = {
    criteria: feature.acceptance,
    tier: tierOf(feature, config.tier),
    reviewers: config.reviewers.map((name) => resolveAgent(name, config.agents)),
    checks,
    exemptions: config.guard.allow,
    requiredTests: { unit: where(feature.testRequirements?.unit), e2e: where(feature.testRequirements?.e2e) },
  };
  // Terms are compared with stored ones, so they take the stored form: no key without a value.
  return JSON.parse(JSON.stringify(terms));
}

export function lacksReviewer(project: Project, { tier, reviewers }: Terms): boolean {
  return tier !== "light" && !reviewers.some((agent) => locateAgent(agent, project.root));
}
