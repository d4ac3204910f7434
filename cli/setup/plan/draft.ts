import type { Project } from "../../project/project";
import { TIERS, type Tier } from "../../project/tiers";
import { Failure } from "../../system/errors";
import { oneLine, shellWord } from "../../system/text";
import { Claims, describeHolder } from "../../tasks/claims";
import { weakCriteria } from "../../tasks/criteria";
import { commandOf, type Feature, isFinished, requireFeature, tierOf, withTier } from "../../tasks/feature";
import type { Editor, NewFeature } from "../../tasks/format";
import { graphProblems } from "../../tasks/graph";
import { asksLess, kindOf, withKind } from "../../tasks/kinds";
import type { Proposed } from "./proposal";

export interface DraftContext {
  existing: readonly Feature[];
  usualTier: Tier;
  /** The feature that the proposed ones replace. */
  split?: Feature;
  /** Skips an id that is already in the list. Otherwise that is an error. */
  skipKnown?: boolean;
  fields?: Partial<Pick<NewFeature, "origin" | "status">>;
}

/** What a proposal would do to a list. */
export interface Draft {
  added: NewFeature[];
  /** Proposed, but already there. */
  kept: string[];
  faults: string[];
  warnings: string[];
}

export function draft(proposed: readonly Proposed[], context: DraftContext): Draft {
  const { existing, split, skipKnown } = context;
  const known = new Set(existing.map(({ id }) => id));
  const kept = proposed.map(({ id }) => id).filter((id) => known.has(id));
  const last = Math.floor(existing.reduce((most, { priority }) => Math.max(most, priority), 9));
  const fresh = proposed
    .filter(({ id }) => !known.has(id))
    .map((each, at) => ({ ...toFeature(each, split?.priority ?? last + at + 1), ...context.fields }));
  const { added, faults, warnings } = split
    ? inherit(fresh, split, context.usualTier)
    : { added: fresh, faults: [], warnings: [] };

  const ids = added.map(({ id }) => id);
  const others = existing.map((each) =>
    split ? { ...each, dependsOn: replaceDependency(each, split.id, ids) } : each,
  );
  // Ignore problems that the list already had.
  const problems = graphProblems([...added, ...others]).filter((problem) => problem.ids.some((id) => ids.includes(id)));
  return {
    added,
    kept,
    faults: [
      ...(skipKnown ? [] : kept.map((id) => `${id}: there is already a feature with this id`)),
      ...faults,
      ...problems.map(({ message }) => message),
    ],
    warnings: [...warnings, ...added.flatMap((feature) => warningsOf(feature).map((why) => `${feature.id}: ${why}`))],
  };
}

function toFeature(
  { id, description, module, acceptance, dependsOn, tier, kind, priority }: Proposed,
  next: number,
): Feature {
  return {
    id,
    description,
    module: module || id.split(".")[0] || id,
    priority: priority ?? next,
    status: "failing",
    acceptance,
    dependsOn,
    tags: withKind(tier ? withTier([], tier) : [], kind ?? undefined),
    notes: "",
  };
}

function warningsOf(feature: Feature): string[] {
  const hasOwnProof = (kindOf(feature) ?? "feat") !== "feat";
  const isUnchecked = feature.tags.includes("tier:light") && !hasOwnProof && !feature.acceptance.some(commandOf);
  return [
    ...weakCriteria(feature),
    ...(isUnchecked ? ["it is light, so unreviewed, yet no criterion is a command"] : []),
  ];
}

export function requireSplittable(project: Project, features: readonly Feature[], id: string): Feature {
  const feature = requireFeature(features, id);
  if (isFinished(feature)) {
    const remedy = `To work on it again: foreman reopen ${shellWord(id)}`;
    throw new Failure("refused", `${id} is ${feature.status}, so there is nothing to split.`, remedy);
  }
  const claim = new Claims(project, undefined).all().find((each) => each.feature === id);
  if (!claim) return feature;
  throw new Failure("refused", `${id} is held by ${describeHolder(claim)}.`, "Have its holder run `foreman release`.");
}

/** The parts inherit the criteria, tier and dependencies of the split feature, so a split cannot weaken them. */
function inherit(
  parts: readonly NewFeature[],
  original: Feature,
  usualTier: Tier,
): { added: NewFeature[]; faults: string[]; warnings: string[] } {
  const last = parts.findLast(({ id }) => !parts.some(({ dependsOn }) => dependsOn.includes(id)));
  const held = new Set(parts.flatMap(({ acceptance }) => acceptance.map(oneLine)));
  const lost = original.acceptance.filter((text) => !held.has(oneLine(text)));
  const isWorthKeeping = (text: string): boolean => weakCriteria({ description: "", acceptance: [text] }).length === 0;
  const carried = lost.filter(isWorthKeeping);
  const minimumTier = tierOf(original, usualTier);

  const added = parts.map((part): NewFeature => {
    const tier = tierOf(part, minimumTier);
    const { testRequirements, e2eTags } = original;
    const isRaised = TIERS.indexOf(tier) > TIERS.indexOf(minimumTier);
    // With no reviewer, a kind that asks for less would be a way round the proof.
    const isWeaker = !isRaised && minimumTier === "light" && asksLess(kindOf(part), kindOf(original));
    return {
      ...part,
      ...(part === last && { testRequirements, e2eTags, acceptance: [...part.acceptance, ...carried] }),
      status: original.status === "blocked" ? "blocked" : "failing",
      dependsOn: [...new Set([...original.dependsOn, ...part.dependsOn])],
      tags: withKind(isRaised ? withTier(original.tags, tier) : original.tags, isWeaker ? undefined : kindOf(part)),
      notes: original.notes,
      origin: "replan",
      supersedes: [original.id],
    };
  });
  const dependOnOriginal = parts.filter(({ dependsOn }) => dependsOn.includes(original.id));
  return {
    added,
    faults: [
      ...(parts.length < 2 ? ["a split needs at least two new features"] : []),
      ...dependOnOriginal.map(({ id }) => `${id}: it depends on ${original.id}, which it replaces`),
    ],
    warnings: carried.map(
      (text) => `no part has the criterion "${oneLine(text)}" word for word, so ${last?.id} gets it`,
    ),
  };
}

function replaceDependency({ dependsOn }: Feature, original: string, parts: readonly string[]): string[] {
  return dependsOn.includes(original)
    ? [...new Set(dependsOn.flatMap((id) => (id === original ? parts : id)))]
    : dependsOn;
}

/** The split feature stays in the list, deprecated, with its notes and criteria. */
export function deprecateOriginal(editor: Editor, original: string, parts: readonly string[]): void {
  for (const feature of editor.features.filter(({ dependsOn }) => dependsOn.includes(original))) {
    editor.set(feature.id, { dependsOn: replaceDependency(feature, original, parts) });
  }
  editor.set(original, { status: "deprecated" });
  editor.note(original, `Split into ${parts.join(", ")}`);
}
