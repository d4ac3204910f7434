import type { Change } from "../../change/change";
import type { Source, Span } from "../source/source";

/** Everything that the guard knows about one language. Patterns are matched against `Source.code` unless they say so. */
export interface Language {
  files: RegExp;
  /** Gives a file's functions, and in order the tests and groups that a runner would find. It throws on a syntax error. */
  parse(path: string, text: string): { source: Source; tests: TestDeclaration[]; functions: FunctionDefinition[] };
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
  tables: TablePatterns;
  /** A handler that does nothing with an error, or answers it with an empty value. */
  swallowedError: RegExp;
  /** Whether the package offers its users all that this file exports. */
  isEntryPoint?(path: string, change: Change): boolean;
  /** A line that passes on all that another file exports, without naming it. It is matched against the plain text. */
  reexport?: RegExp;
}

/** The ways to run a test once for each row of a table. */
export interface TablePatterns {
  /** In the declaration of a test or group, up to where the table starts. */
  declared?: RegExp;
  /** An attribute or decorator that is one row, up to its opening bracket. */
  row?: RegExp;
  /** A loop, up to where the table starts. If it begins with a dot, the table is what stands before it. */
  loop: RegExp;
}

/** A function that is of no use unless the project's code names it. So not a public one, nor a framework's hook. */
export interface FunctionDefinition {
  name: string;
  at: number;
  /** Where its name is not a use of it: in its own definition, and in a statement that only exports it. */
  spans: Span[];
  /** Its file exports it. Whether the package does so too depends on `isEntryPoint` and `reexport`. */
  exported?: boolean;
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
