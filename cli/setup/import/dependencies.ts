import type { Feature } from "../../tasks/feature";
import { graphProblems } from "../../tasks/graph";
import type { Placed } from "./identity";

interface Dropped {
  id: string;
  on: string;
  why: "unknown" | "cancelled" | "in a cycle";
}

/**
 * Gives each of `incoming` its item's dependencies, by our ids. Those that could never be met are left out and
 * returned. `kept` is the rest of the list. Only a `native` source can refer to its ids.
 */
export function linkDependencies(
  placed: readonly Placed[],
  incoming: readonly Feature[],
  kept: readonly Feature[],
  native: boolean,
): Dropped[] {
  const ids = new Map(native ? kept.map(({ id }) => [id, id]) : []);
  for (const { item, id } of placed.toReversed()) ids.set(item.description, id).set(item.label, id);
  for (const { item, id } of placed.toReversed()) if (item.id !== undefined) ids.set(item.id, id);
  const all = [...incoming, ...kept];
  const cancelled = new Set(all.filter(({ status }) => status === "deprecated").map(({ id }) => id));
  const dropped: Dropped[] = [];
  for (const feature of incoming) {
    const wanted = new Set(feature.dependsOn.flatMap((on) => idsIn(on, (id) => ids.has(id))));
    feature.dependsOn = [];
    for (const on of wanted) {
      // Task Master's "3.2" is a subtask, which is done when task 3 is.
      const target = ids.get(on) ?? ids.get(/^(\d+)\.\d+$/.exec(on)?.[1] ?? on);
      if (target === undefined) dropped.push({ id: feature.id, on, why: "unknown" });
      else if (cancelled.has(target)) dropped.push({ id: feature.id, on, why: "cancelled" });
      else if (!feature.dependsOn.includes(target)) feature.dependsOn.push(target);
    }
  }
  return [...dropped, ...breakCycles(all, new Map(incoming.map((feature) => [feature.id, feature])))];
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
