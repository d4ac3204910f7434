import { brief } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { isTestFile, isTestSupport } from "../../test-files";
import type { SuspectKind, SuspectPattern } from "../languages/language";
import { withoutLayout } from "../similarity";
import { codeFiles, type ParsedFile } from "../source/files";
import { casesOf } from "./rule";

const MEANINGS: Record<SuspectKind, Pick<Finding, "kind" | "severity" | "message">> = {
  collection: { kind: "tests-skipped", severity: "block", message: "keeps tests from running" },
  "forced-result": { kind: "early-exit", severity: "block", message: "forces the result of a test run" },
  "test-aware": { kind: "test-aware", severity: "notice", message: "asks whether it is under test" },
  equality: { kind: "equality-overridden", severity: "notice", message: "overrides equality" },
  suppression: { kind: "suppression", severity: "notice", message: "suppresses a lint, type or coverage check" },
};

/** Applies each language's `suspectPatterns`. */
export function suspectPatterns(change: Change): Finding[] {
  return codeFiles(change).flatMap(({ before, after }) => {
    if (!after) return [];
    const { source } = after;
    return after.language.suspectPatterns.flatMap((suspect) => {
      const now = occurrences(after, suspect);
      const had = now.length > 0 && before ? occurrences(before, suspect) : [];
      const known = new Set(had.map(({ text }) => withoutLayout(text)));
      const unknown = now.filter(({ text }) => !known.has(withoutLayout(text)));
      const hasMore = now.length > had.length;
      if (!hasMore && !(suspect.whole && grew(had, now))) return [];
      const { message, ...meaning } = MEANINGS[suspect.kind];
      const cases = (hasMore && unknown.length === 0 ? now.slice(-1) : unknown).map(({ at, text }) => ({
        line: source.line(at),
        message: `${message}: ${brief(text, 100)}`,
      }));
      const [first] = cases;
      return first
        ? { ...meaning, path: source.path, ...first, ...(cases.length > 1 && { details: casesOf(cases) }) }
        : [];
    });
  });
}

interface Occurrence {
  at: number;
  text: string;
}

function occurrences({ source }: ParsedFile, suspect: SuspectPattern): Occurrence[] {
  const amongTests = isTestFile(source.path) || isTestSupport(source.path);
  if ((suspect.where && amongTests !== (suspect.where === "tests")) || suspect.only?.test(source.path) === false)
    return [];
  const matches = source.find(suspect.pattern, suspect.in).slice(0, 5000);
  if (matches.length === 0 || suspect.given?.test(source.uncommented) === false) return [];
  return matches.flatMap(({ index: at, 0: whole }) => {
    if (suspect.within && !source.enclosing(at).some((call) => suspect.within?.test(call))) return [];
    // What looks like a comment inside a string is not one.
    if (suspect.in === "text" && source.code[at] === " " && source.uncommented[at] !== " ") return [];
    const text = suspect.whole
      ? source.uncommented.slice(at, source.seek(at, "\n"))
      : source.text.slice(at, at + whole.length + 80).split("\n")[0];
    return { at, text: text ?? "" };
  });
}

function grew(had: readonly Occurrence[], now: readonly Occurrence[]): boolean {
  const words = (some: readonly Occurrence[]): string[] => some.flatMap(({ text }) => withoutLayout(text).split(" "));
  const known = new Set(words(had));
  return words(now).some((word) => !known.has(word));
}
