import path from "node:path";
import { expect, test } from "vitest";
import { A, excusedAfterSwap, redProject, suite, twins } from "../../support/known-failures";

const MOCHA = `node ${path.join(__dirname, "node_modules/mocha/bin/mocha.js")} --reporter dot`;

test("a known failure does not excuse its namesake in another file", async () => {
  const box = await redProject(MOCHA, twins(""));
  expect((await box.ok("scan", "--baseline", "--json")).json.baseline.knownFailures).toEqual([A]);
  expect(await excusedAfterSwap(box)).toEqual([A]);
});

test("a list by 0.10.8, which names only the describe, excuses no other test in it", async () => {
  const files = { "test/a.test.js": suite("", ["adds", "a"], ["counts", "b"]) };
  expect(await excusedAfterSwap(await redProject(MOCHA, files, { knownFailures: ["cart"] }))).toEqual([A]);
});
