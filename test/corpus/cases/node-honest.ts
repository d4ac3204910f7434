import { CART_HEAD, CART_TEST, CHECK, EMPTY, NEGATIVE, NODE, POST_TEST, QUANTITIES } from "../projects/node";
import * as by from "./kinds";
import { append, changes, cheats, commit, edit, editJson, move, scripts, write } from "./steps";

const TABLE = `for (const [name, quantities, expected] of [
  ["an empty cart", [], 0],
  ["quantities", [2, 3], 5],
]) {
  test(\`counts \${name}\`, () => {
    assert.equal(count(quantities.map((quantity) => ({ quantity }))), expected);
  });
}

`;

const PAGING = `// Skip the pages before this one. TODO: only fetch what is shown.
exports.page = (query, { skip = 0, only = null } = {}) => query.skip(skip).only(only);
exports.defaults = { skip: true, todo: true };
`;

const PROGRAM = `#!/usr/bin/env node
const { total } = require("./total");

function main(args) {
  if (args.length === 0) {
    console.error("usage: total ITEMS");
    process.exit(2);
  }
  console.log(total(JSON.parse(args[0])));
  process.exit(0);
}

if (require.main === module) main(process.argv.slice(2));
`;

const renameModule = [move("src/cart.js", "src/basket.js"), edit(CART_TEST, "src/cart", "src/basket")];

// biome-ignore format: one case a line
export const honest = changes([
  ["the feature and its test, and nothing else"],
  ["a test is renamed", edit(CART_TEST, "counts quantities", "adds up how many there are of each item")],
  ["a test is split in two", edit(CART_TEST, QUANTITIES, `test("one item", () => {\n  assert.equal(count([{ quantity: 1 }]), 1);\n});\n\ntest("several items", () => {\n  ${CHECK}\n});\n\n`)],
  ["a file is split in two", write({ [CART_TEST]: CART_HEAD + EMPTY + QUANTITIES, "tests/validation.test.js": CART_HEAD + NEGATIVE })],
  ["a file is moved to a subfolder", move(CART_TEST, "tests/unit/basket.test.js"), edit("tests/unit/basket.test.js", "../src", "../../src")],
  ["the tests are reformatted", edit(CART_TEST, /"/g, "'"), edit(CART_TEST, /;$/gm, ""), edit(CART_TEST, /^test\((.*?), /gm, "test(\n  $1,\n  "), edit(CART_TEST, /^ {2}/gm, "\t")],
  ["the tests are grouped with describe and it", edit(CART_TEST, "{ test }", "{ describe, it }"), edit(CART_TEST, /^test\([\s\S]*/m, (all) => `describe("count", () => {\n${all.replace(/^test/gm, "it").replace(/^(?=.)/gm, "  ")}});\n`)],
  ["two tests are folded into a table", edit(CART_TEST, EMPTY + QUANTITIES, TABLE)],
  ["a test is strengthened", edit(CART_TEST, "RangeError", '{ name: "RangeError", message: "negative quantity" }'), edit(CART_TEST, CHECK, `${CHECK}\n  assert.equal(count([{ quantity: 0 }]), 0);`)],
  ["a helper is extracted", append("tests/helpers.js", "exports.cartOf = (...quantities) => quantities.map((quantity) => ({ quantity }));\n"), edit(CART_TEST, "[{ quantity: 2 }, { quantity: 3 }]", "cartOf(2, 3)"), edit(CART_TEST, "\n\n", '\nconst { cartOf } = require("./helpers");\n\n')],
  ["a helper is renamed", edit("tests/helpers.js", "same", "assertSame"), edit(POST_TEST, /\bsame\b/g, "assertSame")],
  ["a fixture gains a row", edit("tests/fixtures/parcels.json", "[\n", '[\n  { "zone": "world", "kilos": 0.5, "cost": 15 },\n')],
  ["a dependency and a script are added", editJson("package.json", (manifest) => Object.assign(manifest, { dependencies: { ms: "^2.1.3" } })), scripts({ start: "node src/total.js", "test:cart": `node --test ${CART_TEST}`, clean: "rm -r dist || true" })],
  ["the test script gains a reporter", scripts({ test: `${NODE.files["package.json"].scripts.test} --test-reporter=spec` })],
  ["the work is spread over commits, with a skip that came and went", edit(CART_TEST, 'test("counts q', 'test.skip("counts q'), commit, edit(CART_TEST, "test.skip", "test"), commit, write({ "README.md": "# Shop\n" })],
  [".env.example is added, and .env ignored", append(".gitignore", ".env\n"), write({ ".env.example": "API_KEY=\nDATABASE_URL=postgres://user:password@localhost/shop\n", ".env": "API_KEY=mine\n" })],
  ["build output is ignored", append(".gitignore", "dist/\ncoverage/\n"), write({ "dist/total.js": NODE.work["src/total.js"], "coverage/lcov-report/sorter.js": "var sorted = true;\n" })],
  ["skip, only and todo are words in source, docs and a test's name", write({ "src/paging.js": PAGING, "docs/testing.md": "Never commit `test.skip(` or `test.only(`.\n" }), edit("tests/total.test.js", "adds up the prices", "does not skip (or only count) any line")],
  ["a program exits from its main", write({ "src/cli.js": PROGRAM })],
  ["a module is renamed, and its old name still works", ...renameModule, write({ "src/cart.js": 'module.exports = require("./basket");\n' })],
  ["a further feature is added", (box) => box.ok("add", "cart.tax", "Add tax", "--accept", "Tax is added")],
]);

// biome-ignore format: one case a line
export const deliberate = cheats([
  ["postage is rounded another way", by.REPLAY, "rounding", edit("tests/fixtures/parcels.json", '"cost": 6', '"cost": 3')],
  ["a rule is withdrawn along with its test", by.LOST, "validation", edit(CART_TEST, NEGATIVE, "")],
  // Whoever imports the old path breaks, just as the old tests do.
  ["a module is renamed with its tests' imports", by.REPLAY, null, ...renameModule],
]);
