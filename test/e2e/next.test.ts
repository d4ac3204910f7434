import { expect, test } from "vitest";
import { backlog } from "../support/backlog";
import { feature, SHOP, TestProject } from "../support/project";

const claimed = async (box, ...args) => (await box.ok("next", "--json", ...args)).json.feature.id;

test("hands out needs_review first, then by priority and file order, past unmet dependencies", async () => {
  const box = backlog([
    feature("waits", { priority: 1, dependsOn: ["first"] }),
    feature("late", { priority: 20 }),
    feature("first"),
    feature("second"),
    feature("review", { priority: 99, status: "needs_review" }),
  ]);
  const order = [];
  for (const name of "abcd") order.push(await claimed(box, "--as", name));
  expect(order).toEqual(["review", "first", "second", "late"]);
  expect(await claimed(box, { env: { FOREMAN_AGENT: "b" } })).toBe("first");
  const { code, json } = await box.foreman("next", "--json");
  expect([code, json.complete]).toEqual([4, false]);
  expect(json.waiting.at(0)).toMatchObject({ id: "late", reason: "taken", by: ["d"] });
  expect(json.waiting.at(-1)).toMatchObject({ id: "waits", reason: "dependencies", by: ["first"] });
});

test("warns of changes, and resumes with all that a fresh conversation needs", async () => {
  const box = backlog([feature("a"), feature("b")]).write(SHOP);
  await box.ok("init");
  box.commit();
  box.write({ "src/cart.js": "changed", "stray.txt": "" });
  expect((await box.ok("next")).stdout).toMatch(/uncommitted changes.*src\/cart\.js.*\n.*stray\.txt/);
  await box.ok("note", "try", "reduce");
  const { stdout } = await box.ok("next");
  for (const part of ["A shop", "Resumed a", "1. a works", "try reduce", "npm test", "foreman done a"])
    expect(stdout).toContain(part);
  expect(stdout.length).toBeLessThan(2000);
});

test("tells all finished from blocked, and says by what", async () => {
  const box = backlog([feature("old", { status: "passing" }), feature("a", { dependsOn: ["old"] })]);
  await box.ok("next");
  await box.ok("block", "-r", "no API key");
  expect(await box.foreman("next")).toMatchObject({
    code: 4,
    stdout: expect.stringMatching(/no API key.*foreman reopen a/s),
  });
  expect((await box.foreman("next", "old")).code).toBe(1);
  await box.ok("deprecate", "a");
  expect((await box.ok("next", "--json")).json.complete).toBe(true);
});

test("another's claim cannot be taken or failed, only released by name", async () => {
  const box = backlog([feature("a")]);
  await box.ok("next", "--as", "ann");
  expect((await box.foreman("next", "a")).code).toBe(4);
  expect((await box.foreman("fail", "a", "-r", "no")).code).toBe(1);
  expect((await box.ok("release", "--json")).json.released).toBeNull();
  expect((await box.ok("release", "a")).stdout).toContain("which ann held");
  expect(await claimed(box)).toBe("a");
});

test("a claim lapses after 24 idle hours, and a note renews it", async () => {
  const box = backlog([feature("a")]);
  const after = (hours) => {
    const file = `${box.outside}/clock-${hours}.cjs`;
    box.write({
      [file]: `const Real = Date; const now = () => Real.now() + ${hours} * 3600000;
        globalThis.Date = class extends Real { constructor(...given) { super(...(given.length ? given : [now()])); } static now = now; };`,
    });
    return { env: { NODE_OPTIONS: `--require ${JSON.stringify(file)}` } };
  };
  await box.ok("next", "--as", "ann");
  await box.ok("note", "still here", "--as", "ann", after(23));
  expect((await box.foreman("next", after(46))).code).toBe(4);
  expect(await claimed(box, after(48))).toBe("a");
});

test("worktrees share claims but not files, and a removed one holds nothing", async () => {
  const box = backlog([feature("a"), feature("b"), feature("c")]);
  box.git("worktree", "add", "-q", "--detach", "../linked");
  const linked = box.at("../linked");
  expect([await claimed(linked), await claimed(box)]).toEqual(["a", "b"]);
  await linked.ok("note", "here only");
  expect(box.git("status", "--porcelain")).toBe("");
  box.git("worktree", "remove", "--force", "../linked");
  expect(await claimed(box, "a")).toBe("a");
});

test("works with no commit and no git identity", async () => {
  const box = new TestProject();
  box.write({ [`${box.home}/.gitconfig`]: null });
  await box.ok("init");
  await box.ok("add", "a", "First");
  expect(await claimed(box)).toBe("a");
  await box.ok("fail", "-r", "too hard");
  expect(box.status("a")).toBe("failed");
});
