import type { Budget } from "./budget";
import type { Emit, Ending } from "./events";

/** Which features this run has begun, and how the finished ones ended. */
export class Queue {
  readonly endings: Ending[] = [];
  private readonly begun = new Set<string>();

  constructor(
    private readonly budget: Budget,
    private readonly emit: Emit,
    /** The one feature that was asked for, if one was. */
    readonly only: string | undefined,
  ) {}

  hasRoom(): boolean {
    const limit = this.only === undefined ? this.budget.caps.maxFeatures : 1;
    return limit === null || this.begun.size < limit;
  }

  /** The features that must not be handed out again: a run tries each feature once. */
  taken(): Map<string, string> {
    return new Map([...this.begun].map((id) => [id, "this run"]));
  }

  begin(feature: string): void {
    this.begun.add(feature);
  }

  /** For a feature that somebody else has taken over or closed. It does not count toward the cap. */
  forget(feature: string): void {
    this.begun.delete(feature);
  }

  end(worker: number, ending: Ending): void {
    this.endings.push(ending);
    this.budget.count(ending.outcome);
    this.emit({ type: "ended", worker, spent: { ...this.budget.spent }, ...ending });
  }
}
