import { expect, test } from "vitest";
import { receiptName } from "../../cli/tasks/receipts";
import { backlog, LIST, LOG } from "../support/backlog";
import { feature } from "../support/project";

test("adds a feature in agent-foreman's schema, and edits it", async () => {
  const box = backlog([feature("a")]);
  await box.ok(
    "add",
    "cart.total",
    "Sum",
    "--accept",
    "one",
    "two",
    "--run",
    "true",
    "--depends",
    "a",
    "--tier",
    "light",
  );
  const added = { description: "Sum", priority: 11, dependsOn: ["a"], tags: ["tier:light"], supersedes: [] };
  expect(box.json(LIST).features[1]).toEqual(
    feature("cart.total", { ...added, acceptance: ["one", "two", "run: `true`"] }),
  );

  await box.ok("edit", "cart.total", "--drop", "1", "--accept", "three", "--drop-depends", "a", "--tier", "critical");
  expect(box.json(LIST).features[1]).toMatchObject({
    acceptance: ["two", "run: `true`", "three"],
    dependsOn: [],
    tags: ["tier:critical"],
    version: 2,
  });
  await box.ok("edit", "cart.total", "--replace", "--accept", "only");
  expect(box.json(LIST).features[1].acceptance).toEqual(["only"]);
  expect(box.read(LIST)).toBe(`${JSON.stringify(box.json(LIST), null, 2)}\n`);
});

test.each([
  [["add", "base", "Again"], "already a feature"],
  [["add", "x", " "], "description is empty"],
  [["add", "x\ny", "X"], "cannot be an id"],
  [["add", "x", "X", "--depends", "bsae"], "Did you mean base?"],
  [["add", "x", "X", "--accept", "run: npm test"], "--run"],
  [["add", "x", "X", "--tag", "tier:lite"], "names no tier"],
  [["edit", "base", "--depends", "upper"], "base → upper → base"],
  [["edit", "base"], "Nothing to change"],
  [["edit", "base", "--drop", "1"], "at least one criterion"],
  [["edit", "base", "--drop", "2"], "no criterion 2"],
  [["edit", "upper", "--drop-depends", "bsae"], "Did you mean base?"],
  [["edit", "upper", "--drop-tag", "ui"], 'no tag "ui"'],
  [["block", "base", "-r", " "], "reason is empty"],
  [["fail", "-r", "why"], "hold no claim"],
])("%j is refused and writes nothing", async (args, message) => {
  const box = backlog([feature("base"), feature("upper", { dependsOn: ["base"] })]);
  expect(await box.foreman(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.git("status", "--porcelain")).toBe("");
});

test.each([
  ["fail", "failed"],
  ["block", "blocked"],
  ["deprecate", "deprecated"],
  ["reopen", "failing"],
])("%s leaves passing, voids the receipt and logs why", async (verb, status) => {
  const passing = feature("a", { status: "passing" });
  const box = backlog([passing]).write({ [`ai/receipts/${receiptName(passing, "standard")}`]: {} });
  expect((await box.ok("status", "--json")).json.stats.verified).toBe(1);
  await box.ok(verb, "a", "-r", "a good\nreason");
  expect([box.status("a"), box.receipts()]).toEqual([status, []]);
  expect(box.read(LOG)).toMatch(
    new RegExp(`^.* feature=a status=${status} action=${verb} reason="a good reason".*\n$`),
  );
});

test("two branches that change neighbouring features merge", async () => {
  const box = backlog([feature("a"), feature("b")]);
  await box.ok("init");
  box.commit();
  box.git("switch", "-qc", "other");
  await box.ok("deprecate", "a");
  expect(box.git("diff", "--numstat", "--", LIST)).toBe(`1\t1\t${LIST}`);
  box.commit();
  box.git("switch", "-q", "main");
  await box.ok("block", "b", "-r", "no key");
  box.commit();
  box.git("merge", "--no-edit", "other");
  expect([box.status("a"), box.status("b")]).toEqual(["deprecated", "blocked"]);
  expect((await box.ok("log", "--json")).json.entries).toHaveLength(3);
});

test("one id added on two branches is reported after the merge, and neither feature is lost", async () => {
  const box = backlog([feature("a")]);
  box.git("branch", "side");
  for (const branch of ["side", "main"]) {
    box.git("checkout", "-q", branch);
    await box.ok("add", "b", `Made on ${branch}`);
    box.commit();
  }
  await box.start("git", ["merge", "side"]);
  expect(await box.foreman("doctor", "--fix")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('disagree on description of "b"'),
  });
  expect(box.read(LIST)).toMatch(/Made on main.*Made on side/s);
});
