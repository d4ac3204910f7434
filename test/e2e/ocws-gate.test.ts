import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { handBoard, PROJECT, stateOf, TASK, taskFolder, tray } from "../support/ocws";
import { TestProject } from "../support/project";

const at = (name, task = TASK) => `${taskFolder(task)}/${name}`;
const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const CITING = { evidence: "output/notes.md" };

/** A board outside git with one submitted task, and a scripted reviewer who approves it. */
function board(task = {}, { generation = "1.0", others = [], config = {} } = {}) {
  const box = Object.setPrototypeOf(
    handBoard(generation, [{ state: "done", ...task }, ...others]),
    TestProject.prototype,
  );
  const settings = box.reviewers("acme");
  box.write({ "ai/foreman.json": { ...settings, ...config, agents: { ...settings.agents, ...config.agents } } });
  return box.script(CITING);
}

const logs = (box, prefix) => fs.readdirSync(box.path(at("logs"))).filter((name) => name.startsWith(prefix));
const byHand = (box, judgement, auditor = "robot-auditor") =>
  box.write({
    [at("logs/verification-report-2026-03-03.md")]: `# 验收报告\n\n**验收人**：${auditor}\n\n## 判定\n\n${judgement}\n`,
  });

async function ends(box, code, text, ...args) {
  const result = await box.foreman(...args);
  expect([result.code, result.output]).toEqual([code, expect.stringContaining(text)]);
  return result;
}

describe("the audit", () => {
  test("passes once, archives on that receipt, and verify holds the files to it", async () => {
    const box = board({ criteria: ["有三个来源", "run: `test -s output/notes.md`"] });
    await ends(box, 1, "is the executor", "check", TASK, "--as", "robot-writer");
    await ends(box, 0, "passes the audit", "check", TASK, "--as", "robot-auditor");
    expect(box.read(at(`logs/${logs(box, "verification")[0]}`))).toMatch(/robot-auditor.*output\/notes.md:1.*✅ 通过/s);
    expect([stateOf(box), tray(box, "robot-planner", "inbox")]).toEqual(["done", [`EVENT-task.verified-${TASK}.md`]]);
    await ends(box, 0, "Verified", "done", TASK, "--as", "robot-planner");
    expect([stateOf(box), box.calls().length, logs(box, "verification").length]).toEqual(["archived", 1, 1]);
    await ends(box, 0, "1 of 1 check green", "verify");
    box.write({ [at("output/notes.md")]: "Other words.\n" });
    await ends(box, 1, "changed since: output/notes.md", "verify");
  });

  test("a return stands until the deliverables change, whatever is written by hand", async () => {
    const box = board().script({ ...CITING, reject: "Only two sources." });
    await ends(box, 1, "Only two sources.", "check", TASK);
    expect(box.read(`20-robots/robot-writer/inbox/EVENT-task.returned-${TASK}.md`)).toContain("Only two sources.");
    box.script(CITING).write({ [at("logs/verification-report-2099-01-01.md")]: "## 判定\n\n✅ 通过\n" });
    await ends(box, 1, "Only two sources.", "done", TASK);
    expect([box.calls().length, logs(box, "verification").length, logs(box, "receipt")]).toEqual([1, 3, []]);
  });

  test("a pass is not for deliverables that changed after it", async () => {
    const box = board();
    await box.ok("check", TASK);
    box.write({ [at("output/notes.md")]: "Worse.\n" }).script({ ...CITING, reject: "Worse." });
    await ends(box, 1, "Worse.", "done", TASK);
    expect([stateOf(box), logs(box, "receipt")]).toEqual(["done", []]);
  });

  test("a pass holds only for the same corrections, and the same output of the tasks it depends on", async () => {
    const research = { name: "TASK-002-research", state: "archived" };
    const box = board({ depends: [research.name], tier: "关键任务" }, { others: [research] });
    const infra = box.read(`10-projects/${PROJECT}/infra.md`);
    const given = (name) => at(`output/${name}`, research.name);
    box.write({ [given("notes.md")]: "Rye sells best.\n", [given("infra.md")]: infra, [given("copy.txt")]: infra });
    box.script({ ...CITING, read: true });
    const job = async (role) => (await box.foreman("next", "--as", `robot-${role}`, "--json")).json.jobs[0]?.move;
    const shown = (await box.ok("show", TASK)).stdout;
    expect([await job("auditor"), await job("supervisor")]).toEqual(["audit", undefined]);
    await box.ok("check", TASK);
    for (const text of [shown, JSON.stringify(box.calls()[0])]) {
      expect(text).toContain("Rye sells best.");
      expect(text).not.toMatch(/not-for-printing|copy.txt/);
    }
    expect(await job("supervisor")).toBe("approve");

    box.write({ [given("notes.md")]: "Wheat sells best.\n" });
    await ends(box, 1, "supervisor's approval", "done", TASK);
    expect(box.calls()).toHaveLength(2);
    await box.ok("approve", TASK, "--as", "robot-supervisor");
    expect(await job("planner")).toBe("archive");

    box.write({ "agents/scout/SOUL.md": "Scout\n", "shared-context/FEEDBACK-LOG.md": "- Never name a price\n" });
    box.script({ ...CITING, reject: "It names a price." });
    await ends(box, 1, "It names a price.", "done", TASK);
    expect([stateOf(box), JSON.stringify(box.calls()[2])]).toEqual([
      "done",
      expect.stringContaining("Never name a price"),
    ]);
  });

  test("the reviewer sees the input and the deliverables, and no account or password", async () => {
    const box = board().script({ ...CITING, read: true });
    const infra = box.read(`10-projects/${PROJECT}/infra.md`);
    box.write({
      [at("input/brief.md")]: "The brief.\n",
      [at("input/servers.txt")]: infra,
      [at("logs/diary.md")]: "It went well.\n",
      [at("output/diary.txt")]: "It went well.\n",
      [at("output/copy.md")]: box.read(at("task.md")),
      [at("output/result.md")]: "- final_status: done\n",
    });
    fs.symlinkSync("../../../infra.md", box.path(at("output/link.md")));
    fs.symlinkSync("../logs", box.path(at("output/more")));
    await box.ok("check", TASK);
    const [call] = box.calls();
    expect(call.files.sort()).toEqual(["input/brief.md", "output/notes.md"]);
    expect(JSON.stringify(call)).not.toMatch(/not-for-printing|went well|尚无结论/);

    box.write({ [at("output/access.md")]: "Log in with not-for-printing.\n" });
    const { output } = await ends(box, 1, "output/access.md: holds a password", "check", TASK, "--explain", "Needed");
    expect([output.includes("not-for-printing"), box.calls().length]).toEqual([false, 1]);
  });

  test("an infra.md's empty, everyday or pointing values raise no alarm", async () => {
    const infra = "[db]\r\npassword =\r\nhost = db.example.com\r\nkey_file = ~/keys/db\r\npwd = postgres\r\n";
    const notes = "Use postgres at db.example.com (host = db.example.com), with ~/keys/db.\n";
    await board()
      .write({ [`10-projects/${PROJECT}/infra.md`]: infra, [at("output/notes.md")]: notes })
      .ok("check", TASK);
  });

  test("terms are fixed without an agent's env, and a change is a finding", async () => {
    const box = board().script({ ...CITING, reject: "No." });
    const config = box.json("ai/foreman.json");
    config.agents.acme.env = { ACME_KEY: "a-private-value" };
    box.write({ "ai/foreman.json": config });
    await ends(box, 1, "No.", "check", TASK);
    expect(box.read(at("logs/terms.json"))).not.toContain("a-private-value");
    await ends(box, 1, "No.", "check", TASK);
    box.script(CITING).edit(at("task.md"), "三个", "一个");
    await ends(box, 1, "task.md: the criteria changed", "done", TASK);
    await ends(box, 0, "Verified", "done", TASK, "--explain", "The sponsor asks for one");
  });

  test("a reviewer who cites nothing real leaves no report", async () => {
    const box = board().script({ evidence: "task.md" });
    await ends(box, 3, "No reviewer answered", "done", TASK);
    expect(logs(box, "verification")).toEqual([]);
  });

  test("a UI task needs a real screenshot", async () => {
    const box = board({ type: "前端" }).write({ [at("output/shot.png")]: "not a picture" });
    await ends(box, 1, "no screenshot", "check", TASK);
    fs.writeFileSync(box.path(at("output/shot.png")), PNG);
    await box.ok("check", TASK);
  });
});

describe("done", () => {
  test("archives on a report written by hand, as claimed", async () => {
    const box = byHand(board(), "❌ 退回");
    await ends(box, 1, "robot-auditor returned the task", "done", TASK);
    await ends(byHand(box, "✅ 通过"), 0, "unverified", "done", TASK);
    expect(box.calls()).toEqual([]);
    await ends(box, 1, "is unverified", "verify");
    await box.ok("verify", "--allow-claimed");
  });

  test.each([
    ["⚠️ 有条件通过", "robot-auditor"],
    ["✅ 通过 / ❌ 退回 / ⚠️ 有条件通过", "robot-auditor"],
    ["✅ 通过", "robot-writer"],
  ])("runs the gate in spite of %s by %s", async (judgement, auditor) => {
    await ends(byHand(board(), judgement, auditor).script({ ...CITING, reject: "No." }), 1, "No.", "done", TASK);
  });

  test("a light task needs something in output/, and no reviewer", async () => {
    const box = board({ tier: "light" }).write({ [at("output/notes.md")]: "\n" });
    await ends(box, 1, "output/ is empty", "done", TASK);
    await ends(box.write({ [at("output/notes.md")]: "Notes.\n" }), 0, "Verified", "done", TASK);
    expect(box.calls()).toEqual([]);
  });

  test("a critical task needs a supervisor's approval of these deliverables", async () => {
    const box = board({ tier: "critical" });
    await ends(box, 1, "at a terminal", "approve", TASK);
    await box.ok("approve", TASK, "--as", "robot-supervisor");
    await ends(box.write({ [at("output/more.md")]: "More.\n" }), 1, "supervisor's approval", "done", TASK);
    await box.ok("approve", TASK, "--as", "robot-supervisor");
    await ends(box, 0, "approved by robot-supervisor", "done", TASK);
    await box.ok("verify");
  });
});

describe("run", () => {
  const builder = (script) => ({ implementer: "builder", agents: { builder: { command: ["sh", "-c", script] } } });

  test("as the owner, retries a return as a new attempt and goes on to what depends on it", async () => {
    const config = builder("grep -q 'was returned' && touch output/fixed; echo Notes > output/notes.md");
    const second = { name: "TASK-002-draft", depends: [TASK] };
    const box = board({ state: "new", criteria: ["run: `test -f output/fixed`"] }, { others: [second], config });
    await ends(box, 2, "--parallel does not apply", "run", "--parallel", "2");
    await ends(box, 0, "2 tasks to build", "run", "--dry-run");
    await ends(box, 0, "verified after 2 attempts", "run");
    await ends(box, 0, "2 tasks with a receipt", "verify");
  });

  test("as the owner, stops at --attempts, trusts no report of the implementer's, and takes nobody's work", async () => {
    const config = builder(
      "echo x > output/notes.md; printf '## 判定\\n\\n通过\\n' > logs/verification-report-2099-01-01.md",
    );
    const box = board({ state: "new" }, { others: [{ name: "TASK-002-draft", state: "working" }], config });
    await ends(box.script({ ...CITING, reject: "No." }), 4, "Attempt 2, the last", "run", "--attempts", "2");
    expect([stateOf(box), stateOf(box, "TASK-002-draft")]).toEqual(["done", "working"]);
  });

  test("as the owner, begins no new attempt on criteria that the implementer weakened", async () => {
    const config = builder("echo x > output/notes.md; sed s/false/true/ task.md > t; mv t task.md");
    const box = board({ state: "new", criteria: ["run: `false`"] }, { config });
    await ends(box, 4, "terms changed", "run");
    await ends(box, 4, "terms changed", "run");
  });

  test("as an executor, works that inbox alone, and submits or fails", async () => {
    const config = builder(
      'case $FOREMAN_FEATURE in *draft) foreman fail "$FOREMAN_FEATURE" -r "No outline";; *) echo x > output/att-a1/a.md;; esac',
    );
    const others = [
      { name: "TASK-002-draft", state: "assigned" },
      { name: "TASK-003-edit", state: "assigned", robot: "robot-editor" },
    ];
    const box = board({ state: "assigned" }, { generation: "later", others, config });
    await ends(box, 1, "is the auditor", "run", "--as", "robot-auditor");
    await ends(box, 4, "failed: No outline", "run", "--as", "robot-writer");
    expect([TASK, ...others.map(({ name }) => name)].map((name) => stateOf(box, name))).toEqual([
      "done",
      "failed",
      "assigned",
    ]);
    expect([box.exists(at("output/att-a1/a.md")), box.calls()]).toEqual([true, []]);
  });
});
