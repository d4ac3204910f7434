import fs from "node:fs";
import { Sandbox } from "../../support/sandbox";

export const CRITERION = "total adds up the prices";
export const SOLUTION = "exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n";

const TEST = `const assert = require("node:assert");
require("node:test")("adds", () => assert.equal(require("../src/cart.js").total([2, 3]), 5));
`;

export const verdict = (met, reason = "The prices are summed", defects = []) => ({
  json: {
    criteria: [{ index: 1, met, evidence: [{ path: "src/cart.js", line: 1 }], reason, test: null }],
    vetoes: [],
    defects,
    concerns: [],
    contradicts: [],
    summary: reason,
  },
});

/** A repository in which one feature has been claimed and written, and waits for `done`. */
export async function finishedWork(config, files = {}, repository = new Sandbox(), folder = ".") {
  const box = repository
    .at(folder)
    .write({ "package.json": { name: "shop", scripts: { test: "node --test" } }, ...files });
  repository.git("init", "-q");
  await box.ok("init", "A shop");
  box.write({ "ai/foreman.json": config });
  await box.ok("add", "cart.total", "Total the cart", "--accept", CRITERION);
  box.commit();
  await box.ok("next");
  return box.write({ "src/cart.js": SOLUTION, "test/cart.test.js": TEST });
}

export function receipts(box) {
  const names = box.exists("ai/receipts") ? fs.readdirSync(box.path("ai/receipts")) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => box.json(`ai/receipts/${name}`));
}

export const statusOf = (box) => box.json("ai/feature_list.json").features[0].status;
