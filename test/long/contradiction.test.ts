import { describe, expect, test } from "vitest";
import { BOARDS } from "../support/boards";
import { CART, feature, nodeTest, SHOP, shop, TestProject } from "../support/project";

const foremanIn = (box, folder, ...args) => box.start("sh", ["-c", 'cd "$0" && foreman "$@"', folder, ...args]);

describe("a contradicted feature is open again", () => {
  const redirect = (status) => ({
    "src/cart.js": `${CART}exports.status = ${status};\n`,
    "test/web.test.js": nodeTest({ redirects: `assert.equal(cart.status, ${status});` }),
  });
  const EXPLAIN = ["--explain", "302 is wanted"];

  test("after a landing from a worktree that is first sent back, and `verify` accepts that", async () => {
    const box = await shop({ features: [feature("old"), feature("new")] });
    await box.write(redirect(301)).ok("done");
    const base = box.git("rev-parse", "HEAD");
    await box.ok("next", "--worktree");
    const cwd = [...box.git("worktree", "list", "--porcelain").matchAll(/^worktree (.*)/gm)][1][1];
    for (const [name, text] of Object.entries(redirect(302))) box.write({ [`${cwd}/${name}`]: text });
    box.script({ contradicts: [{ feature: "old", reason: "It is 302 now." }] });
    expect(await foremanIn(box, cwd, "check", ...EXPLAIN)).toMatchObject({ code: 0 });
    box.write({ "test/late.test.js": nodeTest({ late: "assert.ok(cart.status === 301 || cart.moved);" }) }).commit();
    expect((await foremanIn(box, cwd, "done", ...EXPLAIN)).output).toContain("work that has landed since");

    box.write({ [`${cwd}/src/cart.js`]: `${redirect(302)["src/cart.js"]}exports.moved = true;\n` });
    expect(await foremanIn(box, cwd, "done", ...EXPLAIN)).toMatchObject({ code: 0 });
    expect([box.status("old"), box.status("new"), box.receipts().length]).toEqual(["needs_review", "passing", 1]);
    await box.ok("verify", "--base", base);
    expect((await box.ok("next")).stdout).toContain("It is 302 now.");
  });

  test.each(["structured", "checklist"])("in a %s tick.md", async (dialect) => {
    const {
      name,
      text,
      ids: [old],
    } = BOARDS[dialect];
    const box = new TestProject().write({ ...SHOP, [name]: text, "menu.txt": "Soup\n" });
    box.write({ "ai/foreman.json": box.reviewers("acme") }).git("init", "-q");
    await box.ok("scan");
    box.commit();
    await box.ok("next", old);
    await box.write(redirect(301)).ok("done");
    const { id } = (await box.ok("add", "new", "Use 302", "--accept", "gives 302", "--json")).json.feature;
    await box.ok("next", id);
    box.write(redirect(302)).script({ contradicts: [{ feature: old, reason: "It is 302 now." }] });
    await box.ok("done", ...EXPLAIN);
    expect([box.receipts().length, box.git("status", "--porcelain")]).toEqual([1, ""]);
    expect((await box.ok("next", old)).stdout).toContain("It is 302 now.");
  });
});
