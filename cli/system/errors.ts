/**
 * - `refused`: a rule says no.
 * - `invalid`: bad usage or an unreadable file; nothing was written.
 * - `unavailable`: something needed is missing or out of reach.
 * - `waiting`: nothing is there for the caller yet.
 */
export type FailureKind = "refused" | "invalid" | "unavailable" | "waiting";

/** A failure that users can act on: the message names the cause, and the remedy says what to do. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Runs a file operation, giving `undefined` where the file is not there. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Runs a step, giving `undefined` where it ends in a `Failure`. */
export function unlessFailure<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Whether a step ends without a `Failure`. */
export function succeeds(step: () => unknown): boolean {
  return unlessFailure(() => [step()]) !== undefined;
}

/** What was wrong with a file, by our rules or the system's. */
export function asFailure(error: unknown): Failure {
  rethrowIfBug(error);
  return error instanceof Failure
    ? error
    : new Failure("unavailable", error.message, "Check that file and its permissions.");
}

/** What is neither a `Failure` nor an error of the system's is a bug of ours, and must not be hidden. */
export function rethrowIfBug(error: unknown): asserts error is Error {
  if (!(error instanceof Failure) && !errorCode(error)) throw error;
}
