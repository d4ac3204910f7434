// `foreman run` beside a person who goes on working in the same repository.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { pausedTurn, run, turnsOf, unattended, WORK, warningsOf, whilePaused } from "../support/loop";
import { feature } from "../support/project";
import { landed, withRemote } from "../support/remote";
import { Sandbox } from "../support/sandbox";

const subjects = (box, branch = "main") => box.git("log", "--format=%s", branch).split("\n");

describe.concurrent("in its own worktree", () => {
  test("starts from a dirty tree, and leaves a hotfix, a draft and another branch to the user", async () => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [pausedTurn()] } });
    box.write({ "src/cart.js": "// mine\n", "draft.txt": "mine\n" });
    const result = await whilePaused(box, [], () => {
      box.write({ "fix.txt": "fixed\n" }).git("add", "fix.txt");
      box.git("commit", "-qm", "hotfix", "fix.txt");
      box.git("switch", "-qc", "side");
    });
    expect([result.code, landed(box), box.git("branch", "--show-current")], result.output).toEqual([
      0,
      ["a", "b"],
      "side",
    ]);
    expect([subjects(box).includes("hotfix"), subjects(box, "side")[0]]).toEqual([true, "hotfix"]);
    expect([box.read("src/cart.js"), box.read("draft.txt")]).toEqual(["// mine\n", "mine\n"]);
    expect([box.git("show", "main:src/cart.js"), box.git("ls-tree", "main", "draft.txt")]).toEqual(["", ""]);
    expect(box.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  test("builds on while the user's edit is in the way of one feature, and lands that one later", async () => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [{ write: { "src/cart.js": "// a\n" } }] } });
    box.write({ "src/cart.js": "// mine\n" });
    expect(await run(box)).toMatchObject({ code: 3, output: expect.stringContaining("src/cart.js") });
    expect([landed(box), box.read("src/cart.js")]).toEqual([["b"], "// mine\n"]);
    box.git("restore", "src/cart.js");
    expect([(await run(box)).code, landed(box), turnsOf(box).length]).toEqual([0, ["b", "a"], 2]);
  });

  test("builds a feature that the user has claimed and not begun, and leaves one that they have begun", async () => {
    const box = await unattended({ features: ["a", "b", "c"] });
    await box.ok("next", "b");
    expect([(await run(box, "b")).code, landed(box)]).toEqual([0, ["b"]]);
    await box.ok("next", "a");
    box.write({ "src/a.js": "// by hand\n" });
    expect([(await run(box)).code, landed(box)]).toEqual([4, ["b", "c"]]);
    await box.ok("done");
    expect(Object.keys(box.receipts()[0].files)).toEqual(["src/a.js"]);
  });
});

describe.concurrent.each([[[]], [["--in-place"]]])("the user's decisions hold with %j", (flags) => {
  test("on other features", async () => {
    const box = await unattended({ features: ["a", "b", "c", "d"], turns: { a: [pausedTurn()] } });
    const result = await whilePaused(box, flags, async () => {
      await box.ok("block", "b", "-r", "Not yet");
      await box.ok("deprecate", "c");
      await box.ok("edit", "d", "--accept", "d is green");
    });
    expect([result.code, landed(box), box.status("b"), box.status("c")]).toEqual([
      4,
      ["a", "d"],
      "blocked",
      "deprecated",
    ]);
    expect(turnsOf(box).at(-1).prompt).toContain("d is green");
    expect(warningsOf(result)).not.toContain("put back");
  });

  test.each([
    [["block", "a", "-r", "Not yet"], "blocked"],
    [["deprecate", "a"], "deprecated"],
  ])("on the feature in hand: %j", async (command, status) => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [pausedTurn()] } });
    const result = await whilePaused(box, flags, () => box.ok(...command));
    expect([landed(box), box.status("a"), box.exists("src/a.js")], result.output).toEqual([["b"], status, false]);
    const [parked] = /foreman\/parked\/[\w-]+/.exec(box.git("show", "main:ai/feature_list.json"));
    expect(box.git("show", `${parked}:src/a.js`)).toBe("// a");
  });

  test("on the criteria of the feature in hand", async () => {
    const box = await unattended({ turns: { a: [pausedTurn(), { write: { "extra.txt": "\n" } }] } });
    const result = await whilePaused(box, flags, () => box.ok("edit", "a", "--run", "test -f extra.txt"));
    expect([result.code, box.exists("extra.txt"), box.receipts()[0].findings], result.output).toEqual([0, true, []]);
    await box.ok("verify");
  });
});

describe.concurrent("the user's decisions hold away from the target", () => {
  test.each([
    ["after a switch", [], "main"],
    ["with --branch", ["--branch", "night"], "night"],
    ["with --remote", ["--remote", "origin"], "origin/main"],
  ])("%s", async (_, flags, target) => {
    const box = await unattended({ features: ["a", "b", "c", "d", "e"], turns: { a: [pausedTurn()] } });
    withRemote(box);
    const result = await whilePaused(box, flags, async () => {
      await box.ok("block", "a", "-r", "Not yet");
      if (flags.length === 0) box.git("switch", "-qc", "hotfix");
      await box.ok("deprecate", "b");
      await box.ok("block", "c", "-r", "Not yet");
      await box.ok("reopen", "c");
      await box.ok("edit", "d", "--accept", "d is green");
      await box.ok("edit", "e", "--depends", "a");
    });
    expect([result.code, landed(box, target)], result.output).toEqual([4, ["c", "d"]]);
    expect(result.summary.waiting).toMatchObject([
      { id: "a", detail: expect.stringContaining("Not yet") },
      { id: "e" },
    ]);
    expect(warningsOf(result)).toContain("a was marked blocked");
    expect([turnsOf(box).length, box.status("a"), box.status("b")]).toEqual([3, "blocked", "deprecated"]);
    expect(box.git("show", `${target}:ai/feature_list.json`)).toContain("d is green");
  });

  test.each([
    [["block", "a", "-r", "Not yet"], 4, 1],
    [["edit", "a", "--run", "test -f extra.txt"], 0, 2],
  ])("while the gate runs: %j", async (command, code, turns) => {
    const box = await unattended({ turns: { a: [WORK, { write: { "extra.txt": "\n" } }] } });
    box.script({ shell: pausedTurn({}).shell.replaceAll("@OUTSIDE@", box.outside) });
    const result = await whilePaused(box, ["--branch", "night"], () => box.ok(...command));
    expect([result.code, turnsOf(box).length], result.output).toEqual([code, turns]);
    expect(box.git("branch", "--list", "night") !== "").toBe(code === 0);
  });

  test.each([
    [[], "main"],
    [["--branch", "night"], "night"],
  ])("a switch to a branch with another list is no edit, with %j", async (flags, target) => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [pausedTurn()] } });
    box.git("switch", "-qc", "other");
    await box.ok("block", "a", "-r", "Not here");
    await box.ok("edit", "b", "--run", "false");
    box.commit();
    box.git("switch", "-q", "main");
    const result = await whilePaused(box, flags, () => box.git("switch", "-q", "other"));
    expect([result.code, landed(box, target), warningsOf(result)], result.output).toEqual([0, ["a", "b"], ""]);
  });

  test("an edit gives way to a later one on the target", async () => {
    const box = await unattended({ features: ["a", "b"], turns: { a: [pausedTurn()] } });
    const result = await whilePaused(box, [], async () => {
      await box.ok("edit", "b", "--accept", "b is green");
      box.write({ "ai/feature_list.json": box.read("ai/feature_list.json").replace("is green", "is blue") }).commit();
      box.git("switch", "-qc", "hotfix");
    });
    expect([result.code, turnsOf(box).at(-1).prompt]).toEqual([0, expect.stringContaining("b is blue")]);
  });

  test("what was closed before the run, and is open on the target, is named", async () => {
    const box = await unattended();
    box.git("branch", "night");
    await box.ok("block", "a", "-r", "Not yet");
    expect(warningsOf(await run(box, "--branch", "night"))).toContain("still open: a.");
  });
});

describe.concurrent("a worker's tree", () => {
  test("has the submodules, small ignored files and packages, and none of them is committed", async () => {
    const library = new Sandbox();
    library.git("init", "-q");
    library.write({ "core.txt": "core\n" }).commit();
    const box = await unattended({
      files: { ".gitignore": ".env\nnode_modules/\n", ".env": "A=1\n", "node_modules/left/index.js": "\n" },
      checks: { lint: "test -f .env && test -f lib/core.txt && test -f node_modules/left/index.js" },
      turns: { a: [{ ...WORK, shell: "git add -f .env" }] },
    });
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "lib");
    box.commit();
    const result = await run(box);
    expect([result.code, warningsOf(result), turnsOf(box)[0].cwd === box.dir], result.output).toEqual([0, "", false]);
    expect(box.git("show", "--name-only", "--format=", "main")).not.toMatch(/\.env|lib|node_modules/);
    expect(box.git("-C", "lib", "worktree", "list").split("\n")).toHaveLength(1);
  });

  test.each([
    [[], "main"],
    [["--branch", "night"], "night"],
    [["--remote", "origin"], "origin/main"],
  ])("works with submodule.recurse, which hooks still see, with %j", async (flags, target) => {
    const library = new Sandbox();
    library.git("init", "-q");
    library.write({ "core.txt": "core\n" }).commit();
    const box = await unattended({ checks: { lint: "grep -qx core lib/core.txt" } });
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "lib");
    box.commit();
    withRemote(box);
    box.git("config", "submodule.recurse", "true");
    box.git("-C", "lib", "remote", "set-url", "origin", box.path("../gone"));
    const hook = `#!/bin/sh\ngit config submodule.recurse >> '${box.path("../seen")}'\n`;
    box.write({ "lib/core.txt": "mine\n", ".git/hooks/post-checkout": hook });
    fs.chmodSync(box.path(".git/hooks/post-checkout"), 0o755);
    const result = await run(box, ...flags);
    expect([result.code, warningsOf(result), landed(box, target)], result.output).toEqual([0, "", ["a"]]);
    expect([box.read("lib/core.txt"), box.read("../seen")]).toEqual(["mine\n", expect.stringMatching(/^(true\n)+$/)]);
  });

  test("is prepared where git gives ai/init.sh the line endings of Windows", async () => {
    const box = await unattended();
    box.git("config", "core.autocrlf", "true");
    const result = await run(box);
    expect([result.code, warningsOf(result)], result.output).toEqual([0, ""]);
  });

  test("gives way to the user's own where the checks pass only there, and the run says so", async () => {
    const box = await unattended({ checks: { lint: "test -f ../sibling.txt" } });
    box.write({ "../sibling.txt": "\n", "draft.txt": "mine\n" });
    expect(await run(box)).toMatchObject({ code: 3, output: expect.stringContaining("In a fresh worktree") });
    expect((await run(box.write({ "draft.txt": null }), "--parallel", "2")).code).toBe(3);
    const result = await run(box);
    expect([result.code, turnsOf(box).map(({ cwd }) => cwd)]).toEqual([0, [box.dir]]);
    expect(warningsOf(result)).toContain("pass here and not in a worktree");
  });

  test("has its failed bootstrap shown, also where the user's own tree fails too", async () => {
    const box = await unattended({ checks: { lint: "false" } });
    box.write({ "ai/init.sh": "echo no such registry; exit 1\n" }).commit();
    const { code, output } = await run(box);
    expect([code, output]).toEqual([3, expect.stringMatching(/On the untouched tree.*no such registry/s)]);
  });

  test("must be able to sign a commit before any model is called", async () => {
    const box = await unattended();
    box.git("config", "commit.gpgsign", "true");
    box.git("config", "gpg.program", "false");
    expect(await run(box, "--dry-run")).toMatchObject({ code: 3, output: expect.stringContaining("cannot sign") });
    expect([(await run(box)).code, turnsOf(box)]).toEqual([3, []]);
  });
});

describe.concurrent("in place", () => {
  test.each([
    ["a commit", (box) => box.git("commit", "-qm", "mine", "--allow-empty")],
    ["a switch", (box) => box.git("switch", "-qc", "side")],
  ])("the run stops at %s of the user's, and changes nothing", async (_, move) => {
    const box = await unattended({ turns: { a: [pausedTurn()] } });
    const position = () => [box.git("for-each-ref"), box.git("branch", "--show-current"), box.read("src/a.js")];
    let before;
    const result = await whilePaused(box, ["--in-place"], () => {
      move(box);
      before = position();
    });
    expect([result.code, position(), box.status("a")]).toEqual([3, before, "failing"]);
    await box.ok("done");
  });

  test.each([
    ["a commit", (box) => box.git("commit", "-qm", "mine", "--allow-empty")],
    ["a file", (box) => fs.utimesSync(box.write({ "mine.txt": "\n" }).path("mine.txt"), 4e9, 4e9)],
  ])("unfinished work is not taken up after %s of the user's", async (_, act) => {
    const box = await unattended({ turns: { a: [pausedTurn()] } });
    await whilePaused(box, ["--in-place"], (child) => child.kill("SIGKILL"));
    act(box);
    const before = [box.git("for-each-ref"), box.git("status", "--porcelain")];
    expect((await run(box, "--attempts", "1")).code).toBe(3);
    expect([box.git("for-each-ref"), box.git("status", "--porcelain")]).toEqual(before);
  });

  test("the implementer's own commits become the feature's one commit, or are parked with it", async () => {
    const commits = { ...WORK, shell: "git add -A; git commit -qm wip" };
    const features = ["a", feature("b", { acceptance: ["run: `false`"] })];
    const box = await unattended({ features, turns: { "*": [commits] } });
    const { endings } = await run(box, "--in-place", "--attempts", "1");
    expect([subjects(box).includes("wip"), landed(box), box.exists("src/b.js")]).toEqual([false, ["a"], false]);
    expect(box.git("show", `${endings.b.parked}:src/b.js`)).toBe("// b");
  });

  test("is where a project with an ignored ai/ is built", async () => {
    const box = await unattended({ features: ["a", "b"] });
    box.git("rm", "-rq", "--cached", "ai");
    box.write({ ".gitignore": "ai/\n" }).script({ evidence: "src/cart.js" }).commit();
    const result = await run(box);
    expect([result.code, box.git("ls-files", "ai"), box.receipts().length], result.output).toEqual([0, "", 2]);
    expect(warningsOf(result)).toContain("ai/ is ignored");
  });
});
