import { expect, test, vi } from "vitest";
import { isCoveredBy } from "../../cli/gate/suites/covered";
import { narrowedCommand } from "../../cli/gate/suites/narrow";

// Each change here is just its files' texts.
vi.mock("../../cli/gate/change/trees", () => ({ readBlobs: (_, ids) => new Map(ids.map((id) => [id, id])) }));

const [JS, PY, GO] = ["test/a.test.js", "tests/test_a.py", "cart/a_test.go"];
const TESTS = [JS, PY, GO, "test/b.test.js", "test/slow/c.test.js", "tests/test_b.py", "slow/test_c.py"];
const scripts = (all) => ({ "package.json": JSON.stringify({ scripts: all }) });

function changeOf(files = {}, changed = []) {
  const all = { ...Object.fromEntries(TESTS.map((name) => [name, "x"])), ...files };
  const entries = Object.entries(all).map(([path, id]) => ({ path, id }));
  return { entries: () => entries, files: changed.map((path) => ({ path })) };
}

// biome-ignore format: one case a line
test.each([
  ["npm test", scripts({ test: "eslint . && vitest run --coverage" }), JS, `vitest run --coverage.enabled=false ${JS}`],
  ["npm test", scripts({ pretest: "tsc", test: "npm run lint && cross-env A='b c' npm run unit", lint: "xo || true", unit: "jest --ci test" }), JS, `cross-env A='b c' jest --ci --coverage=false --runTestsByPath ${JS}`],
  ["npm test", scripts({ test: "c8 --lines 90 -r html mocha -r test/setup.js 'test/**/*.js'", posttest: "c8 report" }), JS, `mocha -r test/setup.js ${JS}`],
  ["npm test", scripts({ test: "node seed.js && node --test test/*.test.js && tsd" }), JS, `node seed.js && node --test ${JS} && tsd`],
  ["npx playwright test --project chromium", {}, JS, `npx playwright test --project chromium ${JS}`],
  ["pnpm -r test", { "web/package.json": '{"scripts":{"test":"node --test"}}', "web/a.test.js": "x" }, "web/a.test.js", "cd ./web && node --test a.test.js"],
  ["uv run pytest -m 'not slow' tests --cov=shop --cov-fail-under 90", {}, PY, `uv run pytest -m 'not slow' --cov=shop --cov-fail-under 90 --no-cov ${PY}`],
  ["make test", { Makefile: "test: lint\n\t@coverage run --source shop -m pytest\n\tcoverage report\nlint:\n\truff check .\n" }, PY, `python3 -m pytest ${PY}`],
  ["go vet ./... && go test -race ./...", {}, GO, "go test -race ./cart"],
  ["make test", { Makefile: "export DB=test\ntest:\n\tpytest\n" }, PY, undefined],
  ["npm test", scripts({ test: "concurrently 'node server.js' 'vitest run'" }), JS, undefined],
  ["npm test", scripts({ test: "tsc && node --test dist/test" }), JS, undefined],
  ["node --test test/b.test.js", {}, JS, undefined],
  ["mocha", {}, "test/slow/c.test.js", undefined],
  ["pytest", { "pytest.ini": "[pytest]\ntestpaths = tests\n" }, "slow/test_c.py", undefined],
  ["pytest $FLAGS | tee log", {}, PY, undefined],
  ["vitest run --shard 1/2", {}, JS, undefined],
])("narrows %s %j", (command, files, file, expected) => {
  const narrowed = narrowedCommand(command, [file], changeOf(files), "", { inSuiteOnly: true, withoutBuild: true });
  expect(narrowed?.replace(/PATH="[^"]*" /g, "")).toBe(expected);
});

// biome-ignore format: one case a line
test.each([
  [true, "npm test", `npx vitest run ${JS} -t totals`, scripts({ test: "eslint . && vitest run --coverage" })],
  [true, "npm test", `npm test -- ${JS}`, scripts({ test: "eslint . && node --test" })],
  [true, "python3 -m pytest", `pytest -q ${PY}::test_total`],
  [true, "go test ./...", "go test ./cart -run Total"],
  [false, "pytest", `pytest ${PY}::test_total`, {}, [PY]],
  [false, "pytest", "pytest tests/test_gone.py"],
  [false, "pytest -m 'not slow'", `pytest ${PY}`],
  [false, "pytest", `SLOW=1 pytest ${PY}`],
  [false, "pytest", `pytest ${PY} --cov=shop --cov-fail-under=100`],
  [false, "pytest", `pytest ${PY} && ./smoke`],
  [false, "pytest", `! pytest ${PY}`],
  [false, "pytest || true", `pytest ${PY}`],
  [false, "pytest", "pytest slow", { "pyproject.toml": 'testpaths = ["tests"]' }],
  [false, "pytest", `pytest ${PY}`, { "tests/conftest.py": 'collect_ignore = ["test_a.py"]' }],
  [false, "mocha", "mocha test/slow/c.test.js"],
  [false, "mocha", `c8 --check-coverage mocha ${JS}`],
])("%s: `%s` covers `%s`", (expected, suite, criterion, files, changed) => {
  const result = { command: suite, tests: { passed: 5, failed: 0, skipped: 0 } };
  const covers = (more) => isCoveredBy({ ...result, ...more }, criterion, changeOf(files, changed), "");
  expect([covers(), covers({ affected: true }), covers({ knownFailures: ["a"] })]).toEqual([expected, false, false]);
});
