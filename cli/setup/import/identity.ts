import { digest } from "../../system/digest";
import { oneLine } from "../../system/text";
import { type Feature, idFault } from "../../tasks/feature";
import { unusedName } from "./fields";
import type { Item } from "./item";
import type { Source } from "./source";

const MARK = /^Imported from .* \[([0-9a-f]{8})\.([0-9a-f]{8})\.([0-9a-f]{8})\]$/m;

export interface Placed {
  item: Item;
  id: string;
  /** The feature that already stands for it. */
  present?: Feature;
}

/** The line of the notes by which a later import knows the item, since the list's schema has no key for it. */
export function markOf(source: Source, item: Item): string {
  const from = oneLine(source.scope ? `${source.name} (${source.scope})` : source.name);
  return `Imported from ${from} [${printsOf(source, item).join(".")}]`;
}

export function isImported(feature: Feature): boolean {
  return MARK.test(feature.notes);
}

function printsOf({ name, scope }: Source, { id, description }: Item): string[] {
  return [[name, scope ?? ""], id ?? "", oneLine(description).normalize()].map((part) => digest(part).slice(0, 8));
}

/** Pairs each item with the feature that stands for it, or else gives it an id that nothing has. */
export function placeItems(source: Source, features: readonly Feature[]): Placed[] {
  const pairs = pairUp(source, features);
  const used = new Set(features.map(({ id }) => id));
  const own = new Map<Item, string>();
  // Items that can keep their id go first, so that no id we make up takes it from them.
  for (const item of source.items) {
    if (pairs.has(item) || item.id === undefined || idFault(item.id) || used.has(item.id)) continue;
    own.set(item, item.id);
    used.add(item.id);
  }
  const twins = new Map<string, number>();
  return source.items.map((item) => {
    const present = pairs.get(item);
    return { item, present, id: present?.id ?? own.get(item) ?? freshId(source, item, used, twins) };
  });
}

/** The closest likeness is tried first, so that twins keep their places when a third comes before them. */
function pairUp(source: Source, features: readonly Feature[]): Map<Item, Feature> {
  const pairs = new Map<Item, Feature>();
  const pair = (ofFeature: (feature: Feature) => unknown, ofItem: (item: Item) => unknown): void => {
    const paired = new Set(pairs.values());
    const free = new Map<string, Feature[]>();
    for (const feature of features.filter((other) => !paired.has(other))) {
      const key = JSON.stringify(ofFeature(feature));
      const alike = free.get(key) ?? [];
      free.set(key, alike);
      alike.push(feature);
    }
    for (const item of source.items.filter((other) => !pairs.has(other))) {
      const feature = free.get(JSON.stringify(ofItem(item)))?.shift();
      if (feature) pairs.set(item, feature);
    }
  };
  const marked = ({ id, notes }: Feature): string[] => MARK.exec(notes)?.slice(1) ?? [id];
  const prints = (item: Item): string[] => printsOf(source, item);
  pair(
    (feature) => [marked(feature), feature.acceptance],
    (item) => [prints(item), item.acceptance],
  );
  pair(marked, prints);
  pair(
    (feature) => marked(feature).slice(0, 2),
    (item) => (item.id === undefined ? null : prints(item).slice(0, 2)),
  );
  if (source.native) pair(marked, (item) => [item.id]);
  return pairs;
}

function freshId({ scope }: Source, item: Item, used: Set<string>, twins: Map<string, number>): string {
  const usable = item.id !== undefined && !idFault(`${item.id}-00000`) ? item.id : undefined;
  const plain = usable ?? (slug(item.id ?? "") || slug(item.label) || "item");
  const scoped = scope && `${slug(scope.replace(/^ralph\//, ""))}.${plain}`;
  const stem = used.has(plain) && scoped && !idFault(`${scoped}-00000`) ? scoped : plain;
  const id = unusedName(stem, used, twins);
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
