import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, listOf, shop } from "../support/project";
import { CLI, Sandbox } from "../support/sandbox";

const LIST = "ai/feature_list.json";
const MB = 1024 * 1024;

/** Runs under a cap on memory, and is killed if it takes a minute. */
async function capped(box, ...args) {
  const run = box.start(process.execPath, ["--max-old-space-size=256", CLI, ...args]);
  const timer = setTimeout(() => run.child.kill("SIGKILL"), 60_000);
  return run.finally(() => clearTimeout(timer));
}

async function refuses(box, args, message, code = 2) {
  expect(await capped(box, ...args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
}

test("a file that is too large is refused unread, but a log may be any size", async () => {
  const box = new Sandbox().write({ [LIST]: listOf([feature("a.b")]), "prd.json": "", "ai/progress.log": "" });
  fs.truncateSync(box.path("ai/progress.log"), 101 * MB);
  for (const verb of ["status", "log"]) expect((await capped(box, verb)).code).toBe(0);
  fs.truncateSync(box.path("prd.json"), 51 * MB);
  await refuses(box, ["import", "prd.json"], "over the limit of 50 MB");
  fs.truncateSync(box.path(LIST), 101 * MB);
  await refuses(box, ["status"], "over the limit of 100 MB");
});

test("deep nesting is refused, even in a key that foreman does not read", async () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const list = (depth) =>
    JSON.stringify(listOf([feature("a.b", { extra: 0 })])).replace('"extra":0', `"extra":${nested(depth)}`);
  const box = new Sandbox().write({ [LIST]: list(97), "prd.json": nested(100_000) });
  await box.ok("edit", "a.b", "--priority", "1");
  await refuses(box, ["import", "prd.json"], "nested too deeply");
  box.write({
    "old/index.json": { features: { "a.c": { status: "failing" } } },
    "old/a/c.md": `---\nx: ${nested(101)}\n---\n`,
  });
  await refuses(box, ["import", "old"], "nested deeper than 100 levels");
  await refuses(box.write({ "old/a/c.md": `---\nx: ${nested(MB)}\n---\n` }), ["import", "old"], "limit of 1 MB");
  await refuses(box.write({ [LIST]: list(100_000) }), ["edit", "a.b", "--priority", "2"], "the limit is 100 levels");
});

test("too many features are refused before any is looked at", async () => {
  const many = `{"features":[${"{},".repeat(500_000)}{}]}`;
  const box = new Sandbox().write({ [LIST]: listOf([]), "prd.json": `[${"{},".repeat(50_000)}{}]` });
  await refuses(box, ["import", "prd.json"], "the limit is 50000");
  await refuses(box.write({ [LIST]: many }), ["status"], "the limit is 50000");
});

test.each([
  ["files", 50_001, 1],
  ["bytes", 101, 5 * MB],
])("a change of too many %s is refused", async (_, files, size) => {
  const box = (await shop({ claim: false })).write({ blob: "x".repeat(size) });
  const id = box.git("hash-object", "-w", "blob");
  const input = Array.from({ length: files }, (_, at) => `100644 ${id}\tmade/${String(at).padStart(5, "0")}.js\n`).join(
    "",
  );
  await box.start("git", ["update-index", "--index-info"], { input });
  box.git("commit", "-q", "-m", "Generate");
  await refuses(box, ["verify", "--base", "HEAD~", "--no-checks"], "too large to judge", 3);
});

test("an array is no object, and no name is dropped in silence", async () => {
  const box = new Sandbox().write({ [LIST]: listOf([]) });
  const config = (text) => box.write({ "ai/foreman.json": `{"version":1,${text}}` });
  await refuses(config('"checks":{"test":[]}'), ["status"], "At checks.test: expected object");
  await refuses(config('"team":{"prototype":{}}'), ["status"], "At team.prototype: that name is reserved");
});
