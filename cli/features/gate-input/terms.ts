import { type CheckCommands, collectChecks, readChecks } from "../../project/capabilities";
import type { Config } from "../../project/config";
import type { Project } from "../../project/project";
import type { TddMode } from "../../project/tiers";
import { locateAgent, resolveAgent } from "../../providers/agent";
import { type Feature, type TestRequirement, tierOf } from "../../tasks/feature";
import type { FeatureList } from "../../tasks/formats/feature-list/schema";
import type { Terms } from "../../tasks/terms";
import type { Workspace } from "../workspace";

/** The parts of a project's files that terms come from. */
export interface Settings {
  config: Config;
  checks: CheckCommands;
  tdd: TddMode;
}

export function settingsOf({ project, config, list }: Workspace): Settings {
  return { config, checks: readChecks(project), tdd: tddModeOf(list) };
}

export function tddModeOf({ metadata }: FeatureList): TddMode {
  return metadata.tddMode ?? "recommended";
}

/** A feature's terms, as the given settings have them. */
export function termsOf(
  feature: Pick<Feature, "acceptance" | "tags" | "testRequirements" | "e2eTags">,
  { config, checks, tdd }: Settings,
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
    e2eTags: feature.e2eTags ?? [],
    tdd,
    requireIndependent: config.review.requireIndependent,
    affected: collectChecks((name) => config.checks[name]?.affected),
    knownFailures: config.knownFailures,
    allowUnrunTests: config.allowUnrunTests || undefined,
  };
  // Terms are compared with stored ones, so they take the stored form: no key without a value.
  return JSON.parse(JSON.stringify(terms));
}

export function lacksReviewer(project: Project, { tier, reviewers }: Terms): boolean {
  return tier !== "light" && !reviewers.some((agent) => locateAgent(agent, project.root));
}
