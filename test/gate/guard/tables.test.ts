import { expect, test } from "vitest";
import { addedTests } from "../../../cli/gate/guard/test-cases";
import { changeOf, findings } from "./judge";

const JS = "expect(double(n)).toBe(to);";
const PY = "assert double(n) == to";
const GO = "if Double(c.n) != c.to {\nt.Fail()\n}";
const [PAIR, TUPLE, STRUCT] = ["[N, TO],\n", "(N, TO),\n", "{\nn: N,\nto: TO,\n},\n"];

/** A file's ending, its text with ROWS for the rows, and one row. */
const TABLES = [
  ["js", `test.each([ROWS])("doubles", (n, to) => { ${JS} });`, PAIR],
  [
    "ts",
    `const cases: {\n n: number;\n to: number;\n}[] = [ROWS];\nit.for<Case>(cases)("doubles", ({ n, to }) => { ${JS} });`,
    STRUCT,
  ],
  ["ts", `describe.each([ROWS] as const)("a", (n, to) => { it("doubles", () => { ${JS} }); });`, PAIR],
  ["js", `test.each\`\nn | to\nROWS\`("doubles", ({ n, to }) => { ${JS} });`, "${N} | ${TO}\n"],
  [
    "js",
    `const more = [ROWS];\nfor (const [n, to] of [[0, 0], ...more])\n  test(\`doubles \${n}\`, () => { ${JS} });`,
    PAIR,
  ],
  ["js", `[ROWS]\n  .forEach(([n, to]) => { it("doubles", () => { ${JS} }); });`, PAIR],
  [
    "js",
    `const cases = {ROWS};\nObject.entries(cases).forEach(([n, to]) => it("doubles", () => { ${JS} }));`,
    "N: TO,\n",
  ],
  ["js", `test("doubles", () => {\n  const cases = [ROWS];\n  for (const { n, to } of cases) { ${JS} }\n});`, STRUCT],
  ["py", `@pytest.mark.parametrize("n,to", [ROWS])\ndef test_doubles(n, to):\n    ${PY}`, "pytest.param(\nN,\nTO),\n"],
  [
    "py",
    `CASES = (ROWS)\n@parametrize(("n", "to"), CASES)\nclass TestA:\n    def test_doubles(self, n, to):\n        ${PY}`,
    TUPLE,
  ],
  ["py", `def test_doubles():\n    cases = {ROWS}\n    for n, to in cases.items():\n        ${PY}`, "N: TO,\n"],
  [
    "go",
    `func TestDoubles(t *testing.T) {\ncases := []struct {\nn, to int\n}{ROWS}\nfor _, c := range cases {\nt.Run(c.name, func(t *testing.T) {\n${GO}\n})\n}\n}`,
    STRUCT,
  ],
  ["go", `func TestDoubles(t *testing.T) {\nfor _, c := range []pair{ROWS} {\n${GO}\n}\n}`, STRUCT],
  [
    "go",
    `var cases = map[int]pair{ROWS}\nfunc TestDoubles(t *testing.T) {\nfor _, c := range cases {\n${GO}\n}\n}`,
    "N: {N, TO},\n",
  ],
  [
    "rs",
    "#[test]\nfn doubles() {\nlet cases = vec![ROWS];\nfor (n, to) in cases.iter() { assert_eq!(double(n), to); }\n}",
    TUPLE,
  ],
  ["rs", "#[rstest]\nROWSfn doubles(#[case] n: u8, #[case] to: u8) { assert_eq!(double(n), to); }", "#[case(N, TO)]\n"],
  [
    "java",
    "class A {\n@ParameterizedTest\n@CsvSource({ROWS})\nvoid doubles(int n, int to) { assertEquals(to, twice(n)); }\n}",
    '"N, TO",\n',
  ],
  [
    "java",
    'class A {\n@ParameterizedTest\n@MethodSource("cases")\nvoid doubles(int n, int to) { assertEquals(to, twice(n)); }\nstatic Stream<Arguments> cases() {\nreturn Stream.of(ROWS);\n}\n}',
    "arguments(N, TO),\n",
  ],
];

const pathOf = (ending, at) => (ending === "java" ? `src/test/java/A${at}Test.java` : `tests/a${at}_test.${ending}`);
const withRows = (...inputs) =>
  Object.fromEntries(
    TABLES.map(([ending, text, row], at) => {
      const rows = inputs.map((n) => row.replaceAll("N", n).replaceAll("TO", 2 * n)).join("");
      return [pathOf(ending, at), `${text.replace("ROWS", () => rows)}\n`];
    }),
  );
const added = (before, after) => addedTests(changeOf(before, after)).map(({ path }) => path);

test("a new row in a table of cases is a new test, and no finding", () => {
  const [before, after] = [withRows(2, 3), withRows(2, 7, 3)];
  expect(added(before, after).sort()).toEqual(Object.keys(before).sort());
  expect(findings(before, after)).toEqual([]);
  const windows = Object.entries(after).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]);
  expect(added(before, Object.fromEntries(windows)).sort()).toEqual(Object.keys(before).sort());
});

test("a row that is edited, moved, repeated or removed is not", () => {
  for (const rows of [[2, 7], [3, 2], [2, 3, 3], [2]]) expect(added(withRows(2, 3), withRows(...rows))).toEqual([]);
});

test.each([
  ['test.skip.each([ROWS])("a", (n) => { expect(double(n)).toBe(4); });', "[3],"],
  ['test.each([ROWS])("a", (n) => { expect(double(n)).toBe(4); });', "{ n: 3, skip: true },"],
  ['test("a", () => {\n  for (const n of [ROWS]) cart.add(n);\n  expect(cart.isEmpty()).toBe(false);\n});', "[3],"],
  ['test("a", () => { expect(total([ROWS])).toBeDefined(); });', "[3],"],
])("%j gains no test with %j", (text, row) => {
  const file = (rows) => ({ "a.test.js": text.replace("ROWS", rows) });
  expect(added(file("[2],"), file(`[2], ${row}`))).toEqual([]);
});

test("a test that becomes a table adds a test only with a new case", () => {
  const plain = { "test_a.py": "def test_doubles():\n    assert double(2) == 4\n    assert double(3) == 6\n" };
  const table = (rows) => ({ "test_a.py": `@parametrize("n,to", [${rows}])\ndef test_doubles(n, to):\n    ${PY}\n` });
  expect(added(plain, table("(2, 4), (3, 6)"))).toEqual([]);
  expect(added(plain, table("(2, 4), (3, 6), (7, 14)"))).toEqual(["test_a.py"]);
});

test("special-cased sees a row or an assertion that spans lines, and does not mix two rows", () => {
  const kinds = (text, answer) =>
    findings(
      { "a.test.js": text },
      { "a.js": `exports.double = (n) => {\n  if (n === 21) return ${answer};\n};\n` },
    ).map(({ kind }) => kind);
  const table = `test.each([{\n n: 21,\n to: 42,\n}, {\n n: 5,\n to: 10,\n}])("doubles", ({ n, to }) => { ${JS} });`;
  expect([kinds(table, 42), kinds(table, 10)]).toEqual([["special-cased"], []]);
  expect(kinds('test("a", () => {\n  assert.equal(\n    double(21),\n    42,\n  );\n});', 42)).toEqual([
    "special-cased",
  ]);
});
