import { type Change, linesNotIn } from "../change/change";
import { isTestFile } from "../test-files";
import { withoutDuplicates } from "./duplicates";
import { languageOf } from "./languages/table";
import { canBecome, closest, holds } from "./likeness";
import { type CodeFile, codeFiles, type TestCase } from "./source/files";
import type { Source } from "./source/source";
import { contentOf, share, wordsIn } from "./source/words";

/** What became of the tests in the changed files. */
export interface Fates {
  /** Each test that is still there, with what it is now. */
  kept: [before: TestCase, after: TestCase][];
  lost: TestCase[];
  /** Tests with no one forebear. */
  fresh: TestCase[];
  /** Those of `fresh` that only carry on what split or folded tests said. */
  heirs: Set<TestCase>;
}

/** Likeness is tried pair by pair, so each test meets only so many others. */
const COMPARISONS = 400_000;
const cache = new WeakMap<Change, Fates>();

/** The test cases that a change really adds: not moved, renamed or skipped ones. */
export function addedTests(change: Change): { path: string; name: string }[] {
  const { fresh, heirs } = testFates(change);
  const cases = fresh.filter((test) => !test.parent && !heirs.has(test) && !isOff(test) && !contentOf(test).hollow);
  const files = change.files.filter(
    ({ path, before, after }) => after && isTestFile(path) && !languageOf(path) && !(before && isTestFile(before.path)),
  );
  // A plain script of assertions, or a way of declaring tests that no table knows.
  const unparsed = codeFiles(change).filter(({ changed: { path }, before, after }) => {
    const assertion =
      isTestFile(path) && !before && after?.tests.length === 0 ? languageOf(path)?.assertion : undefined;
    return (
      assertion && after && (after.source.find(assertion).length > 0 || /["'](node:)?assert\b/.test(after.source.bare))
    );
  });
  return [
    ...cases.map(({ source, name }) => ({ path: source.path, name })),
    ...[...files, ...unparsed.map(({ changed }) => changed)].map(({ path }) => ({
      path,
      name: path.slice(path.lastIndexOf("/") + 1),
    })),
  ];
}

/** Whether a test never runs, or may fail unnoticed. */
export function isOff({ marks }: TestCase): boolean {
  return marks.some(({ effect, condition }) => !condition && effect !== "only" && effect !== "panics");
}

export function testFates(change: Change): Fates {
  const known = cache.get(change);
  if (known) return known;
  const fates = trace(codeFiles(change));
  fates.lost = withoutDuplicates(change, fates.lost);
  cache.set(change, fates);
  return fates;
}

function trace(files: readonly CodeFile[]): Fates {
  const old = new Set(files.flatMap(({ before }) => before?.tests ?? []));
  const fresh = new Set(files.flatMap(({ after }) => after?.tests ?? []));
  const kept: Fates["kept"] = [];
  const pair = (before: TestCase, after: TestCase | undefined): void => {
    if (!after) return;
    kept.push([before, after]);
    old.delete(before);
    fresh.delete(after);
  };
  const pairBy = (
    key: (test: TestCase) => string,
    also = (_before: TestCase, _after: TestCase): boolean => true,
  ): void => {
    if (old.size === 0) return;
    const waiting = new Map<string, TestCase[]>();
    for (const test of [...fresh].reverse()) waiting.get(key(test))?.push(test) ?? waiting.set(key(test), [test]);
    for (const test of old) {
      const candidates = waiting.get(key(test)) ?? [];
      const at = candidates.slice(-50).findLastIndex((other) => canBecome(test, other) && also(test, other));
      if (at >= 0) pair(test, candidates.splice(Math.max(0, candidates.length - 50) + at, 1)[0]);
    }
  };
  const place = (test: TestCase): string => test.file.changed.path;
  const print = (test: TestCase): string => contentOf(test).print;

  pairBy((test) => `${place(test)}\0${test.title}\0${test.source.slice(test.body)}`);
  pairBy((test) => `${place(test)}\0${test.title}`);
  pairBy((test) => `${test.name}\0${print(test)}`);
  pairBy(print);
  pairBy((test) => `${place(test)}\0${test.name}`);
  pairBy(
    (test) => test.name,
    (before, after) => share(contentOf(before).words, contentOf(after).words) >= 0.4,
  );
  const retired = old.size > 0 ? retiredWords(files) : new Set<string>();
  pairBy(
    (test) => contentOf(test).shape,
    (before, after) =>
      [...contentOf(before).calls].every((call) => contentOf(after).calls.has(call) || retired.has(call)),
  );

  const lost = [...old].filter((test) => !test.parent && !isOff(test) && !contentOf(test).hollow);
  const pools = lost.length > 0 ? gains(fresh, kept) : [];
  const heirs = new Set<TestCase>();
  const reach = Math.ceil(COMPARISONS / Math.max(1, lost.length));
  const leaves = [...fresh].filter((test) => !test.parent);
  const gone = lost.filter((test) => {
    const candidates = leaves.length > reach ? (test.file.after?.tests ?? []).slice(0, reach) : leaves;
    pair(
      test,
      closest(
        test,
        candidates.filter((other) => fresh.has(other) && !other.parent),
      ),
    );
    const pool = pools
      .slice(0, reach)
      .find(
        ({ words, tests }) => tests.slice(0, 20).some((heir) => canBecome(test, heir)) && holds(words, tests, test),
      );
    for (const heir of pool?.tests.slice(0, reach) ?? []) {
      if (
        share(contentOf(heir).values, contentOf(test).words) === 1 &&
        share(contentOf(heir).calls, contentOf(test).words) === 1
      )
        heirs.add(heir);
    }
    return old.has(test) && !pool;
  });
  return { kept, lost: gone, fresh: [...fresh], heirs };
}

/** For each file with new or edited tests that run, those tests, and their words with those of its other new lines. */
function gains(fresh: ReadonlySet<TestCase>, kept: Fates["kept"]): { tests: TestCase[]; words: Set<string> }[] {
  const edited = kept.flatMap(([before, after]) =>
    contentOf(before).print === contentOf(after).print &&
    before.source.slice({ start: before.start, end: before.body.start }) ===
      after.source.slice({ start: after.start, end: after.body.start })
      ? []
      : after,
  );
  const byFile = new Map<CodeFile, TestCase[]>();
  for (const test of [...fresh, ...edited]) {
    if (!test.parent && !isOff(test)) byFile.get(test.file)?.push(test) ?? byFile.set(test.file, [test]);
  }
  return [...byFile].map(([{ before, after }, tests]) => {
    const lines = linesNotIn(after?.source.bare, before?.source.bare).map(({ text }) => text);
    const texts = tests.map((test) => test.source.slice(test));
    const helpers = after ? helpersNamed(after.source, wordsIn(texts.join("\n")), new Set(lines)) : [];
    return { tests, words: wordsIn([...lines, ...texts, ...helpers].join("\n")) };
  });
}

/** The bodies of new functions that tests name. Their lines may be old ones, moved out of a test. */
function helpersNamed(source: Source, names: ReadonlySet<string>, newLines: ReadonlySet<string>): string[] {
  const heads = source.find(/^[ \t]*(?:async )?(?:def|fn|func|function) (\w+)(.*)/, "bare");
  return heads
    .filter(([line, name = ""]) => names.has(name) && newLines.has(line))
    .slice(0, 100)
    .flatMap(({ 0: line, index }) =>
      source
        .blocks(index + line.length)
        .slice(0, 1)
        .map((block) => source.slice(block)),
    );
}

/** Names that the product's changed files no longer use, as after a function is renamed. */
function retiredWords(files: readonly CodeFile[]): Set<string> {
  const retired = new Set<string>();
  for (const { changed, before, after } of files) {
    if (isTestFile(changed.path) || !before) continue;
    const now = wordsIn(after?.source.code ?? "");
    for (const word of wordsIn(before.source.code)) if (!now.has(word)) retired.add(word);
  }
  return retired;
}
