import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { receiptName } from "../../cli/tasks/receipts";
import { CART, feature, listOf, shop, TOTAL_WORK } from "../support/project";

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
  expect((await box.ok("verify")).stdout).toMatch(/2 features with a receipt[\s\S]*1 review read from the receipts/);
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

test("fails on a feature that is unverified, unless that is allowed", async () => {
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

test("a criterion that selects no test is red", async () => {
  const box = shallowClone();
  const none = feature("none", { status: "passing", acceptance: ["run: `node --test --test-name-pattern=nothing`"] });
  box.write({ "ai/feature_list.json": listOf([none]) });
  expect(await faults(box, "--allow-claimed")).toEqual([1, "red none"]);
});

test("a critical receipt needs two vendors, or one and a person's approval of that tree", async () => {
  const box = shallowClone().write({ "ai/receipts": null });
  const receipt = { ...origin.receipts().find(({ reviews }) => reviews.length > 0), tier: "critical" };
  const [review] = receipt.reviews;
  const acceptance = receipt.criteria.map(({ text }) => text);
  const total = feature("cart.total", { status: "passing", acceptance, tags: ["tier:critical"] });
  box.write({ "ai/feature_list.json": listOf([total]) });
  const withReceipt = (fields) =>
    faults(box.write({ [`ai/receipts/${receiptName(total, "critical")}`]: { ...receipt, ...fields } }));
  const approval = { by: "Test", at: receipt.verifiedAt, tree: receipt.tree, terms: "" };
  expect(await withReceipt({ reviews: [review, review] })).toEqual([1, "bad-receipt cart.total"]);
  expect(await withReceipt({ approval: { ...approval, tree: "other" } })).toEqual([1, "bad-receipt cart.total"]);
  expect(await withReceipt({ approval })).toEqual([0]);
  expect(await withReceipt({ reviews: [review, { ...review, vendor: "other" }] })).toEqual([0]);
});

test("--mark sets what is broken to needs_review, with a note, and voids its receipt", async () => {
  const box = shallowClone().write({ "docs.md": null });
  const { code, json } = await box.foreman("verify", "--mark", "--json");
  expect([code, json.marked]).toEqual([1, ["cart.docs"]]);
  expect([box.status("cart.docs"), box.status("cart.total")]).toEqual(["needs_review", "passing"]);
  expect(box.json("ai/feature_list.json").features[1].notes).toMatch(/Needs review: .*test -f docs.md/);
  expect(box.receipts().map(({ feature }) => feature)).toEqual(["cart.total"]);
});

test("reports to JUnit and GitHub, where a check's output stays text", async () => {
  const box = shallowClone().checks({ lint: "printf '::set-output name=a::b\\n##[error]c <d>\\n'; false" });
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: box.path("../summary.md") };
  const commands = (text) => text.split("\n").filter((line) => /^\s*::|##\[/.test(line));
  const text = await box.foreman("verify", "--junit", "out/junit.xml", { env });
  const json = await box.foreman("verify", "--json", { env });
  for (const { output } of [text, json])
    expect(commands(output)).toEqual([expect.stringMatching(/^::error title=foreman%3A red::lint .*%0A.*c <d>$/)]);
  expect(json.json.outcome).toBe("refused");
  expect(box.read("out/junit.xml")).toMatch(/failures="1"[\s\S]*name="lint"[^>]*>\s*<failure[\s\S]*c &#60;d&#62;/);
  expect(box.read("../summary.md")).toMatch(/## foreman: Not verified[\s\S]*```text\nlint/);
  expect((await box.foreman("verify", "--junit", "out")).code).toBe(2);
});
