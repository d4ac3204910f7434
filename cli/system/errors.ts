/**
 * - `refused`: a rule says no.
 * - `invalid`: bad usage or an unreadable file; nothing was written.
 * - `unavailable`: something needed is missing or cannot be reached.
 * - `waiting`: there is no work for the caller yet.
 */
type FailureKind = "refused" | "invalid" | "unavailable" | "waiting";

/**
 * Why a command failed or the gate stopped. Programs decide by the code; messages are for people, and may be reworded.
 * docs/reference/output.md lists them. A failure with no code of its own has its kind as its code.
 */
export type Code =
  | FailureKind
  | "merge-conflict"
  /** A board's task has no state, or an unknown one. */
  | "illegal-state"
  /** Git cannot commit the files as the checks would see them. */
  | "cannot-commit"
  /** Some files may not be this task's work. `--include` or `--exclude` answers that. */
  | "unclear-ownership"
  /** Nothing was delivered, or an attempt changed nothing. */
  | "no-work"
  /** Files changed while the gate ran. */
  | "files-changed"
  /** The user edited the feature while it was being built. */
  | "terms-edited"
  /** A finding needs an explanation or an approval. */
  | "blocking-finding"
  | "secret-or-huge-file"
  /** The feature requires tests that are not there. */
  | "tests-missing"
  /** There are tests that the checks did not run. */
  | "tests-not-run"
  | "check-failed"
  | "check-timed-out"
  | "check-could-not-run"
  /** A user interface was delivered with no screenshot. */
  | "no-screenshot"
  /** A light task lacks the proof that its kind needs. */
  | "no-proof"
  | "review-rejected"
  /** No reviewer answered. */
  | "no-reviewer"
  /** A person's `foreman approve` would let the work go on. */
  | "needs-approval"
  /** The change does not fit its kind, such as `docs` that edits code. */
  | "wrong-kind"
  /** A git hook, or `git commit` itself, failed. */
  | "hook-refused"
  | "hook-timed-out";

/** A failure that users can act on: the message names the cause, and the remedy says what to do. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly remedy: string,
    readonly code: Code = kind,
  ) {
    super(message);
  }
}

/** The operating system's code for an error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  if (error instanceof Failure) return undefined;
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Runs an operation. Returns `undefined` if the file does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  return unlessErrorCode(["ENOENT", "ENOTDIR"], operation);
}

/** Runs an operation. Returns `undefined` if the operating system reports one of these errors. */
export function unlessErrorCode<T>(codes: readonly string[], operation: () => T): T | undefined {
  return unless((error) => codes.includes(errorCode(error) ?? ""), operation);
}

/** Runs an operation. Returns `undefined` if the operating system reports any error. */
export function unlessSystemError<T>(operation: () => T): T | undefined {
  return unless((error) => errorCode(error) !== undefined, operation);
}

/** Runs a step. Returns `undefined` if it throws a `Failure`: any, or one of the given kind. */
export function unlessFailure<T>(step: () => T, kind?: FailureKind): T | undefined {
  return unless((error) => error instanceof Failure && (kind === undefined || error.kind === kind), step);
}

function unless<T>(isExpected: (error: unknown) => boolean, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Whether a step ends without a `Failure`. */
export function succeeds(step: () => unknown): boolean {
  return unlessFailure(() => [step()]) !== undefined;
}

/** Like `unlessFailure`, but a system error, such as a denied permission, also gives `undefined`. */
export function ifReadable<T>(read: () => T): T | undefined {
  return unless((error) => error instanceof Failure || errorCode(error) !== undefined, read);
}

/** Turns an error of the operating system into a `Failure`. A `Failure` is returned as it is. */
export function asFailure(error: unknown): Failure {
  rethrowIfBug(error);
  return error instanceof Failure
    ? error
    : new Failure("unavailable", error.message, "Check that file and its permissions.");
}

/** Anything but a `Failure` or an error of the operating system is a bug in foreman, and must not be hidden. */
export function rethrowIfBug(error: unknown): asserts error is Error {
  if (!(error instanceof Failure) && !errorCode(error)) throw error;
}
