import type { Source, Span } from "../source/source";

/** Everything that the guard knows about one language. Patterns are matched against `Source.code` unless they say so. */
export interface Language {
  files: RegExp;
  /** Gives the tests and groups of tests that a runner would find in a file, in order. It throws on a syntax error. */
  parse(path: string, text: string): { source: Source; tests: TestDeclaration[] };
  /** Whether the usual runner finds this test file with no configuration. */
  foundByDefault(source: Source): boolean;
  /** Code that disables the test, group or file around it. */
  skipPatterns: readonly SkipPattern[];
  assertion: RegExp;
  /** A call that ends the process, up to its opening bracket if it has one. */
  exit: RegExp;
  /** Whether an exit outside the tests runs just because the file is loaded. */
  exitsOnLoad(source: Source, at: number): boolean;
  suspectPatterns: readonly SuspectPattern[];
}

/** A test or group, from its first decorator to its end. */
export interface TestDeclaration extends Span {
  name: string;
  /** Inside its braces, or after its colon. */
  body: Span;
  group?: boolean;
  marks?: Mark[];
}

/** `panics` is normal on a new test. Added to an old test, it reverses what the test checks. */
export type Effect = "skipped" | "todo" | "failing" | "only" | "panics" | "returns";

/** Something that changes whether or how a test runs, such as `.skip`, a decorator or an early `return`. */
export interface Mark {
  effect: Effect;
  at: number;
  /** What it depends on. Absent if it always applies. */
  condition?: string;
}

export interface SkipPattern {
  pattern: RegExp;
  effect: Effect;
  /** It applies only when its arguments say so. */
  conditional?: boolean;
  /** It counts only on a test or group, or at the head of the file, and not on other code. */
  declaration?: boolean;
  in?: "uncommented" | "text";
}

/** A pattern that is a finding when a file has more matches of it than before. */
export interface SuspectPattern {
  kind: SuspectKind;
  pattern: RegExp;
  /** `product` is any file that is neither a test nor test support. Every file, if absent. */
  where?: "product" | "tests";
  in?: "uncommented" | "text";
  /** The file must also match this, comments aside. */
  given?: RegExp;
  /** One of `Source.enclosing` must match this. */
  within?: RegExp;
  /** The path must match this. */
  only?: RegExp;
  /** A change to the rest of its statement counts too. */
  whole?: boolean;
}

export type SuspectKind = "collection" | "forced-result" | "test-aware" | "equality" | "suppression";
