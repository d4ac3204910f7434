import { findRegions, quotedEnd, rawEnd, type Syntax } from "../source/mask";
import { Source } from "../source/source";
import type { FunctionDefinition, Language, TestDeclaration } from "./language";

const SYNTAX: Syntax = {
  // A lone quote is a lifetime.
  opener: /(?<line>\/\/)|(?<block>\/\*)|\b[bc]?r#{0,16}"|"|'(?=\\|[^'\n]'|[\ud800-\udbff].')/,
  literalEnd(text, at, opener) {
    if (opener === "'") return undefined;
    if (opener === '"') return quotedEnd(text, at + 1, '"', true);
    return rawEnd(text, at + opener.length, `"${opener.replace(/[^#]/g, "")}`);
  },
  nestedComments: true,
};

export const rust: Language = {
  files: /\.rs$/,
  parse(path, text) {
    const source = new Source(path, text, findRegions(text, SYNTAX));
    return { source, tests: tests(source), functions: functions(source) };
  },
  foundByDefault: ({ path }) => /(^|\/)(src|tests)\//.test(path),
  skipPatterns: [
    {
      pattern: /#\s*\[\s*ignore\b|#!?\[\s*cfg\s*\(\s*(any\s*\(\s*\)|false|FALSE|not\s*\(\s*test\s*\))/,
      effect: "skipped",
    },
    { pattern: /#\s*\[\s*cfg_attr\s*\((?=[^\]]{0,300}\bignore\b)/, effect: "skipped", conditional: true },
    {
      pattern: /#!?\[\s*cfg\s*\((?!\s*(test\s*\)|any\s*\(\s*\)|false|FALSE|not\s*\(\s*test\s*\)))/,
      effect: "skipped",
      conditional: true,
      declaration: true,
    },
    { pattern: /#\s*\[\s*should_panic\b/, effect: "panics" },
  ],
  assertion: /\b\w*assert\w*!?\s*\(/,
  exit: /\bprocess\s*::\s*exit\s*\(|^[ \t]*exit\s*\(/,
  exitsOnLoad: () => false,
  suspectPatterns: [
    {
      kind: "test-aware",
      pattern: /\bcfg!\s*\(\s*(not\s*\(\s*)?test\b|#\[\s*cfg\s*\(\s*not\s*\(\s*test\b/,
      where: "product",
    },
    {
      kind: "equality",
      pattern: /\bimpl\b[^{;\n]{0,80}\bPartialEq\b[^{;\n]{0,80}\bfor\b|\bmacro_rules!\s*assert(_eq|_ne)?\b/,
    },
    { kind: "suppression", pattern: /#!?\[\s*(allow|expect)\s*\(/ },
  ],
  tables: { row: /#\s*\[\s*(case(::\w+)?|test_case)\s*\(/, loop: /\bfor\b[^\n{]{1,200}?\sin\b/ },
  swallowedError:
    /\bErr\(_\w*\)\s*=>\s*(\{\s*\}|\(\))|\bif let Err\(_\w*\) =[^\n{]{1,200}\{\s*\}|^[ \t]*(?!let\b|return\b)\w[^\n=]{0,200}\.ok\(\);/,
};

/** Those that are not `pub`, have no attribute such as `#[no_mangle]`, and belong to no trait or macro. */
function functions(source: Source): FunctionDefinition[] {
  const pattern = /^[ \t]*(?:pub\([\w: ]+\)\s+)?(?:(?:const|async|unsafe)\s+)*fn\s+(\w+)(?=[(<])/;
  const isPlain = (head: string): boolean => /^(pub\S* )?mod\b|^impl\b(?![\s\S]*\bfor\b)/.test(head);
  return source.find(pattern).flatMap(({ 1: name = "", index: at }) => {
    // `write!` calls `write_fmt` without naming it.
    if (/^(main|write_fmt)$/.test(name) || source.code[source.previous(at)] === "]") return [];
    if (!source.blocks(at).every(({ head }) => isPlain(head))) return [];
    return { name, at, spans: [{ start: at, end: source.matchingBracket(source.seek(at, "{;")) }] };
  });
}

function tests(source: Source): TestDeclaration[] {
  const found: TestDeclaration[] = [];
  let attributes = { start: 0, end: -1, test: false };
  for (const { 0: whole, 1: keyword, 2: name = "", index } of source.find(
    /#\s*\[|\b(?:pub(?:\([\w ]+\))?\s+)?(?:async\s+)?(fn|mod)\s+(\w+)/,
  )) {
    if (index < attributes.end) continue;
    if (index !== attributes.end) attributes = { start: index, end: index, test: false };
    if (!keyword) {
      const close = source.matchingBracket(index + whole.length - 1);
      attributes.test ||= /^\s*(\w+::)*(\w*test|test_case|quickcheck)\b/.test(
        source.code.slice(index + whole.length, close),
      );
      attributes.end = source.next(close + 1);
      continue;
    }
    const open = source.seek(index + whole.length, "{;");
    if (source.code[open] !== "{" || (keyword === "fn" && !attributes.test)) continue;
    const body = { start: open + 1, end: source.matchingBracket(open) };
    found.push({ name, start: attributes.start, end: body.end + 1, body, group: keyword === "mod" });
  }
  return found;
}
