import type { RunContext } from "./context";
import type { Ending } from "./events";

/** Which features this run has begun, and how those that are over ended. */
export class Queue {
  readonly endings: Ending[] = [];
  private readonly begun = new Set<string>();

  constructor(
    private readonly run: RunContext,
    /** The one feature that was asked for, if one was. */
    readonly only: string | undefined,
  ) {}

  hasRoom(): boolean {
    return (
      this.begun.size < (this.only === undefined ? (this.run.budget.caps.maxFeatures ?? Number.POSITIVE_INFINITY) : 1)
    );
  }

  /** Those that may not be handed out again: a feature stays taken until it lands, and is tried once in a run. */
  taken(): Map<string, string> {
    return new Map([...this.begun].map((id) => [id, "this run"]));
  }

  begin(feature: string): void {
    this.begun.add(feature);
  }

  /** Another machine has taken it over, so it was never this run's to count. */
  forget(feature: string): void {
    this.begun.delete(feature);
  }

  end(worker: number, ending: Ending): void {
    const { budget, emit } = this.run;
    this.endings.push(ending);
    budget.count(ending.outcome);
    emit({ type: "ended", worker, spent: { ...budget.spent }, ...ending });
  }
}
