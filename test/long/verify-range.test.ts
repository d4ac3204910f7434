import fs from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { receiptName } from "../../cli/tasks/receipts";
import { feature, nodeTest, SHOP, shop, TOTAL_WORK } from "../support/project";

const TEST = "test/count.test.js";
const LIST = "ai/feature_list.json";
const names = ["one", "two", "three", "four"];
const cases = names.map((name, at) => [name, `assert.equal(cart.count(Array(${at + 1})), ${at + 1});`]);
let origin;
let clones = 0;

beforeAll(async () => {
  origin = await shop({
    files: { ...SHOP, [TEST]: nodeTest(Object.fromEntries(cases)) },
    features: [feature("cart.total"), feature("cart.tax", { acceptance: ["Tax is added", "Tax is rounded"] })],
    claim: false,
  });
});

function branch() {
  const folder = `../clone-${++clones}`;
  origin.git("clone", "-q", origin.dir, folder);
  const box = origin.at(folder).script({});
  box.git("checkout", "-q", "-b", "work");
  return box;
}

const skip = (box, name) => box.edit(TEST, `test("${name}"`, `test.skip("${name}"`);
const remove = (box, name) => box.edit(TEST, new RegExp(`test\\("${name}".*\n.*\n.*\n`), "");
const configure = (box, fields) => box.write({ "ai/foreman.json": { ...box.json("ai/foreman.json"), ...fields } });
const because = (why) => `test: change\n\nForeman-Explain: ${why}`;

function editFeature(box, id, fields) {
  const list = box.json(LIST);
  return box.write({
    [LIST]: { ...list, features: list.features.map((each) => (each.id === id ? { ...each, ...fields } : each)) },
  });
}

/** Squashes the branch into one commit on main, on a branch of its own. */
function squashed(box, ...message) {
  box.git("checkout", "-q", "-B", "squashed", "main");
  box.git("merge", "-q", "--squash", "work");
  box.git("commit", "-q", ...message);
  return box;
}

async function faults(box, ...args) {
  const { code, json } = await box.foreman("verify", "--base", "main", "--json", ...args);
  return [code, ...new Set(json.faults?.map(({ kind }) => kind))];
}

test("where the range leaves ai/ alone, findings are annotations unless --strict", async () => {
  const box = branch();
  skip(box, "one").commit();
  const { stdout } = await box.ok("verify", "--base", "main", { env: { GITHUB_ACTIONS: "true" } });
  expect(stdout).toMatch(/^::warning .*file=test\/count\.test\.js/m);
  expect(await faults(box, "--strict")).toEqual([1, "finding"]);
  await box.ok("note", "Hello");
  box.commit();
  expect(await faults(box)).toEqual([1, "finding"]);
});

describe.each([
  ["skipped", skip],
  ["removed", remove],
])("a %s test", (_, cut) => {
  test("is explained by a trailer, but a later one in that file is not", async () => {
    const box = branch();
    cut(box, "one").commit(because("The rule was\n  withdrawn"));
    box.edit(TEST, "const assert", "// Counting.\nconst assert").commit();
    expect((await box.ok("verify", "--base", "main", "--strict")).stdout).toMatch(/commit \w+: The rule was withdrawn/);
    expect(await faults(squashed(box, "--no-edit"), "--strict")).toEqual([0]);
    box.git("checkout", "-q", "work");
    cut(box, "two").commit();
    box.write({ "notes.md": "Notes\n" }).commit(because("Another file"));
    expect(await faults(box, "--strict")).toEqual([1, "finding"]);
  });

  test("is explained by a receipt, squashed or not, but a later one in that file is not", async () => {
    const box = branch();
    await cut(box, "one").write(TOTAL_WORK).ok("done", "cart.total", "--explain", "One is obsolete");
    expect((await box.ok("verify", "--base", "main")).stdout).toContain("receipt of cart.total: One is obsolete");
    await cut(box, "two").ok("done", "cart.tax", "--explain", "So is two");
    expect(await faults(box)).toEqual([0]);
    expect(await faults(squashed(box, "-m", "feat: all"))).toEqual([0]);
    box.git("checkout", "-q", "work");
    cut(box, "three").commit();
    expect(await faults(box)).toEqual([1, "finding"]);
    expect(await faults(squashed(box, "-m", "feat: all"))).toEqual([1, "finding"]);
  });

  test("is not explained by a later receipt that never saw it, nor by one from before the range", async () => {
    const box = branch();
    cut(box, "one").commit();
    await cut(box, "two").write(TOTAL_WORK).ok("done", "cart.total", "--explain", "Two is obsolete");
    expect(await faults(box)).toEqual([1, "finding"]);

    box.git("checkout", "main", "--", TEST);
    box.git("branch", "-f", "main", box.commit());
    const [name] = fs.readdirSync(box.path("ai/receipts"));
    box.write({ [`ai/receipts/${name}`]: JSON.stringify(box.receipts()[0]) });
    cut(box, "two").commit();
    expect(await faults(box)).toEqual([1, "finding"]);
  });
});

test("holds on a merge commit, though the base has since cut a test of the same file", async () => {
  const box = branch();
  await remove(box, "one").write(TOTAL_WORK).ok("done", "cart.total", "--explain", "One is obsolete");
  box.git("checkout", "-q", "main");
  remove(box, "four").commit();
  box.git("checkout", "-q", "work");
  expect(await faults(box)).toEqual([0]);
  box.git("checkout", "-q", "--detach", "main");
  box.git("merge", "-q", "--no-ff", "--no-edit", "work");
  expect(await faults(box)).toEqual([0]);
  skip(box, "two").git("commit", "-qa", "--amend", "--no-edit");
  expect(await faults(box)).toEqual([1, "finding"]);
});

test("nothing in the range lets a secret by", async () => {
  const box = branch();
  configure(box.write({ ".env": "KEY=1\n" }), { guard: { allow: [".env"] } }).commit(because("A fixture"));
  const { code, json } = await box.foreman("verify", "--base", "main", "--json");
  expect([code, json.faults.map(({ message }) => message)]).toEqual([1, [expect.stringContaining("[secret]")]]);
});

test("weakened settings and features are findings, and stricter ones are not", async () => {
  const box = branch();
  editFeature(box, "cart.tax", { acceptance: ["Tax is added", "Tax is rounded", "More"], tags: ["tier:critical"] });
  configure(box, { tier: "critical", review: { requireIndependent: true } });
  box.checks({ lint: "true" }).commit();
  expect(await faults(box)).toEqual([0]);

  editFeature(box, "cart.tax", { acceptance: ["Tax is added"], tags: ["tier:light"] });
  configure(box, { tier: "light", reviewers: [], guard: { allow: ["test/**"] } }).commit();
  const { json } = await box.foreman("verify", "--base", "main", "--json");
  expect(json.faults.map(({ message }) => message.split(" changed")[0])).toEqual([
    "ai/foreman.json: the tier",
    "ai/foreman.json: the reviewers",
    "ai/foreman.json: guard.allow",
    `${LIST}: for "cart.tax", the criteria`,
    `${LIST}: for "cart.tax", the tier`,
  ]);
});

test("the base's check command runs, until its change is explained", async () => {
  const box = branch();
  const test = `${box.tally("new")} && node --test`;
  box.checks({ test }).commit();
  expect([await faults(box), box.runs("new")]).toEqual([[1, "finding"], 0]);
  box.git("commit", "-q", "--amend", "-m", because("It counts its runs"));
  expect([await faults(box), box.runs("new")]).toEqual([[0], 1]);
});

test("terms changed during a claim are explained by its receipt, and no other feature's are", async () => {
  const box = branch();
  await box.ok("next", "cart.total");
  editFeature(box, "cart.total", { tags: ["tier:light"] });
  await box.write(TOTAL_WORK).ok("done", "--explain", "It is simple");
  expect(await faults(box)).toEqual([0]);
  editFeature(box, "cart.tax", { tags: ["tier:light"] }).git("commit", "-qa", "--amend", "--no-edit");
  expect(await faults(box)).toEqual([1, "finding"]);
});

test("a base that is missing is bad usage, but out of reach in a shallow clone", async () => {
  const box = branch();
  box.commit();
  expect((await box.foreman("verify", "--base", "nowhere")).code).toBe(2);
  expect((await box.foreman("verify", "--review")).code).toBe(2);
  box.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${box.dir}`, "../shallow");
  for (const base of ["nowhere", "origin/main"]) {
    const { code, stderr } = await box.at("../shallow").foreman("verify", "--base", base);
    expect([code, stderr]).toEqual([3, expect.stringContaining("fetch-depth: 0")]);
  }
});

describe("--review", () => {
  test("catches a forged receipt, asks the base's reviewers, and reviews only what is new", async () => {
    const box = branch();
    await box.write(TOTAL_WORK).ok("done", "cart.total");
    box.git("branch", "-f", "main");
    const tax = editFeature(box, "cart.tax", { status: "passing" }).json(LIST).features[1];
    const criteria = tax.acceptance.map((text) => ({ text, judgedBy: "reviewer" }));
    const forged = { ...box.receipts()[0], feature: tax.id, criteria };
    box.write({ [`ai/receipts/${receiptName(tax, "standard")}`]: forged });
    configure(box, box.reviewers("friend")).commit(because("A kinder reviewer"));
    expect(await faults(box)).toEqual([0]);

    const before = box.calls().length;
    expect(await faults(box.script({ reject: "No tax" }), "--review")).toEqual([1, "rejected"]);
    expect(box.calls().slice(before)).toMatchObject([{ name: "acme", feature: "cart.tax" }]);
    expect(box.calls().at(-1).prompt).toContain("A kinder reviewer");
    expect(await faults(box.script({ text: "", exit: 1 }), "--review")).toEqual([3, "not-reviewed"]);
    const { json } = await box.script({}).ok("verify", "--base", "main", "--review", "--json");
    expect([json.reviewsOnTrust, box.git("status", "--porcelain")]).toEqual([1, ""]);
  });

  test("tells the reviewer the goal and the corrections, as `done` does", async () => {
    const box = branch();
    await box.ok("remember", "--team", "Prices are whole cents");
    box.commit("A correction");
    await box.write(TOTAL_WORK).ok("done", "cart.total");
    const before = box.calls().length;
    expect(await faults(box, "--review")).toEqual([0]);
    const { prompt } = box.calls()[before];
    expect(prompt).toContain(`The project's goal: ${box.json(LIST).metadata.projectGoal}`);
    expect(prompt).toContain("Prices are whole cents");
  });

  test("holds a feature to the base's tier", async () => {
    const box = branch();
    box.git("branch", "-f", "main", editFeature(box, "cart.total", { tags: ["tier:critical"] }).commit());
    editFeature(box, "cart.total", { tags: ["tier:light"] }).commit(because("It is simple"));
    await box.write(TOTAL_WORK).ok("done", "cart.total");
    expect(await faults(box)).toEqual([0]);
    expect(await faults(box, "--review")).toEqual([3, "not-reviewed"]);
    expect(await faults(box.script({ reject: "No" }), "--review")).toEqual([1, "rejected"]);
  });

  test.each([
    ["an ad hoc commit", ["--adhoc", "fix: count one more"]],
    ["a pass that was reopened", ["cart.total"]],
  ])("reviews a replay that was waived in %s", async (_, args) => {
    const box = branch();
    const oneMore = cases.map(([name, body]) => [name, body.replace(/\d(?=\);)/, (count) => Number(count) + 1)]);
    box
      .edit("src/cart.js", "items.length", "items.length + 1")
      .write({ [TEST]: nodeTest(Object.fromEntries(oneMore)) });
    await box.ok("done", ...args, "--explain", "The bag counts too");
    if (args[0] === "cart.total") {
      await box.ok("reopen", "cart.total");
      box.commit("Reopen");
    }
    const before = box.calls().length;
    box.script({ vetoes: [{ path: TEST, reason: "That is no reason" }] });
    expect(await faults(box, "--review")).toEqual([1, "rejected"]);
    expect(box.calls()[before].prompt).toMatch(/- block, waived: .*replay.*The bag counts too/s);
  });

  test("reviews a trailer where no feature became passing", async () => {
    const box = branch();
    skip(box, "one").commit(because("It was red"));
    box.script({ vetoes: [{ path: TEST, reason: "That is no reason" }] });
    expect(await faults(box, "--review")).toEqual([1, "rejected"]);
    expect(box.calls().at(-1).prompt).toContain("It was red");
  });
});
