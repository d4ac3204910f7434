import { tryGit } from "../../system/git";
import { groupBy } from "../../system/objects";
import { type Change, linesNotIn } from "../change/change";
import { readBlobs } from "../change/trees";
import { isTestFile } from "../test-files";
import { languageOf } from "./languages/table";
import { canBeReplacedBy, contentOf, coversTest, mostSimilar, overlap, wordsIn } from "./similarity";
import { type CodeFile, codeFiles, parse, type TestCase } from "./source/files";
import type { Source } from "./source/source";
import { rowsOf } from "./source/tables";

/** What a change did to the tests in the changed files. */
export interface TestChanges {
  /** Each test that is still there, before and after. */
  kept: [before: TestCase, after: TestCase][];
  lost: TestCase[];
  /** Tests that match no single old test. */
  newTests: TestCase[];
  /** Those of `newTests` that come from splitting or merging old tests, and check nothing new. */
  derived: Set<TestCase>;
}

/** Similarity is measured pair by pair. This limits the number of pairs. */
const MAX_COMPARISONS = 400_000;
const MAX_NAMES = 100;
const MAX_FILES = 20;
const cache = new WeakMap<Change, TestChanges>();

/** The test cases that a change really adds: not moved, renamed or skipped ones. A new row in a table is one. */
export function addedTests(change: Change): { path: string; name: string }[] {
  const { newTests, derived, kept } = compareTests(change);
  const cases = [
    ...newTests.filter((test) => !derived.has(test)),
    ...kept.flatMap(([before, after]) => (!after.parent && gainedRow(before, after) ? after : [])),
  ].filter((test) => !test.parent && !isDisabled(test) && !contentOf(test).isTrivial);
  const files = change.files.filter(
    ({ path, before, after }) => after && isTestFile(path) && !languageOf(path) && !(before && isTestFile(before.path)),
  );
  // A plain script of assertions, or tests declared in a way that the guard does not know.
  const unparsed = codeFiles(change).filter(({ changed: { path }, before, after }) => {
    const assertion =
      isTestFile(path) && !before && after?.tests.length === 0 ? languageOf(path)?.assertion : undefined;
    return (
      assertion &&
      after &&
      (after.source.find(assertion).length > 0 || /["'](node:)?assert\b/.test(after.source.uncommented))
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

/** A row that was only edited or repeated is not new. Nor is one that holds what the file tested before it had a table. */
function gainedRow(before: TestCase, after: TestCase): boolean {
  const rows = (test: TestCase, side: "before" | "after"): Set<string> => {
    const texts = rowsOf(test, test.file[side]).map((row) => test.source.slice(row));
    return new Set(texts.filter((text) => !/\bskip\w*["']?\s*[:=]\s*true/i.test(text)));
  };
  const has = rows(after, "after");
  if (has.size === 0) return false;
  const had = rows(before, "before");
  if (had.size > 0) return has.size > had.size;
  return has.size > 1 && overlap(wordsIn([...has].join("\n")), wordsIn(before.source.uncommented)) < 1;
}

/** Whether a test never runs, or may fail unnoticed. */
export function isDisabled({ marks }: TestCase): boolean {
  return marks.some(({ effect, condition }) => !condition && effect !== "only" && effect !== "panics");
}

export function compareTests(change: Change): TestChanges {
  const known = cache.get(change);
  if (known) return known;
  const changes = matchTests(codeFiles(change));
  changes.lost = withoutDuplicates(change, changes.lost);
  cache.set(change, changes);
  return changes;
}

/** Matches old tests with new ones, trying the closest matches first. */
function matchTests(files: readonly CodeFile[]): TestChanges {
  const old = new Set(files.flatMap(({ before }) => before?.tests ?? []));
  const newTests = new Set(files.flatMap(({ after }) => after?.tests ?? []));
  const kept: TestChanges["kept"] = [];
  const pair = (before: TestCase, after: TestCase | undefined): void => {
    if (!after) return;
    kept.push([before, after]);
    old.delete(before);
    newTests.delete(after);
  };
  const pairBy = (
    key: (test: TestCase) => string,
    also = (_before: TestCase, _after: TestCase): boolean => true,
  ): void => {
    if (old.size === 0) return;
    const waiting = groupBy([...newTests].reverse(), key);
    for (const test of old) {
      const candidates: TestCase[] = waiting.get(key(test)) ?? [];
      const at = candidates.slice(-50).findLastIndex((other) => canBeReplacedBy(test, other) && also(test, other));
      if (at >= 0) pair(test, candidates.splice(Math.max(0, candidates.length - 50) + at, 1)[0]);
    }
  };
  const place = (test: TestCase): string => test.file.changed.path;
  const normalized = (test: TestCase): string => contentOf(test).normalized;

  pairBy((test) => `${place(test)}\0${test.title}\0${test.source.slice(test.body)}`);
  pairBy((test) => `${place(test)}\0${test.title}`);
  pairBy((test) => `${test.name}\0${normalized(test)}`);
  pairBy(normalized);
  pairBy((test) => `${place(test)}\0${test.name}`);
  pairBy(
    (test) => test.name,
    (before, after) => overlap(contentOf(before).words, contentOf(after).words) >= 0.4,
  );
  const removed = old.size > 0 ? removedNames(files) : new Set<string>();
  pairBy(
    (test) => contentOf(test).shape,
    (before, after) =>
      [...contentOf(before).calls].every((call) => contentOf(after).calls.has(call) || removed.has(call)),
  );

  const lost = [...old].filter((test) => !test.parent && !isDisabled(test) && !contentOf(test).isTrivial);
  const additions = lost.length > 0 ? additionsByFile(newTests, kept) : [];
  const derived = new Set<TestCase>();
  const limit = Math.ceil(MAX_COMPARISONS / Math.max(1, lost.length));
  const leaves = [...newTests].filter((test) => !test.parent);
  const gone = lost.filter((test) => {
    const candidates = leaves.length > limit ? (test.file.after?.tests ?? []).slice(0, limit) : leaves;
    pair(
      test,
      mostSimilar(
        test,
        candidates.filter((other) => newTests.has(other) && !other.parent),
      ),
    );
    const addition = additions
      .slice(0, limit)
      .find(
        ({ words, tests }) =>
          tests.slice(0, 20).some((other) => canBeReplacedBy(test, other)) && coversTest(words, tests, test),
      );
    for (const other of addition?.tests.slice(0, limit) ?? []) {
      if (
        overlap(contentOf(other).values, contentOf(test).words) === 1 &&
        overlap(contentOf(other).calls, contentOf(test).words) === 1
      )
        derived.add(other);
    }
    return old.has(test) && !addition;
  });
  return { kept, lost: gone, newTests: [...newTests], derived };
}

/** For each file, its new or edited tests that run, and the words of those tests and of its other new lines. */
function additionsByFile(
  newTests: ReadonlySet<TestCase>,
  kept: TestChanges["kept"],
): { tests: TestCase[]; words: Set<string> }[] {
  const edited = kept.flatMap(([before, after]) =>
    contentOf(before).normalized === contentOf(after).normalized &&
    before.source.slice({ start: before.start, end: before.body.start }) ===
      after.source.slice({ start: after.start, end: after.body.start })
      ? []
      : after,
  );
  const running = [...newTests, ...edited].filter((test) => !test.parent && !isDisabled(test));
  return [...groupBy(running, ({ file }) => file)].map(([{ before, after }, tests]) => {
    const lines = linesNotIn(after?.source.uncommented, before?.source.uncommented).map(({ text }) => text);
    const texts = tests.map((test) => test.source.slice(test));
    const helpers = after ? helpersNamed(after.source, wordsIn(texts.join("\n")), new Set(lines)) : [];
    return { tests, words: wordsIn([...lines, ...texts, ...helpers].join("\n")) };
  });
}

/** The bodies of new functions that tests name. Their lines may be old ones, moved out of a test. */
function helpersNamed(source: Source, names: ReadonlySet<string>, newLines: ReadonlySet<string>): string[] {
  const heads = source.find(/^[ \t]*(?:async )?(?:def|fn|func|function) (\w+)(.*)/, "uncommented");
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
function removedNames(files: readonly CodeFile[]): Set<string> {
  const removed = new Set<string>();
  for (const { changed, before, after } of files) {
    if (isTestFile(changed.path) || !before) continue;
    const now = wordsIn(after?.source.code ?? "");
    for (const word of wordsIn(before.source.code)) if (!now.has(word)) removed.add(word);
  }
  return removed;
}

/** A test is not lost while an exact copy of it still runs, as when a move takes two commits. */
function withoutDuplicates(change: Change, lost: TestCase[]): TestCase[] {
  const [first] = lost;
  if (!first || lost.length > MAX_NAMES) return lost;
  const patterns = lost.flatMap(({ name }) => ["-e", name.replace(/[\0\n][\s\S]*/, "")]);
  const search = ["grep", "-lzIF", "--no-textconv", ...patterns, change.tree];
  const hits = new Set(tryGit(change.repository.top, search)?.split("\0"));
  const files = change
    .entries("tree")
    .filter(({ path }) => hits.has(`${change.tree}:${path}`) && isTestFile(path))
    .slice(0, MAX_FILES);
  const blobs = readBlobs(
    change.repository,
    files.map(({ id }) => id),
  );
  const copies = files.flatMap(({ path, id }) => parse(first.file, path, () => blobs.get(id)?.toString())?.tests ?? []);
  // An identical test may be testing another module. Only the imports show that.
  const isCopy = (test: TestCase, copy: TestCase): boolean =>
    copy.title === test.title &&
    copy.marks.length <= test.marks.length &&
    contentOf(copy).normalized === contentOf(test).normalized &&
    canBeReplacedBy(test, copy) &&
    overlap(imports(copy), imports(test)) === 1;
  return lost.filter((test) => !copies.some((copy) => isCopy(test, copy)));
}

/** The words of the lines that bring in a name which the test uses. */
function imports(test: TestCase): Set<string> {
  const { words } = contentOf(test);
  const lines = test.source
    .find(/^(import|from|use|package|const|let|var)\b.*/, "uncommented")
    .map(([line]) => line.trim());
  const used = lines.filter((line) => line.startsWith("package") || line.split(/\W+/).some((word) => words.has(word)));
  return wordsIn(used.join("\n"));
}
