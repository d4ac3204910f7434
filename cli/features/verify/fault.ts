export interface Fault {
  kind:
    | "claimed"
    | "criteria-changed"
    | "bad-receipt"
    | "not-passing"
    | "list"
    | "red"
    | "unrun-tests"
    | "could-not-run"
    | "finding"
    | "rejected"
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
