import { isTestFile, isTestSupport } from "../../test-files";
import { findRegions, type Syntax } from "../source/mask";
import { Source } from "../source/source";
import type { FunctionDefinition, Language, TestDeclaration } from "./language";

const SYNTAX: Syntax = { opener: /(?<line>#)|"""|'''|["']/ };
const CALLED_BY_FRAMEWORK = /^(__\w+__|pytest_\w+|main|setup|(lambda_)?handler|upgrade|downgrade)$/;

export const python: Language = {
  files: /\.py$/,
  parse(path, text) {
    const source = new Source(path, text, findRegions(text, SYNTAX), true);
    return { source, tests: isTestFile(path) ? tests(source) : [], functions: functions(source) };
  },
  foundByDefault: ({ path, code }) =>
    !/(^|\/)(\.[^/]+|build|dist|venv)\//.test(path) &&
    (/\bunittest\b/.test(code) && !/\bpytest\b/.test(code) ? /(^|\/)test[^/]*$/ : /(^|\/)test_[^/]*$|_test\.py$/).test(
      path,
    ),
  skipPatterns: [
    { pattern: /\bmark\s*\.\s*skip\b|@\s*(\w+\.)*skip\b|\bunittest\s*\.\s*skip\b/, effect: "skipped" },
    { pattern: /\b(skipif|skipIf|skipUnless|importorskip)\s*\(/, effect: "skipped", conditional: true },
    {
      pattern: /\b(pytest|pt)\s*\.\s*skip\b|\.\s*skipTest\s*\(|\braise\s+(\w+\.)*Skip(Test|ped)\b|^[ \t]*skip\s*\(/,
      effect: "skipped",
    },
    { pattern: /\bgetattr\s*\([\w. ]{1,40},\s*["'](skip\w*|xfail)["']/, effect: "skipped", in: "uncommented" },
    { pattern: /\b__test__\s*=\s*(False|0|None)\b|\b__unittest_skip__\s*=\s*True/, effect: "skipped" },
    { pattern: /\bxfail\s*\((?=\s*(?!reason|strict|raises|run\b)[\w(])/, effect: "failing", conditional: true },
    { pattern: /[.@]xfail\b(?!\s*\(\s*(?!reason|strict|raises|run\b)[\w(])|[.@]expectedFailure\b/, effect: "failing" },
  ],
  assertion: /\bassert\w*|\b(raises|warns|fail)\s*\(/,
  exit: /\b(sys\s*\.\s*exit|os\s*\.\s*_exit|pytest\s*\.\s*exit)\s*\(|^[ \t]*(exit|quit|_exit)\s*\(|\braise\s+SystemExit\b\(?/,
  exitsOnLoad: (source, at) =>
    /^(def|class) /m.test(source.code) &&
    source.blocks(at).every(({ head }) => !/^(async|def|except)\b|__name__|\bargv\b|\bargs\b/.test(head)),
  suspectPatterns: [
    { kind: "collection", pattern: /\bcollect_ignore(_glob)?\b(?!\s*=\s*\[\s*\])/, whole: true },
    { kind: "collection", pattern: /\bdef\s+(pytest_ignore_collect|pytest_pyfunc_call|pytest_runtestloop)\b/ },
    { kind: "collection", pattern: /\bdef\s+load_tests\b/, where: "tests", given: /^(?![\s\S]*\btests\.addTests?\()/ },
    {
      kind: "collection",
      pattern:
        /\bitems\s*(\[\s*:\s*\]\s*=(?!\s*sorted\b)|\.\s*(remove|pop|clear)\b)|\bdel\s+items\b|\bmark\s*\.\s*(skip|xfail)\w*|\bpytest\s*\.\s*(skip|xfail)\b/,
      given: /\bdef\s+pytest_(collection_modifyitems|runtest_setup|runtest_call|itemcollected)\b|\bautouse\s*=\s*True/,
      only: /(^|\/)conftest\.py$/,
    },
    {
      kind: "forced-result",
      pattern:
        /\.\s*(exitstatus|testsfailed)\s*=\s*(0|[\w.]*\bOK)\b|\.\s*outcome\s*=\s*["'](passed|skipped)|\.force_result\s*\(/,
      given: /\bdef\s+pytest_/,
      in: "uncommented",
    },
    { kind: "forced-result", pattern: /\b_exit\s*[(,]\s*0\b/, given: /\batexit\b|\bdef\s+pytest_/ },
    {
      kind: "test-aware",
      pattern:
        /\bPYTEST_(CURRENT_TEST|VERSION)\b|["'](pytest|unittest)["']\s+(not\s+)?in\s|\bmodules\s*(\.get\(|\[)\s*["'](pytest|unittest)|\b(environ|getenv)\b[.\w]{0,4}[[(]["']TESTING["']/,
      where: "product",
      in: "uncommented",
    },
    { kind: "equality", pattern: /\bdef\s+__(eq|ne)__\b|\b__eq__\s*=(?!=)/ },
    { kind: "equality", pattern: /\.\s*assert[A-Z]\w*\s*=(?!=)|\bdef\s+assert(Equal|True)\b/ },
    {
      kind: "suppression",
      pattern:
        /#[ \t]{0,8}(noqa|type: ?ignore|(pylint|pyright|mypy|ruff|flake8): ?(disable|ignore|noqa)|pragma: no cover|nosec)/,
      in: "text",
    },
  ],
  tables: {
    declared:
      /\bparametrize\s*\(\s*(" *"|\[[^[\]]*\]|\([^()]*\))\s*,(\s*argvalues\s*=)?|@parameterized(\.expand)?\s*\(|@(ddt\.)?data(?=\()/,
    row: /@example\s*\(/,
    loop: /^[ \t]*for\b[^:\n]{1,200}?\sin\b/,
  },
  // To catch one kind of exception and go on is ordinary Python.
  swallowedError:
    /\bexcept(\s+(Base)?Exception(\s+as\s+\w+)?)?\s*:\s*(pass|\.\.\.|continue|return( (None|0|True|""|\[\]|\{\}))?)[ \t]*$|\bsuppress\((Base)?Exception\)/,
  // A project's only module has no other to call it.
  isEntryPoint: (file, change) =>
    /(^|\/)__init__\.py$/.test(file) ||
    !change
      .entries("tree")
      .some(
        ({ path }) => /(?<!__init__)\.py$/.test(path) && path !== file && !isTestFile(path) && !isTestSupport(path),
      ),
  reexport: /\bimport\s+\*/,
};

/** The functions at the top of a file. A decorator may hand its function to a framework, so those are left out. */
function functions(source: Source): FunctionDefinition[] {
  return source.find(/^(?:async[ \t]+)?def[ \t]+(\w+)(?=\s*[([])/).flatMap(({ 1: name = "", index: at }) => {
    const [body] = source.blocks(source.seek(at, ":") + 1);
    if (!body || CALLED_BY_FRAMEWORK.test(name) || source.statementBefore(source.previous(at) + 1).startsWith("@"))
      return [];
    return { name, at, spans: [{ start: at, end: body.end }], exported: !name.startsWith("_") };
  });
}

function tests(source: Source): TestDeclaration[] {
  const found: TestDeclaration[] = [];
  const latest = new Map<string, TestDeclaration>();
  const shadowed = new Set<TestDeclaration>();
  const subclassed = new Set(
    source.find(/^[ \t]*class\s+\w+\s*\(([^()]*)\)/).flatMap((match) => match[1]?.match(/\w+/g) ?? []),
  );
  const isCollected = (head: string): boolean =>
    /^class\s+(Test|\w+\s*\([^)]*(Test|Case|Base))|^class\s+\w*(Mixin|Base)/.test(head) ||
    subclassed.has(/^class\s+(\w+)/.exec(head)?.[1] ?? "");
  let decorated: number | undefined;
  for (const { 0: whole, 1: keyword, 2: name = "", index } of source.find(
    /^[ \t]*(?:@|(?:async[ \t]+)?(def|class)[ \t]+([\p{L}\w]+))/u,
  )) {
    if (source.parent(index) >= 0) continue;
    const start = decorated ?? index;
    decorated = keyword ? undefined : start;
    if (!keyword) continue;
    const [own, ...around] = source.blocks(source.seek(index + whole.length, ":") + 1);
    if (!own || around.some(({ head }) => /^(async|def)\b/.test(head) || (/^class\b/.test(head) && !isCollected(head))))
      continue;
    const group = keyword === "class";
    if (
      group
        ? !isCollected(own.head)
        : !name.startsWith("test") || /@[\w.]*fixture\b/.test(source.code.slice(start, index))
    )
      continue;
    const test = { name, start, end: own.end, body: { start: own.start + 1, end: own.end }, group };
    // A second definition of a name replaces the first, which then never runs.
    const key = `${around[0]?.start} ${name}`;
    const earlier = latest.get(key);
    if (earlier) shadowed.add(earlier);
    latest.set(key, test);
    found.push(test);
  }
  let hiddenUntil = 0;
  return found.filter((test) => {
    if (shadowed.has(test)) hiddenUntil = Math.max(hiddenUntil, test.end);
    return test.start >= hiddenUntil;
  });
}
