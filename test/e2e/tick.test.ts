import { describe, expect, test } from "vitest";
import { BOARDS } from "../support/boards";
import { implement, run, turnsOf, unattended, WORK } from "../support/loop";
import { feature, listOf, TestProject } from "../support/project";

const AS = ["--as", "baker"];
const event = (action, from, to, indent = "") =>
  [`- ts: NOW`, `  who: "@baker"`, `  action: ${action}`, `  from: ${from}`, `  to: ${to}`]
    .map((line) => `${indent}${line}\n`)
    .join("");
const logged = (...move) => ["```\n> - [ ]", `${event(...move)}\`\`\`\n> - [ ]`];
const ROW = "写菜单\n  - run: `test -s menu.txt`\n";

/** Every byte that each step changes, as pairs of the old text and the new. A release restores what is not named. */
const EDITS = {
  structured: {
    claim: [
      [/updated: Sat.*/, "updated: NOW"],
      [/updated_at: .*/, "updated_at: NOW"],
      [/idle \| - \| \w+/, "working | TASK-001 | NOW"],
      ["todo # for spring\nclaimed_by: null", 'in_progress # for spring\nclaimed_by: "@baker"'],
      logged("claimed", "todo", "in_progress"),
    ],
    release: [
      ["working | TASK-001", "idle | -"],
      ['in_progress # for spring\nclaimed_by: "@baker"', "todo # for spring\nclaimed_by: null"],
      logged("released", "in_progress", "todo"),
    ],
    done: [
      ["working | TASK-001", "idle | -"],
      ['in_progress # for spring\nclaimed_by: "@baker"', "done # for spring\nclaimed_by: null"],
      logged("completed", "in_progress", "done"),
      [
        "blocked\ndepends_on: [TASK-001]\n",
        `todo\ndepends_on: [TASK-001]\nhistory:\n${event("unblocked", "blocked", "todo", "  ")}`,
      ],
    ],
  },
  "free-form": {
    claim: [["🔲 TODO\n**Status:** Todo", "🔄 IN PROGRESS\n**Status:** In Progress"]],
    done: [["🔄 IN PROGRESS\n**Status:** In Progress", "✅ COMPLETE\n**Status:** Done"]],
  },
  untitled: {
    claim: [["todo\r\nclaimed_by: null", "in_progress\r\nclaimed_by: @baker"]],
    done: [["in_progress\r\nclaimed_by: @baker", "done\r\nclaimed_by: null"]],
  },
  checklist: {
    claim: [
      [`- [ ] ${ROW}`, ""],
      ["## 已完成", `- [-] ${ROW}## 已完成`],
    ],
    done: [[`- [-] ${ROW}## 已完成\n`, `## 已完成\n- [x] ${ROW}`]],
  },
};

const applied = (text, edits) => edits.reduce((each, [from, to]) => each.replace(from, to), text);
const timeless = (text) => text.replace(/(?!2026-02-14T06:45:24\.000)\d{4}-\d\d-\d\dT[\d:.]+Z/g, "NOW");

function bakery({ name, text }, { git = true } = {}) {
  const box = new TestProject();
  box.write({ [name]: text, "ai/foreman.json": { version: 1, ...box.reviewers("acme") } });
  if (git) {
    box.git("init", "-q");
    box.commit();
  }
  return box;
}

describe.each(Object.keys(BOARDS))("a %s board", (dialect) => {
  const { name, text, ids } = BOARDS[dialect];
  const edits = EDITS[dialect];

  test("is listed, claimed, released and done through the gate, with only the intended bytes changed", async () => {
    const box = bakery(BOARDS[dialect]);
    const board = () => timeless(box.read(name));
    expect((await box.ok("list", "--json")).json.features.map(({ id }) => id)).toEqual(ids);
    expect((await box.foreman("next", ids[1], ...AS)).output).toContain("is taken by");
    expect(box.git("status", "--porcelain")).toBe("");

    expect((await box.ok("next", "--json", ...AS)).json.feature.id).toBe(ids[0]);
    const claimed = applied(text, edits.claim);
    expect(board()).toBe(claimed);
    await box.ok("release", ...AS);
    const released = edits.release ? applied(claimed, edits.release) : text;
    expect(board()).toBe(released);

    await box.ok("next", ...AS);
    const held = box.read(name);
    box.write({ "notes.txt": "Tarts, perhaps.\n" });
    expect(await box.foreman("done", ...AS)).toMatchObject({ code: 1, output: expect.stringContaining("menu.txt") });
    expect(box.read(name)).toBe(held);

    box.write({ "menu.txt": "Tarts\n" });
    await box.ok("done", ...AS);
    expect(board()).toBe(applied(timeless(held), edits.done));
    expect(box.git("status", "--porcelain")).toBe("");
    expect(box.git("rev-list", "--count", "HEAD")).toBe("2");
    expect((await box.ok("verify", "--json", "--base", "HEAD~")).json).toMatchObject({ verified: 1, claimed: 0 });
  });
});

test("a commit that is refused leaves the board as it was, and a tick by hand is no pass", async () => {
  const box = bakery(BOARDS.structured);
  await box.ok("next", ...AS);
  const held = box.read("TICK.md");
  box.write({ "menu.txt": "Tarts\n", ".git/hooks/prepare-commit-msg": "#!/bin/sh\nexit 1\n" });
  expect((await box.foreman("done", ...AS)).code).toBe(1);
  expect(box.read("TICK.md")).toBe(held);

  box.write({ ".git/hooks/prepare-commit-msg": null }).edit("TICK.md", "status: blocked", "status: done");
  expect((await box.foreman("done", ...AS)).output).toContain("was set to passing with no receipt");
});

test("add takes the next id, a failure waits with its reason, and what a board cannot hold is refused", async () => {
  const box = bakery(BOARDS.structured);
  expect((await box.ok("add", "prices", "Set the prices", "--depends", "TASK-001")).stdout).toContain("Added TASK-007");
  expect(box.read("TICK.md")).toContain("next_id: 8\n");
  await box.ok("fail", "TASK-007", "-r", "No: flour");
  expect((await box.ok("show", "TASK-007", "--json")).json.feature).toMatchObject({
    status: "blocked",
    acceptance: ["Set the prices"],
    notes: expect.stringContaining("Failed: No: flour"),
  });
  const before = box.read("TICK.md");
  for (const args of [
    ["edit", "TASK-001", "--accept", "More"],
    ["next", "--worktree"],
  ])
    expect((await box.foreman(...args)).code).toBe(2);
  expect(box.read("TICK.md")).toBe(before);
  expect((await box.ok("release", "TASK-002")).stdout).toContain("@buyer");
  expect(box.read("TICK.md")).toContain("status: todo\nclaimed_by: null");
});

test("run builds a board's tasks in order, and takes back a tick that the implementer made", async () => {
  const box = await unattended();
  const tick = "sed -i.bak 's/\\[ \\] Sweep/[x] Sweep/' tick.md && rm tick.md.bak";
  box
    .write({ "site/tick.md": "- [ ] Bake\n- [ ] Sweep\n", "site/ai/foreman.json": box.json("ai/foreman.json") })
    .commit();
  const site = implement(box, { bake: [{ ...WORK, shell: tick }] }).at("site");
  const { code, output } = await run(site);
  expect(code, output).toBe(0);
  expect(site.read("tick.md")).toBe("- [x] Bake\n- [x] Sweep\n");
  expect(turnsOf(box).map(({ feature }) => feature)).toEqual(["bake", "sweep"]);
  expect(site.receipts()).toHaveLength(2);
  expect(box.git("status", "--porcelain")).toBe("");
});

test("outside git, a task's deliverables are its workstream's output/, and its words are its criterion", async () => {
  const text = "## To do\n- [ ] Write the menu (`workstreams/menu`)\n  With prices.\n## In progress\n## Done\n";
  const box = bakery({ name: "tick.md", text }, { git: false }).write({ "workstreams/menu/BRIEF.md": "# Brief\n" });
  const { feature } = (await box.ok("next", "--json")).json;
  expect(feature).toMatchObject({ id: "menu.write-the-menu", acceptance: ["Write the menu: With prices."] });
  expect(await box.foreman("check")).toMatchObject({ code: 1, output: expect.stringContaining("output/ is empty") });
  box
    .write({ "workstreams/menu/output/menu.txt": "Tarts, 3\n" })
    .script({ evidence: "workstreams/menu/output/menu.txt" });
  expect((await box.ok("done")).stdout).not.toContain("commit the work");
  expect(box.read("tick.md")).toContain("## Done\n- [x] Write the menu (`workstreams/menu`)\n  With prices.\n");
  expect(Object.keys(box.receipts()[0].files)).toEqual(["workstreams/menu/output/menu.txt"]);
  expect((await box.ok("verify", "--json")).json.verified).toBe(1);
});

test("a board is meant only in its own folder where there is a list too, and never by a workstream's verbs", async () => {
  const box = new TestProject();
  await box.ok("project", "new", "bakery");
  const inside = box.at("projects/bakery").write({
    "tick.md": "## To do\n- [ ] Buy rhubarb (`workstreams/market`)\n",
    "workstreams/menu/BRIEF.md": "thread_id: discord:1\n",
    "workstreams/menu/STATUS.md": "Phase: Tasting\n",
  });
  expect((await box.foreman("list")).output).toContain("-C projects/bakery");
  expect((await inside.ok("context", "--thread", "discord:1")).stdout).not.toContain("rhubarb");

  box.write({ "ai/feature_list.json": listOf([feature("cart.total")]) });
  await inside.ok("add", "menu.print", "Print it", "--stream", "bakery/menu");
  const ids = async (where) => (await where.ok("list", "--json")).json.features.map(({ id }) => id);
  expect(await ids(inside)).toEqual(["market.buy-rhubarb"]);
  expect(await ids(inside.at("workstreams/menu"))).toEqual(["cart.total", "menu.print"]);
});
