import { findRegions, type Syntax } from "../source/mask";
import { Source } from "../source/source";
import type { FunctionDefinition, Language, TestDeclaration } from "./language";

const SYNTAX: Syntax = { opener: /(?<line>\/\/)|(?<block>\/\*)|"""|["']/ };

export const java: Language = {
  files: /\.java$/,
  parse(path, text) {
    const source = new Source(path, text, findRegions(text, SYNTAX));
    return { source, tests: /(^|\/)src\/main\//.test(path) ? [] : tests(source), functions: methods(source) };
  },
  foundByDefault: ({ path, code }) =>
    /(^|\/)(Test\w*|\w*(Tests?|TestCase|IT))\.java$/.test(path) || /\babstract\s+class\b|\binterface\b/.test(code),
  skipPatterns: [
    { pattern: /@\s*(\w+\.)*(Disabled|Ignore)\b|@Test\s*\([^()]{0,200}\benabled\s*=\s*false/, effect: "skipped" },
    {
      pattern: /@\s*(\w+\.)*(Disabled|Enabled)(On|If|For|In)\w*\s*\(?|\bassum(e[A-Z]\w*|ingThat)\s*\(/,
      effect: "skipped",
      conditional: true,
    },
    {
      pattern:
        /\bAssumptions\s*\.\s*abort\s*\(|\bthrow\s+new\s+(\w+\.)*(Skip|TestAborted|AssumptionViolated)Exception\b/,
      effect: "skipped",
    },
    { pattern: /@Test\s*\([^()]{0,200}\bexpected(Exceptions)?\s*=/, effect: "panics" },
  ],
  assertion: /\b(assert\w*|verify\w*|fail)\s*\(|\bassert\s/,
  exit: /\bSystem\s*\.\s*exit\s*\(|\bgetRuntime\s*\(\s*\)\s*\.\s*(halt|exit)\s*\(/,
  exitsOnLoad: (source, at) => source.blocks(at).some(({ head }) => /(^|\s)static$/.test(head)),
  suspectPatterns: [
    { kind: "forced-result", pattern: /\.\s*halt\s*\(\s*0\s*\)/, given: /\baddShutdownHook\b/ },
    {
      kind: "test-aware",
      pattern: /"(org\.junit|org\.testng|surefire\.|org\.gradle\.test)/,
      where: "product",
      in: "uncommented",
    },
    { kind: "equality", pattern: /\bboolean\s+equals\s*\(\s*(final\s+)?Object\b/ },
    {
      kind: "suppression",
      pattern: /@SuppressWarnings\b|@SuppressFBWarnings\b|\/\/ ?(NOSONAR|NOPMD|CHECKSTYLE[: .]OFF)/,
      in: "text",
    },
  ],
  tables: {
    declared: /@(Value|Csv|Method|Field|Enum)Source\s*\(([^(){}]{0,200}?\b(\w+s|value|textBlock)\s*=)?/,
    loop: /\bfor\s*\([^;():]{1,200}:/,
  },
  swallowedError:
    /\bcatch\s*\([^()]{0,200}\)\s*\{\s*\}|\bcatch\s*\((final )?((Runtime)?Exception|Throwable) \w+\)\s*\{\s*(continue|return( (null|0|true|""))?);\s*\}/,
};

/** Those that are neither public nor protected, and have no annotation, which a framework could find them by. */
function methods(source: Source): FunctionDefinition[] {
  const pattern =
    /^[ \t]*(?:(?:private|static|final|synchronized) )*(?:<[^(){};\n]{1,200}> )?(?!public|protected|default)[\w.]+(?:<[^(){};\n]{1,200}>)?(?:\[\])* ([a-z]\w*)\(/;
  return source.find(pattern).flatMap(({ 1: name = "", index: at }) => {
    const open = source.seek(at, "{;");
    const isMember = /\b(class|enum|record)\b/.test(source.blocks(at)[0]?.head ?? "");
    if (!isMember || source.code[open] !== "{" || !/[;{}]/.test(source.code.charAt(source.previous(at)))) return [];
    if (/^(main|(read|write)(Object\w*|Replace|Resolve))$/.test(name)) return [];
    return { name, at, spans: [{ start: at, end: source.matchingBracket(open) }] };
  });
}

function tests(source: Source): TestDeclaration[] {
  const found: TestDeclaration[] = [];
  const junit3 = /\bextends\s+TestCase\b/.test(source.code);
  let annotations = { start: 0, end: -1, test: false };
  const pattern = /@\s*([\w.]+)|\b(?:class|interface)\s+(\w+)|\b(\w+)\s*\(|[;{}]/;
  for (const { 0: whole, 1: annotation, 2: type, 3: method, index } of source.find(pattern)) {
    if (index < annotations.end) continue;
    const after = source.next(index + whole.length);
    if (annotation) {
      if (annotations.end < 0) annotations.start = index;
      annotations.test ||= /(^|\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/.test(
        annotation,
      );
      annotations.end = source.code[after] === "(" ? source.matchingBracket(after) : index;
      continue;
    }
    const start = annotations.end < 0 ? index : annotations.start;
    const lead =
      method && (annotations.test || (junit3 && method.startsWith("test"))) ? source.statementBefore(index) : undefined;
    // JUnit silently ignores a private or static method.
    const isTest =
      lead !== undefined && (annotations.test ? !/\b(private|static)\b/.test(lead) : /\bpublic\s+void$/.test(lead));
    annotations = { start: 0, end: -1, test: false };
    if (!type && !isTest) continue;
    const open = source.seek(index, "{;");
    const body = { start: open + 1, end: source.matchingBracket(open) };
    if (source.code[open] === "{")
      found.push({ name: type ?? method ?? "", start, end: body.end + 1, body, group: !isTest });
  }
  return found;
}
