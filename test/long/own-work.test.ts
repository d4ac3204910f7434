import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { CART, feature, nodeTest, SHOP, shop, TOTAL, TOTAL_WORK } from "../support/project";

const light = (id) => feature(id, { acceptance: [`run: \`test -s ${id}.txt\``] });
const FILES = { "notes.txt": "One\n", "local.ini": "password=\n" };
/** Light features a and b, each met by a file of its name. */
const project = (options = {}) =>
  shop({ files: FILES, features: [light("a"), light("b")], checks: {}, config: { tier: "light" }, ...options });
const committed = (box) =>
  box
    .git("show", "--name-only", "--format=", "HEAD")
    .split("\n")
    .filter((file) => file && !file.startsWith("ai/"));
const refusal = async (box, ...args) => {
  const { code, json } = await box.foreman("done", "--json", ...args);
  expect(code).toBe(1);
  return `${json.step}: ${json.reasons.join("\n")} ${json.remedy}`;
};
const BENT = { "src/cart.js": "exports.count = () => 0;\n", "test/count.test.js": nodeTest({ "counts items": "" }) };

describe("--exclude on a tracked file", () => {
  test("leaves it as it is, staged or deleted, and the checks see what is committed", async () => {
    const box = await project({ checks: { lint: "grep -q One notes.txt && test -f local.ini" } });
    box.write({ "notes.txt": "Staged\n" }).git("add", "notes.txt");
    box.write({ "notes.txt": "Mine\n", "local.ini": null, "a.txt": "a\n" });
    await box.ok("done", "--exclude", "notes.txt", "local.ini");
    expect(committed(box)).toEqual(["a.txt"]);
    expect([box.read("notes.txt"), box.git("show", ":notes.txt")]).toEqual(["Mine\n", "Staged"]);
    expect(box.git("status", "--porcelain")).toBe(" D local.ini\nMM notes.txt");
    expect(box.receipts()[0].leftOut).toEqual(["local.ini", "notes.txt"]);

    await box.ok("next");
    await box.write({ "b.txt": "b\n" }).ok("check");
    expect(await refusal(box.write({ "notes.txt": "More\n" }))).toMatch(/before this work began.*: notes.txt /);
  });

  test("does not hold for a later feature's edit", async () => {
    const box = (await project()).write({ "notes.txt": "Mine\n", "a.txt": "a\n" });
    await box.ok("done", "--exclude", "notes.txt");
    box.commit();
    await box.ok("next");
    await box.write({ "notes.txt": "Two\n", "b.txt": "b\n" }).ok("done");
    expect(committed(box)).toEqual(["b.txt", "notes.txt"]);
  });

  test("passes neither on code that is left out nor with a bent test", async () => {
    const box = (await shop()).write(TOTAL_WORK);
    expect(await refusal(box, "--exclude", "src/cart.js")).toMatch(/^checks: .*--include src\/cart.js/s);
    box.write({ ...BENT, "test/total.test.js": null });
    expect(await refusal(box, "--include", "src", "--exclude", "test")).toMatch(/^checks/);
  });

  test("builds in the copy, also when the build's result is known", async () => {
    const files = { ...FILES, ".gitignore": "dist\n" };
    const box = await project({ files, checks: { build: "mkdir -p dist && cat notes.txt > dist/out" } });
    await box.link("mkdir").write({ "notes.txt": "Mine\n", "a.txt": "a\n" }).ok("check", "--exclude", "notes.txt");
    await box.ok("edit", "a", "--run", "grep -q One dist/out");
    await box.ok("done");
    expect(box.exists("dist")).toBe(false);
  });
});

describe("--exclude on a folder", () => {
  const withDraft = async () => {
    const box = (await project({ claim: false })).write({ "texts/draft.txt": "Mine\n" });
    await box.ok("next", "a");
    return box.write({ "a.txt": "a\n" });
  };

  test.each([".", "texts"])("%s names what it leaves out, and takes no file from a later feature", async (folder) => {
    const box = await withDraft();
    expect((await box.ok("done", "--exclude", folder)).stderr).toContain("Left out of the change: texts/draft.txt.");
    expect(committed(box)).toEqual(["a.txt"]);
    await box.ok("next");
    box.write({ "b.txt": "b\n", "texts/fr.txt": "Salut\n", "texts/draft.txt": "Still mine\n" });
    // A new file in the folder may be the user's or the feature's.
    if (folder !== ".") expect(await refusal(box)).toMatch(/are new.*: texts\/fr.txt /);
    const answer = folder === "." ? [] : ["--include", "texts/fr.txt"];
    expect((await box.ok("done", ...answer)).stderr).toContain("Left out of the change: texts/draft.txt.");
    expect(committed(box)).toEqual(["b.txt", "texts/fr.txt"]);
  });

  test(". covers an older file that was edited since, and all new files if none is older", async () => {
    const box = (await withDraft()).write({ "texts/draft.txt": "Still mine\n" });
    await box.ok("done", "--exclude", ".");
    expect(committed(box)).toEqual(["a.txt"]);
    await box.write({ texts: null }).ok("next");
    await box.write({ "b.txt": "b\n", "idea.txt": "Mine\n" }).ok("done", "--exclude", ".", "--include", "b.txt");
    expect(committed(box)).toEqual(["b.txt"]);
  });

  test("asks about a new file beside the older ones", async () => {
    const box = (await withDraft()).write({ "texts/fr.txt": "Salut\n", "texts/idea.txt": "Mine\n" });
    expect(await refusal(box, "--exclude", "texts")).toMatch(/are new.*: texts\/fr.txt, texts\/idea.txt /);
    await box.ok("done", "--include", "texts/fr.txt", "--exclude", "texts/idea.txt");
    expect(committed(box)).toEqual(["a.txt", "texts/fr.txt"]);
  });

  test("covers a folder of new files, and keeps earlier answers", async () => {
    const box = (await withDraft()).write({ "out/x.txt": "x\n", "idea.txt": "Mine\n" });
    await refusal(box, "--exclude", "out", "idea.txt");
    await box.ok("done", "--exclude", ".");
    expect(committed(box)).toEqual(["a.txt"]);
  });

  test("holds for the next feature if this one is given up", async () => {
    const box = await withDraft();
    await box.ok("check", "--exclude", "texts");
    await box.write({ "a.txt": null }).ok("release");
    await box.ok("next", "b");
    await box.write({ "b.txt": "b\n" }).ok("done");
    expect(committed(box)).toEqual(["b.txt"]);
  });
});

describe.each(["--skip-worktree", "--assume-unchanged"])("a file hidden by %s", (flag) => {
  test("is left alone if its edit is older than the claim", async () => {
    const box = await project({ claim: false });
    box.write({ "local.ini": "password=mine\n" }).git("update-index", flag, "local.ini");
    const flags = box.git("ls-files", "-v", "local.ini");
    await box.ok("next");
    await box.write({ "a.txt": "a\n" }).ok("done", "--include", ".");
    expect(committed(box)).toEqual(["a.txt"]);
    expect([box.read("local.ini"), box.git("ls-files", "-v", "local.ini")]).toEqual(["password=mine\n", flags]);
  });

  test("cannot hide a bent test", async () => {
    const box = await shop();
    box.git("update-index", flag, "test/count.test.js");
    expect(await refusal(box.write(BENT))).toMatch(/^snapshot: .*hides them.*test\/count.test.js/);
    expect((await box.foreman("guard")).stdout).toContain("test/count.test.js");
    expect(await refusal(box, "--exclude", "test/count.test.js")).toMatch(/^checks/);
  });
});

test("the files of other projects, board tasks, workstreams and members are left out", async () => {
  const stream = (name) => ({
    [`projects/p/workstreams/${name}/BRIEF.md`]: "# B\n",
    [`projects/p/workstreams/${name}/STATUS.md`]: "# S\n",
  });
  const box = await project({
    files: {
      ...stream("ours"),
      ...stream("theirs"),
      "agents/writer/SOUL.md": "# Writer\n",
      "board/00-system/keep": "",
      "board/10-projects/PRJ-001-x/tasks/TASK-001-y/task.md": "# Task\n",
      "web/package.json": {},
    },
    features: [{ ...light("a"), tags: ["stream:p/ours"] }],
  });
  await box.at("web").ok("init");
  const theirs = [
    "agents/writer/drafts/post.txt",
    "board/10-projects/PRJ-001-x/tasks/TASK-001-y/task.md",
    "projects/p/workstreams/theirs/STATUS.md",
    "projects/p/workstreams/theirs/output/menu.txt",
    "web/index.html",
  ];
  const ours = ["a.txt", "projects/p/workstreams/ours/output/plan.txt"];
  box.write(Object.fromEntries([...theirs, ...ours].map((file) => [file, "New\n"])));
  expect((await box.ok("done", "--include", "web/index.html")).stderr).toContain("Left out");
  expect(committed(box).filter((file) => !file.endsWith("ours/STATUS.md"))).toEqual([...ours, "web/index.html"]);
  expect(theirs.map((file) => box.read(file))).toEqual(theirs.map(() => "New\n"));
});

describe("work that another feature left", () => {
  const leave = async (...how) => {
    const box = await project({ features: [feature("a"), light("b")], claim: false });
    await box.ok("edit", "a", "--tier", "standard");
    await box.ok("next", "a");
    box.write({ "a.txt": "a\n", "notes.txt": "Half\n" });
    if (how.length > 0) await box.ok(...how);
    await box.ok("next", "b");
    return box.write({ "b.txt": "b\n" });
  };

  test.each([[["block", "-r", "Stuck"]], [["fail", "-r", "Stuck"]], [["release"]], [[]]])(
    "by %j is asked about, and reviewed if included",
    async (how) => {
      const box = await leave(...how);
      expect(await refusal(box)).toMatch(/earlier claim left.*: a.txt, notes.txt /);
      await box.ok("done", "--include", ".");
      expect(box.receipts()).toMatchObject([{ reviews: [{ reviewer: "acme" }], findings: [{ kind: "left-work" }] }]);
    },
  );

  test("stays for that feature if excluded", async () => {
    const box = await leave("release");
    await box.ok("done", "--exclude", "a.txt", "notes.txt");
    expect([committed(box), box.calls()]).toEqual([["b.txt"], []]);
    await box.ok("next", "a");
    await box.ok("done");
    expect(committed(box)).toEqual(["a.txt", "notes.txt"]);
  });
});

describe("the user's changes are asked about", () => {
  test("if they are older than the claim", async () => {
    const box = (await project({ claim: false })).write({ "notes.txt": "Mine\n" });
    await box.ok("next");
    expect(await refusal(box.write({ "a.txt": "a\n" }))).toMatch(/before this work began.*: notes.txt /);
    await box.ok("done", "--exclude", "notes.txt");
    expect(committed(box)).toEqual(["a.txt"]);
  });

  test.each(["pop", "apply"])("if `git stash %s` brings them back", async (how) => {
    const box = (await project({ claim: false })).write({ "notes.txt": "Mine\n", "draft.txt": "Mine\n" });
    box.git("stash", "-u");
    await box.ok("next");
    box.git("stash", how);
    expect(await refusal(box.write({ "a.txt": "a\n" }))).toMatch(/older stash.*: draft.txt, notes.txt /);
  });

  test("if a reset undoes their commit", async () => {
    const box = await project({ claim: false });
    box.write({ "notes.txt": "Mine\n" }).commit();
    await box.ok("next");
    box.git("reset", "--soft", "HEAD~");
    expect(await refusal(box.write({ "a.txt": "a\n" }))).toMatch(/undone commit.*: notes.txt /);
  });
});

test.each([[[]], [["--adhoc", "Add a", "--run", "test -s a.txt"]]])(
  "done %j keeps what exists only in the index",
  async (flags) => {
    const box = await project({ claim: false });
    box.write({ "notes.txt": "Staged\n", "idea.txt": "Idea\n" }).git("add", "notes.txt", "idea.txt");
    box.write({ "notes.txt": FILES["notes.txt"], "idea.txt": null });
    if (flags.length === 0) await box.ok("next");
    box.write({ "a.txt": "half\n" }).git("add", "a.txt");
    await box.write({ "a.txt": "a\n" }).ok("done", ...flags);
    expect([committed(box), box.git("status", "--porcelain")]).toEqual([["a.txt"], "AD idea.txt\nMM notes.txt"]);
    expect([box.git("show", ":notes.txt"), box.git("show", ":idea.txt")]).toEqual(["Staged", "Idea"]);
  },
);

test("after a switch of branch, the commit holds the work and nothing of either branch", async () => {
  const box = await project({ claim: false });
  box.git("checkout", "-qb", "other");
  box.write({ "other.txt": "Mine\n", "notes.txt": null }).commit();
  box.git("checkout", "-q", "main");
  const main = box.git("rev-parse", "main");
  await box.ok("next");
  box.write({ "a.txt": "a\n" }).git("checkout", "-q", "other");
  await box.ok("done");
  expect([committed(box), box.git("rev-parse", "main")]).toEqual([["a.txt"], main]);
});

test("an ai/ stays out of git also if `git add` has taken its log", async () => {
  const box = await project({ files: { ...FILES, ".gitignore": "ai/*\n" } });
  box.write({ "ai/.gitignore": "!progress.log\n", "ai/progress.log": "" }).commit();
  expect((await box.write({ "a.txt": "a\n" }).ok("done")).stdout).toMatch(/ai\/ is ignored.*CI/);
  expect([box.git("show", "--name-only", "--format="), box.git("ls-files", "ai")]).toEqual([
    "a.txt",
    "ai/progress.log",
  ]);
});

test.each(["ai/", "ai/*", "/ai/**"])("an ai/ that is ignored as a whole, by %s, stays out of git", async (rule) => {
  const box = await project({ files: { ...FILES, ".gitignore": `${rule}\n` } });
  await box.foreman("doctor", "--fix");
  expect((await box.write({ "a.txt": "a\n", "b.txt": "b\n" }).ok("done")).stdout).toMatch(/ai\/ is ignored.*CI/);
  expect(committed(box)).toEqual(["a.txt", "b.txt"]);
  await box.ok("done", "b");
  expect([box.git("ls-files", "ai"), box.git("status", "--porcelain"), box.status("b")]).toEqual(["", "", "passing"]);
  await box.ok("verify");
});

test("a file whose name is not UTF-8 is reviewed and committed, or named", async () => {
  const approve = JSON.stringify({ criteria: [{ index: 1, met: true, evidence: [{ path: "a.txt" }] }] });
  // It approves only if the prompt shows the file.
  const command = ["sh", "-c", `grep -q '^+Espresso' && echo '${approve}'`];
  const config = { reviewers: ["local"], agents: { local: { command } } };
  const box = await project({ features: [feature("a")], config, claim: false });
  const write = (name, text) => fs.writeFileSync(Buffer.from(`${box.dir}/${name}`, "latin1"), text);
  write("old-\xe9.txt", "Mine\n");
  await box.ok("next");
  write("caf\xe9.txt", "Espresso\n");
  expect(await refusal(box.write({ "a.txt": "a\n" }))).toContain("old-");
  await box.ok("done", "--exclude", "old-\ufffd.txt");
  expect(committed(box)).toEqual(["a.txt", '"caf\\351.txt"']);
});

describe("there is no pass", () => {
  const repositoryAt = (box, folder) => {
    box.write({ [`${folder}/lib.js`]: CART }).git("init", "-q", folder);
    box.at(folder).commit();
    return box.at(folder);
  };

  test("with unmerged index entries", async () => {
    const box = await project();
    box.write({ "notes.txt": "Two\n" }).git("stash");
    box.write({ "notes.txt": "Three\n", "a.txt": "a\n" }).commit();
    expect(() => box.git("stash", "pop")).toThrow();
    expect(await refusal(box)).toMatch(/conflicts in: notes.txt.*git add/);
  });

  test("with uncommitted work in a submodule", async () => {
    const box = await project({ claim: false });
    repositoryAt(box, "../lib");
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.path("../lib"), "core");
    box.commit();
    await box.ok("next");
    box.write({ "a.txt": "a\n", "core/lib.js": TOTAL });
    expect(await refusal(box)).toMatch(/submodule core has uncommitted work.*core\/lib.js/);
    box.at("core").commit();
    expect(await refusal(box, "--exclude", "core")).toContain("git submodule update core");
    await box.ok("done", "--include", "core");
    expect(committed(box)).toEqual(["a.txt", "core"]);
  });

  test("for work that lies only in an ignored repository, committed there or not", async () => {
    const box = await project({
      files: { ...SHOP, "a.txt": "a\n", ".gitignore": "repos/\n" },
      checks: { test: "node --test" },
      claim: false,
    });
    const api = repositoryAt(box, "repos/api");
    await box.ok("next");
    await box.ok("check");
    api.write({ "lib.js": TOTAL });
    expect(await refusal(box)).toContain("The only work is in repos/api");
    api.commit();
    expect(await refusal(box)).toContain("The only work is in repos/api");
  });
});
