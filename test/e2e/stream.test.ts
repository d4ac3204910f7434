import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { DIALECTS, workspaceIn } from "../support/workstreams";

const MENU = "projects/shop/workstreams/menu";
const filesOf = (box) =>
  Object.fromEntries(
    box
      .at("..")
      .names()
      .map((file) => [file, fs.statSync(box.path(`../${file}`)).isFile() ? box.read(`../${file}`) : null]),
  );
const session = (key) => ({ env: { FOREMAN_SESSION_KEY: key } });
const start = (box, id, ...rest) => box.foreman("stream", "new", id, "--json", "--objective", "Plan it", ...rest);

async function shop() {
  const box = new Sandbox();
  await box.ok("project", "new", "shop");
  await start(box, "shop/menu", "--thread", "discord:1491150845675438111");
  return box;
}

test("a workstream goes from an empty folder to the archive and back, and its row follows", async () => {
  const box = await shop();
  const board = box.read("projects/shop/tick.md");
  const row = () =>
    /## (.*)\n+- \[(.)\] Plan it \(`workstreams\/menu`\)\n/.exec(box.read("projects/shop/tick.md")).slice(1);
  const run = async (...args) => (await box.at(MENU).ok("stream", ...args, "--json")).json.stream;
  expect([box.exists("WORKSTREAMS.md"), box.exists(`${MENU}/output`), row()]).toEqual([true, true, ["To do", " "]]);

  expect(await run("update", "--phase", "Tasting", "--blocker", "flour", "--blocker", "eggs")).toMatchObject({
    thread: "discord:1491150845675438111",
    objective: "Plan it",
    blockers: ["flour", "eggs"],
  });
  expect(row()).toEqual(["Waiting", " "]);
  expect((await run("update", "--unblock")).blockers).toEqual([]);
  expect(box.read(`${MENU}/HISTORY.md`)).toMatch(/\(blockers\) flour\n.*\(blockers\) eggs\n$/);
  expect([(await run("pause", "-r", "holiday")).phase, row()]).toEqual(["Paused (was: Tasting)", ["Waiting", " "]]);
  expect([(await run("resume")).phase, row()]).toEqual(["Tasting", ["In progress", "-"]]);
  expect([(await run("archive")).path, row()]).toEqual(["projects/shop/workstreams/archived/menu", ["Done", "x"]]);
  expect(await box.foreman("stream", "update", "menu", "--did", "x")).toMatchObject({ code: 1 });

  await box.ok("stream", "resume", "shop/menu");
  await box.at(MENU).ok("stream", "update", "--phase", "Backlog");
  expect(box.read("projects/shop/tick.md")).toBe(board);
  await box.ok("stream", "registry");
  expect(box.read("projects/REGISTRY.md")).toContain(
    `| shop | menu | discord:1491150845675438111 | Backlog | — | healthy | ${MENU} |`,
  );
});

describe.each(Object.entries(DIALECTS))("the %s dialect", (name, { id, folder, thread, objective, phase, next }) => {
  test("is read with no write, updated in place, and followed by a new workstream", async () => {
    const box = workspaceIn(name);
    const before = filesOf(box);
    expect((await box.ok("stream", "list", "--json")).json.streams).toMatchObject([
      { id, thread, objective, phase, next, blockers: [], faults: [] },
    ]);
    expect(filesOf(box)).toEqual(before);

    const args = ["--thread", thread, "--phase", "P2", "--next", "N2", "--json"];
    const { updated } = (await box.ok("stream", "update", ...args)).json.stream;
    // In the article's form Next is a list, whose open step stays.
    const steps = name === "article" ? `N2\n- ${next}` : "N2";
    const old = before[`work/${folder}/STATUS.md`].replace(phase, "P2").replace(next, steps);
    const status = name === "article" ? `${old}\n## 更新时间\n${updated}\n` : old.replace(/2026-\d\d-\d\d/, updated);
    const after = { ...before, [`work/${folder}/STATUS.md`]: status };
    const [board, row] = ["work/projects/tea_shop/tick.md", "整理价目表 (`workstreams/price_list`)\n"];
    if (name === "article")
      after[board] = before[board].replace(`- [ ] ${row}`, "").replace("进行中\n", `进行中\n\n- [-] ${row}`);
    expect(filesOf(box)).toEqual(after);

    const { stream } = (await start(box, id.replace(/[^/]+$/, "other"))).json;
    expect(stream).toMatchObject({ path: folder.replace(/[^/]+$/, "other"), objective: "Plan it", thread: null });
    const label = /(.*\n|.+)P2/.exec(status.replace(/\n(?!P2)/g, "\r"))[1];
    expect(box.read(`${stream.path}/STATUS.md`)).toContain(label + (name === "article" ? "刚开始" : "Started"));
  });
});

test("a Chinese workspace keeps its language and its archive", async () => {
  const box = workspaceIn("article");
  await box.ok("project", "new", "花店");
  await start(box, "花店/进货", "--scope", "玫瑰", "--reference", "reference/a.md");
  expect(box.read("projects/花店/tick.md")).toContain("## 待办\n\n- [ ] Plan it (`workstreams/进货`)");
  await box.ok("stream", "archive", "进货");
  expect(box.read("projects/花店/archive/进货/BRIEF.md")).toContain(
    "objective: Plan it\nscope:\n  - 玫瑰\nreferences:\n  - `reference/a.md`\n",
  );
});

test("archiving warns of open tasks, and leaves a tick-md board as it is", async () => {
  const box = workspaceIn("current");
  const { warnings } = (await box.ok("stream", "archive", "spring-menu", "--json")).json;
  expect(warnings).toEqual([expect.stringContaining("Taste the tarts")]);
  expect(box.read("projects/bakery/TICK.md")).toBe(DIALECTS.current.files["projects/bakery/TICK.md"]);
});

test("twenty writers at once lose nothing, and STATUS.md stays short", async () => {
  const box = await shop();
  const all = Array.from({ length: 20 }, (_, at) => at);
  await Promise.all(
    all.map((n) => box.ok("stream", "update", "menu", "--did", `d${n}.`, "--note", `n${n}.`, "--decision", `c${n}.`)),
  );
  const kept = box.read(`${MENU}/STATUS.md`) + box.read(`${MENU}/HISTORY.md`);
  expect(kept.match(/[dn]\d+\./g).sort()).toEqual(all.flatMap((n) => [`d${n}.`, `n${n}.`]).sort());
  expect(new Set(box.read(`${MENU}/DECISIONS.md`).match(/decision: c\d+/g)).size).toBe(20);
  expect(box.read(`${MENU}/STATUS.md`).match(/.+/g)).toHaveLength(19);
  expect(fs.readdirSync(box.path("projects/shop")).sort()).toEqual(["AGENTS.md", "tick.md", "workstreams"]);
});

describe("a thread", () => {
  test("goes to one of those that race for it", async () => {
    const box = await shop();
    const results = await Promise.all([
      ...["a", "b", "c"].map((name) => start(box, `shop/${name}`, "--thread", "discord:7")),
      box.foreman("stream", "bind", "menu", "--thread", "agent:main:discord:channel:7"),
    ]);
    expect(results.map(({ code }) => code).sort()).toEqual([0, 1, 1, 1]);
  });

  test("is the host's conversation, unless all direct messages share that", async () => {
    const box = await shop();
    const slack = session("agent:main:slack:channel:c01a:thread:1700000000.000100");
    expect((await start(box, "shop/a", slack)).json.stream.thread).toBe("slack:C01A/1700000000.000100");
    expect((await box.ok("stream", "update", "--did", "x", "--json", slack)).json.stream.id).toBe("shop/a");
    expect((await start(box, "shop/b", session("agent:main:main"))).json.stream.thread).toBe(null);
    expect((await box.foreman("stream", "bind", "b", session("agent:main:main"))).code).toBe(2);
  });

  test("is shared only where the project allows it, and never on Discord", async () => {
    const box = workspaceIn("nested");
    const code = async (name, thread) => (await start(box, `town/parks/pond/${name}`, "--thread", thread)).code;
    const codes = [await code("a", DIALECTS.nested.thread), await code("b", "discord:1"), await code("c", "discord:1")];
    expect(codes).toEqual([0, 0, 1]);
  });
});

describe("bad input", () => {
  test("is refused, and nothing is written", async () => {
    const box = await shop();
    fs.symlinkSync(box.home, box.path("projects/linked"));
    const before = filesOf(box);
    const results = await Promise.all([
      box.foreman("project", "new", "../../out"),
      box.foreman("project", "new", "linked"),
      start(box, "shop/.."),
      start(box, "../shop/x"),
      start(box, "shop/archived"),
      start(box, "shop/x", "--thread", "discord:1\nowner: me"),
      box.foreman("stream", "update", "menu"),
      box.foreman("stream", "update", "menu", "--next", " "),
      box.foreman("stream", "update", "menu", "--thread", "discord:2", "--did", "x"),
    ]);
    expect(results.map(({ code }) => code)).toEqual(results.map(() => 2));
    expect((await start(box, "shop/MENU")).code).toBe(1);
    expect(filesOf(box)).toEqual(before);
  });

  test("in one workstream is reported, and hides no other", async () => {
    const box = (await shop()).write({ "projects/shop/workstreams/bad/BRIEF.md": Buffer.from([0x63, 0xe9, 0x0a]) });
    expect((await box.ok("stream", "list")).stdout).toMatch(/shop\/menu: Started.*BRIEF.md of shop\/bad is not UTF-8/s);
    expect((await start(box, "shop/a", "--thread", "discord:2")).json.warnings).toHaveLength(1);
  });
});
