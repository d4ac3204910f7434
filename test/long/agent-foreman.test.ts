import { describe, expect, test, vi } from "vitest";
import { feature, listOf, SHOP, shop, TestProject, TOTAL_WORK } from "../support/project";

const run = (verdict, runNumber) => ({
  runNumber,
  timestamp: "2025-12-01T10:00:00Z",
  verdict,
  verifiedBy: "codex",
  automatedChecks: [{ type: "test", success: false }],
});

/** A project as agent-foreman left it, which foreman has never touched. */
function inherited() {
  const box = new TestProject().write({
    ...SHOP,
    ".gitignore": "*.log\nai/capabilities.json\n",
    "ai/feature_list.json": {
      $schema: "./feature_list.schema.json",
      ...listOf([
        feature("cart.count", {
          status: "passing",
          affectedBy: ["src/**"],
          acceptance: ["run: `grep -q exports.count src/cart.js`"],
        }),
        feature("cart.total", {
          testPattern: "test/cart/**",
          dependsOn: undefined,
          notes: undefined,
          tddGuidance: { frameworkHint: "node" },
        }),
      ]),
    },
    "ai/progress.log":
      '# Progress\nSome prose.\nINIT 2025-11-28T10:00:00Z goal="A shop" summary="Old order"\n2025-12-01T10:00:00Z STEP feature=cart.count status=passing summary="New order"\n',
    "ai/capabilities.json": {
      version: "1.0.0",
      capabilities: {
        hasTests: true,
        testCommand: "node --test",
        hasLint: false,
        lintCommand: "",
        buildCommand: null,
        customRules: [{ id: "x", command: "false", type: "custom" }],
      },
    },
    "ai/verification/cart.count/001.json": run("fail", 1),
    "ai/verification/cart.count/002.json": run("pass", 2),
    "ai/verification/results.json": { results: { "cart.total": run("needs_review") } },
  });
  box.write({ "ai/foreman.json": { agents: box.reviewers("acme", "beta").agents } }).git("init", "-q");
  box.commit();
  return box;
}

test("a project opens as it is, with its history", async () => {
  const box = inherited();
  expect((await box.ok("status", "--json")).json).toMatchObject({
    stats: { passing: 1, claimed: 1, failing: 1, total: 2 },
    completion: 50,
    recentActivity: [{ type: "INIT", summary: "Old order" }, { type: "STEP" }],
    nextFeature: { id: "cart.total", status: "failing" },
  });
  expect((await box.ok("show", "cart.count")).stdout).toMatch(
    /unverified[\s\S]*fail by codex[\s\S]*pass by codex \(test was red\)/,
  );
  expect((await box.ok("show", "cart.total", "--json")).json.history).toMatchObject([{ verdict: "needs_review" }]);
  expect((await box.ok("next", "--json", "-d")).json).toMatchObject({
    feature: { id: "cart.total", notes: null, dependsOn: [] },
    tests: { pattern: "test/cart/**" },
    tddGuidance: { frameworkHint: "node" },
  });
  expect([(await box.ok("status", "--json")).json.claims, box.git("status", "--porcelain")]).toEqual([[], ""]);
});

test("its loop runs with its flags and variables, and the list keeps only keys that it knows", async () => {
  const box = inherited().write({
    ".git/info/exclude": ".env\n",
    ".env": "SECRET=1\n# AGENT_FOREMAN_AGENTS=x\nAGENT_FOREMAN_AGENTS=beta, opencode, acme\n",
  });
  const env = { AGENT_FOREMAN_AGENTS: "acme", AGENT_FOREMAN_TIMEOUT_VERIFY: "90000" };
  const keys = () => box.json("ai/feature_list.json").features.map(Object.keys);
  const before = keys();
  expect((await box.ok("config", "timeouts.review", "--json", { env })).json.value).toBe(90);
  expect((await box.ok("next", "--allow-dirty", "-q", "-c", { env })).stdout).toBe("cart.total: Build cart.total\n");
  await box.write(TOTAL_WORK).ok("check", "cart.total", "--ai", "-v", { env });
  await box.ok("done", "cart.total", "--no-skip-check", "--no-loop", "-q", "-n", "Sums prices", { env });
  expect(box.receipts()).toMatchObject([
    {
      reviews: [{ reviewer: "beta" }],
      reviewerOrder: { source: "AGENT_FOREMAN_AGENTS in .env" },
      checks: [{ name: "test" }, { name: "cart.count criterion 1" }],
    },
  ]);
  expect(keys()).toEqual([before[0], [...before[1], "notes"]]);
  expect((await box.ok("status", "-q")).stdout).toMatch(/^2 of 2 passing.*\n$/);
});

test.each([
  ["done", "--skip-check"],
  ["done", "--skip-e2e"],
  ["done", "--test-pattern", "x"],
  ["check", "-s"],
])("%s %s is refused with the reason", async (...words) => {
  expect(await new TestProject().foreman(...words)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no flag skips the gate"),
  });
});

test.each(Object.entries({ survey: "analyze", step: "next", complete: "done", "detect-capabilities": "scan" }))(
  "%s is now %s",
  async (old, now) => {
    expect(await new TestProject().foreman(old)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Did you mean ${now}?`),
    });
  },
);

test("`init --mode new` keeps a backup", async () => {
  const box = inherited();
  const old = box.read("ai/feature_list.json");
  const { json } = await box.ok("init", "A new shop", "--mode", "new", "--json");
  expect([json.features, json.goal, box.read(json.setAside)]).toEqual([0, "A new shop", old]);
});

test("a list that is older than ai/tasks/index.json is pointed out by every command, until it is imported", async () => {
  const box = inherited().write({
    "ai/tasks/index.json": {
      version: "2.0.0",
      updatedAt: "2026-02-01T00:00:00Z",
      features: { "cart.tax": { status: "failing", description: "Tax" } },
    },
  });
  for (const verb of ["status", "list", "config", "guard", "log"])
    expect((await box.ok(verb, "--json")).stderr).toContain("foreman import ai/tasks/index.json");
  await box.ok("import", "ai/tasks/index.json");
  expect((await box.ok("status")).stderr).toBe("");
});

test("features added to different modules on two branches merge with no conflict", async () => {
  const box = await shop({ features: [feature("cart.a"), feature("user.a")], claim: false });
  for (const id of ["cart.b", "user.b"]) {
    box.git("checkout", "-qb", id, "main");
    await box.ok("add", id, "More", "--accept", "It returns 2");
    box.commit();
  }
  box.git("merge", "-q", "--no-edit", "cart.b");
  expect(box.json("ai/feature_list.json").features.map(({ id }) => id)).toEqual([
    "cart.a",
    "cart.b",
    "user.a",
    "user.b",
  ]);
});

test("`add` flags filler", async () => {
  const box = await shop({ claim: false });
  const { json } = await box.ok(
    "add",
    "x",
    "X",
    "--json",
    "--accept",
    "X works as expected.",
    "Login works with an expired token",
    "--run",
    "true",
  );
  expect(json.warnings).toEqual([expect.stringContaining("works as expected"), expect.stringContaining("run: `true`")]);
});

describe("done --claimed", () => {
  const claimed = (id, fields) => feature(id, { status: "passing", ...fields });
  const features = [
    claimed("a"),
    claimed("b", { acceptance: ["run: `test -f b.txt`"] }),
    claimed("c", { dependsOn: ["b"] }),
    feature("d"),
  ];
  const inherit = (options) =>
    shop({ features, claim: false, checks: (box) => ({ test: `${box.tally("test")} && node --test` }), ...options });

  test("verifies what holds, demotes what falls, runs the checks once, and commits the state", async () => {
    const box = await inherit();
    const result = await box.foreman("done", "--claimed", "--json");
    expect(result).toMatchObject({
      code: 1,
      json: { verified: ["a", "c"], fell: [{ id: "b" }], left: [] },
      stderr: expect.stringContaining("[3/3] c"),
    });
    expect([box.runs("test"), box.status("b"), box.status("d"), box.git("status", "--porcelain")]).toEqual([
      1,
      "needs_review",
      "failing",
      "",
    ]);
    expect((await box.ok("next")).stdout).toMatch(/Started b[\s\S]*did not pass the gate.*test -f b.txt/);
    await box.ok("verify");
  });

  test("goes on where it was interrupted", async () => {
    const box = await inherit({ features: [claimed("a"), claimed("c")] });
    box.script({ shell: `test "$FOREMAN_FEATURE" = a || { touch '${box.path("../waiting")}'; sleep 60; }` });
    const first = box.foreman("done", "--claimed");
    await vi.waitFor(() => expect(box.exists("../waiting")).toBe(true), { timeout: 60_000 });
    first.child.kill("SIGINT");
    await first;
    await box.script({}).ok("done", "--claimed");
    expect([box.calls().map(({ feature }) => feature), box.runs("test"), box.git("status", "--porcelain")]).toEqual([
      ["a", "c", "c"],
      1,
      "",
    ]);
  });

  test("leaves them claimed when no reviewer answers, and refuses uncommitted code", async () => {
    const box = (await inherit({ features: [claimed("a")] })).script({ text: "" });
    expect([(await box.foreman("done", "--claimed")).code, box.status("a")]).toEqual([3, "passing"]);
    expect([(await box.write(TOTAL_WORK).foreman("done", "--claimed")).code, box.status("a")]).toEqual([1, "passing"]);
  });

  test("shows a red check of the whole project once, and judges each feature when it is green", async () => {
    const box = await inherit({ checks: { test: "cat repaired && node --test" } });
    const first = await box.foreman("done", "--claimed");
    expect([first.code, box.status("c")]).toEqual([1, "needs_review"]);
    expect(first.stdout).toMatch(/\| cat: repaired.*does not show which features are done.*done --claimed\n$/s);
    box.write({ repaired: "" }).commit();
    const { json } = await box.foreman("done", "--claimed", "--json");
    expect(json).toMatchObject({ verified: ["a", "c"], fell: [{ id: "b" }], left: [] });
    expect((await box.ok("done", "--claimed", "--json")).json.fell).toEqual([]);
  });

  test("works on ticks that are not committed yet", async () => {
    const box = (await inherit({ features: [] })).write({
      "ai/feature_list.json": listOf([claimed("a"), claimed("c")]),
    });
    expect((await box.ok("done", "--claimed", "--json")).json.verified).toEqual(["a", "c"]);
  });
});
