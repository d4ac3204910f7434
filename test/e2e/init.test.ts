import { expect, test } from "vitest";
import { backlog, LIST, stateOf } from "../support/backlog";
import { feature, listOf, SHOP, TestProject } from "../support/project";

test("sets up a folder with no repository and no AI CLI", async () => {
  const box = new TestProject("A B (x)").write({ ...SHOP, ".gitignore": "*.log\n" });
  const { json } = await box.ok("init", 'A "$&" {{now}}', "shop", "--json");
  expect(json).toMatchObject({ newRepository: true, goal: 'A "$&" {{now}} shop', checks: { test: "npm test" } });
  box.commit();
  expect(box.git("ls-files", "ai").split("\n")).toEqual(
    [
      ".gitattributes",
      ".gitignore",
      ".prettierrc",
      "capabilities.json",
      "feature_list.json",
      "foreman.json",
      "init.sh",
      "progress.log",
    ].map((name) => `ai/${name}`),
  );
  expect((await box.start(box.path("ai/init.sh"), ["check", "--help"])).stdout).toContain("Usage: foreman check");
});

test("run again, keeps every byte, and a hand edit survives a scan until it is forced", async () => {
  const hook = { ".git/hooks/pre-commit": "#!/bin/sh\nexit 0\n" };
  const box = new TestProject().write(SHOP);
  await box.ok("init", "A shop");
  box.write({ ...hook, [LIST]: listOf([feature("a", { status: "passing", owner: "Ann" })]), "ai/init.sh": "mine" });
  box.checks({ test: "make mine" });
  const before = stateOf(box);
  expect((await box.ok("init", "Another goal")).stdout).toContain("The list keeps its goal");
  expect((await box.ok("scan", "--json")).json).toMatchObject({ kept: ["test"], checks: { test: "make mine" } });
  expect(stateOf(box)).toEqual(before);
  expect(box.read(".git/hooks/pre-commit")).toBe(hook[".git/hooks/pre-commit"]);
  expect((await box.ok("scan", "--force", "--json")).json.checks.test).toBe("npm test");
});

test("offers and restores an uncommitted list that a scaffolder deleted", async () => {
  const box = new TestProject();
  await box.ok("init", "A shop");
  await box.ok("add", "a", "First");
  const list = box.read(LIST);
  box.write({ ai: null });
  expect(await box.foreman("next")).toMatchObject({ code: 2, stderr: expect.stringContaining("init --restore") });
  await box.ok("init", "--restore");
  expect(box.read(LIST)).toBe(list);
});

test("in a fresh clone, the committed list is the last good one", async () => {
  const deleted = backlog([feature("a")]).write({ ai: null });
  expect((await deleted.ok("init", "--json")).json).toMatchObject({ features: 1, restored: [LIST] });

  const corrupt = backlog([feature("a")]).write({ [LIST]: "{oops" });
  expect((await corrupt.foreman("status")).stderr).toContain("init --restore");
  const { json } = await corrupt.ok("init", "--restore", "--json");
  expect([json.features, corrupt.read(json.setAside)]).toEqual([1, "{oops"]);
});

test("writes nothing where ai is a file", async () => {
  const box = new TestProject().write({ ai: "mine" });
  expect(await box.foreman("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("not a folder") });
  expect(box.exists(".git")).toBe(false);
});

test("each package of a monorepo has its own list and claims", async () => {
  const box = backlog([feature("same")]).write({ "a/package.json": { description: "Package A" }, "a/src/x.js": "" });
  expect((await box.at("a").ok("init", "--json")).json).toMatchObject({ goal: "Package A", newRepository: false });
  await box.at("a/src").ok("add", "same", "In A");
  expect((await box.at("a/src").ok("next", "--json")).json.feature.description).toBe("In A");
  expect((await box.ok("next", "--json")).json).toMatchObject({
    resumed: false,
    feature: { description: "Build same" },
  });
  expect(box.exists("a/src/ai")).toBe(false);
});
