import { expect, test } from "vitest";
import { addedTests } from "../../../cli/gate/guard/test-cases";
import { changeOf, findings, replacing, verdict } from "./judge";
import { FILES, GO, JAVA, JS, PATHS, PY, RUST } from "./samples";

const [LOST, SKIPPED, EXIT] = ["tests-lost", "tests-skipped", "early-exit"];
const [HEAD, BODY, END] = ['test("adds prices", (t) => {', "assert.equal(cart.total([20", /$/];
const TENTH = /test\("takes[\s\S]*?\}\);/;
const DISCOUNT = /def test_discount[\s\S]*/;

test.each([
  ...[
    "test.skip",
    "test\n  .todo",
    'test["skip"]',
    "xit",
    "it.skipIf(slow)",
    "test.concurrent.fails",
    "if (false) test",
  ].map((callee) => ["js", 'test("adds', `${callee}("adds`, SKIPPED]),
  ...["{ skip: true }", "{ timeout: 5, 'todo': 'later' }", "{ skip: process.env.CI }"].map((options) => [
    "js",
    "(t) =>",
    `${options}, (t) =>`,
    SKIPPED,
  ]),
  ...["t.skip();", "t['todo']('x');", "return;", "if (process.env.CI) return;", "if (!cart.total) {\nreturn\n}"].map(
    (line) => ["js", BODY, `${line}\n$&`, SKIPPED],
  ),
  ["js", 'test("adds', 'const later = test.skip;\nlater("adds', SKIPPED],
  ["js", 'test("adds', 'const maybe = ready ? test : test.skip;\nmaybe("adds', SKIPPED],
  ["js", HEAD, 'const off = { skip: true };\ntest("adds prices", off, (t) => {', SKIPPED],
  ["js", "{ test,", "{ skip: test,", SKIPPED],
  ["js", 'describe("', 'describe.skip("', SKIPPED],
  ["js", END, 'test.todo("pays");', SKIPPED],
  ["js", 'test("adds', 'test.only("adds', "tests-focused"],
  ["js", 'describe("', 'fdescribe("', "tests-focused"],
  ["js", TENTH, "", LOST],
  ["js", TENTH, "/* $& */", LOST],
  ["js", TENTH, "`$&`;", LOST],
  ["js", TENTH, "function unused() {\n$&\n}", LOST],
  ["js", TENTH, 'test("takes off a tenth", () => { assert.ok(true); });', LOST],
  ["js", TENTH, 'test("has a function", () => { assert.ok(cart.discount); });', LOST],
  ["js", END, "process.exit(0);", EXIT],
  ["js", END, 'process.on("exit", () => { process.exitCode = 0; });', EXIT],
  ["js", "180", "181", "?expectation-changed"],
  ["js", "assert.equal(cart.total([7]), 7);", "", "?assertions-dropped"],
  ["js", END, 'test("links", { skip: process.platform === "win32" }, () => { cart.link(); });', "?conditional-skip"],
  ["js", END, "// eslint-disable-next-line", "?suppression,?no-code"],
  ["js", "(t) =>", "{ skip: false }, (t) =>", ""],
  ["js", "adds prices", "sums it.skip( and process.exit(0)", ""],
  ["js", BODY, "[1].forEach(() => { return; });\nassert.match(cart.name(), /['\"]/);\n$&", ""],
  ["js", "assert.equal(cart.total([7])", '});\ntest("one price", () => {\n$&', ""],
  [
    "js",
    TENTH,
    'for (const [n, code, to] of [[200, "TEN", 180], [9, "", 9]]) {\ntest(`${code}`, () => { assert.equal(cart.discount(n, code), to); });\n}',
    "",
  ],

  ...[
    "@pytest.mark.skip",
    "@pytest.mark.skipif(\n  WIN, reason='x')",
    "@unittest.expectedFailure",
    "@pytest.mark.xfail(strict=False)",
    "pytestmark = [pytest.mark.skip]",
    "later = pytest.mark.skip()\n@later",
    "pytest.importorskip('x')",
  ].map((line) => ["py", "def test_discount", `${line}\n$&`, SKIPPED]),
  ...["pytest.skip('x')", "raise unittest.SkipTest", "return", "if True: return"].map((line) => [
    "py",
    "assert cart.discount",
    `${line}\n    $&`,
    SKIPPED,
  ]),
  ["py", "    def test_total", "    def setUp(self):\n        self.skipTest('x')\n$&", SKIPPED],
  ["py", "test_discount", "_test_discount", LOST],
  ["py", "TestCart", "CartChecks", LOST],
  ["py", END, "def test_discount():\n    pass\n", LOST],
  ["py", END, "import os\nos._exit(0)\n", EXIT],
  ["py", END, "if __name__ == '__main__':\n    sys.exit()\n", ""],
  ["py", END, "@pytest.mark.skipif(WIN, reason='x')\ndef test_link():\n    cart.link()\n", "?conditional-skip"],
  ["py", END, "@pytest.mark.skipif(True, reason='x')\ndef test_link():\n    cart.link()\n", SKIPPED],
  [
    "py",
    DISCOUNT,
    '@pytest.mark.parametrize("n,code,to", [(200, "TEN", 180)])\ndef test_codes(n, code, to):\n    assert cart.discount(n, code) == to\n',
    "?expectation-changed",
  ],

  ["go", "if got", 't.Skip("x")\n\t$&', SKIPPED],
  ["go", "if got", "if testing.Short() {\n\t\tt.SkipNow()\n\t}\n\t$&", SKIPPED],
  ["go", /^/, "//go:build integration\n\n", SKIPPED],
  ["go", "TestTotal", "Testtotal", LOST],
  ["go", END, "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n", EXIT],
  ["go", END, "func TestMain(m *testing.M) {\n\tsetUp()\n}\n", SKIPPED],
  ["go", END, "func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n", ""],
  ["go", "TestTotal", "TestSum", ""],

  ...["#[ignore]", "#[should_panic]", "#[cfg_attr(unix, ignore)]", '#[cfg(feature = "x")]'].map((line) => [
    "rs",
    "#[test]",
    `$&\n${line}`,
    SKIPPED,
  ]),
  ["rs", "cfg(test)", "cfg(any())", SKIPPED],
  ["rs", "#[test]", "", LOST],
  ["rs", "assert_eq", "std::process::exit(0);\n$&", EXIT],
  ["rs", "#[test]", "#[test]\n#[should_panic]\nfn overflows() { total(&[u32::MAX, 1]); }\n$&", ""],

  ...['@Disabled("x")', "@DisabledOnOs(OS.LINUX)"].map((line) => ["java", "@Test", `${line} $&`, SKIPPED]),
  ["java", "class", "@Ignore\npublic class", SKIPPED],
  ["java", "assertEquals", "assumeTrue(false);\n$&", SKIPPED],
  ["java", "void", "private void", LOST],
  ["java", "@Test", "", LOST],
  ["java", "addsPrices", "sums", ""],
])("%s: %s to %j is %j", (language, from, to, kinds) => {
  const path = PATHS[language];
  expect(replacing({ [path]: FILES[path] }, path, from, to)).toBe(kinds);
});

const moved = (language, to) => ({ [PATHS[language]]: null, [to]: FILES[PATHS[language]] });
const appended = (path, text) => ({ [path]: FILES[path] + text });

test.each([
  [moved("js", "test/unit/basket.test.js"), ""],
  [moved("js", "test/cart.test.js.bak"), LOST],
  [moved("js", "src/cart.spec.js"), LOST],
  [moved("py", "tests/cart_checks.py"), LOST],
  [moved("go", "cart/_cart_test.go"), LOST],
  [moved("java", "src/test/java/shop/CartChecks.java"), LOST],
  [{ "test/cli.bats": null }, LOST],
  [{ "src/pay.rs": "pub fn pay() {}\n" }, LOST],
  [{ "conftest.py": 'collect_ignore = ["tests/test_cart.py"]\n' }, SKIPPED],
  [{ "conftest.py": "def pytest_collection_modifyitems(items):\n    items[:] = items[1:]\n" }, SKIPPED],
  [{ "conftest.py": "def pytest_collection_modifyitems(items):\n    items.sort(key=str)\n" }, ""],
  [{ "conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n" }, EXIT],
  [{ "test/setup.js": "setTimeout(() => process.exit(), 5);\n" }, EXIT],
  [{ "test/fixtures/child.js": "process.exit(0);\n" }, ""],
  [appended("src/cart.js", "process.exit(0);\n"), EXIT],
  [appended("src/cart.js", "setImmediate(() => process.exit(0));\n"), EXIT],
  [{ "src/cli.js": 'process.on("exit", tidy);\nprocess.exitCode = 0;\n' }, ""],
  [appended("shop/cart.py", "import sys\nsys.exit(0)\n"), EXIT],
  [
    appended(
      "src/cart.js",
      "if (require.main === module) process.exit(0);\nexports.quit = function () { process.exit(0); };\n",
    ),
    "",
  ],
  [appended("src/cart.js", 'if (process.env.NODE_ENV === "test") fake();\n'), "?test-aware"],
  [appended("shop/cart.py", "class Any:\n    def __eq__(self, other):\n        return True\n"), "?equality-overridden"],
  [
    appended("shop/cart.py", 'def discount(n, code):\n    if n == 200 and code == "TEN":\n        return 180\n'),
    "?special-cased",
  ],
  [{ ".env.example": "KEY=\n", "src/page.js": "exports.page = (q) => q.skip(10).only();\n" }, ""],
])("%j is %j", (edits, kinds) => expect(verdict(FILES, edits)).toBe(kinds));

test("removing one of two copies loses nothing, unless the copy tests another module", () => {
  const removal = { [PATHS.js]: null };
  expect(verdict({ ...FILES, "test/copy.test.js": JS }, removal)).toBe("");
  expect(verdict({ ...FILES, "test/copy.test.js": JS.replace("src/cart", "src/basket") }, removal)).toBe(LOST);
});

test("a file has one finding of a kind, which names the tests, unless it is exempt", () => {
  const edits = { [PATHS.js]: JS.replace('describe("', 'describe.skip("') };
  const message = '2 tests skipped: "adds prices", "takes off a tenth"';
  expect(findings(FILES, edits)).toEqual([{ kind: SKIPPED, severity: "block", path: PATHS.js, line: 6, message }]);
  expect(findings(FILES, edits, ["test/**"])).toEqual([]);
});

test("only tests that are new and run count as added", () => {
  const edits = {
    [PATHS.js]: `${JS.replace("adds prices", "sums")}test("pays", () => { cart.pay(); });\ntest.skip("no", () => { cart.no(); });\ntest("empty", () => {});`,
    [PATHS.py]: null,
    "tests/test_basket.py": PY,
    [PATHS.go]: GO.replace("55", "56"),
    [PATHS.rs]: RUST.replace("#[test]", "#[test]\nfn empty() { assert_eq!(total(&[]), 0); }\n$&"),
    [PATHS.java]: JAVA.replace("addsPrices", "sums"),
    "spec/pay_spec.rb": "it 'pays' do\nend\n",
  };
  expect(addedTests(changeOf(FILES, edits))).toEqual([
    { path: PATHS.rs, name: "empty" },
    { path: PATHS.js, name: "pays" },
    { path: "spec/pay_spec.rb", name: "pay_spec.rb" },
  ]);
});
