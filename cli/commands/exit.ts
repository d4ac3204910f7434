export const EXIT = {
  ok: 0,
  refused: 1,
  invalid: 2,
  /** Could not verify or run. */
  unavailable: 3,
  /** Work remains, but none can be handed out. */
  waiting: 4,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitFor(outcome: "passed" | "refused" | "unverified" | undefined): ExitCode {
  return outcome === "refused" ? EXIT.refused : outcome === "unverified" ? EXIT.unavailable : EXIT.ok;
}
