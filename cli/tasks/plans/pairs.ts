import { groupBy } from "../../system/objects";
import type { Feature } from "../feature";
import { correctionOf, wordsOf } from "./correction";
import { hasCriterion, type Link, linkOf, linkTo } from "./link";
import { hasOpenRow, isTicked, type Unit } from "./unit";

/** A unit as the plan has it now. */
interface Now {
  unit: Unit;
  link: Link;
  isTicked: boolean;
  isOpen: boolean;
}

/** A feature, and its unit as it was last imported. */
interface Was {
  feature: Feature;
  link: Link;
  /** `undefined` if its boxes may be ticked or open. */
  passes: boolean | undefined;
}

/** What shows that a unit is a feature's, where several have one title. Each sign outweighs all that follow it. */
const SIGNS: ((now: Now, was: Was) => boolean)[] = [
  (now, was) => !(was.passes && now.isOpen),
  (now, was) => shared(now, was) === 1,
  (now, was) => now.link.heading === was.link.heading,
  (now, was) => was.passes !== false || !now.isTicked,
  (now, was) => now.link.id === was.link.id,
];

/**
 * The feature that each unit of a plan became. Units may since have been moved, renumbered or reworded. `ticking` is
 * the id of a feature whose boxes are being changed, so that they say nothing about it.
 */
export function featuresOfUnits(
  plan: string,
  units: readonly Unit[],
  features: readonly Feature[],
  ticking?: string,
): Map<Unit, Feature> {
  let free = features.flatMap((feature): Was[] => {
    const link = linkOf(feature);
    const passes = feature.id === ticking ? undefined : feature.status === "passing";
    return link?.plan === plan ? [{ feature, link, passes }] : [];
  });
  let unpaired = units.map((unit): Now => {
    const criteria = unit.criteria.map(({ text }) => text);
    return { unit, link: linkTo(plan, unit, criteria), isTicked: isTicked(unit), isOpen: hasOpenRow(unit) };
  });
  const pairs = new Map<Unit, Feature>();
  const pair = (key: "id" | "title" | undefined, fits: (now: Now, was: Was) => boolean): void => {
    const candidates = groupBy(free, ({ link }) => key && link[key]);
    const taken = new Set<Was>();
    for (const now of unpaired) {
      const was = candidates.get(key && now.link[key])?.find((each) => !taken.has(each) && fits(now, each));
      if (!was) continue;
      pairs.set(now.unit, was.feature);
      taken.add(was);
    }
    free = free.filter((each) => !taken.has(each));
    unpaired = unpaired.filter(({ unit }) => !pairs.has(unit));
  };
  for (let least = 2 ** SIGNS.length - 1; least >= 0; least--) pair("title", (now, was) => likeness(now, was) >= least);
  pair(undefined, (now, was) => shared(now, was) > 0.5);
  pair(undefined, ({ unit }, { feature }) => isExtended(feature.description, unit.title));
  pair("id", ({ unit }) => unit.id !== undefined);
  return new Map([...pairs, ...correctedRows(unpaired, free)]);
}

/**
 * Rows of a checklist that were corrected under their heading, where only one feature can be meant. A row with another
 * number may be other work, so it is never given a feature that has a status or the user's criteria to inherit.
 */
function correctedRows(unpaired: readonly Now[], free: readonly Was[]): [Unit, Feature][] {
  const earlier = free.map((was) => ({ ...was, words: wordsOf(was.feature.description) }));
  const found = unpaired.flatMap(({ unit, link, isOpen }) => {
    const words = wordsOf(unit.title);
    const fits = (was: (typeof earlier)[number]): boolean => {
      if (unit.heading === undefined || (was.link.heading || link.heading) !== link.heading) return false;
      const correction = correctionOf(was.words, words);
      const { status, acceptance } = was.feature;
      if (correction === "number")
        return status === "failing" && acceptance.every((text) => hasCriterion(was.link, text));
      return correction === "spelling" && status !== "deprecated" && !(was.passes && isOpen);
    };
    return earlier.filter(fits).map(({ feature }): [Unit, Feature] => [unit, feature]);
  });
  const [byUnit, byFeature] = [groupBy(found, ([unit]) => unit), groupBy(found, ([, feature]) => feature)];
  return found.filter(([unit, feature]) => byUnit.get(unit)?.length === 1 && byFeature.get(feature)?.length === 1);
}

function likeness(now: Now, was: Was): number {
  return SIGNS.reduce((sum, holds) => sum * 2 + Number(holds(now, was)), 0);
}

/** The share of the unit's criteria that the feature was imported with. */
function shared({ link: { criteria } }: Now, { link }: Was): number {
  return criteria.filter((hash) => link.criteria.includes(hash)).length / criteria.length;
}

/** Whether a remark was added to the title, as in "Sum the lines - done, with tests". */
function isExtended(before: string, now: string): boolean {
  return now.startsWith(before) && /^\s*[-—–:：(（✅]/u.test(now.slice(before.length));
}
