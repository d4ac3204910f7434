import fs from "node:fs";
import { expect, test } from "vitest";
import { GENERATIONS, handBoard, PROJECT, stateOf, taskFolder, tray } from "../support/ocws";

const WRITER = "20-robots/robot-writer";
const name = (number) => `TASK-00${number}-part`;
const taskMd = (number) => `${taskFolder(name(number))}/task.md`;
const notice = (number, folder) => `${WRITER}/${folder}/NOTICE-${name(number)}.md`;
const report = (verdict) => `# 验收报告\n\n**验收人**：robot-auditor\n\n## 判定\n\n${verdict}\n`;
const reportOf = (number) => `${taskFolder(name(number))}/logs/verification-report-2026-03-03.md`;
/** Task 1 is in the first state given, and so on. */
const board = (generation, states) =>
  handBoard(
    generation,
    states.map((state, at) => ({ name: name(at + 1), ...(typeof state === "string" ? { state } : state) })),
  );

/** The fixtures' dates are old, so only a test that asks is told of stuck work. */
async function examine(box, ...flags) {
  const { code, json, output } = await box.foreman("doctor", "--json", "--stale-days", "99999", ...flags);
  return { code, output, all: json.findings, found: json.findings.map(({ kind, path }) => `${kind} ${path}`).sort() };
}

function move(box, from, to) {
  fs.renameSync(box.path(from), box.path(to));
}

test.each(GENERATIONS)("a board written by hand in the %s form is clean in every state", async (generation) => {
  const box = board(generation, [
    "archived",
    "new",
    { state: "assigned", depends: [name(1)] },
    "working",
    "done",
    "failed",
  ]);
  box.write({ [reportOf(1)]: report("✅ 通过") });
  expect(await examine(box, "--strict")).toMatchObject({ code: 0, all: [] });
});

test("finds bad names, states and dependencies, and one unreadable task hides no other", async () => {
  const box = board("1.0", [
    "new",
    "new",
    { depends: ["TASK-099"] },
    { state: "working", depends: ["TASK-003"] },
    "new",
    { depends: [name(1)] },
  ]);
  box.edit(taskMd(1), "`new`", "`paused`");
  fs.writeFileSync(box.path(taskMd(2)), Buffer.from("# 任务", "utf16le"));
  box.edit(taskMd(5), "`new`", "`working`");
  box.write({
    [`${taskFolder("TASK-003-Again")}/task.md`]: "- 任务 ID：`TASK-008`\n- 当前状态：`new`\n",
    "20-robots/bob/profile.md": "# Bob\n",
  });
  box.edit(taskMd(4), "`TASK-003`", `\`${name(3)}\``);
  const { code, found } = await examine(box);
  expect(code).toBe(1);
  expect(found).toEqual(
    [
      `illegal-state ${taskMd(1)}`,
      `no-criteria ${taskFolder("TASK-003-Again")}/task.md`,
      `unreadable ${taskMd(2)}`,
      `unknown-dependency ${taskMd(3)}`,
      `open-dependency ${taskMd(4)}`,
      `illegal-state ${taskMd(5)}`,
      `bad-name ${taskFolder("TASK-003-Again")}`,
      `bad-name ${taskFolder("TASK-003-Again")}/task.md`,
      `duplicate-number 10-projects/${PROJECT}`,
      "bad-name 20-robots/bob",
      "no-role 20-robots/bob",
    ].sort(),
  );
});

test("task.md wins over its notices, and --fix rebuilds them without touching it", async () => {
  const box = board("1.0", ["assigned", "assigned", "working", "working", "assigned", "working", "assigned"]);
  box.edit(notice(1, "inbox"), /- result_path.*\n/, "");
  box.edit(notice(2, "inbox"), /(result_path：`)[^`]*/, "$1../../elsewhere");
  move(box, notice(3, "working"), notice(3, "inbox"));
  move(box, notice(4, "working"), notice(4, "done"));
  fs.rmSync(box.path(notice(5, "inbox")));
  box.edit(notice(6, "working"), "`working`", "`assigned`");
  const copy = notice(7, "inbox").replace("writer", "editor");
  box.write({ [copy]: box.read(notice(7, "inbox")) });
  const tasks = () => [1, 2, 3, 4, 5, 6, 7].map((number) => box.read(taskMd(number)));
  const before = tasks();
  expect((await examine(box)).found).toEqual(
    [
      `incomplete-notice ${notice(1, "inbox")}`,
      `outside-path ${notice(2, "inbox")}`,
      `notice-mismatch ${notice(3, "inbox")}`,
      `no-result ${notice(4, "done")}`,
      `missing-notice ${taskMd(5)}`,
      `notice-mismatch ${notice(6, "working")}`,
      `notice-mismatch ${copy}`,
    ].sort(),
  );
  expect((await examine(box, "--fix")).code).toBe(0);
  expect((await examine(box)).all).toEqual([]);
  expect(tasks()).toEqual(before);
  expect(tray(box, "robot-writer", "inbox")).toEqual([1, 2, 5, 7].map((number) => `NOTICE-${name(number)}.md`));
  expect(tray(box, "robot-writer", "working")).toHaveLength(3);
  expect(tray(box, "robot-editor", "inbox")).toEqual([]);
});

test("a claim cut short after its rename is finished, and not handed out again", async () => {
  const box = board("1.0", ["assigned"]);
  move(box, notice(1, "inbox"), notice(1, "working"));
  expect((await examine(box, "--fix")).all).toMatchObject([{ kind: "interrupted", fixed: true }]);
  expect(stateOf(box, name(1))).toBe("working");
  expect((await examine(box)).all).toEqual([]);
});

test("finds results that are missing, archives that no audit passed, and work that is stuck", async () => {
  const box = board("1.0", [
    "done",
    "archived",
    "archived",
    { state: "archived", tier: "轻任务" },
    "working",
    "working",
  ]);
  fs.rmSync(box.path(`${taskFolder(name(1))}/output/notes.md`));
  box.write({ [reportOf(3)]: report("❌ 退回") });
  expect((await examine(box)).found).toEqual([
    `no-result ${taskMd(1)}`,
    `unaudited ${taskMd(2)}`,
    `unaudited ${taskMd(3)}`,
  ]);

  const ago = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
  box.edit(taskMd(1), /(完成时间：`)[^`]*/, `$1${ago(5.5)}`);
  box.edit(taskMd(5), /(开始时间：`)[^`]*/, `$1${ago(5.5)}`);
  box.edit(taskMd(6), /(开始时间：`)[^`]*/, `$1${ago(3)}`);
  const { findings } = (await box.foreman("doctor", "--json")).json;
  expect(findings.filter(({ kind }) => kind === "stuck")).toMatchObject([
    { severity: "warning", message: `${PROJECT}/${name(5)} has been working for 5 hours.` },
  ]);
});

test("says when git could take infra.md, or has, and never what it holds", async () => {
  const box = board("1.0", ["new"]);
  const infra = `10-projects/${PROJECT}/infra.md`;
  box.git("init", "-q");
  expect((await examine(box)).all).toMatchObject([{ kind: "exposed-infra", severity: "warning", path: infra }]);
  box.commit();
  const { all, output } = await examine(box);
  expect(all).toMatchObject([{ kind: "exposed-infra", severity: "error" }]);
  expect(output).not.toContain("not-for-printing");
  box.git("rm", "-q", infra);
  expect((await examine(box)).all).toMatchObject([{ kind: "missing-file", severity: "info", path: infra }]);
});
