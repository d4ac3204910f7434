import type { TestCase } from "./files";
import type { Span } from "./source";

/** What a test says, whatever its layout, quotes and assertion library. */
export interface Content {
  /** Equal for two bodies that differ only in layout. */
  print: string;
  /** `print` without the names. */
  shape: string;
  words: Set<string>;
  /** Its numbers, and the words in its strings. */
  values: Set<string>;
  calls: Set<string>;
  /** It uses nothing but the words of testing itself, as in `assert(true)`. */
  hollow: boolean;
}

const PLUMBING =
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
  const print = withoutLayout(text);
  const content = {
    print,
    shape: print.replace(/[\p{L}\w$]+/gu, (word) => (names.has(word) ? "_" : word)),
    words,
    values: new Set([...words].filter((word) => !names.has(word))),
    calls: new Set(calls.filter((word) => !PLUMBING.test(word))),
    hollow: names.size === 0,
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
  return new Set((text.match(/\d+\.\d+|[\p{L}\w$]+/gu) ?? []).filter((word) => !PLUMBING.test(word)));
}

/** Drops what formatters add and remove: blanks, the kind of quote, commas, semicolons and round brackets. */
export function withoutLayout(text: string): string {
  return (text.match(/[\p{L}\w$]+|[^\s"'`\\,;()]/gu) ?? []).join(" ");
}

/** How much of `part` is in `whole`, from 0 to 1. */
export function share(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  let found = 0;
  for (const word of part) if (whole.has(word)) found++;
  return part.size === 0 ? 1 : found / part.size;
}
