// An implementer that uses git in ways that it should not.
import { describe, expect, test } from "vitest";
import { implement, pausedTurn, run, turnsOf, unattended, WORK, warningsOf, whilePaused } from "../support/loop";
import { landed } from "../support/remote";
import { which } from "../support/sandbox";

const subjects = (box) => box.git("log", "--format=%s", "main").split("\n");

describe.concurrent.each([[[]], [["--in-place"]]])("in its own tree, with %j", (flags) => {
  test("a reset is named, and the earlier feature stays whole", async () => {
    const turns = { b: [{ ...WORK, shell: "git reset -q --hard HEAD~" }, WORK] };
    const box = await unattended({ features: ["a", "b"], turns });
    const result = await run(box, ...flags);
    expect([result.code, landed(box), box.read("src/a.js")], result.output).toEqual([0, ["a", "b"], "// a\n"]);
    expect(warningsOf(result)).toContain("builder moved HEAD");
    await box.ok("verify");
  });

  test("a stash is named to the next turn, and leaves the user's stashes as they were", async () => {
    const back = { shell: "git stash apply $(git for-each-ref --format='%(refname)' refs/heads/foreman/parked)" };
    const box = await unattended({ turns: { a: [{ ...WORK, shell: "git stash -qu" }, back] } });
    box.write({ "src/cart.js": "// mine\n" }).git("stash", "-q");
    const before = box.git("stash", "list");
    expect([(await run(box, ...flags)).code, box.read("src/a.js"), box.git("stash", "list")]).toEqual([
      0,
      "// a\n",
      before,
    ]);
    expect(turnsOf(box)[1].prompt).toContain("git stash apply foreman/parked/a-stash-");
  });

  test("a cleared stash of the user's is named, with the command that brings it back", async () => {
    const box = await unattended({ turns: { a: [{ ...WORK, shell: "git stash clear" }] } });
    box.write({ "src/cart.js": "// mine\n" }).git("stash", "-qm", "it's mine");
    const before = box.git("stash", "list", "--format=%H %gs");
    const warnings = warningsOf(await run(box, ...flags));
    await box.start("sh", ["-c", /git stash store.*/.exec(warnings)[0]]);
    expect([box.git("stash", "list", "--format=%H %gs"), warnings.includes("builder")]).toEqual([before, false]);
  });

  test.each([
    ["the user's stash", "git stash pop -q"],
    ["the user's branch", "git switch -q experiment"],
  ])("%s does not become part of the feature", async (_, shell) => {
    const box = await unattended({ turns: { a: [{ ...WORK, shell }, WORK] } });
    box.git("switch", "-qc", "experiment");
    box.write({ "half.txt": "mine\n" }).commit("half");
    box.git("switch", "-q", "main");
    box.write({ "src/cart.js": "// mine\n" }).git("stash", "-q");
    const mine = () => [box.git("stash", "list"), box.git("rev-parse", "experiment")];
    const before = mine();
    const result = await run(box, ...flags);
    expect([result.code, mine(), Object.keys(box.receipts()[0].files)], result.output).toEqual([
      0,
      before,
      ["src/a.js"],
    ]);
  });
});

describe.concurrent("a kill while a turn is undone", () => {
  test.each([
    ["a reset", "git reset -q --hard HEAD~", '"reset --no-recurse-submodules --quiet "*[0-9a-f]'],
    ["a switch", "git switch -q experiment", '"symbolic-ref HEAD"*'],
    ["a popped stash", "git stash pop -q", '"stash store"*'],
  ])("after %s, the user's work still does not become part of the feature", async (_, shell, undo) => {
    const box = await unattended({ turns: { a: [{ ...WORK, shell: `${shell}; touch '@OUTSIDE@/armed'` }, WORK] } });
    box.write({ "fix.txt": "mine\n" }).commit("fix");
    box.git("switch", "-qc", "experiment");
    box.write({ "half.txt": "mine\n" }).commit("half");
    box.git("switch", "-q", "main");
    box.write({ "src/cart.js": "// mine\n" }).git("stash", "-q");
    const armed = box.path("../armed");
    const kill = `case "$*" in *${undo}) test -e '${armed}' && rm '${armed}' && kill -9 $PPID ;; esac`;
    box.write({ "../bin/git": `#!/bin/sh\n'${which("git")}' "$@"\ncode=$?\n${kill}\nexit $code\n` });
    expect((await box.foreman("run")).signal).toBe("SIGKILL");

    box.write({ "../bin/git": null });
    const result = await run(box);
    expect([result.code, Object.keys(box.receipts()[0].files)], result.output).toEqual([0, ["src/a.js"]]);
    expect(warningsOf(result)).toContain("has to begin again");
  });
});

test.concurrent("a failure is recorded after a kill that left the claim on the failed feature", async () => {
  const box = await unattended({ turns: { a: [{}] } });
  // With a remote, git runs between writing the status and dropping the claim.
  box.git("remote", "add", "origin", box.dir);
  const kill = `grep -qs '"failed"' ai/feature_list.json && kill -9 $PPID && exit`;
  box.write({ "../bin/git": `#!/bin/sh\n${kill}\nexec '${which("git")}' "$@"\n` });
  expect((await box.foreman("run", "--attempts", "1")).signal).toBe("SIGKILL");

  const result = await run(box.write({ "../bin/git": null }));
  expect([result.code, box.status("a")], result.output).toEqual([4, "failed"]);
  expect(box.git("worktree", "list").split("\n")).toHaveLength(1);
});

describe.concurrent("in the user's tree", () => {
  const stray = (box, shell) => ({ ...WORK, shell: `cd '${box.dir}'; ${shell}` });

  test.each([
    ["a commit", "git add -A; git commit -qm stray", /moved main.*stray/],
    ["a reset", "git reset -q HEAD~", /moved main.*reset/],
    ["a stash", "git stash -qu", /stashed the uncommitted changes/],
    ["a switch", "git switch -qc stray", /away from main/],
  ])("%s is named and undone", async (_, shell, named) => {
    const box = await unattended({ features: ["a", "b"] });
    implement(box, { b: [stray(box, shell)] }).write({ "src/cart.js": "// mine\n", "draft.txt": "mine\n" });
    const result = await run(box);
    expect([result.code, landed(box), subjects(box).includes("stray")], result.output).toEqual([0, ["a", "b"], false]);
    expect(warningsOf(result)).toMatch(named);
    expect([box.git("status", "--short", "--branch"), box.read("src/cart.js"), box.git("stash", "list")]).toEqual([
      "## main\n M src/cart.js\n?? draft.txt",
      "// mine\n",
      "",
    ]);
  });

  test.each([
    ["pop", /^$/],
    ["drop", /^A stash was dropped.*If you did not/],
  ])("the user's own stash %s stands, and nobody is blamed", async (verb, warning) => {
    const box = await unattended({ turns: { a: [pausedTurn()] } });
    box.write({ "src/cart.js": "// mine\n" }).git("stash", "-q");
    const result = await whilePaused(box, [], () => box.git("stash", verb, "-q"));
    expect([result.code, box.git("stash", "list"), warningsOf(result)]).toEqual([
      0,
      "",
      expect.stringMatching(warning),
    ]);
  });

  test.each([
    ["HEAD", /builder ran `git reset`/],
    ["HEAD~", /builder moved main/],
  ])("a hard reset to %s is named, with the command that brings the draft back", async (commit, named) => {
    const box = await unattended();
    box.write({ "fix.txt": "\n" }).commit("fix");
    implement(box, { a: [stray(box, `git reset -q --hard ${commit}`)] }).write({ "src/cart.js": "// mine\n" });
    const warnings = warningsOf(await run(box));
    expect(warnings).toMatch(named);
    await box.start("sh", ["-c", /git cherry-pick.*/.exec(warnings)[0]]);
    expect([landed(box), box.read("src/cart.js")]).toEqual([["a"], "// mine\n"]);
  });

  test("the user's own hard reset is not remarked on", async () => {
    const box = await unattended({ turns: { a: [pausedTurn()] } });
    box.write({ "src/cart.js": "// mine\n" });
    const result = await whilePaused(box, [], () => box.git("reset", "-q", "--hard"));
    expect([result.code, warningsOf(result), box.read("src/cart.js")]).toEqual([0, "", "\n"]);
  });

  test("a commit on the user's detached HEAD is named", async () => {
    const box = await unattended();
    implement(box, { a: [stray(box, "git commit -qm stray --allow-empty")] }).git("switch", "-q", "--detach");
    expect(warningsOf(await run(box, "--branch", "main"))).toContain("builder moved HEAD (commit: stray)");
  });

  test("a commit that the user has built on stays, and stops the run", async () => {
    const box = await unattended();
    implement(box, { a: [pausedTurn(stray(box, "git commit -qm stray --allow-empty"))] });
    const result = await whilePaused(box, [], () => box.git("commit", "-qm", "mine", "--allow-empty"));
    expect([result.code, subjects(box).slice(0, 2)]).toEqual([3, ["mine", "stray"]]);
    expect(result.summary.error.remedy).toContain(box.git("rev-parse", "--short=7", "main~"));
  });

  test("a commit that the user has made a branch from stops the run", async () => {
    const box = await unattended();
    implement(box, { a: [pausedTurn(stray(box, "git commit -qm stray --allow-empty"))] });
    const result = await whilePaused(box, [], () => box.git("switch", "-qc", "side"));
    expect([result.code, subjects(box).includes("stray")], result.output).toEqual([3, false]);
    expect(result.summary.error.remedy).toContain(box.git("rev-parse", "--short=7", "side"));
  });
});
