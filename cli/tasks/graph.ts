import { groupBy } from "../system/objects";
import { someOf } from "../system/text";
import type { Feature } from "./feature";

export interface GraphProblem {
  kind: "duplicate-id" | "unknown-dependency" | "cycle";
  ids: string[];
  message: string;
}

/** What is wrong with the ids and dependencies. Nothing recurses, since a chain may be as long as the list. */
export function graphProblems(features: readonly Feature[]): GraphProblem[] {
  const byId = new Map<string, Feature>();
  const duplicates = new Set<string>();
  for (const feature of features) {
    if (byId.has(feature.id)) duplicates.add(feature.id);
    else byId.set(feature.id, feature);
  }
  const problems: GraphProblem[] = [];
  for (const id of duplicates) problems.push({ kind: "duplicate-id", ids: [id], message: `duplicate id "${id}"` });
  for (const { id, dependsOn } of features) {
    for (const missing of dependsOn.filter((other) => !byId.has(other))) {
      problems.push({ kind: "unknown-dependency", ids: [id], message: `"${id}" depends on unknown "${missing}"` });
    }
  }
  for (const ids of cycles(byId)) {
    const shown = ids.length > 12 ? someOf(ids, 12) : [...ids, ids[0]].join(" → ");
    problems.push({ kind: "cycle", ids, message: `dependency cycle: ${shown}` });
  }
  return problems;
}

/** Everything that depends on one of `ids`, however indirectly, nearest first. */
export function dependantsOf(features: readonly Feature[], ids: readonly string[]): Feature[] {
  const edges = features.flatMap((feature) => feature.dependsOn.map((on) => ({ on, feature })));
  const direct = groupBy(edges, ({ on }) => on);
  const reached = new Set(ids);
  const found: Feature[] = [];
  for (const id of reached) {
    for (const { feature } of direct.get(id) ?? []) {
      if (!reached.has(feature.id)) found.push(feature);
      reached.add(feature.id);
    }
  }
  return found;
}

const MAX_CYCLES = 20;

function cycles(byId: ReadonlyMap<string, Feature>): string[][] {
  const found: string[][] = [];
  /** A feature's depth while it is on the path, and -1 after it has been fully visited. */
  const depth = new Map<string, number>();
  for (const start of byId.values()) {
    if (start.dependsOn.length === 0 || depth.has(start.id)) continue;
    const path = [{ feature: start, next: 0 }];
    depth.set(start.id, 0);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const id = step.feature.dependsOn[step.next++];
      if (id === undefined) {
        depth.set(step.feature.id, -1);
        path.pop();
        continue;
      }
      const [feature, seenAt] = [byId.get(id), depth.get(id)];
      if (feature && seenAt === undefined) depth.set(id, path.push({ feature, next: 0 }) - 1);
      else if (seenAt !== undefined && seenAt >= 0) found.push(path.slice(seenAt).map((on) => on.feature.id));
      if (found.length === MAX_CYCLES) return found;
    }
  }
  return found;
}
