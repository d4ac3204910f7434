import { termsOf } from "../gate/terms";
import { readChecks } from "../project/capabilities";
import { type Config, readConfig } from "../project/config";
import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { strictest, TIERS, type Tier } from "../project/tiers";
import { Failure, unlessFailure } from "../system/errors";
import { closest, shellWord } from "../system/text";
import { changeList } from "../tasks/change-list";
import { weakCriteria } from "../tasks/criteria";
import { commandOf, type Feature, idFault, runCriterion, streamTag, tierOf, withTier } from "../tasks/feature";
import type { Editor } from "../tasks/format";
import { graphProblems } from "../tasks/graph";
import { asksLess, type Kind, kindOf, withKind } from "../tasks/kinds";
import { record } from "../tasks/log";
import { Receipts } from "../tasks/receipts";
import { readTaskHistory, updateTaskHistory } from "../tasks/task-history";
import { atFeatureList, openProject } from "./loaded-list";
import { tierWarnings } from "./tier-warnings";

export interface FeatureFields {
  accept?: string[];
  run?: string[];
  depends?: string[];
  priority?: number;
  tier?: Tier;
  kind?: Kind;
  module?: string;
  tag?: string[];
  /** The full id of a workstream. */
  stream?: string;
}

export interface Edited {
  feature: Feature;
  warnings: string[];
  /** It is marked passing, but its receipt no longer holds. */
  needsVerifying?: boolean;
}

export async function add(
  session: Session,
  options: FeatureFields & { id: string; description: string },
): Promise<Edited> {
  const fault = idFault(options.id);
  if (fault) throw new Failure("invalid", `${fault}.`, "Use one such as cart.add-item.");
  const description = requireText(options.description, "description");
  const criteria = criteriaFrom(options);
  const warnings =
    criteria.length > 0
      ? weakCriteria({ description, acceptance: criteria }).map((why) => `${options.id}: ${why}.`)
      : ["The feature has no criteria, so its description is used as the only one."];

  const project = await openProject(options.stream === undefined ? session : atFeatureList(session));
  const config = readConfig(project);
  const feature = changeAndLog(project, session, "add", (editor) => {
    const id = editor.idFor?.({ id: options.id, description }) ?? options.id;
    if (editor.features.some((other) => other.id === id)) {
      throw new Failure(
        "invalid",
        `There is already a feature "${id}".`,
        `To change it: foreman edit ${shellWord(id)}`,
      );
    }
    editor.addAll([
      {
        id,
        description,
        module: options.module === undefined ? id.split(".")[0] || id : requireText(options.module, "module"),
        priority:
          options.priority ??
          Math.floor(editor.features.reduce((last, other) => Math.max(last, other.priority), 9)) + 1,
        status: "failing",
        acceptance: criteria.length > 0 ? criteria : [description],
        dependsOn: [...new Set(options.depends)],
        tags: tagsFrom([], options),
        notes: "",
      },
    ]);
    return requireValidGraph(editor, id);
  });
  return { feature, warnings: [...warnings, ...warningsOnTier(project, config, feature)] };
}

export function warningsOnTier(project: Project, config: Config, feature: Feature): string[] {
  const checks = unlessFailure(() => readChecks(project)) ?? {};
  const isClaimed = readTaskHistory(project, feature.id).terms !== undefined;
  return tierWarnings(project, feature.id, termsOf(feature, { config, checks, tdd: "disabled" }), isClaimed);
}

export interface EditOptions extends FeatureFields {
  id: string;
  description?: string;
  /** Criteria to remove, by their number, from 1. */
  drop?: number[];
  /** Whether the given criteria and dependencies replace the current ones, and are not added to them. */
  replace?: boolean;
  dropDepends?: string[];
  dropTag?: string[];
}

export async function edit(session: Session, { id, ...options }: EditOptions): Promise<Edited> {
  if (Object.values(options).every((value) => value === undefined || value === true)) {
    throw new Failure("invalid", "Nothing to change was given.", "See `foreman edit --help`.");
  }
  const warnings: string[] = [];
  const project = await openProject(options.stream === undefined ? session : atFeatureList(session));
  const config = readConfig(project);
  let needsVerifying = false as boolean;
  const feature = changeAndLog(project, session, "edit", (editor) => {
    const before = { ...editor.get(id) };
    requirePresent(before, "dependency", before.dependsOn, options.dropDepends);
    requirePresent(before, "tag", before.tags, options.dropTag);
    const acceptance = editedCriteria(before, options);
    const keptDependencies = options.replace && options.depends ? [] : before.dependsOn;
    const criteriaChanged = JSON.stringify(acceptance) !== JSON.stringify(before.acceptance);
    const after = editor.set(id, {
      description: options.description === undefined ? undefined : requireText(options.description, "description"),
      module: options.module === undefined ? undefined : requireText(options.module, "module"),
      priority: options.priority,
      acceptance,
      dependsOn: addAndDrop(keptDependencies, options.depends, options.dropDepends),
      tags: addAndDrop(tagsFrom(before.tags, options), [], options.dropTag),
      version: before.version + Number(criteriaChanged),
    });
    const [oldTier, tier] = [tierOf(before, config.tier), tierOf(after, config.tier)];
    const receipts = new Receipts(project);
    needsVerifying =
      after.status === "passing" &&
      (criteriaChanged || tier !== oldTier || receipts.isVerified(before)) &&
      !receipts.isVerified(after);
    if (needsVerifying) warnings.push(describeUnverified(after, tier));
    const fixed = readTaskHistory(project, id).terms;
    const loosened =
      fixed &&
      (before.acceptance.some((text) => !acceptance.includes(text)) ||
        (tier !== oldTier && strictest([tier, fixed.tier]) !== tier) ||
        (kindOf(after) !== kindOf(before) && asksLess(kindOf(after), fixed.kind)));
    if (loosened)
      warnings.push("The feature's terms were saved when work on it started, so `done` will need --explain.");
    return options.depends ? requireValidGraph(editor, id) : after;
  });
  if (options.tier) {
    const tier = options.tier;
    if (readTaskHistory(project, id).terms)
      updateTaskHistory(project, id, ({ terms }) => ({
        terms: terms && { ...terms, tier: strictest([terms.tier, tier]) },
      }));
    warnings.push(...warningsOnTier(project, config, feature));
  }
  return { feature, warnings, ...(needsVerifying && { needsVerifying }) };
}

function describeUnverified({ id, acceptance }: Feature, tier: Tier): string {
  const needsCommand = tier === "light" && !acceptance.some(commandOf);
  return [
    `A receipt is valid only for its own criteria and tier, so ${id} is now unverified, and \`foreman verify\` fails until it passes again.`,
    needsCommand && "If its code needs no change, the light tier needs a criterion to run: add one with --run.",
  ]
    .filter(Boolean)
    .join(" ");
}

function requirePresent(feature: Feature, what: string, present: string[], dropped: readonly string[] = []): void {
  const unknown = dropped.find((item) => !present.includes(item));
  if (unknown === undefined) return;
  const near = closest(unknown, present);
  const remedy = near ? `Did you mean ${shellWord(near)}?` : `See them: foreman show ${shellWord(feature.id)} --json`;
  throw new Failure("invalid", `${feature.id} has no ${what} "${unknown}".`, remedy);
}

function editedCriteria(feature: Feature, options: Omit<EditOptions, "id">): string[] {
  const unknown = options.drop?.find((place) => place > feature.acceptance.length);
  if (unknown !== undefined) {
    throw new Failure(
      "invalid",
      `${feature.id} has no criterion ${unknown}.`,
      `See them: foreman show ${shellWord(feature.id)}`,
    );
  }
  const added = criteriaFrom(options);
  const kept =
    options.replace && added.length > 0 ? [] : feature.acceptance.filter((_, at) => !options.drop?.includes(at + 1));
  if (options.drop && kept.length + added.length === 0) {
    throw new Failure("invalid", "A feature needs at least one criterion.", "Give another with --accept or --run.");
  }
  return addAndDrop(kept, added);
}

function changeAndLog(
  project: Project,
  session: Session,
  action: string,
  change: (editor: Editor) => Feature,
): Feature {
  return withProjectLock(project, () => {
    const feature = changeList(project, change, session);
    record(project, "CHANGE", {
      feature: feature.id,
      action,
      summary: `${action === "add" ? "Added" : "Edited"} ${feature.id}`,
    });
    return feature;
  });
}

function addAndDrop(
  present: readonly string[],
  added: readonly string[] = [],
  dropped: readonly string[] = [],
): string[] {
  return [...present, ...new Set(added.filter((item) => !present.includes(item)))].filter(
    (item) => !dropped.includes(item),
  );
}

function criteriaFrom({ accept = [], run = [] }: FeatureFields): string[] {
  const prose = accept.map((text) => requireText(text, "criterion"));
  const invalid = prose.find((text) => /^run:/i.test(text) && !commandOf(text));
  if (invalid) {
    throw new Failure("invalid", `"${invalid}" looks like a command, but would never be run.`, "Give it with --run.");
  }
  return addAndDrop([], [...prose, ...run.map((command) => runCriterion(requireText(command, "command")))]);
}

function tagsFrom(present: readonly string[], { tag = [], tier, kind, stream }: FeatureFields): string[] {
  const invalid = tag.find((text) => /^tier:/i.test(text) && !TIERS.some((known) => text === `tier:${known}`));
  if (invalid) throw new Failure("invalid", `"${invalid}" names no tier.`, `Give --tier one of ${TIERS.join(", ")}.`);
  const tags = addAndDrop(present, stream === undefined ? tag : [...tag, streamTag(stream)]);
  return withKind(tier ? withTier(tags, tier) : tags, kind);
}

function requireText(text: string, what: string): string {
  if (text.trim()) return text.trim();
  throw new Failure("invalid", `The ${what} is empty.`, "Give it some text.");
}

/** Refuses a change that leaves the feature with an unknown dependency or in a cycle. */
function requireValidGraph(editor: Editor, id: string): Feature {
  const feature = editor.get(id);
  const problem = graphProblems(editor.features).find(({ ids }) => ids.includes(id));
  if (!problem) return feature;
  const ids = editor.features.map((other) => other.id);
  const near = closest(feature.dependsOn.find((other) => !ids.includes(other)) ?? "", ids);
  const remedy =
    problem.kind === "cycle"
      ? "Drop one of those dependencies."
      : near
        ? `Did you mean ${shellWord(near)}?`
        : "Add that feature first.";
  throw new Failure("invalid", `Not changed: ${problem.message}.`, remedy);
}
