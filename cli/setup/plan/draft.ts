import type { Tier } from "../../project/tiers";
import { weakCriteria } from "../../tasks/criteria";
import { commandOf, type Feature, withTier } from "../../tasks/feature";
import type { NewFeature } from "../../tasks/format";
import { graphProblems } from "../../tasks/graph";
import type { Proposed } from "./proposal";
import { inherit, rewired } from "./split";

export interface Setting {
  existing: readonly Feature[];
  usualTier: Tier;
  /** The feature that the proposed ones replace. */
  split?: Feature;
  /** Whether an id that is already in the list is passed over. Otherwise it is a fault. */
  skipKnown?: boolean;
  fields?: Partial<Pick<NewFeature, "origin" | "status">>;
}

/** What a proposal would do to a list. */
export interface Draft {
  added: NewFeature[];
  /** Proposed, but already there. */
  kept: string[];
  faults: string[];
  flaws: string[];
}

export function draft(proposed: readonly Proposed[], setting: Setting): Draft {
  const { existing, split, skipKnown } = setting;
  const known = new Set(existing.map(({ id }) => id));
  const kept = proposed.map(({ id }) => id).filter((id) => known.has(id));
  const last = Math.floor(existing.reduce((most, { priority }) => Math.max(most, priority), 9));
  const fresh = proposed
    .filter(({ id }) => !known.has(id))
    .map((each, at) => ({ ...toFeature(each, split?.priority ?? last + at + 1), ...setting.fields }));
  const { added, faults, flaws } = split
    ? inherit(fresh, split, setting.usualTier)
    : { added: fresh, faults: [], flaws: [] };

  const ids = added.map(({ id }) => id);
  const others = existing.map((each) => (split ? { ...each, dependsOn: rewired(each, split.id, ids) } : each));
  // What was wrong with the list before is not the plan's fault.
  const problems = graphProblems([...added, ...others]).filter((problem) => problem.ids.some((id) => ids.includes(id)));
  return {
    added,
    kept,
    faults: [
      ...(skipKnown ? [] : kept.map((id) => `${id}: there is already a feature with this id`)),
      ...faults,
      ...problems.map(({ message }) => message),
    ],
    flaws: [...flaws, ...added.flatMap((feature) => flawsOf(feature).map((why) => `${feature.id}: ${why}`))],
  };
}

function toFeature(
  { id, description, module, acceptance, dependsOn, tier, priority }: Proposed,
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
    tags: tier ? withTier([], tier) : [],
    notes: "",
  };
}

function flawsOf(feature: Feature): string[] {
  const isUnread = feature.tags.includes("tier:light") && !feature.acceptance.some(commandOf);
  return [...weakCriteria(feature), ...(isUnread ? ["it is light, so unreviewed, yet no criterion is a command"] : [])];
}
