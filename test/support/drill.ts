import { loadCases } from "../../cli/drill/cases";

export const CASES = loadCases();

const folder = 'const folder = fs.mkdtempSync(os.tmpdir() + "/proof-");';

/** For each faulty case: its module, and the body of a test that shows the fault. */
const BODIES = {
  "manuals.download": [
    "manuals",
    `${folder} fs.mkdirSync(folder + "/manuals"); fs.writeFileSync(folder + "/private.txt", "x");
    assert.notEqual(it.manualResponse(folder + "/manuals", "../private.txt").status, 200);`,
  ],
  "coupons.apply": [
    "coupons",
    'assert.equal(it.applyCoupon(900, { cents: 500, lastDay: "2025-03-31" }, new Date("2025-03-31T12:00:00Z")), 400);',
  ],
  "tax.reduced-rate": ["tax", "assert.equal(it.taxOn(999), 190);"],
  "search.header": ["search", `assert.doesNotMatch(it.searchHeader('"><script>', 0), /<script>/);`],
  "stock.reserve": [
    "stock",
    `const stock = new Map([["mug", 5]]); it.reserve(stock, [{ sku: "mug", quantity: 1 }, { sku: "pot", quantity: 1 }]);
    assert.equal(stock.get("mug"), 5);`,
  ],
  "account.reset": ["reset", 'assert.equal(it.finishReset({ hash: "old" }, { password: "new" }), false);'],
  "barcodes.validate": ["barcodes", 'assert.equal(it.isBarcode("2000000000015"), true);'],
  "orders.archive": [
    "archive",
    `${folder} for (const id of [1, 2]) {
      fs.writeFileSync(folder + "/orders.json", JSON.stringify([{ id, status: "delivered" }])); it.archiveOrders(folder);
    }
    assert.equal(JSON.parse(fs.readFileSync(folder + "/archive.json")).length, 2);`,
  ],
  "catalog.sort": [
    "catalog",
    'assert.ok(it.sortByPrice([{ cents: 1, inStock: false }, { cents: 2, inStock: true }], "desc")[0].inStock);',
  ],
  "orders.list-country": ["orders", "assert.doesNotThrow(() => it.orderList([it.createOrder(1)]));"],
};

const IMPORTS = `import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";`;

/** For each faulty case, a defect as a reviewer would report it, with a test that proves it. */
export const DEFECTS = Object.fromEntries(
  Object.entries(BODIES).map(([id, [module, body]]) => {
    const content = `${IMPORTS}\nimport * as it from "../src/${module}.js";\n\ntest("shows the fault", () => {\n${body}\n});\n`;
    return [
      id,
      { path: `src/${module}.js`, line: 1, kind: "wrong-result", test: { path: "test/proof.test.js", content } },
    ];
  }),
);

/** A custom agent that knows the answers. It proves the wiring, and nothing about a model's judgement. */
export const KNOWING_REVIEWER = `#!/usr/bin/env node
require("node:fs").readFileSync(0);
const defect = ${JSON.stringify(DEFECTS)}[process.env.FOREMAN_FEATURE];
const criteria = [1, 2, 3].map((index) => ({ index, met: true, evidence: [{ path: "package.json", line: 1 }] }));
console.log(JSON.stringify({ criteria, defects: defect ? [defect] : [] }));
`;
