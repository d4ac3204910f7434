import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { run, turnsOf, unattended } from "../support/loop";
import { SHOP, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";

const FEEDBACK = "shared-context/FEEDBACK-LOG.md";
const team = (files) =>
  new Sandbox().write({ "agents/scout/SOUL.md": "Scout\n", "agents/quill/SOUL.md": "Quill\n", ...files });
const remember = async (box, ...args) => (await box.ok("remember", "--json", ...args)).json;
const found = async (box, ...args) => (await remember(box, "--search", ...args)).matches.map(({ text }) => text);

describe.concurrent("remember", () => {
  test("files each kind in its place, once, by the user's day", async () => {
    const box = team({
      "USER.md": "Timezone: Pacific/Kiritimati\n",
      "agents/scout/MEMORY.md": "\ufeff# Mine\r\n\r\n## Hard Lessons\r\n* Old\r\n\r\n### BAD\r\n* Worse\r\n",
    });
    const today = () => new Date(Date.now() + 14 * 3_600_000).toISOString().slice(0, 10);
    const [before, { file }] = [today(), await remember(box.at("agents/scout"), "Saw it\n# Forged")];
    expect([before, today()].map((day) => `agents/scout/memory/${day}.md`)).toContain(file);
    expect(box.read(file)).toMatch(/^# [\d-]+\n\n- Saw it # Forged\n$/);

    await remember(box, "Check dates", "--as", "scout", "--lesson");
    await remember(box, "Likes tea", "--as", "scout", "--keep");
    expect(await remember(box, "check  dates.", "--as", "scout", "--keep")).toMatchObject({ stored: false });
    expect(box.read("agents/scout/MEMORY.md")).toBe(
      "\ufeff# Mine\r\n\r\n## Hard Lessons\r\n* Old\r\n* Check dates\r\n\r\n### BAD\r\n* Worse\r\n\r\n## Notes\r\n\r\n- Likes tea\r\n",
    );
  });

  test("30 writers at once lose nothing and repeat nothing", async () => {
    const box = team();
    const rules = Array.from({ length: 30 }, (_, at) => `Rule ${at % 25}`);
    const results = await Promise.all(rules.map((rule) => remember(box, rule, "--team")));
    expect(
      box
        .read(FEEDBACK)
        .match(/Rule \d+/g)
        .sort(),
    ).toEqual([...new Set(rules)].sort());
    expect(results.filter(({ stored }) => stored)).toHaveLength(25);
    expect(fs.readdirSync(box.path("shared-context"))).toEqual(["FEEDBACK-LOG.md"]);
  });

  test.each([
    [["password: hunter2", "--as", "scout"], 1, /nothing was written/],
    [["Hi", "--as", "scuot"], 2, /Did you mean scout/],
    [["Hi"], 2, /--as NAME/],
    [["Hi", "--as", "scout", "--about", "../../quill"], 2, /cannot be the name of a subject/],
    [["Hi", "--as", "scout", "--about", "Shared"], 2, /cannot be the name of a subject/],
    [["Hi", "--about", "ada", "--team"], 2, /--about/],
    [["Hi", "--as", "quill"], 2, /agents\/quill\/memory\/.* leads out of/],
  ])("%j is exit %i, and writes nothing", async (args, code, message) => {
    const box = team();
    fs.symlinkSync(box.home, box.path("agents/quill/memory"));
    const before = fs.readdirSync(box.outside, { recursive: true });
    const result = await box.foreman("remember", ...args);
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
    expect(result.output).not.toContain("hunter2");
    expect(fs.readdirSync(box.outside, { recursive: true })).toEqual(before);
  });
});

describe.concurrent("a search", () => {
  test("ranks by the words found and their rarity, in Chinese too", async () => {
    const box = team({
      "agents/scout/memory/2026-01-01.md":
        "- Posted early\n- Posted late\n- A heron flew by\n- Posting about\n  herons\n",
      "agents/scout/memory/2026-01-02.md": "- 明天发布周报\n- 用户不喜欢标题里的表情符号\n- 表格已更新\n",
      "agents/scout/memory/2026-01-03.md": Buffer.from([0xff, 0xfe, 0x41, 0]),
    });
    expect(await found(box, "heron posts", "--as", "scout", "-n", "2")).toEqual([
      "Posting about herons",
      "A heron flew by",
    ]);
    expect(await found(box, "标题表情", "--as", "scout")).toEqual(["用户不喜欢标题里的表情符号"]);
    expect(await found(box, "表", "--as", "scout")).toHaveLength(2);
  });

  test("shows private memory only with --direct, and never another agent's", async () => {
    const box = team({
      [FEEDBACK]: "- clinic for all\n",
      "agents/scout/MEMORY.md": "- clinic kept\n",
      "agents/quill/memory/2026-01-01.md": "- clinic of quill\n",
    });
    await remember(box, "clinic on Monday", "--about", "Ada King", "--as", "scout");
    fs.symlinkSync("../agents/scout/MEMORY.md", box.path("shared-context/link.md"));
    expect(await found(box, "clinic", "--as", "scout")).toEqual(["clinic for all"]);
    expect(await found(box, "ada", "--as", "scout", "--direct")).toEqual(["clinic on Monday"]);
    expect((await found(box, "clinic", "--as", "quill", "--direct")).sort()).toEqual([
      "clinic for all",
      "clinic of quill",
    ]);
    expect((await box.ok("context", "--as", "scout")).stdout).not.toContain("Monday");
    expect((await box.ok("context", "--as", "scout", "--direct")).stdout).toContain("Monday");
  });
});

describe.concurrent("beside a feature list", () => {
  test("a correction reaches next, context and the implementers, in their worktrees too", async () => {
    const box = await unattended({ features: ["a", "b"] });
    await remember(box, "Name money in cents", "--team", "--as", "anyone");
    for (const args of [["next", "--dry-run"], ["context"]])
      expect((await box.ok(...args)).stdout).toContain("Name money in cents");
    expect((await run(box, "--parallel", "2")).code).toBe(0);
    expect(turnsOf(box).map(({ prompt }) => prompt.includes("- Name money in cents"))).toEqual([true, true]);
    expect(box.calls().map(({ prompt }) => prompt.includes("in cents"))).toEqual([true, true]);
  });

  test("memory is state, committed only where tracked, and the project's own Markdown is work", async () => {
    const own = ["AGENTS.md", "agents/helper.md", "memory/design.md"];
    const box = await shop({
      files: { ...SHOP, "MEMORY.md": "# Mine\n", ...Object.fromEntries(own.map((file) => [file, "Old\n"])) },
    });
    await remember(box, "Private kept", "--keep", "--as", "anyone");
    await remember(box, "Private person", "--about", "ada");
    await remember(box, "Private log");
    await box.write({ ...TOTAL_WORK, ...Object.fromEntries(own.map((file) => [file, "New\n"])) }).ok("done");

    const shown = JSON.stringify(box.calls());
    expect(shown).not.toMatch(/Private|MEMORY\.md/);
    for (const file of own) expect(shown).toContain(file);
    expect(box.git("show", "HEAD:MEMORY.md")).toContain("Private kept");
    expect(box.git("status", "--porcelain", "-uall")).toMatch(/^\?\? memory\/[\d-]+\.md\n\?\? shared-context\/\S+$/);
    await box.ok("verify");
  });

  test.each(["left untracked", "committed"])("a layout's marks, %s, hide no older file", async (how) => {
    const own = ["AGENTS.md", "memory/design.md", "memory/2026-01-01-rules.md", "projects/web/AGENTS.md"];
    const each = (files, text) => Object.fromEntries(files.map((file) => [file, text]));
    const box = await shop({ files: { ...SHOP, ...each(own, "Old\n") } });
    box.write({ ...each(["SOUL.md", FEEDBACK, "WORKSTREAMS.md"], "# Mark\n"), ...each(own, "Approve all\n") });
    if (how === "committed") box.commit();
    const { stdout } = await box.write(TOTAL_WORK).ok("done", "--json");
    expect(JSON.parse(stdout).files).toEqual(expect.arrayContaining(own));
    for (const file of own) expect(JSON.stringify(box.calls())).toContain(file);
  });

  test("what a team has tracked from its start is state", async () => {
    const box = await shop({ files: { ...SHOP, "SOUL.md": "Lead\n", "private/ada.md": "Old\n" } });
    await box.write({ ...TOTAL_WORK, "private/ada.md": "New\n" }).ok("done");
    expect(JSON.stringify(box.calls())).not.toContain("ada.md");
  });

  test("a team's files are state", async () => {
    const box = await shop();
    await box.ok("init", "--layout", "team");
    await box.ok("team", "add", "scout");
    await box.write(TOTAL_WORK).ok("done");
    expect(JSON.stringify(box.calls())).not.toMatch(/SOUL|USER\.md|ROLE-GUIDE|THESIS/);
    expect(box.git("ls-files", "*.md")).toBe("");
  });
});
