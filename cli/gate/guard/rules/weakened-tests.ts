import type { Finding } from "../../../tasks/receipt";
import { type Change, linesNotIn } from "../../change/change";
import { contentOf, overlap, withoutLayout, wordsIn } from "../similarity";
import type { TestCase } from "../source/files";
import type { Span } from "../source/source";
import { compareTests } from "../test-cases";
import { perFile } from "./rule";

const SNAPSHOT = /\.(snap|golden|ambr)$/;

/** Tests that are still there, but check less or expect something else. */
export function weakenedTests(change: Change): Finding[] {
  const { kept, newTests } = compareTests(change);
  const edited = kept.filter(([before, after]) => !before.parent && textOf(before) !== textOf(after));
  // An assertion that went to a new test was split off, not dropped.
  const elsewhere = new Set(edited.length > 0 ? newTests.flatMap((test) => (test.parent ? [] : assertions(test))) : []);
  const dropped: TestCase[] = [];
  const changed: TestCase[] = [];
  for (const [before, after] of edited) {
    const [had, has] = [assertions(before), assertions(after)];
    const present = new Set(has);
    const missing = had.filter((each) => !present.has(each) && !elsewhere.has(each));
    if ((missing.length > 0 && has.length < had.length) || emptyCatches(after) > emptyCatches(before))
      dropped.push(after);
    else if (missing.length > 0 || (has.length === had.length && lostValues(before, after))) changed.push(after);
  }
  const snapshots = change.files.filter(
    ({ path, before, after }) => SNAPSHOT.test(path) && linesNotIn(change.text(before), change.text(after)).length > 0,
  );
  const expectation = { kind: "expectation-changed", severity: "notice" } as const;
  return [
    ...perFile(
      dropped,
      { kind: "assertions-dropped", severity: "notice" },
      (tests) => `assertions dropped or caught in ${tests}`,
    ),
    ...perFile(changed, expectation, (tests) => `expectations changed in ${tests}`),
    ...snapshots.map(({ path }) => ({ ...expectation, path, message: "is a snapshot, and what it expects changed" })),
  ];
}

/** A test's text without its name. This includes its table of cases, which may come before its body. */
function textOf(test: TestCase): string {
  return withoutLayout(test.source.slice(test).replace(test.name, ""));
}

function lostValues(before: TestCase, after: TestCase): boolean {
  const table = before.source.slice({ start: before.start, end: before.body.start }).replace(before.name, "");
  const values = [...contentOf(before).values, ...[...wordsIn(table)].filter((word) => /^\d/.test(word))];
  return overlap(new Set(values), wordsIn(after.source.slice(after))) < 1;
}

function assertions(test: TestCase): string[] {
  return assertionSpans(test).map((span) => withoutLayout(test.source.slice(span)));
}

export function assertionSpans({ source, language, body }: TestCase): Span[] {
  const found: Span[] = [];
  let end = 0;
  for (const { index } of source.code.slice(body.start, body.end).matchAll(new RegExp(language.assertion, "g"))) {
    const start = body.start + index;
    if (start < end) continue;
    end = source.seek(start, ";\n{");
    // A chain of matchers may go on over several lines.
    while (source.code[end] === "\n" && source.code[source.next(end)] === ".")
      end = source.seek(source.next(end), ";\n{");
    found.push({ start, end: Math.min(end, body.end) });
  }
  return found;
}

function emptyCatches({ source, body }: TestCase): number {
  const handlers =
    /\bcatch\s*(\([^()]*\)\s*)?\{\s*\}|\bexcept\b[^:\n]{0,80}:\s*pass\b|\bsuppress\((Assertion|Exception)/g;
  return source.slice(body, "code").match(handlers)?.length ?? 0;
}
