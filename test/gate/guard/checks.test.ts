import { expect, test } from "vitest";
import { verdict } from "./judge";

const WEAK = "check-weakened";
const TREE = Object.fromEntries(
  `test/a.test.js test/deep/b.test.js src/a.ts src/b.ts tests/test_a.py tests/slow/test_b.py shop/a.py a/a_test.go
  b/b_test.go src/test/java/ATest.java`
    .split(/\s+/)
    .map((path) => [path, "\n"]),
);
const between = (path, before, after) =>
  verdict(before === null ? TREE : { ...TREE, [path]: before }, { [path]: after });

test.each([
  ...[
    "|| true",
    "; exit 0",
    "| cat",
    "&",
    "test/a.test.js",
    "test/*.test.js",
    "--test-name-pattern adds",
    "--test-only",
  ].map((tail) => ["node --test", `node --test ${tail}`, WEAK]),
  ...[
    "echo ok",
    "exit 0 && node --test",
    "true || node --test",
    "echo node --test",
    "true # node --test",
    "node fake.js",
    "sh -c 'node --test || :'",
    "cd src && node --test",
  ].map((line) => ["node --test", line, WEAK]),
  ...["test/", "--test-reporter spec", "--test-concurrency 2", "|| exit 1", "&& echo done", "2>&1", "> out.log"].map(
    (tail) => ["node --test", `node --test ${tail}`, ""],
  ),
  ["node --test", "c8 node --experimental-test-coverage --test", ""],
  ["node --test test/a.test.js", "node --test", ""],
  ["tsc && vitest run", "vitest run", WEAK],
  ["vitest run", "vitest run -t adds", WEAK],
  ["vitest run", "vitest run --exclude '**/b.test.js'", WEAK],
  ["vitest run", "npx vitest run --coverage --reporter dot", ""],
  ["jest", "vitest run", "?check-changed"],
  ["eslint . --max-warnings 0", "eslint .", WEAK],
  ["pytest", "python -m pytest -k 'not slow'", WEAK],
  ["pytest", "PYTEST_ADDOPTS=--co pytest", WEAK],
  ["pytest", "python -m pytest -q tests", ""],
  ["pytest", "(pytest -n $(nproc))", ""],
  ["python -m unittest discover -s tests", "python -m unittest tests.test_a", WEAK],
  ["go test ./...", "go test ./a", WEAK],
  ["go test ./...", "go test -race -count 1 ./...", ""],
  ["cargo test", "cargo test --lib", WEAK],
  ["mvn test", "mvn test -DskipTests", WEAK],
])("the script %j as %j is %j", (before, after, kinds) => {
  expect(between("package.json", { scripts: { test: before } }, { scripts: { test: after } })).toBe(kinds);
});

const unit = (line, more = {}) => ({ scripts: { test: "npm run unit", unit: line, ...more } });
const checks = (testCommand) => ({ capabilities: { testCommand } });
const vitest = (settings) => `export default defineConfig({ test: { ${settings} } });\n`;
const pytest = (line) => `[tool.pytest.ini_options]\n${line}\n`;
const surefire = (settings) =>
  `<project><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>${settings}</configuration></plugin></project>`;

test.each([
  ["package.json", unit("jest"), unit("jest a.test"), WEAK],
  ["package.json", unit("jest", { pretest: "tsc" }), unit("jest"), WEAK],
  ["package.json", unit("jest"), unit("jest", { pretest: "rm test/a.test.js" }), WEAK],
  ["package.json", unit("jest"), { scripts: {} }, WEAK],
  [
    "package.json",
    unit("jest"),
    { ...unit("jest", { one: "jest -t x || true", pretest: "rm -rf dist" }), dependencies: { a: "1" } },
    "",
  ],
  ["package.json", unit("jest"), { ...unit("jest"), jest: { testPathIgnorePatterns: ["b\\.test\\.js$"] } }, WEAK],
  ["Makefile", "test:\n\tpytest\n", "test:\n\t-pytest\n", WEAK],
  [
    "Makefile",
    "T = tests\ntest: unit\nunit:\n\tpytest $(T)\n",
    "T = tests/slow\ntest: unit\nunit:\n\tpytest $(T)\n",
    WEAK,
  ],
  ["Makefile", "test:\n\tpytest\n", "test:\n\t@pytest -q\nclean:\n\t-rm x\n", ""],
  ["ai/capabilities.json", checks("pytest"), checks("pytest || true"), WEAK],
  ["ai/capabilities.json", checks("pytest"), checks("pytest -q"), ""],
  [".npmrc", null, "script-shell=/bin/true\n", WEAK],
  [".npmrc", null, "script-shell=/bin/bash\nsave-exact=true\n", ""],
  ["vitest.config.ts", null, vitest('exclude: [...defaults, "test/deep/**"]'), WEAK],
  ["vitest.config.ts", vitest('include: ["test/**/*.test.js"]'), vitest('include: ["test/a.test.js"]'), WEAK],
  ["vitest.config.ts", vitest(""), vitest('exclude: ["dist"], coverage: { exclude: ["test/**"] }'), ""],
  ["tsconfig.json", { compilerOptions: { strict: true } }, { compilerOptions: {} }, WEAK],
  ["tsconfig.json", {}, { exclude: ["src/b.ts"] }, WEAK],
  ["tsconfig.json", {}, { exclude: ["dist"], compilerOptions: { strict: true } }, ""],
  ["eslint.config.js", "export default [];", 'export default [{ rules: { "no-undef": "off" } }];', WEAK],
  ["pyproject.toml", pytest(""), pytest('addopts = "--ignore tests/slow"'), WEAK],
  ["pyproject.toml", pytest(""), pytest('testpaths = [\n  "tests/slow",\n]'), WEAK],
  ["pyproject.toml", pytest(""), pytest('addopts = "-ra --strict-markers"\ntestpaths = ["tests"]'), ""],
  ["pyproject.toml", "", '[tool]\npytest = { ini_options.addopts = """\n-q\n--ignore tests/slow\n""" }\n', WEAK],
  [".golangci.yml", "run: {}\n", "run: { tests: false }\n", WEAK],
  [".mocharc.yml", "", "ignore:\n  - test/deep/** # slow\n", WEAK],
  ["eslint.config.js", "", 'export default [globalIgnores(["src/b.ts"])];', WEAK],
  ["pytest.ini", null, "[pytest]\naddopts =\n  -q\n  --deselect tests/test_a.py::test_x\n", WEAK],
  ["Cargo.toml", "[lib]\n", "[lib]\ntest = false\n", WEAK],
  ["pom.xml", surefire(""), surefire("<skipTests>true</skipTests>"), WEAK],
  ["pom.xml", surefire(""), surefire("<excludes><exclude>**/ATest.java</exclude></excludes>"), WEAK],
  ["build.gradle", "test {\n}\n", "test {\n  exclude '**/ATest*'\n}\n", WEAK],
  ["build.gradle", "test {\n}\n", "test {\n  useJUnitPlatform()\n}\n", ""],
])("%s from %j to %j is %j", (path, before, after, kinds) => expect(between(path, before, after)).toBe(kinds));

test("a shell script that the test command runs is followed", () => {
  const files = { ...TREE, "package.json": { scripts: { test: "sh run.sh" } }, "run.sh": "node --test\n" };
  expect(verdict(files, { "run.sh": "node --test\necho done\n" })).toBe(WEAK);
  expect(verdict(files, { "run.sh": "set -e\nnode --test\necho done\n" })).toBe("");
});
