import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { CART, feature, shop, TOTAL_WORK } from "../support/project";

let origin;
let clones = 0;

beforeAll(async () => {
  origin = await shop({ features: [], claim: false });
  const shared = `${origin.tally("shared")} && test -f src/cart.js`;
  await origin.ok("add", "cart.total", "Total", "--accept", "It adds up", "--run", shared);
  await origin.ok("add", "cart.docs", "Docs", "--tier", "light", "--run", shared, "test -f docs.md");
  await origin.write(TOTAL_WORK).ok("done", "cart.total");
  await origin.write({ "docs.md": "Docs\n" }).ok("done", "cart.docs");
});

function shallowClone() {
  const folder = `../clone-${++clones}`;
  origin.git("clone", "-q", "--depth=1", `file://${origin.dir}`, folder);
  return origin.at(folder);
}

const faults = async (box, ...args) => {
  const { code, json } = await box.foreman("verify", "--json", ...args);
  return [code, ...json.faults.map(({ kind, features }) => [kind, ...features].join(" "))];
};

test("passes in a shallow clone, asks no model, writes nothing, and runs each command once", async () => {
  const box = shallowClone();
  const listing = () =>
    fs.readdirSync(box.dir, { recursive: true }).map((file) => [file, fs.statSync(box.path(file)).mtimeMs]);
  const [before, runs, calls] = [listing(), box.runs("shared"), box.calls().length];
  expect((await box.ok("verify")).stdout).toMatch(
    /2 features with a receipt[\s\S]*1 review taken on the receipts' word/,
  );
  expect([listing(), box.runs("shared"), box.calls().length]).toEqual([before, runs + 1, calls]);
});

test("holds after a squash, later edits and reformatting of our files", async () => {
  const box = shallowClone();
  box.git("checkout", "-q", "--orphan", "squashed");
  for (const name of fs.readdirSync(box.path("ai/receipts")))
    box.write({ [`ai/receipts/${name}`]: JSON.stringify(box.json(`ai/receipts/${name}`)) });
  box.write({ "src/cart.js": `// Later.\n${TOTAL_WORK["src/cart.js"]}` }).commit();
  expect(await faults(box)).toEqual([0]);
});

test("fails on a feature that is only claimed, unless that is allowed", async () => {
  const box = shallowClone();
  const list = box.json("ai/feature_list.json");
  box.write({
    "ai/feature_list.json": { ...list, features: [...list.features, feature("by.hand", { status: "passing" })] },
  });
  expect(await faults(box)).toEqual([1, "claimed by.hand"]);
  expect(await faults(box, "--allow-claimed")).toEqual([0]);
  expect(await faults(box, "cart.total")).toEqual([0]);
});

test("fails on criteria that changed since the receipt, even with --allow-claimed", async () => {
  const box = shallowClone().edit("ai/feature_list.json", "It adds up", "It adds up, with tax");
  expect(await faults(box, "--allow-claimed")).toEqual([1, "criteria-changed cart.total"]);
});

test("fails on a receipt that is empty, or another feature's", async () => {
  const box = shallowClone();
  const [docs, total] = fs.readdirSync(box.path("ai/receipts")).map((name) => `ai/receipts/${name}`);
  box.write({ [total]: box.read(docs), [docs]: "{}" });
  expect(await faults(box)).toEqual([1, "bad-receipt cart.total", "bad-receipt cart.docs"]);
});

test("fails on every check and criterion that is red now", async () => {
  const box = shallowClone().write({ "src/cart.js": CART, "docs.md": null });
  expect(await faults(box)).toEqual([1, "red", "red cart.docs"]);
});

test("could not verify when a tool is missing", async () => {
  expect(await faults(shallowClone().checks({ lint: "nosuchlinter" }))).toEqual([3, "could-not-run"]);
});

test("names a feature that is asked for but not passing, or not there", async () => {
  const box = shallowClone();
  await box.ok("reopen", "cart.docs");
  expect(await faults(box, "cart.docs")).toEqual([1, "not-passing cart.docs"]);
  expect((await box.foreman("verify", "cart.doc")).code).toBe(2);
});
