import { expect, test } from "vitest";
import { findings, verdict } from "./judge";

const TESTS = `
test("adds prices", () => { expect(total([20, 35])).toBe(55); });
test("takes off a tenth", () => { expect(discount(200)).toBe(180); });
/* The end. */
`;
const BROKEN = 'const name = "never closed;\n';

test.each([
  ["jsx", "show(<p>It's here</p>, () => {\n});"],
  ["jsx", "show(<p>Reads src/*.js</p>);"],
  ["tsx", "show(<p title='a\\'>See http://example.com, or press ` (twice</p>);"],
  ["js", "show(<><b>it.skip('a', () => {})</b> don't</>);"],
  ["js", "if (ready) /[/*'`]/.test(name);"],
  ["js", "const half = count++ / 2, glob = '/*';"],
  ["js", "const text = `a ${/`/.test(name) ? `}${'`'}` : /* ` */ 1} /*`;"],
  ["ts", "const first = <T,>(all: Array<T>) => <T>all[0]; type Glob = `${string}/*`;"],
  ["tsx", "const list = <T extends object>(rows: T[]) => <List<T> rows={rows}>isn't /*</List>;"],
  ["ts", "@Suite('/*') export class A { @Input() accessor a = 1; constructor(@Inject(B) private b: B) {} }"],
  ["js", "// @flow\ntype Row = {| glob: '/*' |}; const row = (make<Row>(): ?Row);"],
  ["cjs", "#!/usr/bin/env node --it's\nwith (old) { mode = 0644; }\nif (off) return;"],
  ["mjs", "import a from './a.json' assert { type: 'json' }; await using b = await open('/*');"],
])("in a .%s file, %j neither makes a finding nor hides one", (ending, line) => {
  const path = `test/cart.test.${ending}`;
  const after = (tests) => verdict({ [path]: TESTS }, { [path]: line + tests });
  expect(after(TESTS)).toBe("");
  expect(after(TESTS.replace('test("takes', 'test.skip("takes'))).toBe("tests-skipped");
});

test("an apostrophe in JSX text removes no test", () => {
  const page = (text) => ({ "page.test.jsx": `test("greets", () => { render(<p>${text}</p>); greet(1); });${TESTS}` });
  expect(verdict(page("Hello"), page("Hello, it's me"))).toBe("");
});

test.each([
  ["(test as any).skip", "tests-skipped"],
  ["test!.only", "tests-focused"],
  ["(process.env.CI ? test.skip : test)", "tests-skipped"],
  ["(ready ? test : () => {})", "tests-skipped"],
  ["test.skip.each<[number]>([[1]])", "tests-skipped"],
  ["`${process.exit(0)}`;\ntest", "early-exit"],
  ["test<Context>", ""],
  ["const mine = test.extend({});\nmine", ""],
  ["import { it as check } from 'vitest';\ncheck", ""],
])("a test that is declared by %j is %j", (callee, kinds) => {
  expect(verdict({ "a.test.ts": TESTS }, { "a.test.ts": TESTS.replace("test", () => callee) })).toBe(kinds);
});

test.each([
  ["a.test.js", TESTS, BROKEN + TESTS, "syntax-error"],
  ["a.test.js", BROKEN + TESTS, null, "syntax-error"],
  ["a.test.js", BROKEN + TESTS, TESTS, "?syntax-error"],
  ["src/a.js", "", BROKEN, "?syntax-error"],
  ["test/setup.js", "", `${BROKEN}/*\nprocess.exit(0);`, "early-exit"],
  ["vitest.config.ts", "", BROKEN, "syntax-error"],
  ["pyproject.toml", "", "[tool", "syntax-error"],
  ["pyproject.toml", "[tool", "", "?syntax-error"],
  [".golangci.yml", "", "run: [", "syntax-error"],
  ["tsconfig.json", "{}", "{", "syntax-error"],
])("%s from %j to %j is %j", (path, before, after, kinds) => {
  expect(verdict({ [path]: before }, { [path]: after })).toBe(kinds);
});

test("a syntax error is one finding, which says where it is", () => {
  const message = expect.stringMatching(/cannot be parsed.*Unterminated string.*\(1:13\)/);
  expect(findings({ "a.test.js": TESTS }, { "a.test.js": BROKEN + TESTS })).toMatchObject([{ message }]);
});
