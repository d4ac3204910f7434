import { someOf } from "../system/text";
import { type Feature, isFinished, isOpen } from "./feature";

/** Why an unfinished feature cannot be started. */
export interface Waiting {
  id: string;
  reason: "blocked" | "failed" | "taken" | "awaiting-merge" | "on-branch" | "duplicate" | "dependencies" | "pending";
  detail: string;
  /** The features, or the holder, that it waits for. */
  by: string[];
}

/** Which features can be started, in which order, and what blocks the others. */
export class Order {
  private readonly byId = new Map<string, Feature>();
  private readonly duplicates = new Set<string>();

  /**
   * Each map is by feature id. `taken` gives the other agent that has claimed it, `unmerged` the branch on which it
   * already passes, and `heldBack` any other reason why it cannot be started.
   */
  constructor(
    readonly features: readonly Feature[],
    private readonly taken: ReadonlyMap<string, string> = new Map(),
    readonly unmerged: ReadonlyMap<string, string> = new Map(),
    private readonly heldBack: ReadonlyMap<string, Waiting> = new Map(),
  ) {
    for (const feature of features) {
      if (this.byId.has(feature.id)) this.duplicates.add(feature.id);
      this.byId.set(feature.id, feature);
    }
  }

  /** `needs_review` first, then priority, then file order. */
  best(among = this.features): Feature | undefined {
    let best: Feature | undefined;
    for (const feature of among) {
      if (isOpen(feature) && (!best || goesBefore(feature, best)) && !this.obstacle(feature)) best = feature;
    }
    return best;
  }

  /** The root causes come first, and after them the features that only wait for others. */
  waiting(among = this.features): Waiting[] {
    const all = among.flatMap((feature) => (isFinished(feature) ? [] : (this.obstacle(feature) ?? [])));
    const isIndirect = ({ reason }: Waiting): number => Number(reason === "dependencies" || reason === "on-branch");
    return all.sort((a, b) => isIndirect(a) - isIndirect(b));
  }

  obstacle(feature: Feature): Waiting | undefined {
    const { id, status } = feature;
    if (this.duplicates.has(id)) return { id, reason: "duplicate", detail: "has a duplicate id", by: [] };
    if (status === "blocked" || status === "failed") {
      const why = feature.notes.trim().split("\n").at(-1);
      return { id, reason: status, detail: why ? `is ${status}: ${why}` : `is ${status}`, by: [] };
    }
    const holder = this.taken.get(id);
    if (holder) return { id, reason: "taken", detail: `is taken by ${holder}`, by: [holder] };
    const branch = this.unmerged.get(id);
    if (branch)
      return { id, reason: "awaiting-merge", detail: `passes on ${branch}, and is awaiting merge`, by: [branch] };
    const by = this.unmetDependencies(feature);
    if (by.length === 0) return this.heldBack.get(id);
    const named = by.map(
      (other) =>
        `${other} (${this.unmerged.has(other) ? "awaiting merge" : (this.byId.get(other)?.status ?? "unknown")})`,
    );
    return { id, reason: "dependencies", detail: `waits for ${someOf(named)}`, by };
  }

  unmetDependencies(feature: Feature): string[] {
    return feature.dependsOn.filter((id) => this.duplicates.has(id) || this.byId.get(id)?.status !== "passing");
  }
}

function goesBefore(a: Feature, b: Feature): boolean {
  return a.status === b.status ? a.priority < b.priority : a.status === "needs_review";
}
