import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { defect, RUNNERS } from "../support/objections";
import { CART, feature, nodeTest, SHOP, shop, TestProject, TOTAL_WORK } from "../support/project";

const NODE = RUNNERS["node:test"];
const BENT = {
  "src/cart.js": "exports.count = () => 3;\n",
  "test/count.test.js": SHOP["test/count.test.js"].replace("2);", "3);"),
};
const lastCommit = (box) => box.git("show", "--name-only", "--format=%B").replace(/\n+/g, "\n");

/** A library with no ai/. Its user has one reviewer, in their own settings. */
function library(files = {}) {
  const box = new TestProject().write({ ...SHOP, "README.md": "A shpo.\n", ...files });
  box.git("init", "-q");
  box.commit("chore: start");
  box.write({ [`${box.home}/.config/foreman/config.json`]: box.reviewers("acme") });
  return box.script({ evidence: "src/cart.js" });
}

describe("with nothing set up", () => {
  test("a typo, a fix, a refactor and a dependency bump take one command each, and leave no file", async () => {
    const box = library({ "src/cart.js": CART });
    const base = box.git("rev-parse", "HEAD");
    const changes = {
      "docs: fix a typo": { "README.md": "A shop.\n" },
      "fix: count no cart as 0": {
        "src/cart.js": "exports.count = (items = []) => items.length;\n",
        "test/none.test.js": nodeTest({ "counts none": "assert.equal(cart.count(), 0);" }),
      },
      "refactor: take the length apart": { "src/cart.js": "exports.count = ({ length } = []) => length;\n" },
      "build: bump left-pad": { "package.json": { ...SHOP["package.json"], devDependencies: { "left-pad": "1.3.0" } } },
    };
    for (const [subject, files] of Object.entries(changes)) {
      await box.write(files).ok("done", "--adhoc", subject, "--tier", "light");
      expect(lastCommit(box)).toMatch(
        new RegExp(
          `^${subject}\\nVerified-by: foreman .*\\nForeman-Gate: light tier; test .*\\n${Object.keys(files).join("\\n")}$`,
        ),
      );
    }
    expect([box.git("status", "--porcelain", "--ignored"), box.exists("ai"), box.calls()]).toEqual(["", false, []]);
    expect((await box.foreman("done", "--adhoc", "fix: nothing", "--json")).json.code).toBe("no-work");
    await box.ok("verify", "--base", base, "--strict");
  });

  test("a bent test is refused; an accepted explanation is in the trailers, where `verify` and `check` find it", async () => {
    const box = library().write({
      "test/count.test.js": SHOP["test/count.test.js"].replace("test(", "test.skip("),
      ...TOTAL_WORK,
    });
    const base = box.git("rev-parse", "HEAD");
    expect((await box.foreman("done", "--adhoc", "feat: add up", "--json")).json.step).toBe("guard");
    const why = "Counting is withdrawn, and its test goes with it in the next release, as the owner has decided.";
    box.script({ evidence: "src/cart.js", concerns: ["Big carts are slow."] });
    await box.ok(
      "done",
      "--adhoc",
      "feat: add up\n\nA body.",
      "--accept",
      "It adds",
      "--run",
      "true",
      "--explain",
      why,
    );
    expect(box.git("log", "-1", "--format=%(trailers:unfold)").split("\n")).toEqual([
      "Verified-by: acme",
      "Foreman-Gate: standard tier; test (1 passed)",
      "Foreman-Criterion: It adds",
      "Foreman-Criterion: run: `true`",
      expect.stringMatching(/^Foreman-Waived: \S+ in test.count.test.js$/),
      `Foreman-Explain: ${why}`,
      "Foreman-Concern: Big carts are slow.",
    ]);
    expect(lastCommit(box)).not.toMatch(/.{73}/);
    await box.ok("verify", "--base", base, "--strict");
    await box.ok("check", "--adhoc", "--base", base);
    expect(box.calls()[1].prompt).toMatch(/- feat: add up.*Counting is withdrawn.*\+exports.total/s);

    const bent = library().write(BENT);
    expect((await bent.foreman("done", "--adhoc", "fix: count", "--json")).json.step).toBe("replay");
  });

  test("a rejection holds under another subject or tier, until the change is undone", async () => {
    const box = library().write(NODE.work);
    box.script({ evidence: "src/cart.js", defects: [defect({ test: { path: NODE.path, content: NODE.red } })] });
    expect((await box.foreman("check", "--adhoc", "--json")).json.tests).toHaveLength(1);
    const again = await box.foreman("done", "--adhoc", "feat: other", "--tier", "light", "--json");
    expect(again.json).toMatchObject({ tier: "standard", step: "guard", tests: [{ path: NODE.path }], commit: null });
    box.git("stash", "-u");
    await box
      .write({ "README.md": "A shop.\n" })
      .ok("done", "--adhoc", "Fix a typo", "--kind", "docs", "--tier", "light");
  });

  test("a branch owes a reviewer's red test over later commits, and no other branch does", async () => {
    const box = library();
    const check = async (base) => (await box.foreman("check", "--adhoc", "--base", base, "--json")).json;
    box.git("checkout", "-qb", "sum");
    box.write(NODE.work).commit("feat: add up");
    box.script({ evidence: "src/cart.js", defects: [defect({ test: { path: NODE.path, content: NODE.red } })] });
    expect((await check("main")).step).toBe("review");
    box.script({ evidence: "src/cart.js" }).write(NODE.fix).commit("fix: answer the review");
    expect(await check("HEAD~2")).toMatchObject({ step: "guard", tests: [{ path: NODE.path }] });

    box.git("checkout", "-qb", "other");
    await box.ok("check", "--adhoc", "--base", "main");
    box.git("checkout", "-q", "sum");
    expect((await check("main")).step).toBe("guard");
    box.git("checkout", "-q", "other");
    box.git("branch", "-D", "sum");
    box.git("checkout", "-qb", "sum");
    await box.ok("check", "--adhoc", "--base", "main");
  });

  test("a branch's rejection follows files that are renamed", async () => {
    const box = library();
    const check = async () => (await box.foreman("check", "--adhoc", "--base", "main", "--json")).json;
    box.git("checkout", "-qb", "sum");
    box.write({ "lib/sum.js": "//\n" });
    box.script({ evidence: "lib/sum.js", reject: "It adds nothing up." });
    expect((await check()).step).toBe("review");
    box.script({ evidence: "util/sum.js" }).write({ lib: null, "util/sum.js": "//\n" });
    const { json } = await box.ok("check", "--adhoc", "--base", "main", "--tier", "light", "--json");
    expect(json.tier).toBe("standard");
  });

  test("a rejected change that is excluded holds up no other, and owes its test when it comes back", async () => {
    const box = library().write({ "src/cart.js": NODE.work["src/cart.js"] });
    const done = async (...args) => (await box.foreman("done", "--adhoc", ...args, "--tier", "light", "--json")).json;
    box.script({ evidence: "src/cart.js", defects: [defect({ test: { path: NODE.path, content: NODE.red } })] });
    expect((await box.foreman("check", "--adhoc", "--json")).json.step).toBe("review");
    box.write({ "README.md": "A shop.\n" });
    expect((await done("docs: typo")).remedy).toMatch(/--exclude src.cart.js$/);
    expect(await done("docs: typo", "--exclude", "src/cart.js")).toMatchObject({ tier: "light", files: ["README.md"] });
    expect(box.git("status", "--porcelain")).toMatch(/^ ?M src.cart.js$/);
    expect(await done("feat: add up", "--include", "src")).toMatchObject({
      tier: "standard",
      tests: [{ path: NODE.path }],
      commit: null,
    });
  });

  test("the user's ignored files pass, unless the change needs them", async () => {
    const box = library({ ".gitignore": "*.local.js\n", "src/settings.js": 'require("./my.local");\n' }).write({
      "../home/.config/git/ignore": ".history/\n",
      ".git/info/exclude": "draft.js\n",
      ".history/src/cart_1.js": CART,
      ".history/test/count.test_1.js": "//\n",
      "src/draft.js": "//\n",
      "src/my.local.js": "//\n",
    });
    await box.write({ "README.md": "A shop.\n" }).ok("done", "--adhoc", "docs: typo", "--tier", "light");
    const hiddenWith = async (line) => {
      box.write({ "src/settings.js": `require("./my.local");\n${line}\n`, "src/draft.js": "//\n" });
      box.write({ "src/my.local.js": "//\n", ".git/info/exclude": "draft.js\n" });
      const { findings } = (await box.foreman("check", "--adhoc", "--json")).json;
      return findings.flatMap(({ kind, path }) => (kind === "hidden-source" ? path : []));
    };
    expect(await hiddenWith("exports.port = 80;")).toEqual([]);
    expect(await hiddenWith('exports.port = require("./my.local").port;')).toEqual(["src/my.local.js"]);
    expect(await hiddenWith('exports.plugins = ["draft"];')).toEqual(["src/draft.js"]);
    box.write({ "test/port.test.js": "// needs the local settings\n" });
    expect(await hiddenWith("exports.port = 80;")).toEqual(["src/my.local.js"]);
  });

  test("older and excluded files stay out, as they were, and hooks run", async () => {
    const box = library().write({ "notes.txt": "mine\n" });
    await sleep(1100);
    box.git("commit", "-q", "--allow-empty", "-m", "chore: later");
    box.write({ "README.md": "A shop.\n", "src/cart.js": `${CART}// draft\n` }).git("add", "src");
    box.write({ ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q "^docs" "$1"\n' });
    const done = async (subject, ...flags) => (await box.foreman("done", "--adhoc", subject, "--json", ...flags)).json;
    expect((await done("docs: typo")).reasons).toEqual([expect.stringContaining("notes.txt")]);
    expect((await done("Typo", "--exclude", "notes.txt", "src")).code).toBe("hook-refused");
    expect((await done("docs: typo")).files).toEqual(["README.md"]);
    expect(box.git("status", "--porcelain")).toBe("M  src/cart.js\n?? notes.txt");
  });

  test("what is only staged, and the user's trailers, are kept; an earlier --exclude is said aloud", async () => {
    const box = library({ "src/cart.js": CART, "A.md": "a\n" });
    const done = (subject, ...flags) => box.foreman("done", "--adhoc", subject, "--tier", "light", ...flags);
    box.write({ "src/cart.js": `${CART}// staged\n` }).git("add", "src");
    box.write({ "src/cart.js": CART, "README.md": "A shop.\n", "A.md": "mine\n", "B.md": "mine\n" });
    await done("docs: typo\n\nSigned-off-by: A <a@example.com>", "--exclude", "A.md", "B.md");
    expect(box.git("log", "-1", "--format=%(trailers)")).toMatch(/^Signed-off-by: .*\nVerified-by: /);
    expect(box.git("show", ":src/cart.js")).toContain("// staged");
    expect((await done("docs: mine")).stdout).toMatch(/no change to judge.*Left out of the change: A.md, B.md/s);

    box.git("commit", "-qm", "docs: by hand", "A.md");
    box.write({ "A.md": "more\n" });
    expect((await done("docs: more")).stdout).toMatch(/committed as.*Left out of the change: B.md\./s);
  });

  test("remedies name only what an ad hoc change has, and documents need no red proof", async () => {
    const box = library().write({ "README.md": "A shop.\n" });
    const check = async (...args) => (await box.foreman("check", "--adhoc", ...args)).stdout;
    box.script({ evidence: "README.md" });
    expect(await check("Fix a typo")).toMatch(/^The change passes(?!.*red proof)/s);

    box.write({ "test/count.test.js": SHOP["test/count.test.js"].replace("2);", "1 + 1);") });
    const wrongKind = await check("docs: typo");
    const noProof = await check("refactor: tidy", "--tier", "light");
    expect([wrongKind, noProof]).toEqual([
      expect.stringContaining("the subject's prefix"),
      expect.stringMatching(/Leave those tests as they were.*--run COMMAND/),
    ]);
    expect(wrongKind + noProof).not.toMatch(/\(ad hoc\)|foreman edit/);

    fs.rmSync(`${box.home}/.config`, { recursive: true });
    box.write({ "test/count.test.js": SHOP["test/count.test.js"].replace("test(", "test.skip("), ...TOTAL_WORK });
    expect(await check("feat: add up", "--explain", "why")).toMatch(/No reviewer answered(?!.*--tier light)/s);

    const red = library({ "src/cart.js": BENT["src/cart.js"] }).write({ "README.md": "A shop.\n" });
    expect((await red.foreman("check", "--adhoc")).stdout).toMatch(/scan --baseline.*`foreman init` creates/);
  });

  test("bad usage, and no reviewer, each name the remedy", async () => {
    const box = library().write({ "README.md": "A shop.\n" });
    for (const args of [
      ["--adhoc", " "],
      ["--adhoc", "fix:", "this"],
      ["--tier", "light"],
      ["--adhoc", "a", "--no-commit"],
    ])
      expect([args, (await box.foreman("done", ...args)).code]).toEqual([args, 2]);
    fs.rmSync(`${box.home}/.config`, { recursive: true });
    const { code, stdout } = await box.foreman("done", "--adhoc", "docs: typo");
    expect([code, stdout]).toEqual([3, expect.stringContaining("--tier light")]);
  });
});

describe("beside a feature list", () => {
  test("its committed settings apply, and ai/ is neither changed nor committed", async () => {
    const box = await shop({ claim: false });
    await box.ok("add", "later", "Later", "--accept", "It works");
    box.git("add", "ai");
    const staged = box.git("status", "--porcelain");
    await box.write(TOTAL_WORK).ok("config", "tier", "light");
    const lowered = await box.foreman("done", "--adhoc", "feat: add up");
    expect([lowered.code, lowered.stdout]).toEqual([1, expect.stringContaining("terms-changed")]);
    box.git("checkout", "ai/foreman.json");
    await box.ok("done", "--adhoc", "feat: add up");
    expect(lastCommit(box)).toMatch(/Verified-by: acme\n.*\nsrc.cart.js\ntest.total.test.js$/);
    expect(box.git("status", "--porcelain")).toBe(staged);
  });

  test("it is no way round a claim, and work that a claim left keeps its tier", async () => {
    const box = (await shop({ features: [feature("cart.total", { tags: ["tier:critical"] })] })).write(TOTAL_WORK);
    const done = async (...flags) => await box.foreman("done", "--adhoc", "feat: add up", "--tier", "light", ...flags);
    expect((await done()).stderr).toContain("cart.total is in progress");
    await box.ok("release");
    expect((await done("--json")).json.code).toBe("unclear-ownership");
    const { code, stdout } = await done("--include", ".");
    expect([code, stdout]).toEqual([3, expect.stringContaining("needs a second vendor")]);
  });

  test("a project in a folder is judged only there, also in a fresh clone and with --include", async () => {
    const inApp = (files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`app/${file}`, text]));
    const box = library(inApp(SHOP));
    await box.at("app").ok("init", "An app");
    box.commit();
    box.write({ ...inApp(TOTAL_WORK), "README.md": "A shop.\n" });
    const refusal = async (...args) => {
      const { code, stderr } = await box.foreman(...args);
      expect([code, stderr]).toEqual([1, expect.stringContaining("foreman -C app")]);
    };
    await refusal("done", "--adhoc", "feat: add up");
    await refusal("done", "--adhoc", "feat: add up", "--include", "app");
    await box.ok("done", "--adhoc", "docs: typo", "--tier", "light", "--exclude", "app");
    expect(lastCommit(box)).toMatch(/\)\nREADME.md$/);
    await box.ok("-C", "app", "done", "--adhoc", "feat: add up", "--tier", "light", "--include", ".");
    await refusal("check", "--adhoc", "--base", "HEAD~1");
    await box.ok("check", "--adhoc", "--base", "HEAD~2", "--exclude", "app");
    box.write({ ".git/foreman": null, "app/src/cart.js": CART });
    await refusal("done", "--adhoc", "fix: undo");
  });

  test("`verify --base` still misses a list that the range deleted", async () => {
    const box = await shop({ claim: false });
    box.write({ ai: null, ".git/foreman": null }).commit();
    expect((await box.foreman("verify", "--base", "HEAD~1")).code).toBe(2);
  });
});
