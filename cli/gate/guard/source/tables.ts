import type { ParsedFile, TestCase } from "./files";
import type { Source, Span } from "./source";

/** A table of cases, and the code that runs once for each of its rows. */
interface Table extends Span {
  rows: Span[];
}

const MAX_TABLES = 500;
const MAX_INDIRECTIONS = 4;
/** As in `[]struct {`, `map[string]Case{` and `new int[] {`. */
const TYPED_LIST = /(?:new [\w.<>]+(?:\[\])+|(?:map)?(?:\[[\w.]*\])+[\w.*]+)\s*\{/y;
/** Calls whose arguments are the rows, and calls whose first argument is the table. */
const LIST_CALL = /^(\w+\.of(Entries)?|Arrays\.asList)$/;
const WRAPPER = /^((Object|Array|Arrays|slices|maps)\.\w+|new (Map|Set)|enumerate|sorted|zip|list|tuple|\w+::from)$/;
const RUNS_A_CASE = /\.\s*(Run|subTest)\s*\(|\b(check|verify)\w*\s*\(/;
const cache = new WeakMap<ParsedFile, Table[]>();

/** The rows of the tables that a test runs with: from its declaration, a loop around it, or a loop that it asserts in. */
export function rowsOf(test: TestCase, file: ParsedFile | undefined): Span[] {
  if (!file) return [];
  const tables = cache.get(file) ?? tablesIn(file);
  cache.set(file, tables);
  const checks = (code: string): boolean => test.language.assertion.test(code) || RUNS_A_CASE.test(code);
  return tables.flatMap((table) => {
    const isAround = table.start <= test.start && test.start < table.end;
    const isInside = test.body.start <= table.start && table.start < test.body.end;
    return isAround || (isInside && checks(test.source.slice(table, "code"))) ? table.rows : [];
  });
}

function tablesIn({ source, language, tests }: ParsedFile): Table[] {
  const { declared, row, loop } = language.tables;
  const matches = (pattern: RegExp | undefined): { start: number; end: number }[] =>
    (pattern ? source.find(pattern) : [])
      .slice(0, MAX_TABLES)
      .map(({ index, 0: whole }) => ({ start: index, end: index + whole.length }));
  const ofTest = (at: number, rows: Span[]): Table | [] => {
    const test = tests.findLast(({ start, body }) => start <= at && at < body.start);
    return test ? { start: test.start, end: test.end, rows } : [];
  };
  return [
    ...matches(declared).flatMap(({ start, end }) => ofTest(start, rowsAt(source, end))),
    ...matches(row).flatMap(({ start, end }) => ofTest(start, [{ start: end, end: source.matchingBracket(end - 1) }])),
    ...matches(loop).map(({ start, end }) => ({
      start,
      end: loopEnd(source, start),
      rows: rowsAt(source, source.code[start] === "." ? receiverStart(source, start) : end),
    })),
  ];
}

/**
 * The rows of the list that the expression at an offset gives. Rows in a data file, in another module or in a pytest
 * fixture's `params` are not seen.
 */
function rowsAt(source: Source, from: number, depth = 0): Span[] {
  if (depth > MAX_INDIRECTIONS) return [];
  const read = (pattern: RegExp, at: number): string => {
    pattern.lastIndex = at;
    return pattern.exec(source.code)?.[0] ?? "";
  };
  const partsOf = (open: number): Span[] =>
    source
      .parts(open)
      .flatMap((part) => (/[.*]/.test(source.code.charAt(part.start)) ? rowsAt(source, part.start, depth + 1) : part));

  const at = from + read(/\s*(\.\.\.|[&*]+|vec!)?/y, from).length;
  const typed = read(TYPED_LIST, at);
  if (typed) {
    const open = at + typed.length - 1;
    return partsOf(/(struct|interface)\s*\{$/.test(typed) ? source.next(source.matchingBracket(open) + 1) : open);
  }
  const first = source.code.charAt(at);
  if (first === "(" && source.parts(at).length === 1) return rowsAt(source, at + 1, depth + 1);
  if (/[([{]/.test(first)) return partsOf(at);
  if (first === '"') return textRows(source, at, depth);

  const name = read(/(new )?[\w$.:]*[\w$]/y, at);
  const isCall = source.code[at + name.length] === "(";
  if (isCall && LIST_CALL.test(name)) return partsOf(at + name.length);
  const value = isCall && WRAPPER.test(name) ? at + name.length + 1 : valueStart(source, name, at);
  return value === undefined ? [] : rowsAt(source, value, depth + 1);
}

/** A string is a table with a row in each line, or else the name of a method that returns one. */
function textRows(source: Source, at: number, depth: number): Span[] {
  // The parts of a template string are separate literals, so it ends where the next argument list or argument begins.
  const text = source.uncommented.slice(at, source.seek(at, "(,"));
  const name = /^"(\w+)"$/.exec(text)?.[1];
  const value = name && valueStart(source, name, at);
  if (value) return rowsAt(source, value, depth + 1);
  const lines = [...text.matchAll(/^.*[|,].*$/gm)];
  return lines.map(({ index, 0: line }) => ({ start: at + index, end: at + index + line.length }));
}

/** Where the value starts that a variable was last given before an offset, or that a function returns. */
function valueStart(source: Source, expression: string, before: number): number | undefined {
  const name = /^(?:(?:self|this|cls)\.)?([A-Za-z_]\w*)/.exec(expression)?.[1];
  if (!name) return undefined;
  const assigned = String.raw`\s*(?::[^=\n]{0,200}|: ?(?:Array<)?\{[^=]{0,500}?)?=(?![=>])`;
  const returned = String.raw`\(\)[^\n=;]{0,100}?[{:]\s*return\b`;
  const found = source.find(new RegExp(String.raw`\b${name}(?:${assigned}|${returned})`));
  const match = found.findLast(({ index }) => index < before) ?? found[0];
  return match && match.index + match[0].length;
}

/** Where the expression starts that `.forEach` is called on. */
function receiverStart(source: Source, dot: number): number {
  let at = source.previous(dot);
  for (;;) {
    at = Math.min(at, source.matchingBracket(at));
    if (!/[\w$.)\]]/.test(source.code.charAt(at - 1))) return at;
    at--;
  }
}

function loopEnd(source: Source, start: number): number {
  if (source.indented) return source.blocks(source.seek(start, ":") + 1)[0]?.end ?? start;
  const end = source.seek(start, ";\n");
  const isBodyBelow =
    source.code[start] !== "." && source.matchingBracket(source.seek(start, "(")) === source.previous(end);
  return isBodyBelow ? source.seek(source.next(end), ";\n") : end;
}
