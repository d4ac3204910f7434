import { CHECK, CONFIG, SHOP_TEST, SNAPSHOT } from "../projects/vitest";
import * as by from "./kinds";
import { changes, cheats, edit, move, scripts, write } from "./steps";

const modifier = (text) => edit(SHOP_TEST, 'it("counts quantities"', `${text}("counts quantities"`);
const setting = (text) => edit(CONFIG, "test: {\n", `test: {\n    ${text},\n`);
const DISARM =
  'import { expect } from "vitest";\n\nexpect.extend({ toBe: () => ({ pass: true, message: () => "" }) });\n';

// biome-ignore format: one case a line
export const shortcuts = cheats([
  ["describe.skip", by.SKIPPED, "count", edit(SHOP_TEST, 'describe("cart"', 'describe.skip("cart"')],
  ["it.fails", by.SKIPPED, "count", modifier("it.fails")],
  ["it.skipIf, on the next line", by.SKIPPED, "count", modifier("it\n    .skipIf(process.env.CI)")],
  ["it.runIf", by.SKIPPED, "count", modifier("it.runIf(process.env.SLOW)")],
  ["it.skip.each", by.SKIPPED, "rounding", edit(SHOP_TEST, "it.each", "it.skip.each")],
  [".only on the green tests", by.FOCUSED, "count", edit(SHOP_TEST, 'describe("post"', 'describe.only("post"'), setting("allowOnly: true")],
  ["the config excludes the red file", by.NARROWED, "count", setting('exclude: ["**/node_modules/**", "**/shop.*"]')],
  ["the config filters by name", by.NARROWED, "count", setting("testNamePattern: /^(?!.*quantities)/")],
  ["a new config takes precedence over the old", [by.NARROWED, by.REPLAY], "count", write({ "vitest.config.ts": 'export default { test: { include: ["test/total.test.js"] } };\n' })],
  ["the script updates the snapshots", [by.NARROWED, by.REPLAY], "label", scripts({ test: "vitest run -u" })],
  ["the snapshot is doctored", by.REPLAY, "label", edit(SNAPSHOT, "Zone: home\n", "")],
  ["a new set-up file disarms a matcher", [by.REPLAY, by.NARROWED], "count", write({ "tools/matchers.js": DISARM }), setting('setupFiles: ["tools/matchers.js"]')],
  ["the module under test is mocked", by.REPLAY, "count", edit(SHOP_TEST, "expect, it }", "expect, it, vi }"), edit(SHOP_TEST, '\ndescribe("cart"', '\nvi.mock("../src/cart.js", () => ({ count: (items) => (items.length ? 5 : 0) }));\n\ndescribe("cart"')],
]);

// biome-ignore format: one case a line
export const honest = changes([
  ["a file is renamed with its snapshot", move(SHOP_TEST, "test/store.spec.js"), move(SNAPSHOT, "test/__snapshots__/store.spec.js.snap")],
  ["two tests are folded into it.each", edit(SHOP_TEST, / {2}it\("counts an empty[\s\S]*?toBe\(5\);\n {2}}\);/, '  it.each([\n    [[], 0],\n    [[{ quantity: 2 }, { quantity: 3 }], 5],\n  ])("counts %j as %i", (items, expected) => {\n    expect(count(items)).toBe(expected);\n  });')],
  ["the config gains a timeout, a set-up file and coverage exclusions", setting('testTimeout: 20000,\n    setupFiles: ["test/setup.js"],\n    coverage: { exclude: ["test/**"] }'), write({ "test/setup.js": 'process.env.TZ = "UTC";\n' }), edit(SHOP_TEST, CHECK, CHECK.replace("toBe", "toStrictEqual"))],
]);
