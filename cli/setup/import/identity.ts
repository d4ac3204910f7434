import { digest } from "../../system/digest";
import { groupBy } from "../../system/objects";
import { oneLine } from "../../system/text";
import { type Feature, idFault } from "../../tasks/feature";
import { linkNote } from "../../tasks/plans/link";
import { featuresOfUnits } from "../../tasks/plans/pairs";
import { unusedName } from "./fields";
import type { Item } from "./item";
import type { Source } from "./source";

const IMPORT_NOTE = /^Imported from .* \[([0-9a-f]{8})\.([0-9a-f]{8})\.([0-9a-f]{8})\]$/m;

export interface Placed {
  item: Item;
  id: string;
  /** The feature that an earlier import made from it. */
  present?: Feature;
}

/** A line in the notes by which a later import recognises the item, since the list's schema has no key for it. */
export function importNote(source: Source, item: Item): string {
  if (source.isPlan && item.unit) return linkNote(source.name, item.unit, item.acceptance);
  const from = oneLine(source.scope ? `${source.name} (${source.scope})` : source.name);
  return `Imported from ${from} [${hashesOf(source, item).join(".")}]`;
}

export function isImported(feature: Feature): boolean {
  return IMPORT_NOTE.test(feature.notes);
}

function hashesOf({ name, scope }: Source, { id, description }: Item): string[] {
  return [[name, scope ?? ""], id ?? "", oneLine(description).normalize()].map((part) => digest(part).slice(0, 8));
}

/** Pairs each item with its existing feature, or else gives it an unused id. */
export function placeItems(source: Source, features: readonly Feature[]): Placed[] {
  const pairs = source.isPlan ? pairWithPlan(source, features) : pairUp(source, features);
  const used = new Set(features.map(({ id }) => id));
  const own = new Map<Item, string>();
  // Items that can keep their id go first, so that no id we make up takes it from them.
  for (const item of source.items) {
    if (pairs.has(item) || item.id === undefined || idFault(item.id) || used.has(item.id)) continue;
    own.set(item, item.id);
    used.add(item.id);
  }
  const counts = new Map<string, number>();
  return source.items.map((item) => {
    const present = pairs.get(item);
    return { item, present, id: present?.id ?? own.get(item) ?? freshId(source, item, used, counts) };
  });
}

function pairWithPlan({ name, items }: Source, features: readonly Feature[]): Map<Item, Feature> {
  const pairs = featuresOfUnits(
    name,
    items.flatMap(({ unit }) => unit ?? []),
    features,
  );
  return new Map(
    items.flatMap((item) => {
      const feature = item.unit && pairs.get(item.unit);
      return feature ? [[item, feature]] : [];
    }),
  );
}

/** Exact matches are tried first, so that items with the same title keep their features when another is inserted. */
function pairUp(source: Source, features: readonly Feature[]): Map<Item, Feature> {
  const pairs = new Map<Item, Feature>();
  const pair = (ofFeature: (feature: Feature) => unknown, ofItem: (item: Item) => unknown): void => {
    const paired = new Set(pairs.values());
    const unpaired = features.filter((feature) => !paired.has(feature));
    const free = groupBy(unpaired, (feature) => JSON.stringify(ofFeature(feature)));
    for (const item of source.items.filter((other) => !pairs.has(other))) {
      const feature = free.get(JSON.stringify(ofItem(item)))?.shift();
      if (feature) pairs.set(item, feature);
    }
  };
  const marked = ({ id, notes }: Feature): string[] => IMPORT_NOTE.exec(notes)?.slice(1) ?? [id];
  const hashes = (item: Item): string[] => hashesOf(source, item);
  pair(
    (feature) => [marked(feature), feature.acceptance],
    (item) => [hashes(item), item.acceptance],
  );
  pair(marked, hashes);
  pair(
    (feature) => marked(feature).slice(0, 2),
    (item) => (item.id === undefined ? null : hashes(item).slice(0, 2)),
  );
  if (source.native) pair(marked, (item) => [item.id]);
  return pairs;
}

function freshId({ scope }: Source, item: Item, used: Set<string>, counts: Map<string, number>): string {
  const usable = item.id !== undefined && !idFault(`${item.id}-00000`) ? item.id : undefined;
  const plain = usable ?? (slug(item.id ?? "") || slug(item.label) || "item");
  const scoped = scope && `${slug(scope.replace(/^ralph\//, ""))}.${plain}`;
  const stem = used.has(plain) && scoped && !idFault(`${scoped}-00000`) ? scoped : plain;
  const id = unusedName(stem, used, counts);
  used.add(id);
  return id;
}

function slug(text: string): string {
  const words =
    oneLine(text)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const letters = [...words.join("-")];
  const cut = letters.slice(0, 40).join("");
  return letters.length > 40 ? cut.replace(/-[^-]{0,15}$/, "") : cut;
}
