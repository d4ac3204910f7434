import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { newBoard } from "../support/ocws";
import { feature, shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const byHand = (files) =>
  new Sandbox().write({
    "USER.md": "- **Timezone:** UTC\n",
    "agents/Kelly/SOUL.md": "Mine\n",
    "agents/ross/SOUL.md": "His\n",
    ...files,
  });

describe.concurrent("a team", () => {
  test("is set up with no git, and adding a member again updates only what is given", async () => {
    const box = new Sandbox();
    await box.ok("init", "--layout", "team");
    await box.ok(
      "team",
      "add",
      "scout",
      "--role",
      "Research",
      "--writes",
      "./intel/a.md",
      "--reads",
      "b.md",
      "--schedule",
      "0 8 * * *",
    );
    box.write({ "agents/scout/SOUL.md": "Edited\n", "intel/a.md": "News\n" });
    await box.at("agents/scout").ok("team", "add", "scout", "--schedule", "0 9 * * *", "--reads", "");

    expect(box.json("ai/foreman.json")).toEqual({
      version: 1,
      team: { scout: { role: "Research", writes: ["intel/a.md"], schedule: "0 9 * * *" } },
    });
    expect([box.read("agents/scout/SOUL.md"), box.exists(".git")]).toEqual(["Edited\n", false]);
    expect((await box.ok("init", "--layout", "team", "--json")).json.written).toEqual([]);
    expect((await box.ok("team", "list")).stdout).toMatch(
      /scout: Research\n +runs at 0 9 \* \* \*; writes intel\/a.md\n +last output 0 min ago/,
    );
  });

  test("that exists opens as it is", async () => {
    const box = byHand({
      "AGENTS.md": "Ours\n",
      "agents/Kelly/IDENTITY.md": "- **Name:** Kel\r\n- **Role:** Posts\r\n- **Emoji:** 🐦\r\n",
    });
    expect((await box.ok("team", "list")).stdout).toContain("🐦 Kelly (Kel): Posts\n    no output yet");
    expect((await box.ok("team", "add", "kel", "--writes", "posts/", "--json")).json).toMatchObject({
      name: "Kelly",
      written: [],
    });
    await box.ok("init", "--layout", "team");
    expect([box.read("AGENTS.md"), box.read("agents/Kelly/SOUL.md"), box.exists("SOUL.md")]).toEqual([
      "Ours\n",
      "Mine\n",
      false,
    ]);
  });

  test.each([
    [["../out"], "../out"],
    [["new", "--writes", "../out.md"], "../out.md"],
    [["new", "--reads", "link/a.md"], "link/a.md"],
    [["new", "--schedule", "61 8 * * *"], "61 8 * * *"],
  ])("add %j is exit 2, naming %s, and writes nothing", async (args, named) => {
    const box = byHand();
    fs.symlinkSync(box.home, box.path("link"));
    const before = box.names();
    expect(await box.foreman("team", "add", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(named),
    });
    expect(box.names()).toEqual(before);
  });

  test("leaves a board inside it to its robots", async () => {
    const board = byHand({ "board/10-projects/.gitkeep": "", "board/20-robots/.gitkeep": "" }).at("board");
    await board.ok("team", "add", "writer", "--role", "executor");
    expect(board.exists("20-robots/robot-writer/inbox")).toBe(true);
  });

  test("has robots for members on a board", async () => {
    const box = await newBoard(["robot-writer"]);
    await box.ok("team", "add", "writer", "--writes", "drafts", "--schedule", "0 8 * * *");
    expect((await box.ok("team", "list", "--json")).json.members).toMatchObject([
      { name: "robot-writer", role: "executor", writes: ["drafts"], schedule: "0 8 * * *" },
    ]);
    await box.ok("remember", "Cite sources", "--as", "writer", "--keep");
    expect(box.read("20-robots/robot-writer/MEMORY.md")).toContain("- Cite sources\n");
  });
});

describe.concurrent("team tidy", () => {
  test("archives old logs beside any of the same name, where a search finds them", async () => {
    const [old, recent] = [daysAgo(20), daysAgo(5)];
    const shelf = `agents/ross/memory/archive/${old.slice(0, 4)}`;
    const box = byHand({
      [`agents/ross/memory/${old}.md`]: "- Saw a heron\n",
      [`agents/ross/memory/${recent}.md`]: "- Recent\n",
      [`${shelf}/${old}.md`]: "- Earlier\n",
    });
    const before = box.names();
    expect((await box.ok("team", "tidy", "--dry-run")).stdout).toContain("Would move 1 old log");
    expect(box.names()).toEqual(before);

    await box.ok("team", "tidy");
    expect(fs.readdirSync(box.path("agents/ross/memory"))).toEqual([`${recent}.md`, "archive"]);
    expect(box.read(`${shelf}/${old}.md`)).toBe("- Earlier\n");
    expect((await box.ok("remember", "--search", "herons", "--as", "ross")).stdout).toContain(
      `${shelf}/${old}-2.md:1: Saw a heron`,
    );
  });

  test("lists corrections that recur, but not routine, what is settled, or another's", async () => {
    const routine = "- Ran the morning sweep\n- Never post on Sundays\n";
    const box = byHand({
      "agents/ross/MEMORY.md": "- Never post on a Sunday\n",
      [`agents/ross/memory/${daysAgo(30)}.md`]: `${routine}- No emoji in posts\n- 不要在标题里用感叹号\n`,
      [`agents/ross/memory/${daysAgo(2)}.md`]: `${routine}- 标题里不要用感叹号\n- Never guess a date\n`,
      [`agents/Kelly/memory/${daysAgo(1)}.md`]: "- Told again: no emoji in a post\n",
    });
    const candidates = async (...args) => (await box.ok("team", "tidy", "--json", ...args)).json.candidates;
    expect(await candidates()).toMatchObject([
      { text: "Told again: no emoji in a post", times: 2, among: ["Kelly", "ross"], belongs: "FEEDBACK-LOG.md" },
      { text: "标题里不要用感叹号", times: 2, among: ["ross"], belongs: "MEMORY.md" },
    ]);
    expect(await candidates("--as", "Kelly")).toEqual([]);
  });

  test("lists what the gate has said to several features", async () => {
    const box = await shop({
      features: [feature("a"), feature("b")],
      checks: { lint: "! grep -r broken src" },
      claim: false,
    });
    for (const id of ["a", "b"]) {
      await box.ok("next", id);
      expect((await box.write({ "src/cart.js": `// broken ${id}\n` }).foreman("done")).code).toBe(1);
      box.git("checkout", "src/cart.js");
    }
    expect((await box.ok("team", "tidy")).stdout).toMatch(/Refusals that keep coming back\n.*lint.*\(2 times: a, b;/);
  });
});
