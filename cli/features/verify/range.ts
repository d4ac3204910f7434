import { type Change, differences } from "../../gate/change/change";
import { NEVER_COMMITTED } from "../../gate/guard/secrets";
import { describeFinding } from "../../gate/steps/guard";
import type { Settings as AllSettings } from "../../gate/terms";
import { changedTerms, extendTerms, tddModeOf, termsOf } from "../../gate/terms";
import { CHECK_NAMES, collectChecks } from "../../project/capabilities";
import { type Config, type OwnTier, ownTierOf, readProjectLayer } from "../../project/config";
import { rootFilesOf } from "../../project/config-root";
import { type Project, requireRepository } from "../../project/project";
import { DEFAULT_TIER, strictest } from "../../project/tiers";
import { gitList } from "../../system/git";
import { type Feature, tierOf } from "../../tasks/feature";
import type { Finding } from "../../tasks/receipt";
import type { Receipts } from "../../tasks/receipts";
import type { Terms } from "../../tasks/terms";
import {
  changeBetween,
  checksAt,
  committedFindings,
  configAt,
  forkPoint,
  listAt,
  ownTierAt,
  requireCommit,
} from "./commits";
import { type Explanation, explainingCommitsIn } from "./explanations";
import type { Fault } from "./fault";
import { explainer, type RangeFinding } from "./match";

export type Settings = Omit<AllSettings, "tdd">;

export interface RangeReport {
  /** The commit that `--base` names, its merge base with HEAD, and HEAD. */
  base: string;
  from: string;
  head: string;
  /** Whether an unexplained `block` is a fault, or only an annotation. */
  binding: boolean;
  findings: (Finding & { explanations: Explanation[] })[];
  /** Tracked files that differ from HEAD: the checks see those edits, but the range does not. */
  uncommitted: string[];
}

export interface Range {
  report: RangeReport;
  change: Change;
  faults: Fault[];
  /** The settings that the rest of `verify` uses. */
  settings: Settings;
  /** The project's own tier, by which receipts are found. */
  ownTier: OwnTier;
  baseConfig: Config;
}

/** Guards the commits from `ref` to `tip` under `ref`'s settings, and looks for an explanation of each `block`. */
export function guardRange(project: Project, ref: string, present: Settings, strict: boolean, tip = "HEAD"): Range {
  const repository = requireRepository(project);
  const [base, head] = [requireCommit(repository, ref), requireCommit(repository, tip)];
  const from = forkPoint(repository, base, head);
  const config = configAt(project, base);
  const change = changeBetween(project, from, head);
  const read = (start: string, end: string): RangeFinding[] => [
    ...weakenedTerms(project, start, end),
    ...committedFindings(project, start === from && end === head ? change : changeBetween(project, start, end), config),
  ];

  const found = read(from, head);
  const explain = explainer(change, found.some(isBlock) ? explainingCommitsIn(project, from, head) : [], read, found);
  const findings = found.map((finding) => {
    const { kind, severity, path, line, message, details } = finding;
    const explainable = isBlock(finding) && !NEVER_COMMITTED.includes(kind);
    return { kind, severity, path, line, message, details, explanations: explainable ? explain(finding) : [] };
  });
  const inherited = settingsFiles(project);
  const isSetting = (file: string): boolean => file.startsWith(`${project.prefix}ai/`) || inherited.includes(file);
  const binding = strict || differences(repository, from, head).some(({ path }) => isSetting(path));
  const open = findings.filter((finding) => isBlock(finding) && finding.explanations.length === 0);
  const uncommitted = gitList(repository.top, ["status", "-z", "--porcelain", "--no-renames", "-uno"]).map((entry) =>
    entry.slice(3),
  );
  const report = { base, from, head, binding, findings, uncommitted };
  return {
    report,
    change,
    faults: binding ? open.map(faultOf) : [],
    baseConfig: config,
    ...settingsToVerifyWith(project, report, open, config, present),
  };
}

function isBlock({ severity }: Finding): boolean {
  return severity === "block";
}

/**
 * The base's settings, plus any check that was added since. If the range changes a check command, the default tier, the
 * known failures or `allowUnrunTests`, and explains that, the new value is used: otherwise a wrong value could never be
 * corrected. Reviewers and exemptions always come from the base.
 */
function settingsToVerifyWith(
  project: Project,
  { base, from, head }: RangeReport,
  open: Finding[],
  baseConfig: Config,
  present: Settings,
): Pick<Range, "settings" | "ownTier"> {
  const { tier, knownFailures, allowUnrunTests } = present.config;
  const ownTier = ownTierOf(readProjectLayer(project));
  if (!listAt(project, base))
    return { settings: { ...present, config: { ...baseConfig, tier, knownFailures, allowUnrunTests } }, ownTier };
  const hadList = listAt(project, from) !== undefined;
  const isExplained = (files: readonly string[]): boolean => hadList && !open.some(({ path }) => files.includes(path));
  const isConfigExplained = isExplained(settingsFiles(project));
  const accepted = <T>(ofBase: T, ofFrom: T, ofHead: T): T =>
    isConfigExplained && ofFrom !== ofHead ? ofHead : ofBase;

  const [fromConfig, headConfig] = [configAt(project, from), configAt(project, head)];
  const excuses = isConfigExplained ? headConfig : baseConfig;
  const config = {
    ...baseConfig,
    tier: strictest([accepted(baseConfig.tier, fromConfig.tier, headConfig.tier), tier]),
    knownFailures: excuses.knownFailures,
    allowUnrunTests: excuses.allowUnrunTests,
  };
  const ownTiers = [accepted(ownTierAt(project, base), ownTierAt(project, from), ownTierAt(project, head)), ownTier];

  const [ofBase = {}, ofFrom = {}, ofHead = {}] = [base, from, head].map((side) => checksAt(project, side));
  const corrected = isExplained([project.prefix + project.capabilities.name])
    ? CHECK_NAMES.filter((name) => ofFrom[name] !== undefined && ofFrom[name] !== ofHead[name])
    : [];
  const checks = collectChecks((name) =>
    corrected.includes(name) ? ofHead[name] : (ofBase[name] ?? present.checks[name]),
  );
  return {
    settings: { config, checks },
    ownTier: ownTiers.some(Boolean) ? strictest(ownTiers.map((each) => each ?? DEFAULT_TIER)) : undefined,
  };
}

/**
 * The range's passes that are below the root's tier, as when its file was changed for `done` and then put back. A root
 * outside the repository does not bind a pass at the standard tier, which a clone with no root gives too.
 */
export function passesBelowRootTier(
  project: Project,
  { report, settings }: Range,
  passing: readonly Feature[],
  receipts: Receipts,
): Fault[] {
  const roots = rootFilesOf(project);
  if (roots.length === 0) return [];
  const changed = new Set(differences(requireRepository(project), report.from, report.head).map(({ path }) => path));
  return passing.flatMap((feature): Fault | [] => {
    const found = receipts.find(feature);
    if (!found || !changed.has(`${project.prefix}${project.receipts.name}/${found.name}`)) return [];
    if (found.tier === DEFAULT_TIER && !roots.some(({ inRepository }) => inRepository)) return [];
    const wanted = tierOf(feature, settings.config.tier);
    if (strictest([found.tier, wanted]) === found.tier) return [];
    return {
      kind: "criteria-changed",
      features: [feature.id],
      message: `${feature.id} passed on the ${found.tier} tier, but the inherited tier is ${wanted}`,
      remedy: "Run `foreman reopen <id>` and `foreman done <id>`.",
    };
  });
}

function faultOf(finding: Finding): Fault {
  const remedy = NEVER_COMMITTED.includes(finding.kind)
    ? "Remove that content from these commits, and revoke it if it is a secret. For a fixture, merge a guard.allow entry first."
    : "Undo that change. If the change is right, add `Foreman-Explain: <why>` to the message of the last commit that touches that file.";
  return { kind: "finding", features: [], message: describeFinding(finding), remedy };
}

/** Settings and features that ask for less at `to` than at `from`. Empty if `from` has no list yet. */
function weakenedTerms(project: Project, from: string, to: string): RangeFinding[] {
  const [before, after] = [listAt(project, from), listAt(project, to)];
  if (!before) return [];
  const was = { config: configAt(project, from), checks: checksAt(project, from), tdd: tddModeOf(before) };
  const is = { config: configAt(project, to), checks: checksAt(project, to), tdd: tddModeOf(after ?? before) };
  const anyFeature = { acceptance: [], tags: [] };
  const [fixed, now] = [termsOf(anyFeature, was), termsOf(anyFeature, is)];
  const ofSettings = [
    // The gate reports a changed tier against the list. The default tier is in the settings, so that file is named.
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
  const settingsFile = ofSettings.length > 0 ? changedSettingsFile(project, from, to) : undefined;
  return [...ofSettings, ...ofFeatures].map((finding) => ({
    ...finding,
    path: (finding.path === project.config.name && settingsFile) || project.prefix + finding.path,
  }));
}

/** The project's settings file and those that it may inherit from, as paths in the repository. */
function settingsFiles(project: Project): string[] {
  return [
    project.prefix + project.config.name,
    ...rootFilesOf(project).flatMap(({ inRepository }) => inRepository ?? []),
  ];
}

/** A finding names the file that was edited, because only a commit that touches it can explain the edit. */
function changedSettingsFile(project: Project, from: string, to: string): string | undefined {
  const changed = differences(requireRepository(project), from, to).map(({ path }) => path);
  return settingsFiles(project).find((file) => changed.includes(file));
}

/** The gate's findings on changed terms, without those for a change that only makes the terms stricter. */
function weakenings(fixed: Terms, now: Terms): RangeFinding[] {
  const lesser: Terms = {
    ...now,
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
