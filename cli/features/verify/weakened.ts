import { changedTerms, extendTerms } from "../../gate/guard/terms";
import type { Project } from "../../project/project";
import { TIERS } from "../../project/tiers";
import type { Terms } from "../../tasks/terms";
import { checksAt, configAt, listAt } from "../gate-input/range";
import { tddModeOf, termsOf } from "../gate-input/terms";
import type { RangeFinding } from "./match";

/** Settings and features that ask for less at `to` than at `from`. Taking foreman up weakens nothing. */
export function weakenedTerms(project: Project, from: string, to: string): RangeFinding[] {
  const [before, after] = [listAt(project, from), listAt(project, to)];
  if (!before) return [];
  const was = { config: configAt(project, from), checks: checksAt(project, from), tdd: tddModeOf(before) };
  const is = { config: configAt(project, to), checks: checksAt(project, to), tdd: tddModeOf(after ?? before) };
  const anyFeature = { acceptance: [], tags: [] };
  const [fixed, now] = [termsOf(anyFeature, was), termsOf(anyFeature, is)];
  const ofSettings = [
    // The gate sees only a feature's tier, and lays any change of it on the list.
    ...weakenings(fixed, { ...fixed, tier: now.tier }).map((finding) => ({ ...finding, path: project.config.name })),
    ...weakenings(fixed, { ...now, tier: fixed.tier }),
  ];

  const present = new Map(after?.features.map((feature) => [feature.id, feature]));
  const ofFeatures = before.features.flatMap((old) => {
    const feature = present.get(old.id);
    if (!feature || JSON.stringify(feature) === JSON.stringify(old)) return [];
    return weakenings(termsOf(old, was), termsOf(feature, was)).map((finding) => ({
      ...finding,
      path: project.list.name,
      message: `for "${old.id}", ${finding.message}`,
      feature: old.id,
    }));
  });
  return [...ofSettings, ...ofFeatures].map((finding) => ({ ...finding, path: project.prefix + finding.path }));
}

/** The gate's findings on changed terms, less those for a change that can only ask more. */
function weakenings(fixed: Terms, now: Terms): RangeFinding[] {
  const lesser: Terms = {
    ...now,
    tier: TIERS.indexOf(now.tier) < TIERS.indexOf(fixed.tier) ? now.tier : fixed.tier,
    // `verify` runs every check in full.
    affected: {},
    exemptions: now.exemptions.every((glob) => fixed.exemptions.includes(glob)) ? fixed.exemptions : now.exemptions,
  };
  return changedTerms(extendTerms(fixed, now), lesser).map((finding) => ({
    ...finding,
    message: finding.message.replace(" during the claim,", ""),
    gateMessage: finding.message,
  }));
}
