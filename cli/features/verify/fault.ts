export interface Fault {
  kind: /** Marked as passing, with no receipt. */
    | "claimed"
    | "criteria-changed"
    | "bad-receipt"
    /** A feature that was named on the command line is not passing. */
    | "not-passing"
    /** A duplicate id, an unknown dependency or a cycle. */
    | "list"
    /** A check or a `run:` criterion fails, or runs no test. */
    | "red"
    | "unrun-tests"
    /** A check timed out, or lacks its tool. */
    | "could-not-run"
    | "finding"
    | "rejected"
    /** No reviewer answered, or only one vendor did for a critical feature. */
    | "not-reviewed";
  features: string[];
  message: string;
  remedy: string;
  /** The name of the check at fault, and the end of its output. */
  check?: string;
  tail?: string;
}

/** Whether the fault shows that the work is bad. The other faults only say that the work could not be judged. */
export function refuses({ kind }: Fault): boolean {
  return kind !== "could-not-run" && kind !== "not-reviewed";
}
