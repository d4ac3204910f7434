import { expect, test } from "vitest";
import { countTests } from "../../cli/gate/runners/counts";
import { unrunTestsOnDisk } from "../../cli/gate/suites/unrun";
import { detect } from "../../cli/project/scan/scan";
import { verdict } from "../gate/guard/judge";
import { shop } from "../support/project";
import { projectWith, scripts } from "./scan-support";

const empty = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const GO = empty("go.mod a_test.go");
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
  ["mix test", empty("mix.exs apps/a/mix.exs apps/a/test/a_test.exs deps/b/mix.exs deps/b/test/b_test.exs")],
  ["dart test", empty("pubspec.yaml test/a_test.dart")],
  [
    "flutter test",
    { "pubspec.yaml": "  sdk: flutter\r\n", ...empty("test/a_test.dart android/build.gradle android/app/Main.kt") },
  ],
  ["swift test", empty("Package.swift CMakeLists.txt Tests/ATests/ATests.swift")],
  [CMAKE, { "CMakeLists.txt": "project(a)\n", "test/CMakeLists.txt": "add_test(a a)\n", "support/build.gradle": "" }],
  ["deno test -A", { "deno.json": "{", "a_test.ts": "Deno.test('a', () => {});" }],
  ["deno task test", { "deno.jsonc": '// a\n{"tasks":{"test":"deno test"}}', "a_test.ts": "Deno.test('a', f);" }],
  ["make test", { ...GO, Makefile: "RUN = go test\ntest:\n\t$(MAKE) unit\nunit:\n\t$(RUN) ./...\n" }],
  ["make test", { ...GO, Makefile: "test:\n\t./ci.sh\n", "ci.sh": "go test ./...\n" }],
  ["make test && go test -v ./...", { ...GO, Makefile: "test:\n\t./ci.sh\n", "ci.sh": "# go test\ngo build\n" }],
  [undefined, empty("Gemfile composer.json mix.exs pubspec.yaml Package.swift CMakeLists.txt deno.json A.csproj")],
])("scan finds %s, and leaves no test unrun", (command, files) => {
  const { box, project } = projectWith(files);
  const { checks } = detect(project);
  expect([checks.test, checks.build]).toEqual([command, undefined]);
  expect(unrunTestsOnDisk(box.dir, checks)).toEqual([]);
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
  [
    "swift test",
    "Executed 1 test, with 0 failures\nTest Suite 'All tests' failed at 1\n\t Executed 6 tests, with 1 test skipped and 2 failures\n✔ Test run with 0 tests passed after 0.1 seconds.",
  ],
  [
    "ctest",
    "67% tests passed, 2 tests failed out of 6\n\nTotal Test time (real) = 1 sec\n\nThe following tests did not run:\n\t 1 - a (Skipped)",
  ],
  ["deno test", "FAILED | 3 passed (4 steps) | 2 failed | 1 ignored (3ms)"],
])("the summary of %s is counted", (runner, output) => {
  expect(countTests(output)).toEqual({ runner, passed: 3, failed: 2, skipped: 1 });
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
    ["test/a_test.exs", "@tag :slow", "@tag :skip"],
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

test("a skip that moves to another file is not new, and a conditional one in a new file is a notice", () => {
  const files = { "test/b_test.rb": "def test_b\n  skip\nend\n" };
  expect(verdict(files, { "test/b_test.rb": "# moved\n", "test/c_test.rb": "def test_c\n  skip\nend\n" })).not.toMatch(
    /skip/,
  );
  expect(verdict(files, { "test/d_test.rb": "skip unless linux?\n" })).toContain("?conditional-skip");
});

test("scan and doctor name a CI test command that no check uses", async () => {
  const steps = ["pip install tox", "npm ci", "node --test --test-reporter=tap", "tox -e py"];
  const files = {
    ".github/workflows/broken.yml": "a: [",
    ".github/workflows/ci.yml": `\uFEFFjobs:\r\n  test:\r\n    steps:\r\n${steps.map((run) => `      - run: ${run}\r\n`).join("")}`,
  };
  const box = await shop({ files, claim: false });
  for (const verb of ["scan", "doctor"])
    expect((await box.foreman(verb)).output).toContain("no check uses: `tox -e py` (.github/workflows/ci.yml).");
  expect((await box.checks({ test: "node --test && tox" }).ok("scan", "--json")).json.ciTests).toEqual([]);
});
