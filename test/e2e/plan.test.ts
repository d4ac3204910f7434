import { expect, test } from "vitest";
import { feature, shop, TestProject } from "../support/project";

const LIST = "ai/feature_list.json";
const item = (id, fields = {}) => ({ id, description: `Do ${id}`, acceptance: [`${id} gives 5`], ...fields });
const says = (box, ...features) => box.script({ text: `Here:\n\`\`\`json\n${JSON.stringify({ features })}\n\`\`\`` });
const byId = (box) => Object.fromEntries(box.json(LIST).features.map((each) => [each.id, each]));
const idle = (options) => shop({ claim: false, ...options });

test("in an empty folder, a dry run writes nothing, and a plan sets up and starts with the scaffold", async () => {
  const box = new TestProject();
  box.write({ "ai/foreman.json": box.reviewers("acme") });
  says(box, item("cart.add", { acceptance: ["run: `npm test -- add`"] }));
  expect((await box.ok("plan", "A shop", "--dry-run")).stdout).toContain("run: `npm test -- add`");
  expect(box.names()).toEqual(["ai", "ai/foreman.json"]);

  await box.ok("plan", "A shop");
  expect(box.json(LIST)).toMatchObject({
    metadata: { projectGoal: "A shop" },
    features: [
      { id: "project.scaffold", description: expect.stringContaining("temporary folder") },
      { id: "cart.add", dependsOn: ["project.scaffold"] },
    ],
  });
});

test("the planner sees a copy without secrets, and what exists or arrives meanwhile is untouched", async () => {
  const box = await idle({ features: [feature("cart.total", { status: "blocked", notes: "Mine" })] });
  box.write({ ".env": "A=1", ".claude/settings.json": {}, "src/key.js": `"ghp_${"aB3".repeat(12)}"` });
  box.write({ "SPEC.md": "Coupons expire" });
  const before = byId(box)["cart.total"];
  box.script({
    answer: { features: [item("cart.total"), item("cart.coupon", { dependsOn: ["cart.total"] })] },
    shell: `touch litter && foreman -C '${box.dir}' add late.one Late`,
  });
  const { json } = await box.ok("plan", "--from", "SPEC.md", "--json");

  expect(json).toMatchObject({ agent: "acme", kept: ["cart.total"] });
  expect(Object.keys(byId(box)).sort()).toEqual(["cart.coupon", "cart.total", "late.one"]);
  expect(byId(box)["cart.total"]).toEqual(before);
  expect(box.exists("litter")).toBe(false);
  const [{ role, prompt, files }] = box.calls();
  expect(role).toBe("planner");
  expect(prompt).toMatch(/Coupons expire.*cart\.total \(blocked\)/s);
  expect(files).toContain("src/cart.js");
  expect(files.filter((file) => /\.env|\.claude|key\.js/.test(file))).toEqual([]);
});

test("faults go back once and then nothing is written; filler alone is only flagged", async () => {
  const box = await idle();
  says(box, item("a", { dependsOn: ["b"] }), item("b", { dependsOn: ["a"] }));
  expect((await box.foreman("plan", "More")).code).toBe(3);
  expect(box.calls().map(({ prompt }) => prompt.includes("dependency cycle"))).toEqual([false, true]);
  expect(box.git("status", "--porcelain")).toBe("");

  says(box, item("a", { acceptance: ["Works as expected"] }));
  expect((await box.ok("plan", "More")).stdout).toContain("filler");
  expect(box.calls()).toHaveLength(4);
  expect(box.status("a")).toBe("failing");
});

test("a silent agent is passed over, and with none left the exit code is 3", async () => {
  const box = says(await idle({ reviewers: ["down", "acme"] }), item("a")).script({ text: "", exit: 1 }, "down");
  expect((await box.ok("plan", "--json")).json.agent).toBe("acme");
  const absent = await box.foreman("plan", "--agent", "codex");
  expect(absent).toMatchObject({ code: 3, stderr: expect.stringContaining("npm install -g") });
});

test("a split keeps notes, tier and criteria, rewires dependants, and refuses held or passing work", async () => {
  const whole = feature("big", { acceptance: ["1 gives 2", "2 gives 3"], notes: "Mind tax", tags: ["tier:critical"] });
  const features = [whole, feature("later", { dependsOn: ["big"] }), feature("old", { status: "passing" })];
  const box = says(await shop({ features }), item("a", { acceptance: ["1 gives 2"], tier: "light" }), item("b"));
  for (const id of ["big", "old"]) expect((await box.foreman("plan", "--split", id)).code).toBe(1);
  expect(box.calls()).toEqual([]);

  await box.ok("release");
  expect((await box.ok("plan", "--split", "big")).stdout).toContain('"2 gives 3" word for word');
  expect(byId(box)).toMatchObject({
    big: { status: "deprecated", notes: expect.stringContaining("Mind tax") },
    a: { tags: ["tier:critical"], supersedes: ["big"], notes: expect.stringContaining("Mind tax") },
    b: { acceptance: ["b gives 5", "2 gives 3"] },
    later: { dependsOn: ["a", "b"] },
  });
});

test("add --from takes all of a plan or none", async () => {
  const box = await idle();
  const bad = [
    [item("-x"), "cannot be an id"],
    [item("good"), "duplicate id"],
    [item("cart.total"), "already a feature"],
    [item("x", { dependsOn: ["ghost"] }), 'unknown "ghost"'],
    [item("x", { acceptance: [] }), "no criteria"],
    [item("x", { acceptance: ["run: npm test"] }), "never be run"],
    [item("x", { status: "passing" }), "status"],
    [null, "feature 2"],
  ];
  for (const [entry, cause] of bad) {
    const result = await box.foreman("add", "--from", "-", { input: JSON.stringify([item("good"), entry]) });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  }
  expect(box.git("status", "--porcelain")).toBe("");

  box.write({ "plan.json": { features: [item("a", { dependsOn: ["b"] }), item("b", { tier: "critical" })] } });
  await box.ok("add", "--from", "plan.json");
  expect(byId(box)).toMatchObject({ a: { dependsOn: ["b"] }, b: { tags: ["tier:critical"] } });
});
