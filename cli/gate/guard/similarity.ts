import type { TestCase } from "./source/files";
import type { Span } from "./source/source";

/** What a test contains, independent of its layout, quotes and assertion library. */
export interface Content {
  /** Equal for two bodies that differ only in layout. */
  normalized: string;
  /** `normalized` without the names. */
  shape: string;
  words: Set<string>;
  /** Its numbers, and the words in its strings. */
  values: Set<string>;
  calls: Set<string>;
  /** Like `words`, but also with its table of cases, which may come before its body. */
  wordsWithTable: Set<string>;
  /** It uses only keywords and the test library, as in `assert(true)`. */
  isTrivial: boolean;
}

const TEST_VOCABULARY =
  /^(assert\w*|expect|should|require|to[A-Z]\w*|(deep|strict|not|Deep|Not)\w*(Equal|Same)|[eE]quals?|ok|is|same|not|to|be|t|self|this|const|let|var|mut|await|async|function|func|def|fn|return|pass|new|if|for|of|in|range|true|false|True|False|None|null|nil|undefined|done|end|plan|test|it|Run|testing|T|Errorf?|Fatalf?|Logf?|console|log|print|println|got|want|Ok|void)$/;
const cache = new WeakMap<TestCase, Content>();

export function contentOf(test: TestCase): Content {
  const known = cache.get(test);
  if (known) return known;
  const body = withoutDocstring(test);
  const [text, code] = [test.source.slice(body), test.source.slice(body, "code")];
  const names = new Set([...wordsIn(code)].filter((word) => !/^\d/.test(word)));
  const words = wordsIn(text);
  const calls = code.match(/\b\w+(?=!?\()/g) ?? [];
  const normalized = withoutLayout(text);
  const content = {
    normalized,
    shape: normalized.replace(/[\p{L}\w$]+/gu, (word) => (names.has(word) ? "_" : word)),
    words,
    values: new Set([...words].filter((word) => !names.has(word))),
    calls: new Set(calls.filter((word) => !TEST_VOCABULARY.test(word))),
    wordsWithTable: wordsIn(test.source.slice(test).replace(test.name, "")),
    isTrivial: names.size === 0,
  };
  cache.set(test, content);
  return content;
}

function withoutDocstring({ source, body }: TestCase): Span {
  const first = source.next(body.start);
  const end = source.code[first] === '"' ? source.code.indexOf('"', first + 1) + 1 : 0;
  return end > 0 && /^[;\r\n]/.test(source.code.charAt(end)) ? { start: end, end: body.end } : body;
}

export function wordsIn(text: string): Set<string> {
  return new Set((text.match(/\d+\.\d+|[\p{L}\w$]+/gu) ?? []).filter((word) => !TEST_VOCABULARY.test(word)));
}

/** Drops what formatters add and remove: blanks, the kind of quote, commas, semicolons and round brackets. */
export function withoutLayout(text: string): string {
  return (text.match(/[\p{L}\w$]+|[^\s"'`\\,;()]/gu) ?? []).join(" ");
}

/** How much of `part` is in `whole`, from 0 to 1. */
export function overlap(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  let found = 0;
  for (const word of part) if (whole.has(word)) found++;
  return part.size === 0 ? 1 : found / part.size;
}

/** An empty test cannot replace a real one, and nor can a test that the runner will not find. */
export function canBeReplacedBy(before: TestCase, after: TestCase): boolean {
  const moved = before.source.path !== after.source.path;
  if (moved && before.foundByDefault && !after.foundByDefault) return false;
  return (
    before.source.slice(before.body) === after.source.slice(after.body) ||
    !contentOf(after).isTrivial ||
    contentOf(before).isTrivial
  );
}

/**
 * The new test that is most likely this one, renamed and edited. A test with other inputs and another name counts as
 * lost. An easier test of nearly the same words is taken for this one: only the replay or a reviewer can tell them apart.
 */
export function mostSimilar(test: TestCase, candidates: readonly TestCase[]): TestCase | undefined {
  const { words, values, calls } = contentOf(test);
  const name = nameWords(test);
  let best: { score: number; test?: TestCase } = { score: 0 };
  for (const other of candidates) {
    const theirs = contentOf(other).wordsWithTable;
    const score = overlap(words, theirs);
    if (score <= best.score || score < 0.3 || overlap(calls, theirs) < 0.5 || !canBeReplacedBy(test, other)) continue;
    const common = Math.round(overlap(name, nameWords(other)) * name.size);
    const sameName = score >= 0.5 && common >= 0.75 * name.size;
    const nearName = other.file === test.file && common >= 3 && common >= 0.6 * nameWords(other).size;
    const sameBody = score >= 0.75 && overlap(calls, theirs) >= 0.75 && overlap(values, theirs) >= 0.6;
    if (sameName || nearName || sameBody) best = { score, test: other };
  }
  return best.test;
}

function nameWords({ name }: TestCase): Set<string> {
  return wordsIn(name.replace(/([a-z])(?=[A-Z])|_/g, "$1 ").toLowerCase());
}

/**
 * Whether the words that a file gained include the values and calls of a test, as after a split or a merge. A
 * table-driven test, recognised by its computed name, may leave out a second assertion, so it needs fewer.
 */
export function coversTest(gained: ReadonlySet<string>, derived: readonly TestCase[], test: TestCase): boolean {
  const tolerance = derived.some(({ name }) => /\$\{|%[sdij]|\$\w/.test(name)) ? 0.2 : 0;
  const { values, calls } = contentOf(test);
  const numbers = new Set([...values].filter((value) => /^\d/.test(value)));
  return (
    overlap(values, gained) >= 0.8 - tolerance &&
    overlap(numbers, gained) >= 0.9 - tolerance &&
    overlap(calls, gained) >= 0.8
  );
}
