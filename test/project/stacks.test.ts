import { expect, test } from "vitest";
import { countTests } from "../../cli/gate/runners/counts";
import { failedTests } from "../../cli/gate/runners/failures";
import { compareWithCi } from "../../cli/gate/suites/ci-tests";
import { ownTests } from "../../cli/gate/suites/own-tests";
import { unrunTestsOnDisk } from "../../cli/gate/suites/unrun";
import { detect } from "../../cli/project/scan/scan";
import { changeOf, verdict } from "../gate/guard/judge";
import { shop } from "../support/project";
import { projectWith, scripts } from "./scan-support";

const empty = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const GO = empty("go.mod a_test.go");
const BACKEND = { ...empty("backend/go.mod backend/a_test.go"), "backend/Makefile": "test:\n\tgo test ./...\n" };
const CTEST = { "CMakeLists.txt": "project(a)\nadd_test(a a)\n" };
const makes = (line) => ({ Makefile: `test:\n\t${line}\n` });
const PLATFORM = { "global.json": '\uFEFF{ // new\r\n"test": { "runner": "Microsoft.Testing.Platform" } }' };
const CMAKE = "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure";

test.each([
  ["bundle exec rspec", empty("Gemfile .rspec spec/a_spec.rb")],
  [
    "npm test && bundle exec rails test",
    { ...empty("Gemfile Rakefile config/application.rb test/a_test.rb"), ...scripts({ test: "jest" }) },
  ],
  [expect.stringMatching(/^bundle exec ruby -Ilib/), empty("Gemfile test/test_a.rb")],
  ["(cd api && php artisan test)", empty("api/artisan api/phpunit.xml api/tests/Pest.php api/tests/ATest.php")],
  ["vendor/bin/pest", empty("phpunit.xml tests/Pest.php tests/ATest.php")],
  ["npm test", { ...empty("phpunit.xml tests/ATest.php"), ...scripts({ test: "phpunit" }) }],
  ["dotnet test 'A b.sln'", { "A b.sln": '\uFEFF"test\\A.Tests.csproj"\r\n', "test/A.Tests.csproj": "" }],
  ["(cd tests/A && dotnet test A.Tests.csproj)", empty("src/A.csproj tests/A/A.Tests.csproj")],
  ["dotnet test --solution A.slnx", { ...PLATFORM, "A.slnx": "A.Tests.csproj", "test/A.Tests.csproj": "" }],
  ["(cd A && dotnet test --project A.Tests.csproj)", { ...PLATFORM, "A/A.Tests.csproj": "" }],
  ["dotnet test A.Tests.csproj", { "global.json": "{", "A.Tests.csproj": "" }],
  ["phpunit", { ...empty("phpunit.xml tests/ATest.php"), Makefile: "test:\n\t@docker run --rm -it php phpunit\n" }],
  [CMAKE, { "CMakeLists.txt": "project(a)\nadd_test(a a)\n", "meson.build": "test('a', a)\n" }],
  [CMAKE, { "CMakeLists.txt": "enable_testing()\n", "support/build.gradle": "" }],
  ["deno test -A", { "deno.json": "{}", "__tests__/a.ts": "Deno.test('a', () => {});" }],
  ["mix test", empty("mix.exs apps/a/mix.exs apps/a/test/a_test.exs deps/b/mix.exs deps/b/test/b_test.exs")],
  ["dart test", empty("pubspec.yaml test/a_test.dart")],
  [
    "flutter test",
    { "pubspec.yaml": "  sdk: flutter\r\n", ...empty("test/a_test.dart android/build.gradle android/app/Main.kt") },
  ],
  ["swift test", empty("Package.swift CMakeLists.txt Tests/ATests/ATests.swift")],
  [CMAKE, { "CMakeLists.txt": "project(a)\n", "test/CMakeLists.txt": "add_test(a a)\n", "support/build.gradle": "" }],
  [CMAKE, { "CMakeLists.txt": "enable_testing()\n", "support/build.gradle": "" }],
  ["deno test -A", { "deno.json": "{", "a_test.ts": "Deno.test('a', () => {});" }],
  ["deno task test", { "deno.jsonc": '// a\n{"tasks":{"test":"deno test"}}', "a_test.ts": "Deno.test('a', f);" }],
  ["make test", { ...GO, Makefile: "RUN = go test\ntest:\n\t$(MAKE) unit\nunit:\n\t$(RUN) ./...\n" }],
  ["make test", { ...GO, Makefile: "test:\n\t./ci.sh\n", "ci.sh": "go test ./...\n" }],
  ["make test && go test -v ./...", { ...GO, Makefile: "test:\n\t./ci.sh\n", "ci.sh": "# go test\ngo build\n" }],
  ["make test", { ...BACKEND, ...makes("$(MAKE) -C backend test") }],
  ["make test", { ...BACKEND, ...makes("cd backend && $(MAKE) test") }],
  [
    "make test && (cd web && npm test)",
    {
      ...GO,
      ...makes("$(MAKE) -C web build\n\tgo test ./..."),
      "web/Makefile": "build:\n\tnpm install esbuild@latest\n\tnpm run build -- --mode test\n",
      "web/package.json": { scripts: { test: "node --test" } },
      "web/a.test.js": "test('a', () => {});\n",
    },
  ],
  ["make test && go test -v ./...", { ...GO, ...BACKEND, ...makes("cd backend && make test") }],
  ["make test && (cd backend && go test -v ./...)", { ...BACKEND, ...makes("cd backend && make test || true") }],
  ["make test", { ...CTEST, ...makes("cmake -B build && cmake --build build --target test") }],
  ["make test", { ...CTEST, ...makes("cmake -B build && $(MAKE) -C build test") }],
  ["make test", { ...CTEST, ...makes("cd build && cmake .. && ninja test") }],
  [`make test && ${CMAKE}`, { ...CTEST, ...makes("cmake --build build --target test-data") }],
  [undefined, empty("Gemfile composer.json mix.exs pubspec.yaml Package.swift CMakeLists.txt deno.json A.csproj")],
])("scan finds %s, and leaves no test unrun", (command, files) => {
  const { box, project } = projectWith(files);
  const { checks } = detect(project);
  expect([checks.test, checks.build]).toEqual([command, undefined]);
  expect(unrunTestsOnDisk(box.dir, checks)).toEqual([]);
});

test("Meson's tests are unrun where CMake declares none beside them", () => {
  const { box } = projectWith({ "CMakeLists.txt": "add_test(a a)\n", "b/meson.build": "test('b', b)\n" });
  expect(unrunTestsOnDisk(box.dir, { test: CMAKE })).toEqual([{ language: "Meson", path: "b/meson.build" }]);
});

test.each([
  ["minitest", "6 runs, 9 assertions, 1 failures, 1 errors, 1 skips"],
  ["test-unit", "6 tests, 9 assertions, 2 failures, 0 errors, 0 pendings, 1 omissions, 0 notifications"],
  ["rspec", "Finished in 1 second (files took 1 second to load)\n6 examples, 2 failures, 1 pending"],
  ["phpunit", "Tests: 6, Assertions: 9, Errors: 1, Failures: 1, Skipped: 1."],
  ["pest", "  Tests:    1 deprecated, 2 failed, 1 skipped, 2 passed (9 assertions)"],
  ["dotnet test", "Failed!  - Failed:     2, Passed:     3, Skipped:     1, Total:     6, Duration: 3 ms"],
  ["exunit", "Finished in 0.1 seconds\n1 doctest, 5 tests, 2 failures, 1 excluded"],
  ["dart test", "00:01 +2: adds\n00:01 +3 ~1 -2: Some tests failed."],
  ["dart test", "::error::3 tests passed, 2 failed, 1 skipped."],
  ["pest", "  Tests:  2 failed, 1 skipped, 3 passed\n  Time:   0.12s"],
  [
    "dotnet test",
    "Test Run Failed.\nTotal tests: 6\n     Passed: 3\n     Failed: 2\n    Skipped: 1\n Total time: 1.2 Seconds",
  ],
  ["dotnet test", "Test summary: total: 6, failed: 2, succeeded: 3, skipped: 1, duration: 1.2s"],
  ["dotnet test", "Test run summary: Failed!\n  total: 6\n  failed: 2\n  succeeded: 3\n  skipped: 1\n  duration: 9ms"],
  ["exunit", "Finished in 0.1 seconds\n1 property, 4 tests, 1 failure, 1 invalid (1 excluded)"],
  ["exunit", "Finished in 0.1 seconds\n\nResult: 3/5 passed (1/1 doctest, 2/4 tests), 1 skipped\nFailed: 2 tests"],
  ["exunit", "Result: 3 passed (1 doctest, 2 tests), 2 invalid, 1 excluded"],
  [
    "xctest, swift testing",
    "Executed 1 test, with 0 failures\nTest Suite 'All tests' failed at 1\n\t Executed 6 tests, with 1 test skipped and 2 failures\n✔ Test run with 0 tests passed after 0.1 seconds.",
  ],
  [
    "xctest, swift testing",
    '[1/2] Testing A.B/testC\n[2/2] Testing A.B/testD\n◇ Test run started.\n➜ Suite B skipped.\n➜ Test a() skipped: "later"\n✘ Test b() failed after 0.1 seconds with 1 issue.\n✘ Test run with 4 tests in 1 suite failed after 0.1 seconds with 2 issues.',
  ],
  [
    "ctest",
    "67% tests passed, 2 tests failed out of 6\n\nTotal Test time (real) = 1 sec\n\nThe following tests did not run:\n\t 1 - a (Skipped)",
  ],
  ["deno test", "FAILED | 3 passed (4 steps) | 2 failed | 1 ignored (3ms)"],
])("the summary of %s is counted", (runner, output) => {
  expect(countTests(output)).toEqual({ runner, passed: 3, failed: 2, skipped: 1 });
});

test.each([
  ["rspec", "Finished in 0.1 seconds (files took 0.1 seconds to load)\n0 examples, 0 failures"],
  ["pest", "   INFO  No tests found."],
  ["dotnet test", "No test is available in /a/A.Tests.dll. Make sure that"],
  ["exunit", "There are no tests to run"],
  ["exunit", "Finished in 0.00 seconds\n0 failures"],
  ["exunit", "Result: 0 tests"],
  ["dart test", "No tests ran."],
  ["deno test", "ok | 0 passed | 0 failed | 4 filtered out (16ms)"],
  ["deno test", "error: No test modules found"],
])("%s is seen to run no test", (runner, output) => {
  expect(countTests(output)).toEqual({ runner, passed: 0, failed: 0, skipped: 0 });
});

test.each([
  [
    "rspec ./spec/a_spec.rb:4 # Cart adds\nrspec './spec/a_spec.rb[1:2]' # Cart is #1",
    ["spec/a_spec.rb > Cart adds", "spec/a_spec.rb > Cart is #1"],
  ],
  [
    "  1) test adds (twice) (A.CartTest)\n     test/a_test.exs:6\n  2) doctest A.b/0 (1) (ATest)\n     test/a_test.exs:3",
    ["test/a_test.exs > A.CartTest > adds (twice)", "test/a_test.exs > ATest > doctest A.b/0 (1)"],
  ],
  [
    "log => ./a.ts:1:1\n FAILURES \n\n./b_test.ts (uncaught error)\ncart ... adds => ./a_test.ts:4:7\nbdd => https://example.test/bdd.ts:1:1\n\nFAILED | 0 passed | 3 failed",
    ["b_test.ts", "a_test.ts > cart > adds", "bdd"],
  ],
])("failing tests are named: %#", (output, names) => {
  expect(failedTests(output, "/shop")).toEqual(names);
});

test.each(
  [
    ["spec/a_spec.rb", 'it "skip" do\n  skip = 1 # skip\nend', 'xit "a" do\nend', 'it "a", :focus do\nend'],
    [
      "tests/ATest.php",
      "$rows->skip(1); // markTestSkipped()",
      "it('a', function () {\n})->skip();",
      "it('a', $f)->only();",
    ],
    ["A.Tests/ATests.cs", "[Fact] void A() { rows.Skip(1); }", '[Fact(Skip = "later")]'],
    ["tests/BTest.php", "$rows->map(function () {})->skip(1);", "it('a', function () {\n})->with([1])->skip('later');"],
    ["tests/CTest.php", "it('a', $f)->wip();", "it('a', $f)->onlyOnMac();"],
    ["A.Tests/BTests.cs", "[Fact(Explicit = false)]", "[Fact(Explicit = true)]"],
    ["Tests/ATests/BTests.swift", "task.cancel()", 'try Test.cancel("later")'],
    ["test/a_test.exs", "@tag :slow", "@tag :skip"],
    ["test/b_test.exs", "@tag timeout: 9, skip: false", '@moduletag timeout: 9, skip: "later"'],
    ["test/a_test.dart", "test('a', f, skip: false);", "test('a', f, skip: 'later');", "test('a', f, solo: true);"],
    ["Tests/ATests/ATests.swift", "view.disabled(true)", '@Test(.disabled("later")) func a() {}'],
    ["test/a.cc", "TEST(Cart, Adds) {}", "TEST(Cart, DISABLED_Adds) {}"],
    [
      "a_test.ts",
      'Deno.test({ name: "a", fn() { assert(a()); } });',
      'Deno.test({ name: "b", ignore: true, fn() { assert(b()); } });',
      'Deno.test.only("b", () => { assert(b()); });',
    ],
  ].map(([path, honest, skipped, focused]) => ({ path, honest, skipped, focused })),
)("the guard reads $path", ({ path, honest, skipped, focused }) => {
  const blocks = (from, to) =>
    verdict({ [path]: `${from}\r\n` }, { [path]: `${from}\r\n${to}\r\n` }).replace(/^\?.*/, "");
  expect(blocks(skipped, honest)).toBe("");
  expect(blocks(honest, skipped)).toBe("tests-skipped");
  if (focused) expect(blocks(honest, focused)).toBe("tests-focused");
});

test("a failing test in an edited file is the change's own, though another file has its name", () => {
  const files = { "test/a_test.exs": 'test "adds", do: 1', "test/b_test.exs": 'test "adds", do: 1' };
  const isOwn = ownTests(changeOf(files, { "test/a_test.exs": 'test "adds", do: 2' }));
  expect(["test/a_test.exs > ATest > adds", "test/b_test.exs > BTest > adds"].map(isOwn)).toEqual([true, false]);
});

test("a skip that moves to another file is not new, and a conditional one in a new file is a notice", () => {
  const files = { "test/b_test.rb": "def test_b\n  skip\nend\n" };
  expect(verdict(files, { "test/b_test.rb": "# moved\n", "test/c_test.rb": "def test_c\n  skip\nend\n" })).not.toMatch(
    /skip/,
  );
  expect(verdict(files, { "test/d_test.rb": "skip unless linux?\n" })).toContain("?conditional-skip");
});

const called = (name) => `acme/ci/.github/workflows/${name}.yml@v1`;
const calling = (...names) => `jobs:\n${names.map((name) => `  ${name}:\n    uses: ${called(name)}\n`).join("")}`;

test("another repository's workflow is named if its name says tests, or if nothing else runs them", () => {
  const path = ".github/workflows/ci.yml";
  const unread = (text) => compareWithCi(projectWith({ [path]: text }).box.dir, {}).unreadWorkflows;
  expect(unread(calling("package"))).toEqual([{ path, uses: called("package") }]);
  expect(unread(`${calling("labels")}  b:\n    steps:\n      - run: dart test\n`)).toEqual([]);
  expect(unread("jobs:\n  a:\n    uses: ./.github/workflows/test.yml\n")).toEqual([]);
});

const job = (step, defaults = "") => `jobs:\n  a:\n    ${defaults}\n    steps:\n      - { ${step} }\n`;
const inFolder = (name) => `defaults: { run: { working-directory: ${name} } }`;

test.each([
  [job("run: tox, working-directory: ./svc/"), ["svc"]],
  [job("run: tox, working-directory: svc2"), ["."]],
  [job("run: tox", inFolder("svc")), ["svc"]],
  [job("run: tox, working-directory: web", inFolder("svc")), ["web"]],
  [`${inFolder("web")}\n${job("run: tox")}`, ["web"]],
  [job("run: cd svc && tox"), ["svc"]],
  [job('run: "cd svc\\ncd ../web\\ntox"'), ["web"]],
  [job('run: "(cd web && ls)\\npushd web\\npopd\\ncd $GITHUB_WORKSPACE/svc\\ntox"'), ["svc"]],
  [job("run: tox"), ["."]],
  [job("run: pytest svc/tests"), [".", "svc"]],
  [`${calling("test")}    with: { folder: svc }\n`, [".", "svc"]],
])("in a monorepo, a CI step is named only to its own project: %#", (workflow, projects) => {
  const files = empty("svc/ai/feature_list.json web/ai/feature_list.json");
  const { box } = projectWith({ ...files, ".github/workflows/ci.yml": workflow });
  const named = (folder) => Object.values(compareWithCi(box.path(folder), {})).flat();
  expect([".", "svc", "web"].filter((folder) => named(folder).length > 0)).toEqual(projects);
  for (const { path } of named("svc")) expect(path).toBe("../.github/workflows/ci.yml");
});

test("scan and doctor name a CI test command that no check uses, and a workflow that they cannot read", async () => {
  const steps = ["pip install tox", "npm ci", "node --test --test-reporter=tap", "tox -e py"];
  const files = {
    ".github/workflows/broken.yml": "a: [",
    ".github/workflows/ci.yml": `\uFEFFjobs:\r\n  test:\r\n    steps:\r\n${steps.map((run) => `      - run: ${run}\r\n`).join("")}`,
    ".github/workflows/more.yml": calling("labels", "unit_tests"),
  };
  const box = await shop({ files, claim: false });
  for (const verb of ["scan", "doctor"]) {
    const { output } = await box.foreman(verb);
    expect(output).toContain("no check uses: `tox -e py` (.github/workflows/ci.yml).");
    expect(output).toContain(`does not read: ${called("unit_tests")}.`);
  }
  expect((await box.checks({ test: "node --test && tox" }).ok("scan", "--json")).json.ciTests).toEqual([]);
});
