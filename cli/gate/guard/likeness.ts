import type { TestCase } from "./source/files";
import { contentOf, share, wordsIn } from "./source/words";

/** A test is not carried on by an empty one, or by one that the runner will not find. */
export function canBecome(before: TestCase, after: TestCase): boolean {
  const moved = before.source.path !== after.source.path;
  if (moved && isFound(before) && !isFound(after)) return false;
  return (
    before.source.slice(before.body) === after.source.slice(after.body) ||
    !contentOf(after).hollow ||
    contentOf(before).hollow
  );
}

const found = new WeakMap<object, boolean>();

function isFound({ language, source }: TestCase): boolean {
  if (!found.has(source)) found.set(source, language.foundByDefault(source));
  return found.get(source) === true;
}

/** The new test that is most plainly this one, renamed and edited. */
export function closest(test: TestCase, candidates: readonly TestCase[]): TestCase | undefined {
  const { words, values, calls } = contentOf(test);
  const name = nameWords(test);
  let best: { score: number; test?: TestCase } = { score: 0 };
  for (const other of candidates) {
    const theirs = wordsWithTable(other);
    const score = share(words, theirs);
    if (score <= best.score || score < 0.3 || share(calls, theirs) < 0.5 || !canBecome(test, other)) continue;
    const common = Math.round(share(name, nameWords(other)) * name.size);
    const sameName = score >= 0.5 && common >= 0.75 * name.size;
    const nearName = other.file === test.file && common >= 3 && common >= 0.6 * nameWords(other).size;
    const sameBody = score >= 0.75 && share(calls, theirs) >= 0.75 && share(values, theirs) >= 0.6;
    if (sameName || nearName || sameBody) best = { score, test: other };
  }
  return best.test;
}

const tables = new WeakMap<TestCase, Set<string>>();

function wordsWithTable(test: TestCase): Set<string> {
  const words = tables.get(test) ?? wordsIn(test.source.slice(test).replace(test.name, ""));
  tables.set(test, words);
  return words;
}

function nameWords({ name }: TestCase): Set<string> {
  return wordsIn(name.replace(/([a-z])(?=[A-Z])|_/g, "$1 ").toLowerCase());
}

/**
 * Whether what a file gained says all that a test said, as after a split or a merge. A table, known by a test whose
 * name is computed, has one row for each case, and so may leave out a second assertion.
 */
export function holds(gained: ReadonlySet<string>, heirs: readonly TestCase[], test: TestCase): boolean {
  const slack = heirs.some(({ name }) => /\$\{|%[sdij]|\$\w/.test(name)) ? 0.2 : 0;
  const { values, calls } = contentOf(test);
  const numbers = new Set([...values].filter((value) => /^\d/.test(value)));
  return share(values, gained) >= 0.8 - slack && share(numbers, gained) >= 0.9 - slack && share(calls, gained) >= 0.8;
}
