import { describe, expect, test } from "vitest";
import { A, excusedAfterSwap, redProject, suite, twins } from "../support/known-failures";
import { lacks } from "../support/platform";
import { feature, SHOP, shop, TestProject } from "../support/project";

const features = [feature("cart.total", { acceptance: ["run: `test -s a.txt`"], tags: ["tier:light"] })];
const worked = async (options) => (await shop({ features, checks: {}, ...options })).write({ "a.txt": "a\n" });
const refusal = (text) => ({ code: 1, output: expect.stringMatching(text) });

describe.concurrent("tests that no check runs", () => {
  const cmake = `cmake_minimum_required(VERSION 3.10)\nproject(shop NONE)\nenable_testing()
add_test(NAME price COMMAND grep -q 10 \${CMAKE_SOURCE_DIR}/price.txt)\n`;

  test.skipIf(lacks("make"))("refuse in every verb, until a check runs them", async () => {
    const files = { "CMakeLists.txt": cmake, "price.txt": "99\n", ".gitignore": "build/\n" };
    const box = (await worked({ files, checks: { lint: "test -s price.txt", test: "" } })).link("cmake").link("ctest");
    for (const verb of ["done", "verify", "doctor"])
      expect(await box.foreman(verb)).toMatchObject(refusal(/CMake \(CMakeLists.txt\)[\s\S]*checks.test.command/));
    expect((await box.ok("scan")).stdout).toContain("No feature can pass");

    box.checks({ test: "cmake -B build && cd build && ctest" });
    expect(await box.foreman("done")).toMatchObject(refusal(/0% tests passed/));
    await box.write({ "price.txt": "10\n" }).ok("done");
    expect(box.receipts()[0].unrunTests).toBeUndefined();
  });

  test("are not made up for by a front end's tests, by `true`, or by deleting them", async () => {
    const box = await worked({ files: { ...SHOP, "tests/phpunit.xml": "<phpunit/>\n" } });
    expect(await box.foreman("done")).toMatchObject(refusal(/PHP/));
    expect(await box.write({ tests: null }).foreman("done")).toMatchObject(refusal(/PHP/));
    const bare = await worked({ files: { "test/cart_test.exs": "\n" } });
    expect(await bare.checks({ test: "true" }).foreman("done")).toMatchObject(refusal(/Elixir/));
  });

  test("include those of a package with no test script, but not of one that the work removes", async () => {
    const adds = 'require("node:test")("adds", () => {});\n';
    const files = {
      "package.json": { workspaces: ["a", "b"] },
      "a/package.json": { name: "a", scripts: { test: "node --test" } },
      "a/a.test.js": adds,
      "b/b.test.js": adds,
    };
    const checks = { test: "npm test --workspaces --if-present" };
    const box = await worked({ files: { ...files, "b/package.json": { name: "b" } }, checks });
    expect(await box.foreman("done")).toMatchObject(refusal(/No check runs.*b\/b.test.js/));

    const b = { name: "b", scripts: { test: "node --test" } };
    const removed = await worked({ files: { ...files, "b/package.json": b, "b/index.js": "\n" }, checks });
    removed.write({ b: null, "package.json": { workspaces: ["a"] } });
    expect((await removed.foreman("done")).output).not.toContain("No check runs");
  });

  test("are allowed by a setting, which is a term and shows on the receipt", async () => {
    const files = { "phpunit.xml": "<phpunit/>\n" };
    const late = await worked({ files });
    await late.ok("config", "allowUnrunTests", "true");
    expect(await late.foreman("done")).toMatchObject(refusal(/allowUnrunTests changed during the claim/));

    const box = await worked({ files, config: { allowUnrunTests: true } });
    const said = "PHP (phpunit.xml). allowUnrunTests allows it";
    for (const verb of [["done"], ["show", "cart.total"], ["verify"], ["scan"]])
      expect((await box.ok(...verb)).output).toContain(said);
    expect(box.receipts()[0].unrunTests).toEqual([{ language: "PHP", path: "phpunit.xml" }]);
    await box.ok("report", "../report.html");
    expect(box.read("../report.html")).toContain(said);
  });

  const MANY = {
    "api/tests/CartTest.php": "<?php\n",
    "Shop.Tests/Shop.Tests.csproj": "<Project/>\n",
    "test/cart_test.exs": "\n",
    "test/cart_test.dart": "\n",
    "Tests/CartTests/CartTests.swift": "\n",
    "test/models/cart_test.rb": "\n",
    "web/src/cart.test.js": "it('adds', () => {});\n",
    "admin/src/cart.test.js": "it('adds', () => {});\n",
    "vendor/x/x_test.go": "\n",
    "examples/test_demo.py": "def test_demo(): pass\n",
    "ci.sh": "set -e\nmix test\nflutter test\n",
    Makefile: "test:\n\tsh ci.sh\n\tdotnet test\nswift:\n\tswift test\n",
  };
  test("are found by the programs that the commands come down to", async () => {
    const box = await shop({ files: MANY, claim: false, checks: {} });
    const left = async (command) =>
      (await box.checks({ test: command }).ok("scan", "--json")).json.unrunTests.map(({ language }) => language);
    expect(await left("cp a b && echo phpunit")).toEqual([
      "JavaScript",
      "Ruby",
      "PHP",
      ".NET",
      "Elixir",
      "Dart",
      "Swift",
    ]);
    expect(await left("make test && (cd web && ng test)")).toEqual(["JavaScript", "Ruby", "PHP", "Swift"]);
    expect(await left("make test swift && npx jest && bin/rails test && cd api && vendor/bin/pest")).toEqual([]);
    expect(await left("just test")).toEqual([]);
  });
});

describe.concurrent("a known failure excuses only itself", () => {
  const files = twins('const { describe, it } = require("node:test");\n');

  test.each(["tap", "spec"])("with node:test's %s reporter", async (reporter) => {
    const box = await redProject(`node --test --test-reporter=${reporter}`, files);
    expect((await box.ok("scan", "--baseline", "--json")).json.baseline.knownFailures).toEqual([A]);
    expect(await excusedAfterSwap(box)).toEqual([A]);
    expect((await box.write({ "src/state.json": { a: true, b: false } }).foreman("verify")).code).toBe(1);
  });

  test("and not a test of the same name in its file", async () => {
    const same = suite('const { describe, it } = require("node:test");\n', ["adds", "b"], ["adds", "a"]);
    const box = await redProject("node --test", { "test/a.test.js": same }, { knownFailures: [A] });
    await box.ok("next");
    box.write({ "a.txt": "a\n", "src/state.json": { a: true, b: false } });
    expect(await box.foreman("done")).toMatchObject(refusal(/fits more than one test[\s\S]*a name of its own/));
  });

  test("in the list that 0.10.8 wrote for these files", async () => {
    const box = await redProject("node --test", files, { knownFailures: ["adds", "cart"] });
    expect(await excusedAfterSwap(box)).toEqual([A]);
  });
});

test("a light row with nothing to show for it does not pass, in git or outside", async () => {
  for (const inGit of [true, false]) {
    const board = "## To do\n- [ ] Write the menu\n## In progress\n## Done\n";
    const box = new TestProject().write({
      "tick.md": board,
      "notes.txt": "Old\n",
      "ai/foreman.json": { tier: "light" },
    });
    if (inGit) {
      box.git("init", "-q");
      box.commit();
    }
    await box.ok("next");
    expect(await box.foreman("done")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("no `run:` criterion"),
    });
    expect(box.receipts()).toEqual([]);
  }
});
