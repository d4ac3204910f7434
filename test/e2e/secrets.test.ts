import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { run, unattended } from "../support/loop";
import { feature, nodeTest, shop } from "../support/project";

const SECRET = "made-up-4711-value";
const env = { DEPLOY_TOKEN: SECRET };
const FILES = { "src/cart.js": "\n" };

/** Every file under a folder that holds the secret, those in .git too. */
const leaks = (folder) =>
  fs.readdirSync(folder, { recursive: true }).filter((name) => {
    const file = path.join(folder, name);
    return fs.lstatSync(file).isFile() && fs.readFileSync(file, "utf8").includes(SECRET);
  });

test("notes, reviewers' words, check logs and the commit hold no secret, and the receipt still fits its terms", async () => {
  const acceptance = ["it works", "run: `API_TOKEN=fixture1 true`"];
  const checks = { test: 'echo "using $DEPLOY_TOKEN"' };
  const box = await shop({ files: FILES, checks, features: [feature("a", { acceptance })] });
  const criteria = [{ index: 1, met: true, evidence: [{ path: "src/cart.js", line: 1 }], reason: `saw ${SECRET}` }];
  const answer = JSON.stringify({ criteria, vetoes: [], summary: `ok ${SECRET}` });
  box.script({ text: answer }).write({ "src/cart.js": "//\n" });
  expect((await box.ok("note", "used", SECRET, { env })).stderr).toContain("[hidden]");
  await box.ok("done", "-m", `feat: use ${SECRET}`, { env });
  expect(leaks(box.path("."))).toEqual([]);
  expect(box.git("log", "-1", "--format=%s")).toBe("feat: use [hidden]");
  expect(box.receipts()[0]).toMatchObject({
    criteria: acceptance.map((text) => ({ text })),
    reviews: [{ summary: "ok [hidden]" }],
  });
  await box.ok("verify");
});

test("a red check's output reaches the implementer masked", async () => {
  const checks = { test: 'if [ -e src/a.js ]; then echo "using $DEPLOY_TOKEN"; exit 1; fi' };
  const box = await unattended({ features: ["a"], checks, turns: { "*": [{ write: { "src/a.js": "//\n" } }] } });
  await run(box, "--attempts", "2", { env });
  const sent = fs.readdirSync(box.outside).filter((name) => name.endsWith(".jsonl"));
  const prompts = sent.map((name) => box.read(path.join(box.outside, name))).join("");
  expect(prompts).toContain("using [hidden]");
  expect([prompts.includes(SECRET), leaks(box.path("."))]).toEqual([false, []]);
});

test("workstream and board files hold no secret, and memory refuses one", async () => {
  const box = await shop({ files: FILES, claim: false });
  await box.ok("project", "new", "shop");
  await box.ok("stream", "new", "shop/pay", "--thread", "chat:1", "--objective", `use ${SECRET}`, { env });
  await box.ok("stream", "update", "shop/pay", "--did", `set ${SECRET}`, "--decision", SECRET, { env });
  expect((await box.foreman("remember", "--team", `it is ${SECRET}`, { env })).code).toBe(1);
  const board = path.join(box.outside, "board");
  fs.mkdirSync(board);
  await box.ok("-C", board, "init", "--layout", "ocws");
  await box.ok("-C", board, "project", "new", "shop");
  const { json } = await box.ok("-C", board, "add", "pay", `Pay with ${SECRET}`, "--accept", "paid", "--json", { env });
  await box.ok("-C", board, "note", "--feature", json.feature.id, "used", SECRET, { env });
  expect([leaks(box.path(".")), leaks(board)]).toEqual([[], []]);
});

test("a masked finding on a receipt still explains the range, where the variable is not set", async () => {
  const files = { ...FILES, "test/a.test.js": nodeTest({ [`logs in as ${SECRET}`]: "assert.ok(cart);", loads: "" }) };
  const box = await shop({ files });
  const base = box.git("rev-parse", "HEAD");
  box.write({ "test/a.test.js": nodeTest({ loads: "" }), "src/cart.js": "//\n" });
  await box.ok("done", "--explain", `${SECRET} is revoked`, { env });
  const receipt = JSON.stringify(box.receipts());
  expect([receipt.includes("logs in as [hidden]"), receipt.includes(SECRET)]).toEqual([true, false]);
  expect(box.calls()[0].prompt).toContain("[hidden] is revoked");
  await box.ok("verify", "--base", base);
});
