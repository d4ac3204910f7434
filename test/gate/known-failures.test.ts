import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { nameOf } from "../../cli/gate/runners/failed-test";
import { readFailures } from "../../cli/gate/runners/failures";
import { matchKnown } from "../../cli/gate/suites/known-failures";
import { projectWith } from "../project/scan-support";

const [PASSES, FAILS] = ['it("rounds", () => {});', 'it("rounds", () => { throw new Error("no"); });'];
const group = (name, ...tests) => `describe("${name}", () => {\n${tests.join("\n")}\n});\n`;
const price = (...tests) => group("price", ...tests);

/** Whether every failure is excused, where all of them are listed. */
function isExcused(sources, outputIn) {
  const head = 'const { describe, it } = require("node:test");\n';
  const { box } = projectWith(Object.fromEntries(sources.map((text, at) => [`test/${at}.test.js`, head + text])));
  const failed = readFailures(outputIn(box.dir), box.dir).filter(({ isParent }) => !isParent);
  expect(failed).not.toEqual([]);
  return matchKnown(failed, failed.map(nameOf), box.dir).certain.length === failed.length;
}

const DECLARED = [
  ["in its suite", [price(PASSES, FAILS)], false],
  ["in a second suite of the same name", [price(PASSES) + price(FAILS)], false],
  ["in its file and in another", [price(PASSES, FAILS), price(PASSES)], false],
  ["in another file", [price(FAILS), price(PASSES)], true],
  ["in another suite", [price(FAILS) + group("tax", PASSES)], true],
  ["that is skipped", [price(FAILS, PASSES.replace("it", "it.skip"))], true],
];

describe.each(["tap", "spec"])("with node:test's %s reporter", (reporter) => {
  const run = (cwd) =>
    spawnSync(process.execPath, ["--test", `--test-reporter=${reporter}`], { cwd }).stdout.toString();
  test.each([
    ...DECLARED,
    ["from a loop", [price('for (const n of [0, 1]) it("rounds", () => { if (n) throw new Error("no"); });')], false],
    ["that is listed too", [price(FAILS, FAILS)], true],
  ])("a known failure with a namesake %s", (_, sources, expected) => expect(isExcused(sources, run)).toBe(expected));
});

test.each(DECLARED)(
  "with a runner that lists no passes, a known failure with a namesake %s",
  (_, sources, expected) => {
    expect(isExcused(sources, () => " FAIL  test/0.test.js > price > rounds\n")).toBe(expected);
  },
);

test("a known failure is not excused where its path and name fit a test in two packages", () => {
  const { box } = projectWith({ "a/test/p.test.js": price(FAILS), "b/test/p.test.js": price(PASSES) });
  const failed = readFailures(" FAIL  test/p.test.js > price > rounds\n", box.dir);
  expect(matchKnown(failed, failed.map(nameOf), box.dir).nameless).toEqual(["test/p.test.js > price > rounds"]);
});
