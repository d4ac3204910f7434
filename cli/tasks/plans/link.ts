import { digest } from "../../system/digest";
import { groupBy } from "../../system/objects";
import type { Feature } from "../feature";
import type { Unit } from "./unit";

// The list's schema has no key for a feature's plan, so a line in its notes links the two.

const LINK = /^Imported from the plan (.+) \[([0-9a-f]{6})\.([0-9a-f]{6})\.((?:[0-9a-f]{6})*)\]$/m;
/** A row's number, such as `T007` or `2.1`, which changes when another row is inserted. */
const NUMBER = /^(?:T\d+[a-z]?|\d+\.[\d.]*)\s/;

/** A unit as it was last imported: the plan's path, and hashes of its id, its title and each criterion. */
export interface Link {
  plan: string;
  id: string;
  title: string;
  criteria: string[];
}

/** It stays the same when a formatter changes emphasis, escapes or spaces. */
export function hashOf(text: string): string {
  return digest(
    text
      .normalize()
      .replace(NUMBER, "")
      .replace(/[\s*_\\]/g, ""),
  ).slice(0, 6);
}

export function linkNote(plan: string, { id = "", title }: Unit, criteria: readonly string[]): string {
  return `Imported from the plan ${plan} [${hashOf(id)}.${hashOf(title)}.${criteria.map(hashOf).join("")}]`;
}

export function withLinkNote(notes: string, note: string): string {
  return notes.replace(LINK, () => note);
}

export function linkOf({ notes }: Pick<Feature, "notes">): Link | undefined {
  const [, plan, id = "", title = "", criteria = ""] = LINK.exec(notes) ?? [];
  return plan === undefined ? undefined : { plan, id, title, criteria: criteria.match(/.{6}/g) ?? [] };
}

/** The feature that each unit of a plan became. Units may since have been moved, renumbered or reworded. */
export function featuresOfUnits(
  plan: string,
  units: readonly Unit[],
  features: readonly Feature[],
): Map<Unit, Feature> {
  type Linked = { feature: Feature; link: Link };
  type Hashed = Omit<Link, "plan"> & { unit: Unit };
  let free = features.flatMap((feature): Linked[] => {
    const link = linkOf(feature);
    return link?.plan === plan ? [{ feature, link }] : [];
  });
  const hashed = units.map((unit) => ({
    unit,
    id: hashOf(unit.id ?? ""),
    title: hashOf(unit.title),
    criteria: unit.criteria.map(({ text }) => hashOf(text)),
  }));
  const pairs = new Map<Unit, Feature>();
  const pair = (key: "id" | "title" | undefined, fits: (now: Hashed, was: Linked) => boolean): void => {
    const candidates = groupBy(free, ({ link }) => key && link[key]);
    const taken = new Set<Linked>();
    for (const now of hashed.filter(({ unit }) => !pairs.has(unit))) {
      const was = candidates.get(key && now[key])?.find((each) => !taken.has(each) && fits(now, each));
      if (!was) continue;
      pairs.set(now.unit, was.feature);
      taken.add(was);
    }
    free = free.filter((each) => !taken.has(each));
  };
  const shared = ({ criteria }: Hashed, { link }: Linked): number =>
    criteria.filter((hash) => link.criteria.includes(hash)).length / criteria.length;
  pair("title", (now, was) => shared(now, was) === 1 && now.id === was.link.id);
  pair("title", (now, was) => shared(now, was) === 1);
  pair("title", (now, was) => now.id === was.link.id);
  pair("title", () => true);
  pair(undefined, (now, was) => shared(now, was) > 0.5);
  pair(undefined, ({ unit }, { feature }) => isExtended(feature.description, unit.title));
  pair("id", ({ unit }) => unit.id !== undefined);
  return pairs;
}

/** Whether a remark was added to the title, as in "Sum the lines - done, with tests". */
function isExtended(before: string, now: string): boolean {
  return now.startsWith(before) && /^\s*[-—–:：(（✅]/u.test(now.slice(before.length));
}
