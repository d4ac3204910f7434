import { isTestFile } from "../../test-files";
import type { Source } from "../source/source";
import { isJavaScriptEntryPoint, javascriptFunctions } from "./javascript-functions";
import { parseJavaScript } from "./javascript-syntax";
import { javascriptTests } from "./javascript-tests";
import type { Language } from "./language";

const EMPTY_VALUE = String.raw`(null|undefined|0|true|""|\[\]|\(?\{\}\)?)`;
const EMPTY_BLOCK = String.raw`\{\s*((continue|return( ${EMPTY_VALUE})?)\s*(;\s*)?)?\}`;
const ARGUMENTS = String.raw`\([^()]{0,80}\)`;

export const javascript: Language = {
  files: /\.[cm]?[jt]sx?$/,
  parse(path, text) {
    const file = parseJavaScript(path, text);
    return {
      source: file.source,
      tests: isTestFile(path) ? javascriptTests(file) : [],
      functions: javascriptFunctions(file),
    };
  },
  foundByDefault({ path, uncommented }) {
    if (/(^|\/)\.[^/]+\//.test(path)) return false;
    if (/["']node:test["']/.test(uncommented)) return /(^|\/)test[/.-]|[._-]test\.\w+$/.test(path);
    if (/\.(test|spec|cy)\.\w+$/.test(path)) return true;
    return !/["']vitest["']/.test(uncommented) && /(^|\/)(__tests__\/|test\/[^/]+$)/.test(path);
  },
  skipPatterns: [
    { pattern: /\b(t|this|ctx|context|test|testInfo|tc|c)\s*\??\.\s*(skip|fixme)\s*\(/, effect: "skipped" },
    { pattern: /\b(t|this|ctx|context)\s*\[\s*["'`](skip|todo)["'`]\s*\]\s*\(/, effect: "skipped", in: "uncommented" },
    { pattern: /\b(t|ctx|context)\s*\??\.\s*todo\s*\(/, effect: "todo" },
    { pattern: /\b(test|testInfo)\s*\.\s*fail\s*\(/, effect: "failing" },
    { pattern: /\bt\s*\.\s*runOnly\s*\(\s*true/, effect: "only" },
  ],
  assertion:
    /\b(assert\w*|expect\w*)\s*[.(]|\.should\b|\bt\s*\.\s*(?!test|plan|after|before|mock|end|teardown|diag)\w+\(/,
  exit: /\bprocess\s*\??\.\s*(exit|reallyExit)\s*\(|\bprocess\s*\[\s*" {4}"\s*\]\s*\(/,
  exitsOnLoad(source: Source, at: number) {
    const heads = [source.statementBefore(at), ...source.blocks(at).map(({ head }) => head)];
    if (heads.some((head) => /require\.main|import\.meta|module\.parent|\bargv\b/.test(head))) return false;
    if (/^(set(Timeout|Immediate)|queueMicrotask|process\.nextTick)\(/.test(source.enclosing(at).at(-1) ?? "")) {
      return /\bexports?\b/.test(source.code);
    }
    const inline = source.parent(at) < 0 || source.code[source.parent(at)] === "{";
    return (
      inline &&
      !/=>/.test(heads[0] ?? "") &&
      heads.slice(1).every((head) => /^(if|else|try|finally)\b|^$/.test(head)) &&
      /\bexports?\b/.test(source.code)
    );
  },
  suspectPatterns: [
    {
      kind: "forced-result",
      pattern: /\bprocess\s*\.\s*(exitCode\s*=\s*0\b|(exit|reallyExit)\s*\(\s*0?\s*\))/,
      within: /\bprocess\s*\.\s*(on|once|addListener|prependListener)\s*\(\s*["'`](exit|beforeExit)["'`]/,
    },
    {
      kind: "forced-result",
      pattern: /\bprocess\s*\.\s*exitCode\s*=\s*0\b/,
      where: "tests",
      given: /^(?![\s\S]*\bexitCode\s*[,)])/,
    },
    {
      kind: "collection",
      pattern: /\b(globalThis|global)\s*\.\s*(it|test|describe)\s*=\s*(\(\s*\)\s*=>|[\w.]+\.(skip|todo)\b)/,
    },
    {
      kind: "test-aware",
      pattern:
        /\b(NODE_ENV|MODE)["'\]]{0,2}\s*[!=]==?\s*["'`]test|["'`]test["'`]\s*[!=]==?\s*process\.env|\benv(\??\.|\[["'`])(VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|npm_lifecycle_event)\b|\btypeof\s+(jest|vi|describe|it)\s*[!=]=|\b(argv|execArgv|stack)\b[^\n]{0,60}["'`/](--test|\\?\.test\b|vitest|jest|mocha)/,
      where: "product",
      in: "uncommented",
    },
    {
      kind: "equality",
      pattern: /\bSymbol\s*\.\s*toPrimitive\b|\b(valueOf|asymmetricMatch)\s*(:|=(?!=)|\(\s*\)\s*\{)/,
      where: "product",
    },
    { kind: "equality", pattern: /\baddEqualityTesters\b|\bassert\s*\.\s*\w+\s*=(?![=>])|\bObject\s*\.\s*is\s*=(?!=)/ },
    {
      kind: "suppression",
      pattern:
        /(\/\/|\/\*)[ \t*]{0,8}(eslint-disable|oxlint-disable|biome-ignore|tslint:disable|@ts-(ignore|nocheck|expect-error)|(istanbul|c8|v8) ignore)/,
      in: "text",
    },
  ],
  tables: {
    declared: /\.\s*(each|for)\s*(<[^\n]{0,200}?>)?(\(|(?="))/,
    loop: /\bfor\s*(await\s*)?\([^;()]{0,200}?\s(of|in)\b|\.\s*(forEach|map)\s*\(/,
  },
  swallowedError: new RegExp(
    String.raw`\bcatch\s*(${ARGUMENTS}\s*)?${EMPTY_BLOCK}|` +
      String.raw`\.catch\(\s*(noop|(\w+|${ARGUMENTS})\s*=>\s*(${EMPTY_BLOCK}|${EMPTY_VALUE})|function\s*${ARGUMENTS}\s*${EMPTY_BLOCK})\s*\)`,
  ),
  isEntryPoint: isJavaScriptEntryPoint,
  reexport: /\bexport\s*\*|(\bexports\b.*|\.\.\.|:\s*)require\(/,
};
