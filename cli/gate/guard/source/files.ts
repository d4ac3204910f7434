import { brief } from "../../../system/text";
import type { Change, ChangedFile } from "../../change/change";
import type { FunctionDefinition, Language, Mark, TestDeclaration } from "../languages/language";
import { languageOf } from "../languages/table";
import { marksOf } from "./marks";
import { Source } from "./source";

/** One side of a changed file, in a language that the guard reads. */
export interface ParsedFile {
  source: Source;
  language: Language;
  tests: TestCase[];
  functions: FunctionDefinition[];
  /** Why it cannot be parsed. It then has no tests, and nothing in its source is masked. */
  error?: string;
}

export interface TestCase extends TestDeclaration {
  file: CodeFile;
  source: Source;
  language: Language;
  /** Its name after those of the groups around it. */
  title: string;
  /** Its own marks, and those of its groups and file. */
  marks: Mark[];
  /** The usual runner finds its file with no configuration. */
  foundByDefault: boolean;
  /** It holds other tests. */
  parent: boolean;
}

export interface CodeFile {
  changed: ChangedFile;
  before?: ParsedFile;
  after?: ParsedFile;
}

const THIRD_PARTY = /(^|\/)(node_modules|site-packages|vendor|third_party|testdata)\/|\.min\.js$/;
const MAX_NESTING = 16;
const cache = new WeakMap<Change, CodeFile[]>();

/** The changed files, each read once for all the rules. */
export function codeFiles(change: Change): CodeFile[] {
  const files =
    cache.get(change) ??
    change.files.map((changed) => {
      const file: CodeFile = { changed };
      file.before = parse(file, changed.before?.path, () => change.text(changed.before));
      file.after = parse(file, changed.after?.path, () => change.text(changed.after));
      return file;
    });
  cache.set(change, files);
  return files;
}

export function parse(
  file: CodeFile,
  path: string | undefined,
  read: () => string | undefined,
): ParsedFile | undefined {
  const language = path && !THIRD_PARTY.test(path) ? languageOf(path) : undefined;
  const text = language && read();
  if (!path || !language || text === undefined) return undefined;
  let parsed: ReturnType<Language["parse"]>;
  try {
    parsed = language.parse(path, text);
  } catch (error) {
    return {
      source: new Source(path, text, []),
      language,
      tests: [],
      functions: [],
      error: brief((error as Error).message, 200),
    };
  }
  const { source, tests: declared, functions } = parsed;
  const marks = declared.length > 0 ? marksOf(source, language, declared) : undefined;
  const foundByDefault = declared.length > 0 && language.foundByDefault(source);
  const tests: TestCase[] = [];
  const open: TestCase[] = [];
  for (const each of declared) {
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= each.start) open.pop();
    if (open.length > MAX_NESTING) continue;
    const outer = open.at(-1);
    const inherited = (outer?.marks ?? marks?.get(undefined) ?? []).filter(
      ({ effect, at }) => effect !== "returns" || at < each.start,
    );
    const title = outer ? `${outer.title} > ${each.name}` : each.name;
    const test = {
      ...each,
      file,
      source,
      language,
      title,
      foundByDefault,
      parent: false,
      marks: [...(marks?.get(each) ?? []), ...inherited].slice(0, 20),
    };
    if (outer) outer.parent = true;
    open.push(test);
    tests.push(test);
  }
  return { source, language, functions, tests: tests.filter(({ group, parent }) => parent || !group) };
}
