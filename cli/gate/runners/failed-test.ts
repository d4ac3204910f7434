/** A test that a runner reports as failed. */
export interface FailedTest {
  /** The package or project that it ran in, where the output says. */
  scope?: string;
  file?: string;
  /** Its suites, outermost first, and then its own name. Empty where a whole file failed. */
  titles: string[];
  /** The runner's own name for it, where that already holds the file or module. */
  id?: string;
  /** What foreman 0.10 listed for this failure: no file, and each suite as a name of its own. */
  shortNames: string[];
  /** It failed only because a test inside it did. */
  isParent?: boolean;
  /** Whether a test with the same titles passed, in any file. Absent where the runner does not list passes. */
  alsoPassed?: boolean;
}

/** Reads the lines of one package's output, with their indentation. */
export type FailureReader = (lines: readonly string[]) => FailedTest[];

/** Such as `[packages/cart] › test/cart.test.js > totals > adds tax`. */
export function nameOf({ scope, file, titles, id }: FailedTest): string {
  return `${scope ? `[${scope}] › ` : ""}${id ?? [file ?? [], titles].flat().join(" > ")}`;
}
