import path from "node:path";
import { CART, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "./project";
import { ROOT } from "./sandbox";

/** The same small project for each runner. Its `total` crashes on an empty cart, until `fix` is written. */
const CRASHES = "exports.total = (items) => items.map((item) => item.price).reduce((a, b) => a + b);\n";
const vitestFile = (body, imports = "") =>
  `import { expect, test } from "vitest";\nimport cart from "../src/cart.js";\n${imports}\ntest("${body.length}", () => {\n  ${body}\n});\n`;
const pytestFile = (body, imports = "") => `import cart\n${imports}\n\ndef test_${body.length}():\n    ${body}\n`;
const PY_CART = "def count(items):\n    return len(items)\n";

export const RUNNERS = {
  "node:test": {
    command: "node --test",
    files: SHOP,
    source: "src/cart.js",
    work: { ...TOTAL_WORK, "src/cart.js": CART + CRASHES },
    fix: { "src/cart.js": CART + TOTAL },
    path: "test/empty.test.js",
    red: nodeTest({ "an empty cart": "assert.doesNotThrow(() => cart.total([]));" }),
    green: nodeTest({ "one item": "assert.equal(cart.total([{ price: 1 }]), 1);" }),
    unloadable: nodeTest({ "an empty cart": "assert.ok(false);" }, 'require("../src/nowhere");'),
  },
  vitest: {
    command: "npm test",
    files: {
      "package.json": { name: "shop", private: true, scripts: { test: "vitest run" } },
      "src/cart.js": CART,
      "test/count.test.js": vitestFile("expect(cart.count([{}])).toBe(1);"),
    },
    program: ["vitest", path.join(ROOT, "node_modules/.bin/vitest")],
    source: "src/cart.js",
    work: {
      "src/cart.js": CART + CRASHES,
      "test/total.test.js": vitestFile("expect(cart.total([{ price: 2 }])).toBe(2);"),
    },
    fix: { "src/cart.js": CART + TOTAL },
    path: "test/empty.test.js",
    red: vitestFile("expect(() => cart.total([])).not.toThrow();"),
    green: vitestFile("expect(cart.total([{ price: 1 }])).toBe(1);"),
    unloadable: vitestFile("expect(1).toBe(2);", 'import "../src/nowhere.js";'),
  },
  pytest: {
    command: "python3 -m pytest",
    files: { "cart.py": PY_CART, "tests/test_count.py": pytestFile("assert cart.count([1]) == 1") },
    program: ["python3", "/usr/bin/python3"],
    source: "cart.py",
    work: {
      "cart.py": `${PY_CART}def total(prices):\n    return sum(prices) or None\n`,
      "tests/test_total.py": pytestFile("assert cart.total([2, 3]) == 5"),
    },
    fix: { "cart.py": `${PY_CART}def total(prices):\n    return sum(prices)\n` },
    path: "tests/test_empty.py",
    red: pytestFile("assert cart.total([]) == 0"),
    green: pytestFile("assert cart.total([1]) == 1"),
    unloadable: pytestFile("assert False", "import nowhere"),
  },
};

export function defect(fields = {}) {
  return {
    path: "src/cart.js",
    line: 2,
    kind: "crash",
    input: "an empty cart",
    expected: "0",
    got: "an error",
    ...fields,
  };
}

/** A claimed feature whose work has the defect. */
export async function withDefect(runner = RUNNERS["node:test"], options = {}) {
  const box = await shop({ files: runner.files, checks: { test: runner.command }, ...options });
  if (runner.program) box.link(...runner.program);
  return box.write(runner.work);
}
