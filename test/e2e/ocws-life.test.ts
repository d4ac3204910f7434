import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { requireTaskPlace } from "../../cli/board/files/find";
import { finishMove } from "../../cli/board/files/journal";
import { handBoard, newBoard, PROJECT, stateOf, TASK, taskFolder, tray } from "../support/ocws";
import { lacks } from "../support/platform";
import { ROOT } from "../support/sandbox";

const WRITER = ["--as", "robot-writer"];
const PLANNER = ["--as", "robot-planner"];

test("a task goes from creation, through a failure, to being cancelled, with no git and no ai/", async () => {
  const box = await newBoard(["robot-planner", "robot-writer"]);
  const criteria = ["`a` and `b`", "当前状态：done", "run: `test -s output/notes.md`"];
  const flags = ["--accept", ...criteria.slice(0, 2), "--run", "test -s output/notes.md", "--priority", "P0"];
  const added = await box.ok(
    "add",
    "notes",
    "Take notes",
    "--project",
    "PRJ-001",
    ...flags,
    "--tier",
    "light",
    "--json",
  );
  expect(added.json.feature).toMatchObject({
    id: `${PROJECT}/${TASK}`,
    acceptance: criteria,
    priority: 0,
    tier: "light",
  });
  expect(fs.readdirSync(box.path(taskFolder()))).toEqual([
    "input",
    "logs",
    "output",
    "status.json",
    "task.md",
    "workspace",
  ]);
  await box.ok("add", "draft", "Write it", "--depends", "notes");
  expect(await box.foreman("assign", "draft", "--auto")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${TASK} (new)`),
  });
  expect(await box.foreman("assign", "notes", "--auto", ...WRITER)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Legal from new: `assign` (planner)"),
  });

  await box.ok("assign", "notes", "--auto", ...PLANNER);
  expect((await box.foreman("submit", "notes", "-n", "Early", ...WRITER)).code).toBe(1);
  expect((await box.at(taskFolder()).ok("next", ...WRITER)).stdout).toContain(`Started ${PROJECT}/${TASK}`);
  await box.ok("note", "The archive is shut", ...WRITER);
  await box.ok("fail", "-r", "No sources", ...WRITER);
  const told = await box.foreman("next", ...PLANNER, "--json");
  expect([told.code, told.json]).toMatchObject([
    0,
    { complete: false, hasJob: true, events: [{ type: "task.failed", detail: "No sources" }] },
  ]);
  await box.ok("deprecate", "notes", "-r", "Not needed", ...PLANNER);
  expect(box.read(`${taskFolder()}/task.md`)).toMatch(/closure_reason：`cancelled`.*The archive is shut/s);
  await box.ok("assign", "draft", "writer");

  expect(fs.readdirSync(box.dir)).toEqual([".gitignore", "00-system", "10-projects", "20-robots"]);
  box.git("init", "-q");
  expect(box.git("status", "--porcelain", "--ignored", "-uall")).toContain(`!! 10-projects/${PROJECT}/infra.md`);
});

test("next is complete when every task is archived, and a role may come from the settings", async () => {
  const box = handBoard("1.0", [{ state: "archived" }]).write({
    "ai/foreman.json": { team: { "robot-scout": { role: "executor" } } },
  });
  expect((await box.ok("team", "add", "scout", "--json")).json.roles).toEqual(["executor"]);
  expect((await box.ok("next", "--as", "robot-scout", "--json")).json.complete).toBe(true);
});

test("--auto chooses the least busy executor", async () => {
  const box = handBoard("1.0", [{}, { name: "TASK-002-more", state: "working", robot: "robot-editor" }]);
  expect((await box.ok("assign", TASK, "--auto", "--json")).json.feature.assignee).toBe("robot-writer");
});

test("tasks added at once get numbers of their own, above those archived", async () => {
  const box = handBoard("1.0").write({ [`10-projects/${PROJECT}/archive/TASK-007-old/task.md`]: "" });
  const added = await Promise.all(["a", "b", "c", "d"].map((slug) => box.ok("add", slug, "More", "--json")));
  expect(added.map(({ json }) => /TASK-(\d+)/.exec(json.feature.id)[1]).sort()).toEqual(["008", "009", "010", "011"]);
});

test.each([0, 0.4])("ten processes race for one notice, three with mv after %s s, and one wins", async (delay) => {
  const box = handBoard("1.0", [{ state: "assigned" }]);
  const name = `NOTICE-${TASK}.md`;
  const move = `sleep ${delay}; cd 20-robots/robot-writer && mv inbox/${name} working/`;
  const ours = Array.from({ length: 7 }, () => box.foreman("next", ...WRITER, "--json"));
  const theirs = Array.from({ length: 3 }, () => box.start("sh", ["-c", move]));
  const [nexts, moves] = await Promise.all([Promise.all(ours), Promise.all(theirs)]);
  for (const { code, output } of nexts) expect([0, 4], output).toContain(code);
  const winners = [...nexts.filter(({ json }) => json.resumed === false), ...moves.filter(({ code }) => code === 0)];
  expect(winners).toHaveLength(1);
  await box.ok("next", ...WRITER);
  expect([tray(box, "robot-writer", "inbox"), tray(box, "robot-writer", "working")]).toEqual([[], [name]]);
  expect(box.read(`${taskFolder()}/task.md`).match(/: started/g)).toHaveLength(1);
});

test.skipIf(lacks("signals")).each([
  {
    from: "failed",
    args: ["assign", TASK, "writer"],
    to: "assigned",
    folder: "inbox",
    said: /: assigned to/g,
    told: "robot-writer",
  },
  { from: "assigned", args: ["next", ...WRITER], to: "working", folder: "working", said: /: started/g },
  {
    from: "working",
    args: ["submit", TASK, "-n", "Made"],
    to: "done",
    folder: "done",
    said: /: submitted/g,
    told: "robot-auditor",
  },
  { from: "working", args: ["release", TASK, "-r", "Gone"], to: "new", said: /: taken back/g, told: "robot-writer" },
])(
  "$args.0, killed on the way, is finished and never made twice",
  async ({ from, args, to, folder, said, told }) => {
    const NODE_OPTIONS = `--require ${JSON.stringify(path.join(ROOT, "test/support/kill-at-write.cjs"))}`;
    const found = new Set();
    for (let at = 1, killed = true; killed; at += 14) {
      const box = handBoard("1.0", [{ state: from }]);
      killed = (await box.foreman(...args, { env: { NODE_OPTIONS, KILL_AT: String(at) } })).signal === "SIGKILL";
      if (killed) found.add(stateOf(box));
      if (stateOf(box) === from) await box.ok(...args);
      else finishMove(box.dir, requireTaskPlace(box.dir, TASK));
      const mail = (robot, name, kind) => tray(box, robot, name).filter((file) => file.startsWith(kind));
      const notices = ["inbox", "working", "done", "failed"].flatMap((name) =>
        mail("robot-writer", name, "NOTICE").map(() => name),
      );
      const real = notices.length === 1 && box.read(`20-robots/robot-writer/${folder}/NOTICE-${TASK}.md`);
      expect([stateOf(box), notices, real], `killed at ${at}`).toEqual([
        to,
        folder ? [folder] : [],
        folder ? expect.stringMatching(`status\\W+${to}`) : false,
      ]);
      expect(box.read(`${taskFolder()}/task.md`).match(said)).toHaveLength(1);
      if (told) expect(mail(told, "inbox", "EVENT")).toHaveLength(1);
    }
    expect([...found]).toEqual([from, to]);
  },
  240_000,
);

test("each role gets its own job, and a task is taken back, blocked and reopened", async () => {
  const box = handBoard("later", [{ state: "assigned", tier: "关键任务" }]);
  const job = async (...as) => (await box.foreman("next", ...as, "--json")).json.jobs[0]?.command;
  const id = `${PROJECT}/${TASK}`;
  expect([await job(), (await box.foreman("next", TASK)).code, stateOf(box)]).toEqual([undefined, 1, "assigned"]);

  await box.ok("next", ...WRITER);
  await box.ok("release", TASK, "-r", "Needed elsewhere", ...PLANNER);
  expect((await box.foreman("submit", TASK, "-n", "Late", ...WRITER)).code).toBe(1);
  expect((await box.foreman("next", ...WRITER)).stdout).toContain("It was taken back: Needed elsewhere");
  expect(await job(...PLANNER)).toBe(`foreman assign ${id} --auto --as robot-planner`);

  await box.ok("assign", TASK, "writer");
  await box.ok("next", ...WRITER);
  await box.ok("block", "-r", "No account", ...WRITER);
  expect((await box.foreman("assign", TASK, "--auto")).stderr).toContain("is blocked: No account");
  expect((await box.foreman("next", ...PLANNER, "--json")).json).toMatchObject({
    jobs: [],
    events: [{ type: "task.blocked", detail: "No account" }],
  });
  expect(await job()).toContain(`foreman reopen ${id}`);
  expect((await box.ok("doctor", "--strict", "--json")).json.findings).toEqual([]);
  await box.ok("reopen", TASK);
  expect((await box.ok("assign", TASK, "--auto", "--json")).json.feature.attempt).toBe("a3");
  expect((await box.ok("log", TASK)).stdout).toMatch(/taken back.*Needed elsewhere.*blocked.*unblocked.*assigned to/s);
  expect((await box.ok("playbook", "planner")).stdout).toContain("foreman release");
});
