import fs from "node:fs";
import { expect, test } from "vitest";
import { LOG } from "../support/backlog";
import { feature, shop } from "../support/project";

const light = (id, fields = {}) =>
  feature(id, { acceptance: [`run: \`test -f ${id}.txt\``], tags: ["tier:light"], ...fields });
const project = (features, options = {}) =>
  shop({ features, claim: false, checks: { test: "true" }, files: {}, ...options });
const summaries = async (box, ...flags) => (await box.ok("log", "--json", ...flags)).json.entries.map((e) => e.summary);
const branchLogs = (box) => box.git("ls-files", "-co", "ai/progress/").split("\n").filter(Boolean);

/** Merges in a bare clone, which reads no .gitattributes, and pulls the result. Throws on a conflict. */
function mergeOnServer(box, branches, { squash = false } = {}) {
  const server = box.at(fs.mkdtempSync(`${box.outside}/server-`));
  server.git("clone", "-q", "--bare", box.dir, ".");
  for (const branch of branches) {
    const tree = server.git("merge-tree", "--write-tree", "main", branch);
    const parents = ["-p", "main", ...(squash ? [] : ["-p", branch])];
    server.git("update-ref", "refs/heads/main", server.git("commit-tree", ...parents, "-m", branch, tree));
  }
  box.git("switch", "-q", "main");
  box.git("pull", "-q", "--ff-only", server.dir, "main");
}

test("branches of neighbouring features merge on a server, and the log keeps every entry in order", async () => {
  const box = await project([light("a"), light("b"), light("c")], { files: { ".gitignore": "*.log\nlog/\n" } });
  const trunkLog = box.read(LOG);
  await box.ok("note", "one: on the trunk, before the branch exists");
  await box.ok("next", "--branch");
  await box.write({ "a.txt": "a\n" }).ok("done");
  await box.ok("note", "two: left uncommitted in a committed log");
  await box.ok("next");
  await box.write({ "b.txt": "b\n" }).ok("done");
  expect([box.git("status", "--porcelain"), box.read(LOG)]).toEqual(["", trunkLog]);

  box.git("switch", "-q", "main");
  await box.ok("note", "three: on the trunk, before a branch made by hand");
  box.git("switch", "-q", "-c", "Mine/é");
  await box.ok("next", "c");
  await box.write({ "c.txt": "c\n" }).ok("done");
  box.git("switch", "-q", "main");
  await box.ok("note", "four: committed on the trunk");
  const base = box.commit();

  for (const squash of [false, true]) {
    box.git("reset", "-q", "--hard", base);
    mergeOnServer(box, ["feature/b", "Mine/é", "feature/a"], { squash });
    const order = (await summaries(box)).map((text) => /^Completed (\w)|^\w+/.exec(text)).map((m) => m[1] ?? m[0]);
    expect(order).toEqual(["Set", "one", "a", "two", "b", "three", "c", "four"]);
    await box.ok("verify", "--base", base, "--strict");
  }
  expect(box.read(LOG).slice(trunkLog.length)).toMatch(/^.*four: .*\n$/);
  expect((await box.ok("context")).stdout).toContain("three: ");
  const generated = box.git("ls-files", ":(attr:linguist-generated=true)").split("\n");
  expect(generated).toEqual(box.git("ls-files", "ai/progress/", "ai/receipts").split("\n"));
});

test("a pass whose commit fails leaves no entry on its branch", async () => {
  const box = await project([light("a")]);
  await box.ok("next", "--branch");
  box.write({ "a.txt": "a\n", ".git/hooks/prepare-commit-msg": "#!/bin/sh\n! grep -rq STEP ai/progress\n" });
  expect((await box.foreman("done")).output).toContain("Committing");
  expect([box.status("a"), (await summaries(box)).join()]).toEqual([
    "failing",
    expect.not.stringContaining("Completed"),
  ]);
});

test("worktrees write the log of the branch that they land on", async () => {
  const box = await project([light("a"), light("b")]);
  const trunkLog = box.read(LOG);
  box.git("switch", "-q", "-c", "night");
  const trees = [];
  for (const id of ["a", "b"])
    trees.push(box.at((await box.ok("next", id, "--worktree", "--as", id, "--json")).json.cwd));
  await trees[0].write({ "a.txt": "a\n" }).ok("done", "--as", "a");
  // The conflict in a.txt sends this pass back, and its entry must go with it.
  expect((await trees[1].write({ "a.txt": "b\n", "b.txt": "b\n" }).foreman("done", "--as", "b")).code).toBe(1);
  await trees[1].write({ "a.txt": "a\n" }).ok("done", "--as", "b");
  expect(box.read(LOG)).toBe(trunkLog);
  expect(branchLogs(box)[0]).toMatch(/^ai\/progress\/\d{4}-\d\d\/\d\d\.night\.\w{6}\/progress\.log$/);
  expect((await summaries(box)).filter((text) => text.startsWith("Completed"))).toHaveLength(2);
});

test("a trunk of any name writes ai/progress.log, and old days of branches are not opened", async () => {
  const box = await project([light("a")]);
  box.git("branch", "-m", "live");
  await box.ok("note", "the only branch");
  box.git("branch", "main");
  box.git("update-ref", "refs/remotes/origin/live", "HEAD");
  box.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live");
  await box.ok("note", "the remote's default");
  expect([box.read(LOG), branchLogs(box)]).toEqual([expect.stringMatching(/only branch.*\n.*default/), []]);

  box.write({
    "ai/progress/2020-02/01.x.000000/progress.log": '\ufeff2020-02-01T10:00:00Z CHANGE summary="newer"\r\n',
    "ai/progress/2020-01/31.x.000000/progress.log/cannot be read": "",
    "ai/progress/2020-01/.DS_Store": "",
  });
  expect(await summaries(box, "--limit", "3")).toHaveLength(3);
  box.write({ "ai/progress/2020-01/31.x.000000": null });
  expect((await summaries(box))[0]).toBe("newer");
});

test("doctor marks the receipts of an older project as generated, and the gate takes no offence", async () => {
  const box = await project([light("a"), light("b")]);
  box.write({ "ai/.gitattributes": "progress.log merge=union\n" }).commit();
  await box.ok("next");
  await box.write({ "a.txt": "a\n" }).ok("done");
  const offered = async () => (await box.foreman("doctor", "--json")).stdout.match(/"not-generated"/g);
  expect(await offered()).toHaveLength(2);
  await box.ok("next");
  await box.foreman("doctor", "--fix");
  expect(await offered()).toBeNull();
  await box.write({ "b.txt": "b\n" }).ok("done");
  expect([box.receipts().flatMap(({ findings }) => findings), box.git("status", "--porcelain")]).toEqual([[], ""]);
  await box.ok("verify", "--base", "HEAD~", "--strict");
});
