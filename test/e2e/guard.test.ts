import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, listOf, nodeTest, SHOP, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";

const TEST = "test/count.test.js";

function repository(files = SHOP) {
  const box = new Sandbox().write(files);
  box.git("init", "-q");
  box.commit();
  return box;
}

async function found(box, ...args) {
  const { code, json } = await box.foreman("guard", "--json", ...args);
  return [code, ...new Set(json.findings?.filter(({ severity }) => severity === "block").map(({ path }) => path))];
}

test("reads the working tree of a repository with no ai/, and writes only git objects", async () => {
  const box = repository();
  expect(await found(box)).toEqual([0]);
  box.write({ ".env": "KEY=1\n" });
  const listing = () =>
    box
      .names()
      .filter((file) => !/^\.git($|\/objects)/.test(file))
      .map((file) => [file, fs.statSync(box.path(file)).mtimeMs]);
  const before = listing();
  const { code, json } = await box.at("src").foreman("guard", "--json");
  expect([code, json.findings]).toEqual([
    1,
    [{ kind: "secret", severity: "block", path: ".env", message: expect.any(String) }],
  ]);
  expect(listing()).toEqual(before);
  expect((await box.foreman("guard")).stdout).toMatch(/1 block[\s\S]*\.env: .*\[secret\][\s\S]*Next:/);
});

test("--head alone reads one commit, the first too, and not the working tree", async () => {
  const box = repository({ ...SHOP, id_rsa: "x" });
  box.write({ ".env": "KEY=1\n" }).commit();
  box.write({ "notes.md": "Notes\n" }).commit();
  box.write({ "prod.env": "KEY=1\n" });
  expect(await found(box, "--head", "HEAD")).toEqual([0]);
  expect(await found(box, "--head", "HEAD~1")).toEqual([1, ".env"]);
  expect(await found(box, "--head", "HEAD~2")).toEqual([1, "id_rsa"]);
  expect(await found(box, "--base", "HEAD~2", "--head", "HEAD")).toEqual([1, ".env"]);
  expect(await found(box, "--base", "HEAD~2")).toEqual([1, ".env", "prod.env"]);
});

test("what the base branch has gained since is not read as deleted", async () => {
  const box = repository();
  box.git("branch", "work");
  box.write({ "test/more.test.js": SHOP[TEST].replace("counts items", "counts more") });
  box.write({ "ai/feature_list.json": listOf([feature("a.b")]) }).commit();
  box.git("checkout", "-q", "work");
  box.write({ "notes.md": "Notes\n" }).commit();
  expect(await found(box, "--base", "main")).toEqual([0]);
  expect(await found(box.write({ [TEST]: null }), "--base", "main")).toEqual([1, TEST]);
});

test("exemptions are the base's", async () => {
  const allow = (...globs) => ({ "ai/foreman.json": { guard: { allow: globs } } });
  const box = repository({ ...SHOP, ...allow("fixtures/**") });
  box.write({ ...allow("**"), "fixtures/.env": "KEY=1\n", ".env": "KEY=2\n" });
  expect(await found(box)).toEqual([1, ".env"]);
  box.commit();
  expect(await found(box, "--head", "HEAD")).toEqual([1, ".env"]);
});

test("a claim's commits, changed terms and edits to the list are all read", async () => {
  const box = await shop({ features: [feature("cart.total"), feature("cart.tax"), feature("cart.ship")] });
  box.write({ ".env": "KEY=1\n" }).commit();
  const features = [feature("cart.total", { acceptance: ["Less"] }), feature("cart.tax", { status: "passing" })];
  box.write({ "ai/feature_list.json": listOf(features) });
  const { json } = await box.foreman("guard", "--json");
  expect(json.findings.map(({ kind }) => kind).sort()).toEqual([
    "feature-removed",
    "secret",
    "status-forged",
    "terms-changed",
  ]);
});

test("a new row in a table is a light feature's proof, and fails without the change under strict TDD", async () => {
  const table = (rows) =>
    `${nodeTest({})}const cases = [${rows}];\nfor (const [items, n] of cases) test(\`counts \${n}\`, () => assert.equal(cart.count(items), n));\n`;
  const box = await shop({ files: { ...SHOP, [TEST]: table("[[1], 1]") }, config: { tier: "light" }, claim: false });
  await box.ok("tdd", "strict");
  await box.ok("next");
  box.write({
    "src/cart.js": "exports.count = (items) => items?.length ?? 0;\n",
    [TEST]: table("[[1], 1], [null, 0]"),
  });
  await box.ok("done");
  expect(box.receipts()).toMatchObject([{ tier: "light", findings: [], redProof: { result: "red" } }]);
});

test("a receipt keeps a finding's details, and explains it to verify with or without them", async () => {
  const tests = nodeTest(Object.fromEntries([..."abcdef"].map((name) => [name, `cart.count("${name}");`])));
  const box = await shop({ files: { ...SHOP, "test/more.test.js": tests } });
  const base = box.git("rev-parse", "HEAD");
  await box.write({ ...TOTAL_WORK, "test/more.test.js": null }).ok("done", "--explain", "They check nothing");
  const [receipt] = box.receipts();
  const { details } = receipt.findings[0];
  expect([details.length, details[5]]).toEqual([6, 'line 25: "f" (before the change)']);
  const verified = async () => (await box.ok("verify", "--base", base, "--strict", "--json")).json.range.findings;
  expect(await verified()).toMatchObject([{ kind: "tests-lost", details, explanations: [{ source: "cart.total" }] }]);

  const findings = receipt.findings.map((finding) => ({ ...finding, details: undefined }));
  box
    .write({ [box.git("ls-files", "ai/receipts")]: { ...receipt, findings } })
    .git("commit", "-qa", "--amend", "--no-edit");
  expect(await verified()).toMatchObject([{ explanations: [{ source: "cart.total" }] }]);
});

test("another tool's ai/feature_list.json is no obstacle", async () => {
  const box = repository({ "ai/feature_list.json": ["age", "height"] });
  expect(await found(box.write({ "ai/feature_list.json": ["age"] }))).toEqual([0]);
});

test("a missing commit is bad usage, but out of reach in a shallow clone", async () => {
  const box = repository();
  const first = box.git("rev-parse", "HEAD");
  box.commit("chore: more");
  expect(await found(box, "--base", "nowhere")).toEqual([2]);
  expect(await found(box.at(".."))).toEqual([2]);
  box.git("clone", "-q", "--depth=1", `file://${box.dir}`, "../shallow");
  for (const args of [`--base=${first}`, "--head=HEAD"]) {
    const { code, stderr } = await box.at("../shallow").foreman("guard", args);
    expect([code, stderr]).toEqual([3, expect.stringContaining("git fetch --unshallow")]);
  }
});
