import { type CheckCommands, collectChecks, readChecks } from "../project/capabilities";
import type { Config } from "../project/config";
import type { Project } from "../project/project";
import type { TddMode } from "../project/tiers";
import { strictest, TDD_MODES } from "../project/tiers";
import { resolveAgent } from "../providers/agent";
import { digest } from "../system/digest";
import { clip } from "../system/text";
import { type Feature, type TestRequirement, tierOf } from "../tasks/feature";
import type { FeatureList } from "../tasks/formats/feature-list/schema";
import { asksLess, kindOf } from "../tasks/kinds";
import type { Finding } from "../tasks/receipt";
import type { Terms } from "../tasks/terms";

/** The parts of a project's files that terms come from. */
export interface Settings {
  config: Config;
  checks: CheckCommands;
  tdd: TddMode;
}

export function settingsOf({
  project,
  config,
  list,
}: {
  project: Project;
  config: Config;
  list: FeatureList;
}): Settings {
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
    defects: config.review.defects === "note" ? "note" : undefined,
    kind: kindOf(feature),
  };
  // Terms are compared with stored ones, so they take the stored form: no key without a value.
  return JSON.parse(JSON.stringify(terms));
}

/** Whatever asks for more, such as an added criterion or a higher tier, joins the terms that the claim fixed. */
export function extendTerms(fixed: Terms, now: Terms): Terms {
  const reworded = fixed.criteria.some((criterion) => !now.criteria.includes(criterion));
  return {
    ...fixed,
    criteria: reworded ? fixed.criteria : now.criteria,
    tier: strictest([fixed.tier, now.tier]),
    kind: asksLess(now.kind, fixed.kind) ? fixed.kind : now.kind,
    checks: { ...now.checks, ...fixed.checks },
    requiredTests: { ...now.requiredTests, ...fixed.requiredTests },
    e2eTags: fixed.e2eTags.every((tag) => now.e2eTags.includes(tag)) ? now.e2eTags : fixed.e2eTags,
    tdd: TDD_MODES.find((mode) => mode === fixed.tdd || mode === now.tdd) ?? fixed.tdd,
    requireIndependent: fixed.requireIndependent || now.requireIndependent,
    affected: Object.fromEntries(Object.entries(fixed.affected).filter(([name]) => name in now.affected)),
    knownFailures: fixed.knownFailures.filter((name) => now.knownFailures.includes(name)),
    allowUnrunTests: fixed.allowUnrunTests && now.allowUnrunTests,
    defects: fixed.defects && now.defects,
  };
}

/** Any other change to the terms is a `block`, which says what they were and what they are. */
export function changedTerms(fixed: Terms, now: Terms, list = "ai/feature_list.json"): Finding[] {
  const config = "ai/foreman.json";
  const findings: Finding[] = [];
  const compare = (path: string, what: string, before: unknown, after: unknown): void => {
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    const message = `${what} changed during the claim, from ${quote(before)} to ${quote(after)}`;
    findings.push({ kind: "terms-changed", severity: "block", path, message });
  };
  const lost = fixed.criteria.filter((criterion) => !now.criteria.includes(criterion));
  if (lost.length > 0) {
    compare(
      list,
      "the criteria",
      lost,
      now.criteria.filter((criterion) => !fixed.criteria.includes(criterion)),
    );
  }
  compare(list, "the tier", fixed.tier, now.tier);
  compare(list, "the kind", fixed.kind, now.kind);
  for (const [name, command] of Object.entries(fixed.checks)) {
    compare("ai/capabilities.json", `the ${name} command`, command, now.checks[name]);
  }
  for (const kind of ["unit", "e2e"] as const) {
    if (fixed.requiredTests[kind] === undefined) continue;
    compare(list, `the required ${kind} tests`, fixed.requiredTests[kind], now.requiredTests[kind]);
  }
  compare(list, "the e2e tags", fixed.e2eTags, now.e2eTags);
  compare(list, "the TDD mode", fixed.tdd, now.tdd);
  compare(config, "review.requireIndependent", fixed.requireIndependent, now.requireIndependent);
  compare(config, "the reviewers", describeReviewers(fixed, now), describeReviewers(now, fixed));
  compare(config, "guard.allow", fixed.exemptions, now.exemptions);
  for (const [name, command] of Object.entries(now.affected)) {
    compare(config, `checks.${name}.affected`, fixed.affected[name], command);
  }
  if (now.allowUnrunTests) compare(config, "allowUnrunTests", fixed.allowUnrunTests ?? false, true);
  if (now.defects) compare(config, "review.defects", fixed.defects ?? "refuse", now.defects);
  const excused = now.knownFailures.filter((name) => !fixed.knownFailures.includes(name));
  if (excused.length > 0) {
    const message = `knownFailures changed during the claim, gaining ${quote(excused)}`;
    findings.push({ kind: "terms-changed", severity: "block", path: config, message });
  }
  return findings;
}

/** An agent's `env` may hold a key, so a finding says only that it differs. */
function describeReviewers(terms: Terms, other: Terms): unknown[] {
  return terms.reviewers.map(({ name, vendor, config: { env, ...config } }) => {
    const twin = other.reviewers.find((reviewer) => reviewer.name === name);
    if (!twin || JSON.stringify([twin.vendor, twin.config]) === JSON.stringify([vendor, { ...config, env }]))
      return name;
    const differs = JSON.stringify(env) !== JSON.stringify(twin.config.env);
    return { name, vendor, ...config, env: differs ? `(${digest(env ?? {}).slice(0, 6)})` : undefined };
  });
}

function quote(value: unknown): string {
  return value === undefined ? "none" : clip(JSON.stringify(value), 2000);
}
