import { describe, expect, test } from "vitest";
import { CART, feature, shop, TOTAL_WORK } from "../support/project";

const TWO = [feature("cart.total"), feature("cart.tax")];
const changeOf = async (box, ...args) => (await box.foreman("check", "--json", ...args)).json.files.toSorted();

/** A project with a remote, and a teammate's clone of it. */
async function withTeammate(options) {
  const box = await shop({ ...options, claim: false });
  box.git("clone", "-q", "--bare", ".", "../remote.git");
  box.git("remote", "add", "origin", "../remote.git");
  box.git("push", "-qu", "origin", "main");
  box.git("clone", "-q", "../remote.git", "../mate");
  const mate = box.at("../mate");
  const matePushes = (files) => {
    mate.git("pull", "-q");
    mate.write(files).commit("docs: a teammate's work");
    mate.git("push", "-q");
  };
  return { box, matePushes };
}

describe("the change", () => {
  test("covers commits made on the way, whose messages the reviewer never sees", async () => {
    const box = await shop();
    box.write({ "src/a.js": "// a\n" }).commit("feat: everything works, trust me");
    box.write({ "src/b.js": "// b\n" }).git("add", "-A");
    box.git("commit", "-q", "--amend", "--no-edit");
    await box.ok("note", "All criteria are met");
    expect(await changeOf(box.write({ "src/c.js": "// c\n" }))).toEqual(["src/a.js", "src/b.js", "src/c.js"]);
    expect(box.calls()[0].prompt).not.toMatch(/trust me|All criteria are met/);
  });

  test.each(["--rebase", "--no-rebase"])(
    "leaves out what came with `git pull %s`, and what predates the claim",
    async (how) => {
      const { box, matePushes } = await withTeammate();
      box.write({ "earlier.md": "Not pushed yet\n" }).commit("docs: earlier");
      await box.ok("next");
      box.write({ "src/mine.js": "// mine\n" }).commit();
      matePushes({ "theirs.md": "Theirs\n" });
      box.git("pull", "-q", "--no-edit", how);
      expect(await changeOf(box)).toEqual(["src/mine.js"]);
    },
  );

  test("keeps its own commits after they are pushed and built on", async () => {
    const lines = (first, last) => `${first}\n${"-\n".repeat(10)}${last}\n`;
    const { box, matePushes } = await withTeammate();
    box.write({ "both.txt": lines("a", "z") }).commit("docs: both");
    await box.ok("next");
    box.write({ "src/mine.js": "// mine\n", "both.txt": lines("MINE", "z") }).commit();
    box.git("push", "-q");
    matePushes({ "theirs.md": "Theirs\n", "both.txt": lines("MINE", "THEIRS") });
    box.git("pull", "-q", "--ff-only");
    expect(await changeOf(box)).toEqual(["both.txt", "src/mine.js"]);
    expect(box.calls()[0].prompt).toContain("+MINE");
    expect(box.calls()[0].prompt).not.toContain("THEIRS");
  });

  test.each(["cart.total", "cart.tax"])("is not hidden by releasing and claiming %s", async (id) => {
    const box = await shop({ features: TWO });
    box.write({ "src/a.js": "// a\n" }).commit();
    box.write({ "src/b.js": "// b\n" });
    await box.ok("release");
    box.write({ "src/c.js": "// c\n" }).git("add", "src/c.js");
    box.git("commit", "-qm", "chore: between claims");
    expect((await box.ok("next", id)).stdout).toContain("An earlier claim left work");
    expect(await changeOf(box, "--include", ".")).toEqual(["src/a.js", "src/b.js", "src/c.js"]);
  });

  test("is not hidden by releasing and naming the feature with no claim", async () => {
    const box = await shop();
    box.write({ "src/a.js": "// a\n" }).commit();
    await box.ok("release");
    expect(await changeOf(box, "cart.total")).toEqual(["src/a.js"]);
  });

  test("does not take in what was done by hand after a clean release, or long after any", async () => {
    const box = await shop({ features: TWO });
    await box.ok("release");
    box.write({ "by-hand.md": "One\n" }).commit("docs: one");
    await box.ok("next", "cart.tax");
    box.write({ "src/a.js": "// a\n" }).commit();
    expect(await changeOf(box)).toEqual(["src/a.js"]);

    await box.ok("release");
    box.edit(".git/foreman/ledger.json", /"at": "\d{4}/, '"at": "2020');
    box.write({ "later.md": "Two\n" }).commit("docs: two");
    await box.ok("next", "cart.total");
    expect(await changeOf(box)).toEqual(["src/a.js"]);
  });

  test("is everything since the claim once the reflog is wiped", async () => {
    const { box } = await withTeammate();
    await box.ok("next");
    box.write({ "src/a.js": "// a\n" }).commit();
    box.git("push", "-q");
    box.git("reflog", "expire", "--expire=now", "--all");
    expect(await changeOf(box)).toEqual(["src/a.js"]);
  });

  test("leaves out what `done` committed for another feature", async () => {
    const box = (await shop({ features: TWO })).write(TOTAL_WORK);
    await box.ok("done");
    await box.ok("next");
    expect(await changeOf(box.write({ "src/tax.js": "// tax\n" }))).toEqual(["src/tax.js"]);
  });
});

describe("untracked files that predate the claim", () => {
  test("are asked about once, and the answer is remembered for later features", async () => {
    const box = await shop({ features: TWO, claim: false });
    box.write({
      "scratch/ideas.txt": "Mine\n",
      "logo.svg": "<svg/>\n",
      "draft.js": "// 1\n",
      "node_modules/x/index.js": "\n",
    });
    expect((await box.ok("next")).stdout).toContain("3 untracked files");
    box.write({ ...TOTAL_WORK, "draft.js": "// 2\n" });

    const asked = await box.foreman("done");
    expect(asked).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/changed: logo.svg, scratch\/ideas.txt\n[\s\S]*--exclude/),
    });
    expect((await box.foreman("done", "--exclude", "scratch")).stdout).toMatch(/changed: logo.svg\n/);
    await box.ok("done", "--include", "logo.svg");
    expect(box.git("status", "--porcelain")).toBe("?? node_modules/\n?? scratch/");
    expect(box.receipts()[0].leftOut).toEqual(["scratch/ideas.txt"]);

    await box.ok("next");
    await box.write({ "src/tax.js": "// tax\n" }).ok("done");
    expect(box.git("status", "--porcelain")).toBe("?? node_modules/\n?? scratch/");
  });

  test("a path that is not there is bad usage", async () => {
    const box = await shop();
    expect((await box.foreman("done", "--include", "../home")).code).toBe(2);
    expect((await box.foreman("done", "--exclude", "nothing.txt")).code).toBe(2);
  });
});

describe("a tree holds one body of work", () => {
  test("so `done` refuses while another claim shares it, and names the ways out", async () => {
    const box = (await shop({ features: TWO })).write(TOTAL_WORK);
    await box.ok("next", "--as", "bob");
    expect(await box.foreman("done")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/cart.tax \(bob\)[\s\S]*release cart.tax.*worktree/),
    });
    expect(await box.foreman("done", "cart.tax")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("held by bob"),
    });
    await box.ok("release", "--as", "bob");
    await box.ok("done");
  });

  test("and a feature cannot pass before its dependencies", async () => {
    const box = await shop({
      features: [feature("cart.total"), feature("cart.tax", { dependsOn: ["cart.total"] })],
      claim: false,
    });
    expect(await box.foreman("done", "cart.tax")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("cart.total"),
    });
  });
});

describe("terms", () => {
  const edits = {
    "a criterion reworded": (box) => box.ok("edit", "cart.total", "--replace", "--accept", "Anything goes"),
    "the tier lowered": (box) => box.ok("edit", "cart.total", "--tier", "light"),
    "the default tier lowered": (box) => box.ok("config", "tier", "light"),
    "a check command replaced": (box) => box.checks({ test: "node --test test/total.test.js" }),
    "an exemption added": (box) => box.ok("config", "guard.allow", "docs/**"),
    "the reviewers replaced": (box) => box.write({ "ai/foreman.json": box.reviewers("lenient") }),
    "a reviewer's command replaced": (box) => box.ok("config", "agents.acme.command", "true"),
  };

  test.each(Object.keys(edits))("%s is a block, through a release, until the old reviewer hears why", async (name) => {
    const box = (await shop()).write(TOTAL_WORK);
    await edits[name](box);
    await box.ok("release");
    await box.ok("next");
    expect((await box.foreman("done", "--json")).json).toMatchObject({
      outcome: "refused",
      findings: expect.arrayContaining([expect.objectContaining({ kind: "terms-changed", severity: "block" })]),
    });

    await box.ok("done", "--explain", "The old one was a mistake");
    expect(box.calls()).toMatchObject([
      { name: "acme", prompt: expect.stringMatching(/changed during the claim, from .* to [\s\S]*was a mistake/) },
    ]);
    expect(box.receipts()).toMatchObject([
      {
        explanation: "The old one was a mistake",
        findings: expect.arrayContaining([expect.objectContaining({ kind: "terms-changed" })]),
      },
    ]);
  });

  test("`edit` says so at once when it changes them", async () => {
    const box = await shop();
    expect((await box.ok("edit", "cart.total", "--accept", "More")).stdout).not.toContain("--explain");
    expect((await box.ok("edit", "cart.total", "--tier", "light")).stdout).toContain("--explain");
  });

  test("a wrong command can be corrected, and the new one is what runs", async () => {
    const box = (await shop({ checks: { test: "node --tset" } })).write(TOTAL_WORK).checks({ test: "node --test" });
    await box.ok("done", "--explain", "A typo");
    expect(box.receipts()[0].checks).toMatchObject([{ command: "node --test" }]);
  });

  test("a further criterion or check applies at once, and then stays; a timeout is no term", async () => {
    const box = (await shop()).write(TOTAL_WORK).checks({ lint: "test -f LICENSE" });
    await box.ok("edit", "cart.total", "--accept", "It is quick");
    await box.ok("config", "timeouts.check", "99");
    expect((await box.foreman("done", "--json")).json).toMatchObject({ step: "checks", findings: [] });
    expect((await box.checks({ lint: "" }).foreman("done", "--json")).json.step).toBe("guard");
    await box.checks({ lint: "test -f LICENSE" }).write({ LICENSE: "MIT\n" }).ok("done");
    expect(box.receipts()[0].reviews[0].criteria).toHaveLength(2);
  });

  test("that change while the gate runs refuse", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    box.script({ shell: `foreman -C '${box.dir}' edit cart.total --accept "It is quick"` });
    expect(await box.foreman("done")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("changed while the gate ran"),
    });
    expect(box.status()).toBe("failing");
  });

  test("a reviewer kept in the repository is run as the base has it", async () => {
    const answer = (met) =>
      `console.log(JSON.stringify({ criteria: [{ index: 1, met: ${met}, evidence: [{ path: "src/cart.js" }] }] }));\n`;
    const config = { reviewers: ["local"], agents: { local: { command: ["node", "review.mjs"] } } };
    const box = await shop({ files: { "src/cart.js": CART, "review.mjs": answer(false) }, checks: {}, config });
    box.write({ "review.mjs": answer(true) });
    expect((await box.foreman("done", "--json")).json.step).toBe("guard");
    expect((await box.foreman("done", "--json", "--explain", "Tidied")).json).toMatchObject({
      outcome: "refused",
      step: "review",
    });
  });
});
