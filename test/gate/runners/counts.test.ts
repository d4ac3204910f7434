import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countTests, missingTool } from "../../../cli/gate/runners/counts";
import { Sandbox } from "../../support/sandbox";
import { fixture } from "./fixture";

const CAPTURED = [
  ["node-tap", "node:test", 2, 1, 2],
  ["node-spec", "node:test", 2, 1, 2],
  ["node-nomatch", "node:test", 0, 0, 5],
  ["node24-nomatch", "node:test", 0, 0, 0],
  ["node-empty-file", "node:test", 0, 0, 0],
  ["node-empty-spec", "node:test", 0, 0, 0],
  ["node-none", "node:test", 0, 0, 0],
  ["vitest", "vitest", 2, 1, 3],
  ["vitest-none", "vitest", 0, 0, 0],
  ["vitest-broken", "vitest", 0, 0, 0],
  ["jest", "jest", 2, 1, 2],
  ["jest-none", "jest", 0, 0, 0],
  ["mocha", "mocha", 2, 1, 1],
  ["mocha-none", "mocha", 0, 0, 0],
  ["playwright", "playwright", 2, 1, 1],
  ["playwright-none", "playwright", 0, 0, 0],
  ["bun", "bun", 2, 1, 2],
  ["bun-none", "bun", 0, 0, 0],
  ["pytest", "pytest", 2, 2, 2],
  ["pytest-q", "pytest", 2, 2, 2],
  ["pytest-none", "pytest", 0, 0, 0],
  ["pytest-deselected", "pytest", 0, 0, 0],
  ["unittest", "unittest", 2, 2, 2],
  ["unittest-none", "unittest", 0, 0, 0],
  ["unittest-none-3.12", "unittest", 0, 0, 0],
  ["go-v", "go test", 3, 1, 1],
  ["go-plain", "go test", 1, 1, 0],
  ["go-none", "go test", 0, 0, 0],
  ["cargo", "cargo test", 2, 1, 1],
  ["maven", "surefire", 2, 1, 1],
];

describe.each(CAPTURED)("%s", (name, runner, passed, failed, skipped) => {
  const output = fixture(name);
  const eachLine = (change) => output.split("\n").map(change).join("\n");

  test("is counted, in colour and with CRLF too", () => {
    for (const text of [output, eachLine((line) => `\x1b[32m${line}\x1b[0m\r`)]) {
      expect(countTests(text)).toEqual({ runner, passed, failed, skipped });
    }
  });

  test("is summed over runs in turn, and over interleaved packages", () => {
    const interleaved = eachLine((line) => `@shop/a:test: ${line}\npackages/b test: ${line}`);
    for (const text of [output + output, interleaved]) {
      expect(countTests(text)).toEqual({ runner, passed: 2 * passed, failed: 2 * failed, skipped: 2 * skipped });
    }
  });
});

test("different runners add up", () => {
  expect(countTests(fixture("pnpm-recursive") + fixture("pytest"))).toEqual({
    runner: "node:test, pytest",
    passed: 4,
    failed: 2,
    skipped: 2,
  });
});

test.each(["", "All 5 tests passed", "ok 1 - adds\n1..1", "3 failed", "ok\tdone"])(
  "%j is no known runner",
  (output) => {
    expect(countTests(output)).toBeUndefined();
  },
);

describe.each(["tap", "spec"])("the real node:test, reporting as %s", (reporter) => {
  const run = async (files) => {
    const box = new Sandbox().write(files);
    const { output } = await box.start("node", ["--test", `--test-reporter=${reporter}`]);
    return countTests(output, box.dir);
  };

  test("an emptied file is no test, but a script of assertions is", async () => {
    const counts = await run({
      "test/empty.js": "// assert(true)",
      "test/gutted.test.js": 'require("node:test"); const unused = () => assert(true);',
      "test/script.js": 'const assert = require("node:assert"); assert.equal(1, 1);',
    });
    expect(counts).toMatchObject({ passed: 1, failed: 0 });
  });

  test("tests and suites named after files still count", async () => {
    const source = `const { test, describe } = require("node:test");
      describe(__filename, () => { test("adds", () => {}); });
      test("cart.js", () => {}); test("/app.js", () => {}); test("loads test/a.js", () => {});`;
    expect(await run({ "a.test.js": source })).toMatchObject({ passed: 4 });
  });
});

const failure = (output) => ({ ended: "exited", exitCode: 127, output });

test("any shuffle of real lines gives whole, non-negative figures", () => {
  const lines = CAPTURED.flatMap(([name]) => fixture(name).split("\n"));
  const line = fc.oneof(fc.constantFrom(...lines), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 80, size: "max" }), (chosen) => {
      const { runner: _, ...figures } = countTests(chosen.join("\n")) ?? {};
      missingTool(failure(chosen.join("\n")));
      return Object.values(figures).every((figure) => Number.isSafeInteger(figure) && figure >= 0);
    }),
  );
});

test("no repeated fragment makes a pattern run away", () => {
  const lines = CAPTURED.flatMap(([name]) => fixture(name).split("\n")).filter(Boolean);
  fc.assert(
    fc.property(
      fc.constantFrom(...lines),
      fc.nat(40),
      fc.integer({ min: 1, max: 20 }),
      fc.boolean(),
      (line, at, length, broken) => {
        const long = line.slice(0, at) + (line.slice(at, at + length) || " ").repeat(broken ? 100 : 100_000);
        const output = `${long}\n`.repeat(broken ? 1000 : 1);
        const before = process.cpuUsage();
        countTests(output);
        missingTool(failure(output));
        return process.cpuUsage(before).user < 3_000_000;
      },
    ),
    { numRuns: 60 },
  );
});
