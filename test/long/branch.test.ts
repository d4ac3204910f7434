import { describe, expect, test } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL_WORK } from "../support/project";
import { withRemote } from "../support/remote";

const FEATURES = [
  feature("cart.total"),
  feature("cart.tax", { dependsOn: ["cart.total"] }),
  feature("shop.name", { priority: 20 }),
];
const NAME_WORK = { "src/name.js": 'exports.name = "Shop";\n' };
const SKIPPED = { "test/count.test.js": SHOP["test/count.test.js"].replace('test("', 'test.skip("') };

const start = (config = { branch: true }) =>
  shop({ features: FEATURES, config: { ...config, allowUnrunTests: true }, checks: { test: "true" }, claim: false });
const branchOf = (box) => box.git("branch", "--show-current");
const unmerged = async (box) => (await box.ok("status", "--json")).json.awaitingMerge.map(({ branch }) => branch);

function squash(box, branch) {
  box.git("switch", "-q", "main");
  box.git("merge", "-q", "--squash", branch);
  box.git("commit", "-qm", `feat: ${branch}`);
}

describe("a branch for each feature", () => {
  test("each starts from main, awaits its merge, and holds after a squash", async () => {
    const box = await start({});
    const { others } = withRemote(box, 1);
    const [mate] = others;
    const main = box.git("rev-parse", "main");
    expect((await box.ok("next", "--branch", "--dry-run", "--json")).json.branch).toBe("feature/cart.total");
    expect(box.git("branch", "--list", "feature/*")).toBe("");

    await box.ok("next", "--branch");
    const { stdout } = await box.write(TOTAL_WORK).ok("done");
    expect(stdout).toMatch(/Next: git push -u origin feature\/cart\.total, .*pull request into main/);
    box.git("push", "-qu", "origin", "HEAD");
    expect((await box.ok("status", "--json")).json).toMatchObject({
      awaitingMerge: [{ id: "cart.total", branch: "feature/cart.total" }],
      nextFeature: { id: "shop.name" },
    });

    await box.ok("next");
    expect([branchOf(box), box.git("rev-parse", "HEAD")]).toEqual(["feature/shop.name", main]);
    expect((await box.ok("status")).stdout).toContain("1 awaiting merge, 2 to do");
    expect((await box.ok("context")).stdout).toContain("1 awaiting merge");
    expect((await box.ok("list", "--status", "awaiting-merge")).stdout).toMatch(/^awaiting merge +cart\.total .*\n\n/);
    expect((await box.ok("show", "cart.total")).stdout).toContain("passes on feature/cart.total");
    await box.write(NAME_WORK).ok("done");
    const waiting = await box.foreman("next");
    expect([waiting.code, branchOf(box)]).toEqual([4, "feature/shop.name"]);
    expect(waiting.stdout).toContain("cart.tax waits for cart.total (awaiting merge)");

    mate.git("fetch", "-q");
    expect(await unmerged(mate)).toEqual(["origin/feature/cart.total"]);
    expect((await mate.ok("next", "--dry-run", "--json")).json.feature.id).toBe("shop.name");
    squash(mate, "origin/feature/cart.total");
    mate.git("push", "-q");
    await mate.ok("verify", "--base", main);

    box.git("fetch", "-q");
    expect((await box.ok("next", "--json")).json).toMatchObject({ branch: "feature/cart.tax", stats: { verified: 1 } });
    expect(await unmerged(box)).toEqual(["feature/shop.name"]);
    box.git("branch", "-qD", "feature/cart.total");
    await box.ok("verify", "--base", main);

    // The merged branch is still on the remote, and says nothing of a feature that is open again.
    await mate.ok("reopen", "cart.total");
    mate.commit();
    mate.git("push", "-q");
    await box.ok("release");
    box.git("fetch", "-q");
    expect((await box.ok("next", "cart.total", "--json")).json.branch).toBe("feature/cart.total--2");
  });

  test("unfinished work stays on its branch, and is judged on the way back", async () => {
    const box = await start();
    await box.ok("next");
    box.write({ ...TOTAL_WORK, ...SKIPPED });
    expect(await box.foreman("next", "shop.name")).toMatchObject({
      code: 1,
      output: expect.stringContaining("uncommitted changes"),
    });
    box.commit("wip");
    await box.ok("next", "shop.name");
    expect(box.read("src/cart.js")).toBe(CART);
    await box.write(NAME_WORK).ok("done");

    await box.ok("next");
    expect([branchOf(box), box.exists("src/name.js")]).toEqual(["feature/cart.total", false]);
    const { json } = await box.foreman("done", "--json");
    expect(json.findings).toMatchObject([{ severity: "block", path: "test/count.test.js" }]);

    await box.ok("block", "cart.total", "-r", "No prices yet");
    box.commit("wip");
    box.git("switch", "-q", "main");
    expect((await box.foreman("next")).stdout).toContain("cart.total is blocked on feature/cart.total");
  });

  test("edits of the list follow, and a feature that main lacks waits for its branch", async () => {
    const box = await start();
    await box.ok("add", "Gift wrap", "Wrap it", "--accept", "It is wrapped");
    expect((await box.ok("next")).stdout).toContain("Uncommitted edits of the list go with this branch");
    await box.write(TOTAL_WORK).ok("done");
    expect(await box.foreman("next", "Gift wrap", "--json")).toMatchObject({
      code: 4,
      json: { waiting: [{ reason: "on-branch", by: ["feature/cart.total"] }] },
    });

    await box.ok("add", "Shop sign", "Hang a sign", "--accept", "It hangs");
    await box.ok("next", "Shop sign");
    expect(branchOf(box)).toMatch(/^feature\/shop-sign-\w{6}$/);
    expect([box.status("cart.total"), box.status("Shop sign")]).toEqual(["failing", "failing"]);
    const log = (await box.ok("log")).stdout;
    expect([log.includes("Shop sign"), log.includes("Completed")]).toEqual([true, false]);
  });

  test("work begun on main moves to its branch whole, and stays there when reopened", async () => {
    const box = await start();
    await box.ok("next", "--no-branch");
    box.write(TOTAL_WORK);
    expect(branchOf(box)).toBe("main");
    expect((await box.foreman("next", "--branch", "--worktree")).code).toBe(2);
    expect((await box.ok("next", "--json")).json).toMatchObject({ resumed: true, branch: "feature/cart.total" });
    expect((await box.ok("done", "--json")).json.files).toEqual(Object.keys(TOTAL_WORK));

    await box.ok("reopen", "cart.total");
    expect((await box.ok("next", "--json")).json.branch).toBe("feature/cart.total");
    expect((await box.foreman("run", "--dry-run")).output).toContain("this run lands on feature/cart.total");
  });
});

describe("a teammate's skipped test is not this feature's", () => {
  const OWN_TEST = { "test/own.test.js": nodeTest({ "is there": "assert.ok(cart.total);" }) };
  test.each([
    ["committed", [], (box) => box.commit("wip")],
    ["uncommitted", ["--autostash"], () => {}],
    ["partly committed", ["--autostash"], (box) => box.git("commit", "-qm", "wip", "src")],
  ])("with the work %s", async (_, flags, save) => {
    const box = await start();
    const [mate] = withRemote(box, 1).others;
    await box.ok("next");
    save(box.write({ ...TOTAL_WORK, ...OWN_TEST }));
    mate.write(SKIPPED).commit("test: skip counting");
    mate.git("push", "-q");
    box.git("pull", "-q", "--rebase", ...flags, "origin", "main");
    expect(box.read("test/count.test.js")).toContain("test.skip");

    const { json } = await box.ok("done", "--json");
    expect(json.findings).toEqual([]);
    expect(json.files).toEqual(Object.keys({ ...TOTAL_WORK, ...OWN_TEST }).sort());
  });
});
