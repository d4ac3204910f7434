import { expect, test } from "vitest";
import { shop } from "../support/project";

const features = (box) => box.json("ai/feature_list.json").features;
const statuses = (box) => Object.fromEntries(features(box).map(({ id, status }) => [id, status]));

/** Writes the plan, imports it and commits. Returns what `import` printed. */
async function take(box, text, plan = "TODO.md") {
  const { stdout } = await box.write({ [plan]: text }).ok("import");
  box.commit();
  return stdout;
}

async function planned(text, plan = "TODO.md", config = {}) {
  const box = await shop({ files: { "src/a.js": "\n" }, features: [], checks: {}, claim: false, config });
  await take(box, text, plan);
  return box;
}

async function pass(box, id) {
  await box.ok("next", id);
  await box.write({ [`src/for-${id}-work.js`]: `// ${id}\n` }).ok("done");
}

test("rows with the same text keep their own features", async () => {
  const box = await planned("## API\n- [ ] Test\n");
  await pass(box, "test");
  await take(box, "## UI\n- [ ] Test\n## CLI\n- [ ] Test\n## API\n- [x] Test\n");
  expect(statuses(box)).toEqual({ test: "passing", "test-2": "failing", "test-3": "failing" });

  expect(await take(box, "## CLI\n- [ ] Test\n## UI\n- [ ] Test\n")).not.toContain("no longer");
  await pass(box, "test-2");
  expect(box.read("TODO.md")).toBe("## CLI\n- [ ] Test\n## UI\n- [x] Test\n");
  expect(await take(box, "## CLI\n- [ ] Test\n## Done\n- [x] Test\n")).not.toContain("unverified");
});

test("an open row under another heading is not verified by an earlier row with its text", async () => {
  const box = await planned("## API\n- [ ] Test\n");
  await pass(box, "test");
  expect(await take(box, "## UI\n- [ ] Test\n")).toContain("set to needs_review: test");
});

test("a corrected row keeps its feature and its status", async () => {
  const box = await planned("- [ ] Keep the crat\n- [ ] Take cupons\n- [ ] Ship in 3 days\n");
  await pass(box, "keep-the-crat");
  await box.ok("block", "take-cupons", "--reason", "Legal");
  const printed = await take(box, "- [x] Keep the cart\n- [ ] Take coupons\n- [ ] Ship in 2 days\n");
  expect(printed).toMatch(/0 added, 3 updated.*1 marked done: unverified.*3 features reworded/s);
  expect(features(box).map(({ description, status, acceptance }) => [description, status, ...acceptance])).toEqual([
    ["Keep the cart", "passing", "Keep the cart"],
    ["Take coupons", "blocked", "Take coupons"],
    ["Ship in 2 days", "failing", "Ship in 2 days"],
  ]);
});

test("other work inherits no deprecation, and no criterion of the user's", async () => {
  const box = await planned("- [ ] Add the cart page\n- [ ] Fix bug 4312\n");
  await box.ok("deprecate", "add-the-cart-page", "--reason", "Dropped");
  await box.ok("edit", "fix-bug-4312", "--accept", "Login works");
  expect(await take(box, "- [ ] Add the card page\n- [ ] Fix bug 5877\n")).toContain("2 added");
});

test("rows with one title follow their own steps to another heading", async () => {
  const plan = (now, later) => `## Now\n- [ ] Test\n  - [ ] ${now}\n## Later\n- [ ] Test\n  - [ ] ${later}\n`;
  const box = await planned(plan("API routes", "UI buttons"));
  await take(box, plan("UI buttons", "API routes"));
  expect(features(box).find(({ id }) => id === "test").acceptance).toContain("API routes");
});

test("a changed amount is taken up, and a changed row number is not", async () => {
  const plan = (amount, group) =>
    `- [ ] Pay\n  - [ ] ${amount} s is the timeout\n- [ ] ${amount} MB at most\n- [ ] ${group}.1 Add\n- [ ] ${group}.2 Sum\n`;
  const box = await planned(plan("1.5", 7));
  await take(box, plan("2.5", 8));
  expect(features(box).map(({ description, acceptance }) => [description, ...acceptance])).toEqual([
    ["Pay", "Pay", "2.5 s is the timeout"],
    ["2.5 MB at most", "2.5 MB at most"],
    ["7.1 Add", "7.1 Add"],
    ["7.2 Sum", "7.2 Sum"],
  ]);
});

test("dependencies follow the plan, keep the user's edits, and make no cycle", async () => {
  const name = "specs/a/tasks.md";
  const plan = (...titles) =>
    titles.map((title, at) => `## Phase ${at + 1}: ${title}\n- [ ] T00${at} ${title}\n`).join("");
  const box = await planned(plan("Setup", "Core", "Polish"), name);
  const waits = () => {
    const titles = new Map(features(box).map(({ id, description }) => [id, description]));
    return Object.fromEntries(
      features(box).map((each) => [each.description, each.dependsOn.map((id) => titles.get(id))]),
    );
  };
  await box.ok("edit", "a.phase-3", "--depends", "a.phase-1");
  await take(box, plan("Setup", "Schema", "Core", "Polish"), name);
  expect(waits()).toEqual({ Setup: [], Schema: ["Setup"], Core: ["Schema"], Polish: ["Core", "Setup"] });

  await take(box, plan("Setup", "Core", "Schema", "Polish"), name);
  expect(waits()).toEqual({ Setup: [], Core: ["Setup"], Schema: ["Core"], Polish: ["Setup", "Schema"] });

  expect(await take(box, plan("Polish", "Setup", "Core", "Schema"), name)).toContain("(in a cycle)");
  expect(waits()).toEqual({ Setup: [], Core: ["Setup"], Schema: ["Core"], Polish: ["Setup"] });
  expect((await box.ok("import")).stdout).toContain("4 already here");
});

test("an unticked claim is withdrawn, an audit ticks what it verifies, and a refused tick claims nothing", async () => {
  const box = await planned("- [x] One\n- [x] Two\n");
  expect(await take(box, "- [ ] One\n- [x] Two\n")).toContain("no longer ticked, and so set to failing: one.");

  box.write({ "TODO.md": "- [ ] One\n- [ ] Two\n" }).commit();
  await box.ok("done", "--claimed");
  expect(box.git("show", "HEAD:TODO.md")).toBe("- [ ] One\n- [x] Two");
  expect(box.git("status", "--short")).toBe("");
  await box.ok("verify", "--base", "HEAD~1");

  await take(box, "- [x] One\n- [ ] Two\n");
  await box.script({ reject: "Missing." }).foreman("done", "--claimed");
  await box.ok("import");
  expect(statuses(box)).toEqual({ one: "needs_review", two: "passing" });
});

test("doctor names a conflict in a plan, and resolves one that is only about ticks", async () => {
  const plan = (...marks) => marks.map((mark, at) => `- [${mark}] Größe ${at}\r\n`).join("");
  const box = await planned(plan(" ", " ", "x"));
  box.git("checkout", "-qb", "other");
  box.write({ "TODO.md": plan(" ", "x", " ") }).commit();
  box.git("checkout", "-q", "-");
  box.write({ "TODO.md": plan("x", " ", "x") }).commit();
  expect(() => box.git("merge", "other")).toThrow();
  const conflicts = async (...flags) =>
    (await box.foreman("doctor", "--json", ...flags)).json.findings.filter(({ kind }) => kind === "conflict");
  const marked = box.read("TODO.md");
  expect(await conflicts()).toMatchObject([{ path: "TODO.md", severity: "error" }]);

  const reworded = marked.replace("Größe 1", "Weight");
  box.write({ "TODO.md": reworded });
  expect(await conflicts("--fix")).toMatchObject([{ remedy: expect.stringContaining("by hand") }]);
  expect(box.read("TODO.md")).toBe(reworded);

  box.write({ "TODO.md": marked });
  expect(await conflicts("--fix")).toMatchObject([{ fixed: true }]);
  expect(box.read("TODO.md")).toBe(plan("x", "x", " "));
  expect(box.git("status", "--short")).toBe("M  TODO.md");
});
