import type { Project } from "../../project/project";
import { TIERS, type Tier } from "../../project/tiers";
import { Failure } from "../../system/errors";
import { oneLine, shellWord } from "../../system/text";
import { Claims, describeHolder } from "../../tasks/claims";
import { weakCriteria } from "../../tasks/criteria";
import { type Feature, isFinished, requireFeature, tierOf, withTier } from "../../tasks/feature";
import type { Editor, NewFeature } from "../../tasks/format";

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

/** Gives the parts all that bound the whole, so that splitting is no way to loosen a feature. */
export function inherit(
  parts: readonly NewFeature[],
  whole: Feature,
  usualTier: Tier,
): { added: NewFeature[]; faults: string[]; flaws: string[] } {
  const last = parts.findLast(({ id }) => !parts.some(({ dependsOn }) => dependsOn.includes(id)));
  const held = new Set(parts.flatMap(({ acceptance }) => acceptance.map(oneLine)));
  const lost = whole.acceptance.filter((text) => !held.has(oneLine(text)));
  const isWorthKeeping = (text: string): boolean => weakCriteria({ description: "", acceptance: [text] }).length === 0;
  const carried = lost.filter(isWorthKeeping);
  const floor = tierOf(whole, usualTier);

  const added = parts.map((part): NewFeature => {
    const tier = tierOf(part, floor);
    const { testRequirements, e2eTags } = whole;
    return {
      ...part,
      ...(part === last && { testRequirements, e2eTags, acceptance: [...part.acceptance, ...carried] }),
      status: whole.status === "blocked" ? "blocked" : "failing",
      dependsOn: [...new Set([...whole.dependsOn, ...part.dependsOn])],
      tags: TIERS.indexOf(tier) > TIERS.indexOf(floor) ? withTier(whole.tags, tier) : whole.tags,
      notes: whole.notes,
      origin: "replan",
      supersedes: [whole.id],
    };
  });
  const leaning = parts.filter(({ dependsOn }) => dependsOn.includes(whole.id));
  return {
    added,
    faults: [
      ...(parts.length < 2 ? ["a split needs at least two new features"] : []),
      ...leaning.map(({ id }) => `${id}: it depends on ${whole.id}, which it replaces`),
    ],
    flaws: carried.map((text) => `no part has the criterion "${oneLine(text)}" word for word, so ${last?.id} gets it`),
  };
}

export function rewired({ dependsOn }: Feature, whole: string, parts: readonly string[]): string[] {
  return dependsOn.includes(whole) ? [...new Set(dependsOn.flatMap((id) => (id === whole ? parts : id)))] : dependsOn;
}

/** The whole stays in the list, deprecated, with its notes and criteria. */
export function retire(editor: Editor, whole: string, parts: readonly string[]): void {
  for (const feature of editor.features.filter(({ dependsOn }) => dependsOn.includes(whole))) {
    editor.set(feature.id, { dependsOn: rewired(feature, whole, parts) });
  }
  editor.set(whole, { status: "deprecated" });
  editor.note(whole, `Split into ${parts.join(", ")}`);
}
