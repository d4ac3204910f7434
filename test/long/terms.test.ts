import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, shop, TOTAL_WORK } from "../support/project";

const CODEX = { config: { reviewers: ["codex"] }, reviewers: ["acme", "beta"] };
const blocked = { code: 1, stdout: expect.stringContaining("the reviewers changed") };

function name(box, reviewer, agents = {}) {
  const config = box.json("ai/foreman.json");
  return box.write({
    "ai/foreman.json": { ...config, reviewers: [reviewer], agents: { ...config.agents, ...agents } },
  });
}

test("a higher tier applies at once and stays, and an edit of a verified feature leads to `done`", async () => {
  const box = await shop({ features: [feature("cart.total", { tags: ["tier:light"] })] });
  const base = box.git("rev-parse", "HEAD");
  expect((await box.ok("edit", "cart.total", "--tier", "standard")).stdout).not.toContain("Warning");
  await box.write(TOTAL_WORK).ok("edit", "cart.total", "--tier", "light");
  expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("the tier changed") });
  await box.ok("edit", "cart.total", "--tier", "standard");
  await box.ok("done");
  expect(box.receipts()).toMatchObject([{ tier: "standard", findings: [], reviews: [{ reviewer: "acme" }] }]);
  await box.ok("verify", "--base", base);

  const { stdout } = await box.ok("edit", "cart.total", "--accept", "An empty cart costs 0");
  expect(stdout).toMatch(/is now unverified.*Next: .*then foreman done cart.total\n$/s);
  await box.ok("done", "cart.total");
});

test("`add` and `next` say when the tier cannot be met here", async () => {
  const box = await shop({ features: [], claim: false, checks: {}, files: { "README.md": "" } });
  const add = async (...args) => (await box.ok("add", ...args, "--accept", "2 items give 2")).stdout;
  expect(await add("a", "A", "--tier", "critical")).toContain("two vendors");
  expect(await add("b", "B", "--tier", "light")).toContain("nothing to run");
  expect(await add("c", "C", "--tier", "light", "--kind", "docs")).not.toContain("Warning");
  expect((await box.ok("next", "a")).stdout).toContain("two vendors");
  expect((await box.ok("next", "b")).stdout).toContain("nothing to run");
});

test("a reviewer may stand in for those that are not installed, once, unless the change brings it", async () => {
  const box = (await shop(CODEX)).write(TOTAL_WORK);
  const base = box.git("rev-parse", "HEAD");
  name(box.write({ "yes.js": "" }), "own", { own: { command: ["sh", "-c", "node yes.js"] } });
  expect(await box.foreman("done")).toMatchObject(blocked);
  expect((await box.foreman("done", "--explain", "None is installed")).code).toBe(3);

  name(box.write({ "yes.js": null }), "acme").script({ reject: "It is wrong." });
  await box.ok("guard");
  expect(await box.foreman("done")).toMatchObject({ code: 1, stdout: expect.stringContaining("It is wrong.") });
  expect(await name(box, "beta").foreman("done")).toMatchObject(blocked);

  await name(box, "acme").script({}).write({ "README.md": "# Shop\n" }).ok("done");
  expect(box.receipts()).toMatchObject([
    { approval: null, explanation: null, findings: [{ kind: "terms-changed", severity: "notice" }] },
  ]);
  await box.ok("verify", "--base", base);
});

test("a reviewer that is only kept off PATH is not replaced", async () => {
  const box = await shop({ ...CODEX, features: [feature("a"), feature("b")], claim: false });
  const tools = `${box.outside}/tools`;
  box.write({ [`${tools}/codex`]: "#!/bin/sh\nexit 1\n" });
  await box.ok("next", "a", { env: { PATH: `${tools}:${box.env.PATH}` } });
  await box.ok("next", "b");
  expect(await name(box, "acme").foreman("done")).toMatchObject(blocked);
  fs.rmSync(tools, { recursive: true });
  expect(await box.foreman("done")).toMatchObject(blocked);
});
