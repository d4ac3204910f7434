import fs from "node:fs";
import { expect, test } from "vitest";
import { feature, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";
import { SHAPES } from "../tasks/import/shapes";

const LIST = "ai/feature_list.json";
const features = (box) => box.json(LIST).features;

test("finds the list before init, and later adds only what is new", async () => {
  const items = SHAPES["a bare array"];
  const box = new Sandbox().write({ "feature_list.json": items });
  expect((await box.ok("import", "--dry-run")).stdout).toContain("2 to add");
  expect(fs.readdirSync(box.dir)).toEqual(["feature_list.json"]);

  const { stdout } = await box.ok("import");
  expect(stdout).toContain("steps → acceptance");
  expect(stdout).toContain("missing or filler criteria: 归还图书");
  expect(box.json("feature_list.json")).toEqual(items);
  expect((await box.ok("status", "--json")).json.stats).toMatchObject({ claimed: 1, verified: 0, total: 2 });

  await box.ok("note", "归还图书", "The desk is shut");
  const before = features(box);
  box.write({ "feature_list.json": [{ description: "Renew a loan" }, items[0], { ...items[1], passes: true }] });
  expect((await box.ok("import")).stdout).toContain("ticked in the source but not here");
  expect(features(box)).toEqual([...before, expect.objectContaining({ id: "renew-a-loan" })]);
});

test.each([
  [{ "prd.json": SHAPES["user stories"], "docs/features.json": [] }, "prd.json, docs/features.json"],
  [{ "prd.json": "{ broken" }, "not valid JSON"],
  [{ [LIST]: { features: ["age", "income"] } }, "holds no feature list"],
  [{ "ai/tasks/index.json": { features: { a: { status: "failing" } } }, "ai/tasks/a.md": "---\nid: [\n---\n" }, "a.md"],
  [{}, "No list"],
])("refusal %# writes nothing", async (files, cause) => {
  const box = new Sandbox().write(files);
  const before = fs.readdirSync(box.dir, { recursive: true });
  expect(await box.foreman("import")).toMatchObject({ code: 2, output: expect.stringContaining(cause) });
  expect(fs.readdirSync(box.dir, { recursive: true })).toEqual(before);
});

test("a second tag keeps its own ids and dependencies, none of which wedges the list", async () => {
  const web = [
    { id: 1, title: "Search", dependencies: [2, 99], testStrategy: "run: `npm run search`" },
    { id: 2, title: "Browse", dependencies: ["1"] },
  ];
  const box = new Sandbox().write({ ".taskmaster/tasks/tasks.json": { ...SHAPES["a tag with tasks"], web } });
  expect((await box.ok("import")).stdout).toContain("Not imported: web");
  const { stdout } = await box.ok("import", "--tag", "web");
  expect(stdout).toContain("web.1: npm run search");
  expect(stdout).toContain("web.1 on 99 (unknown), web.1 on web.2 (in a cycle)");
  const graph = Object.fromEntries(features(box).map(({ id, dependsOn }) => [id, dependsOn]));
  expect(graph).toEqual({ 1: [], 2: ["1"], "web.1": [], "web.2": ["web.1"] });
});

test.each(["ai/tasks", "ai/features"])(
  "%s brings a stale list up to date, but for what is verified",
  async (folder) => {
    const box = await shop({ features: [feature("cart.total"), feature("cart.tax", { notes: "Ask accounts" })] });
    await box.write(TOTAL_WORK).ok("done");
    const [verified] = features(box);
    const entry = { status: "failing", priority: 0, module: "cart", description: "From the index" };
    box.write({
      [`${folder}/index.json`]: {
        features: { "cart.total": entry, "cart.tax": entry, "cart.out": { ...entry, filePath: "../../private.md" } },
      },
      [`${folder}/cart/tax.md`]:
        "\ufeff---\r\nid: cart.tax\r\nstatus: passing\r\ndependsOn:\r\n  - cart.total\r\n---\r\n# Add tax\r\n\r\n## Acceptance Criteria\r\n\r\n1. Books are\r\n   exempt\r\n\r\n## Context\r\nRates vary\r\n",
      "private.md": "# Private\n",
    });
    expect((await box.ok("import")).stdout).toContain("1 added, 1 updated, 1 already here");
    const [total, tax, out] = features(box);
    expect(total).toEqual(verified);
    expect(tax).toMatchObject({
      description: "Add tax",
      status: "passing",
      priority: 1,
      acceptance: ["Books are exempt"],
      dependsOn: ["cart.total"],
    });
    expect(tax.notes).toMatch(/^Ask accounts\n.*Rates vary/s);
    expect(out.description).toBe("From the index");
    expect(box.read("ai/progress.log")).toContain(`action=import note="${folder}/index.json"`);

    await box.ok("reopen", "cart.tax", "--reason", "Wrong rate");
    const before = box.read(LIST);
    await box.ok("import", folder);
    expect(box.read(LIST)).toBe(before);
  },
);

test("beside a tick.md board, the import goes into the new list and not onto the board", async () => {
  const board = "# Tasks\n\n- [ ] Buy flour\n";
  const tasks = JSON.stringify([{ description: "Bake bread", steps: ["The loaf rises"], passes: false }]);
  const box = new Sandbox().write({ "tick.md": board, "tasks.json": tasks });
  expect((await box.ok("list")).stdout).toContain("Buy flour");
  await box.ok("import", "tasks.json");
  expect(box.read("tick.md")).toBe(board);
  expect(box.read("ai/feature_list.json")).toContain("Bake bread");
});
