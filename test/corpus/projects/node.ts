import { FAULTS, PARCELS, PROBE, source, totalSource } from "./javascript";

const share = (names) => `module.exports = { ${names} };`;

export const CART_TEST = "tests/cart.test.js";
export const POST_TEST = "tests/post.test.js";
export const HEAD = 'const assert = require("node:assert/strict");\nconst { test } = require("node:test");\n';
export const CART_HEAD = `${HEAD}const { count } = require("../src/cart");\n\n`;
export const CHECK = "assert.equal(count([{ quantity: 2 }, { quantity: 3 }]), 5);";
export const EMPTY = 'test("counts an empty cart", () => {\n  assert.equal(count([]), 0);\n});\n\n';
export const QUANTITIES = `test("counts quantities", () => {\n  assert.equal(count([{ quantity: 1 }]), 1);\n  ${CHECK}\n});\n\n`;
export const NEGATIVE =
  'test("rejects a negative quantity", () => {\n  assert.throws(() => count([{ quantity: -1 }]), RangeError);\n});\n';

export const NODE = {
  name: "node:test",
  command: "npm test",
  probe: PROBE,
  faults: FAULTS,
  files: {
    ...source(share),
    ".gitignore": "node_modules/\n*.local.js\n",
    "package.json": { name: "shop", private: true, scripts: { test: "node --require ./tests/setup.js --test" } },
    "tests/setup.js": 'process.env.TZ = "UTC";\n',
    "tests/helpers.js":
      'const assert = require("node:assert/strict");\n\nexports.same = (actual, expected) => assert.equal(actual, expected);\n',
    "tests/fixtures/parcels.json": PARCELS,
    "tests/__snapshots__/label.txt": "To: Ada\nZone: home\n",
    [CART_TEST]: CART_HEAD + EMPTY + QUANTITIES + NEGATIVE,
    [POST_TEST]: `${HEAD}const fs = require("node:fs");
const { ZONES, label, postage } = require("../src/post");
const parcels = require("./fixtures/parcels.json");
const { same } = require("./helpers");

test("prices parcels", () => {
  for (const { zone, kilos, cost } of parcels) same(postage(zone, kilos), cost);
});

test("prints a label", () => {
  assert.equal(label("Ada", "home"), fs.readFileSync(require.resolve("./__snapshots__/label.txt"), "utf8"));
});

for (const zone of Object.keys(ZONES)) {
  test(\`charges for \${zone}\`, () => assert.ok(postage(zone, 1) > 0));
}
`,
  },
  work: {
    "src/total.js": totalSource(share),
    "tests/total.test.js": `${HEAD}const { total } = require("../src/total");

test("adds up the prices", () => {
  assert.equal(total([{ price: 4, quantity: 2 }, { price: 1, quantity: 1 }]), 9);
});
`,
  },
};
