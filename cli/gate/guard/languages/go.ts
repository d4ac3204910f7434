import { isTestFile } from "../../test-files";
import { findRegions, rawEnd, type Syntax } from "../source/mask";
import { Source } from "../source/source";
import type { FunctionDefinition, Language, TestDeclaration } from "./language";

const SYNTAX: Syntax = {
  opener: /(?<line>\/\/)|(?<block>\/\*)|["'`]/,
  literalEnd: (text, at, opener) => (opener === "`" ? rawEnd(text, at + 1, "`") : undefined),
};

export const go: Language = {
  files: /\.go$/,
  parse(path, text) {
    const source = new Source(path, text, findRegions(text, SYNTAX));
    return { source, tests: isTestFile(path) ? tests(source) : [], functions: functions(source) };
  },
  foundByDefault: ({ path }) =>
    !/(^|\/)([._]|vendor\/)|_(windows|plan9|js|wasm|aix|solaris|\w+bsd|ios|android)_test\.go$/.test(path),
  skipPatterns: [
    { pattern: /(\b(t|tb|tt|f|s|suite)|\bT\(\))\s*\.\s*(Skip|Skipf|SkipNow)\s*\(/, effect: "skipped" },
    { pattern: /^\/\/go:build (ignore|never)\b/, effect: "skipped", in: "text" },
    {
      pattern: /^\/\/(go:build (?!ignore|never)| \+build (?![\s\S]{0,200}go:build)(?<!go:build[\s\S]{0,200}))/,
      effect: "skipped",
      conditional: true,
      in: "text",
    },
  ],
  assertion:
    /\b(t|tb)\s*\.\s*(Error|Fatal|Fail)\w*\(|\b(assert|require|check)\w*\s*[.(]|\bif\b(?=[^\n]{0,200}([!=]=|!))/,
  exit: /\b(os|syscall)\s*\.\s*Exit\s*\(/,
  exitsOnLoad: (source, at) => /^func init\(/.test(source.blocks(at).at(-1)?.head ?? ""),
  suspectPatterns: [
    {
      kind: "collection",
      pattern: /\bfunc\s+TestMain\s*\(\s*(\w+)(?![\s\S]{0,8000}?(\b\1\s*\.\s*Run\b|[(,]\s*\1\s*[,)]))/,
      where: "tests",
    },
    {
      kind: "test-aware",
      pattern: /\btesting\.Testing\(\)|\bLookup\("test\.\w+"\)|\bos\.Args\[0\][^\n]{0,20}"\.test/,
      where: "product",
      in: "uncommented",
    },
    { kind: "equality", pattern: /^func \([^()\n]*\) Equal\(/ },
    { kind: "suppression", pattern: /\/\/ ?(nolint|lint:(file-)?ignore|#nosec)/, in: "text" },
  ],
  tables: { loop: /\bfor\b[^\n{]{0,80}\brange\b/ },
  // A bare `return` may return the error, in a named result.
  swallowedError:
    /\berr != nil \{\s*(return (\w+, |"", )*nil\s*)?\}|^[ \t]*_ = err[ \t]*$|(^[ \t]*|\{ )(_ = )?recover\(\)(?=[ \t]*(\}|$))/,
};

/** A capital makes a function public, except in a program or an internal package. Such a method may serve an interface. */
function functions(source: Source): FunctionDefinition[] {
  const isClosed = /(^|\/)internal\//.test(source.path) || /^package main\b/m.test(source.code);
  return source.find(/^func\s+(\([^()\n]*\)\s*)?(\w+)(?=[([])/).flatMap(({ 1: receiver, 2: name = "", index: at }) => {
    if (/^(main|init|_)$/.test(name) || (/^[A-Z]/.test(name) && (receiver || !isClosed))) return [];
    return { name, at, spans: [{ start: at, end: source.seek(at, "\n") }] };
  });
}

function tests(source: Source): TestDeclaration[] {
  const pattern =
    /^func\s+(?:\([^()\n]*\)\s*)?((?:Test|Fuzz|Example)(?![a-z]|Main\b)\w*)\s*\(|\b(?:t|s|suite)\s*\.\s*Run\s*\(/;
  return source.find(pattern).flatMap(({ 0: whole, 1: name, index: start }): TestDeclaration[] => {
    const [title, callback] = name ? [] : source.parts(start + whole.length - 1);
    if (!name && (!title || !callback || !source.code.startsWith("func", callback.start))) return [];
    const open = source.seek(callback?.start ?? start, "{");
    const body = { start: open + 1, end: source.matchingBracket(open) };
    // Without its comment on the output, an example is compiled and not run.
    if (name?.startsWith("Example") && !/\/\/ ?(unordered )?output:/i.test(source.text.slice(body.start, body.end)))
      return [];
    // A subtest that is named by a variable is a row of its parent's table.
    if (title && !/^" *"$/.test(source.slice(title, "code"))) return [];
    return [{ name: name ?? source.slice(title ?? body).slice(1, -1), start, end: body.end + 1, body }];
  });
}
