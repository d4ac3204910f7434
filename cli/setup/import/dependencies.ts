import type { Feature } from "../../tasks/feature";
import { dependantsOf, graphProblems } from "../../tasks/graph";
import { hashOf, linkOf, withLink } from "../../tasks/plans/link";
import type { Placed } from "./identity";

interface Dropped {
  id: string;
  on: string;
  why: "unknown" | "cancelled" | "in a cycle";
}

/**
 * Gives each of `incoming` its item's dependencies, by our ids, and each of `linked` those that have changed in its
 * plan. Those that could never be met are left out and returned. `kept` is the rest of the list. Only a `native` source
 * can refer to its ids.
 */
export function linkDependencies(
  placed: readonly Placed[],
  { incoming, linked, kept }: Record<"incoming" | "linked" | "kept", readonly Feature[]>,
  native: boolean,
): Dropped[] {
  const ids = new Map(native ? kept.map(({ id }) => [id, id]) : []);
  for (const { item, id } of placed.toReversed()) ids.set(item.description, id).set(item.label, id);
  for (const { item, id } of placed.toReversed()) if (item.id !== undefined) ids.set(item.id, id);
  const written = new Map(placed.map(({ id, item }) => [id, item.dependsOn]));
  const all = [...incoming, ...linked, ...kept];
  const cancelled = new Set(all.filter(({ status }) => status === "deprecated").map(({ id }) => id));
  const dropped: Dropped[] = [];
  const wantedBy = ({ id }: Feature, present: readonly string[]): string[] => {
    const wanted = new Set<string>();
    for (const on of new Set(written.get(id)?.flatMap((each) => idsIn(each, (word) => ids.has(word))))) {
      // Task Master's "3.2" is a subtask, which is done when task 3 is.
      const target = ids.get(on) ?? ids.get(/^(\d+)\.\d+$/.exec(on)?.[1] ?? on);
      if (target === undefined) dropped.push({ id, on, why: "unknown" });
      else if (cancelled.has(target) && !present.includes(target)) dropped.push({ id, on, why: "cancelled" });
      else wanted.add(target);
    }
    return [...wanted];
  };
  for (const feature of incoming) feature.dependsOn = wantedBy(feature, []);
  dropped.push(...breakCycles(all, new Map(incoming.map((feature) => [feature.id, feature]))));
  for (const feature of incoming) rememberInLink(feature, feature.dependsOn);
  const cyclic = followPlan(new Map(linked.map((feature) => [feature, wantedBy(feature, feature.dependsOn)])), all);
  return [...dropped, ...cyclic];
}

/** What the user has added or removed stays so. Removals come first, so that two parts of a plan can change places. */
function followPlan(wanted: ReadonlyMap<Feature, string[]>, all: readonly Feature[]): Dropped[] {
  const isFromPlan = (feature: Feature, on: string): boolean =>
    linkOf(feature)?.dependsOn.includes(hashOf(on)) ?? false;
  for (const [feature, ids] of wanted)
    feature.dependsOn = feature.dependsOn.filter((on) => ids.includes(on) || !isFromPlan(feature, on));
  const dropped: Dropped[] = [];
  for (const [feature, ids] of wanted) {
    const known = ids.filter((on) => isFromPlan(feature, on));
    const fresh = ids.filter((on) => !known.includes(on) && !feature.dependsOn.includes(on));
    const waiting = new Set(fresh.length > 0 ? [feature, ...dependantsOf(all, [feature.id])].map(({ id }) => id) : []);
    for (const on of fresh) if (waiting.has(on)) dropped.push({ id: feature.id, on, why: "in a cycle" });
    const added = fresh.filter((on) => !waiting.has(on));
    feature.dependsOn.push(...added);
    rememberInLink(feature, [...known, ...added]);
  }
  return dropped;
}

function rememberInLink(feature: Feature, ids: readonly string[]): void {
  const link = linkOf(feature);
  if (link) feature.notes = withLink(feature.notes, { ...link, dependsOn: ids.map(hashOf).sort() });
}

/** Breaks each cycle at an item that depends on a later one, since the source's order best shows what was meant. */
function breakCycles(all: readonly Feature[], incoming: ReadonlyMap<string, Feature>): Dropped[] {
  const dropped: Dropped[] = [];
  const place = new Map(all.map(({ id }, at) => [id, at]));
  for (let before = -1; before < dropped.length; ) {
    before = dropped.length;
    for (const { ids } of graphProblems(all).filter(({ kind }) => kind === "cycle")) {
      const links = ids.map((id, at) => ({ id, on: ids[(at + 1) % ids.length] ?? id }));
      if (links.some(({ id, on }) => incoming.get(id)?.dependsOn.includes(on) === false)) continue;
      const [link] = links.sort((a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0));
      const feature = link && incoming.get(link.id);
      if (!link || !feature) continue;
      feature.dependsOn = feature.dependsOn.filter((other) => other !== link.on);
      dropped.push({ ...link, why: "in a cycle" });
    }
  }
  return dropped;
}

/** The ids in one dependency as a person wrote it. Several words are several ids, unless the whole is one. */
function idsIn(written: string, isId: (id: string) => boolean): string[] {
  const words = written.split(/[\s,，、;]+/).filter(Boolean);
  return words.length > 1 && !isId(written) && words.some(isId) ? words : [written];
}
