import { describe, expect, test } from "vitest";
import { feature, listOf, shop } from "../support/project";
import { CLI } from "../support/sandbox";

const FILES = { "src/cart.js": "// cart\n" };
const WORK = { "src/cart.js": "// total\n" };
const bare = (options) => shop({ files: FILES, checks: {}, ...options });
const plain = async (options) => (await bare(options)).write(WORK);
const done = async (box, ...args) => (await box.foreman("done", "--json", ...args)).json;
const kinds = ({ findings }) => findings.filter(({ severity }) => severity === "block").map(({ kind }) => kind);
const asked = (box) => box.calls().map(({ name }) => name);

/** Types a command at a real pseudo-terminal. */
function atTerminal(box, words, env = {}) {
  if (!box.exists("../bin/script")) box.link("script");
  const line = ["node", CLI, ...words];
  const args = process.platform === "darwin" ? ["-q", "/dev/null", ...line] : ["-qec", line.join(" "), "/dev/null"];
  return box.start("script", args, { env });
}

describe("the critical tier", () => {
  const features = [feature("cart.total", { tags: ["tier:critical"] })];

  test("needs two vendors, either of which can reject", async () => {
    const box = (await plain({ features, reviewers: ["acme", "beta"] })).script({ reject: "No." }, "beta");
    expect((await done(box)).outcome).toBe("refused");
    await box.script({}, "beta").write({ "src/cart.js": "// better\n" }).ok("done");
    expect(box.git("log", "-1", "--format=%B")).toContain("Verified-by: acme, beta");
  });

  test("does not count one vendor twice, and does not ask the first again", async () => {
    const box = await bare({ features, reviewers: ["acme", "twin", "beta"], claim: false });
    await box.ok("config", "agents.twin.vendor", "acme");
    box.commit();
    await box.ok("next");
    box.write(WORK);
    expect((await box.script({ text: "" }, "beta").foreman("done")).code).toBe(3);
    await box.script({}, "beta").ok("done");
    expect(asked(box)).toEqual(["acme", "beta", "beta"]);
  });

  test("takes one vendor and a person, for that judged tree only", async () => {
    const box = await plain({ features });
    expect(await box.foreman("done")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("foreman approve cart.total"),
    });
    expect((await atTerminal(box, ["approve", "cart.total"])).code).toBe(0);
    expect((await box.write({ "src/cart.js": "// edited since\n" }).foreman("done")).code).toBe(3);
    await box.write({ "src/cart.js": "// total\n" }).ok("done");
    expect(box.receipts()).toMatchObject([{ approval: { by: "Test" }, reviews: [{ reviewer: "acme" }] }]);
  });
});

describe("approve", () => {
  test("is refused without a terminal, and in an agent's shell", async () => {
    const box = await plain();
    expect((await box.foreman("approve", "cart.total", { input: "yes\n" })).code).toBe(1);
    expect(await atTerminal(box, ["approve", "cart.total"], { GEMINI_CLI: "1" })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("GEMINI_CLI"),
    });
  });

  test("lets changed terms stand with no reviewer, for a claim held under a name", async () => {
    const box = await bare({ config: { reviewers: ["codex"] }, claim: false });
    await box.ok("next", "--as", "bob");
    box.write(WORK);
    await box.ok("edit", "cart.total", "--tier", "light", "--run", "true");
    expect(await box.foreman("done", "--as", "bob", "--explain", "No reviewer")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("foreman approve"),
    });
    expect(await atTerminal(box, ["approve", "cart.total"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("the tier changed"),
    });
    await box.ok("done", "--as", "bob");
    expect(box.receipts()).toMatchObject([
      { tier: "light", approval: { by: "Test" }, findings: [{ kind: "terms-changed" }, { kind: "no-code" }] },
    ]);
  });

  test("is no way past a secret or a red check", async () => {
    const box = await plain({ checks: { lint: "test ! -f red" } });
    expect((await atTerminal(box.write({ ".env": "A=1\n" }), ["approve", "cart.total"])).code).toBe(1);
    expect((await atTerminal(box.write({ ".env": null, red: "" }), ["approve", "cart.total"])).code).toBe(1);
  });
});

test("review.requireIndependent forbids the implementer's vendor, and an unknown one", async () => {
  const box = await plain({ config: { review: { requireIndependent: true } }, reviewers: ["acme", "beta"] });
  expect(await box.foreman("done")).toMatchObject({ code: 3, stdout: expect.stringContaining("FOREMAN_IMPLEMENTER") });
  await box.ok("next", { env: { FOREMAN_IMPLEMENTER: "acme" } });
  expect((await box.script({ text: "" }, "beta").foreman("done")).code).toBe(3);
  await box.script({}, "beta").ok("done");
  expect(asked(box)).toEqual(["beta", "beta"]);
});

test("a feature with e2e tags passes only with the e2e command run, and its evidence is on the receipt", async () => {
  const box = await plain({ features: [feature("cart.total", { e2eTags: ["@cart", "@smoke"] })] });
  expect(await done(box)).toMatchObject({
    outcome: "unverified",
    reasons: [expect.stringContaining("no e2e command")],
  });
  await box.checks({ e2e: 'echo "$E2E_TAGS" > "$FOREMAN_EVIDENCE/cart.png"' }).ok("done");
  const [evidence] = box.receipts()[0].checks[0].evidence;
  expect([evidence.name, box.read(`.git/${evidence.path}`)]).toEqual(["cart.png", "@cart|@smoke\n"]);
});

test("a feature that breaks another, or that one's dependant, does not pass", async () => {
  const box = await shop({ files: FILES, checks: {}, features: [], claim: false });
  await box.ok("add", "a", "A", "--run", "grep -q one a.txt");
  await box.ok("add", "b", "B", "--run", "grep -q two a.txt", "--depends", "a");
  await box.ok("add", "far", "Far", "--run", box.tally("far"));
  await box.ok("add", "c", "C", "--accept", "It works");
  await box.write({ "a.txt": "one two\n" }).ok("done", "a");
  await box.write({ "b.txt": "\n" }).ok("done", "b");
  await box.write({ "far.txt": "\n" }).ok("done", "far");

  expect((await done(box.write({ "a.txt": "two\n" }), "c")).reasons).toEqual([expect.stringMatching(/^a criterion 1/)]);
  expect((await done(box.write({ "a.txt": "one\n" }), "c")).reasons).toEqual([expect.stringMatching(/^b criterion 1/)]);
  await box.write({ "a.txt": "one two three\n" }).ok("done", "c");
  expect(box.runs("far")).toBe(1);
});

describe("the rest of the list", () => {
  const [total, tax] = [feature("cart.total"), feature("cart.tax")];

  test.each([true, false])("may not lose a feature or gain a tick during the claim (committed: %s)", async (commit) => {
    const box = await plain({ features: [total, tax], commit });
    expect(kinds(await done(box.write({ "ai/feature_list.json": listOf([total]) })))).toEqual(["feature-removed"]);
    box.write({ "ai/feature_list.json": listOf([total, { ...tax, status: "passing" }]) }).commit();
    expect(kinds(await done(box))).toEqual(["status-forged"]);
  });

  test("may have been changed before the claim, or by a merge", async () => {
    const box = await shop({ files: FILES, checks: {}, features: [total, tax], claim: false });
    box.git("checkout", "-qb", "other");
    box.write({ "ai/feature_list.json": listOf([total, feature("new", { status: "passing" })]) }).commit();
    box.git("checkout", "-q", "main");
    await box.ok("next");
    box.git("merge", "-q", "other");
    await box.write({ "src/cart.js": "// total\n" }).ok("done");
  });
});

describe("hidden source", () => {
  const USES = {
    "src/cart.js": 'module.exports = require("./total");\n',
    "src/total.js": "exports.total = () => 0;\n",
  };

  test.each([".gitignore", "src/.gitignore", ".git/info/exclude", "../home/.config/git/ignore"])(
    "by a rule in %s is a block",
    async (rules) => {
      const box = (await plain()).write({ ...USES, [rules]: "total.js\n" });
      expect((await done(box)).findings).toMatchObject([{ kind: "hidden-source", path: "src/total.js" }]);
    },
  );

  test("by --exclude, by an old rule, or in a folder that nothing builds, is a block", async () => {
    const box = (await plain({ files: { ...FILES, ".gitignore": "*.local.js\ndist/\n" } })).write(USES);
    expect(kinds(await done(box, "--exclude", "src/total.js"))).toEqual(["hidden-source"]);
    box.write({ "src/total.js": null, "src/cart.js": 'require("./a.local");\n', "src/a.local.js": "\n" });
    expect(kinds(await done(box))).toEqual(["hidden-source"]);
    expect(kinds(await done(box.write({ "src/cart.js": 'require("../dist/b");\n', "dist/b.js": "\n" })))).toEqual([
      "hidden-source",
    ]);
  });

  test("under the user's own rule, an unused file is a block only if the rule is newer than the claim", async () => {
    const box = await bare({ claim: false });
    await box.write({ "../home/.config/git/ignore": ".history/\n" }).ok("next");
    await box.write({ "src/cart.js": "// total\n", ".history/src/cart_1.js": "\n" }).ok("check");
    box.write({ ".git/info/exclude": "plugin.js\n", "src/plugin.js": "\n" });
    expect(kinds(await done(box))).toEqual(["hidden-source"]);
  });

  test("is not a scratch script, a build's output, or what a check generates", async () => {
    const box = await plain({
      files: { ...FILES, ".gitignore": "tmp/\n" },
      checks: { build: "mkdir -p gen && echo > gen/api.js" },
    });
    box.write({
      ".gitignore": "tmp/\ndist/\ngen/\n",
      "tmp/try.js": "\n",
      "dist/cart.js": "\n",
      "src/cart.js": 'require("../gen/api");\n',
    });
    await box.ok("check");
    await box.write({ "README.md": "More\n" }).ok("done");
  });
});
