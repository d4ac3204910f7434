import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { editTask } from "../../cli/board/edit";
import { createTask } from "../../cli/board/files/create";
import { sendEvent } from "../../cli/board/files/events";
import { requireTaskPlace } from "../../cli/board/files/find";
import { rebuildNotice } from "../../cli/board/files/journal";
import { archive, assign, fail, submit } from "../../cli/board/files/moves";
import { actorOf } from "../../cli/board/files/robots";
import { block, release, reopen } from "../../cli/board/files/take-back";
import { readTask } from "../../cli/board/files/task";
import { nextTask } from "../../cli/board/next";
import { GENERATIONS, handBoard, handTask, PROJECT, ROBOTS, stateOf, TASK, taskFolder, tray } from "../support/ocws";
import { lacks } from "../support/platform";

const FILE = `${taskFolder()}/task.md`;
const report = (verdict) => ({
  [`${taskFolder()}/logs/verification-report-2026-03-02.md`]: `# 验收报告\n\n## 判定\n\n${verdict}\n\n## 备注\n\n少一个来源\n`,
});
const on =
  (move) =>
  (box, robot, id = TASK) =>
    move(box.dir, requireTaskPlace(box.dir, id), actorOf(box.dir, robot));
const next = (box, agent, id) => nextTask(box.dir, { agent }, id, false);
const MOVES = {
  assign: on((...all) => assign(...all, "robot-writer")),
  start: (box, robot) => next(box, robot, TASK),
  submit: on((...all) => submit(...all, "写好了")),
  fail: on((...all) => fail(...all, "没有网络")),
  archive: on((...all) => archive(...all, "verified")),
  cancel: on((...all) => archive(...all, "cancelled", "不再需要")),
  release: on((...all) => release(...all, "换人")),
  block: on((...all) => block(...all, "没有账号")),
  reopen: on((...all) => reopen(...all, "再做一次")),
};
const files = (box) =>
  Object.fromEntries(
    box
      .names()
      .filter((name) => fs.statSync(box.path(name)).isFile())
      .map((name) => [name, box.read(name)]),
  );
const notices = (box) =>
  Object.keys(files(box))
    .filter((name) => /NOTICE-/.test(name) && !name.includes("/cache/"))
    .map((name) => name.split("/").slice(1, -1).join("/"));
const refusal = (step) => {
  try {
    step();
  } catch (error) {
    return error;
  }
};

describe("the role matrix", () => {
  // From, move, the robots that may, to, and where the notice then lies. The task is robot-writer's.
  const LEGAL = [
    ["new", "assign", "robot-planner", "assigned", "robot-writer/inbox"],
    ["assigned", "start", "robot-writer", "working", "robot-writer/working"],
    ["working", "start", "robot-writer", "working", "robot-writer/working"],
    ["working", "submit", "robot-writer", "done", "robot-writer/done"],
    ["working", "fail", "robot-writer", "failed", "robot-writer/failed"],
    ["done", "archive", "robot-planner", "archived", `${PROJECT}/archive`],
    ["done", "assign", "robot-planner", "assigned", "robot-writer/inbox"],
    ["done", "cancel", "robot-planner", "archived", `${PROJECT}/archive`],
    ["failed", "assign", "robot-planner", "assigned", "robot-writer/inbox"],
    ["failed", "cancel", "robot-planner", "archived", `${PROJECT}/archive`],
    ["new", "cancel", "robot-planner", "archived"],
    ["new", "block", "robot-planner", "new"],
    ...["assigned", "working"].flatMap((state) => [
      [state, "cancel", "robot-planner", "archived", `${PROJECT}/archive`],
      [state, "release", "robot-planner", "new"],
      [state, "block", "robot-planner robot-writer", "new"],
    ]),
    ...["done", "failed"].map((state) => [state, "block", "robot-planner", state, `robot-writer/${state}`]),
    ...["done", "failed", "archived"].map((state) => [state, "reopen", "robot-planner", "new"]),
  ];

  test.each(["new", "assigned", "working", "done", "failed", "archived"])(
    "every move by every role from %s",
    (state) => {
      const board = () => handBoard("later", [{ state }]).write(state === "done" ? report("❌ 退回") : {});
      const untouched = board();
      const before = files(untouched);
      for (const [name, move] of Object.entries(MOVES)) {
        const [, , allowed, to, notice] = LEGAL.find(([from, each]) => from === state && each === name) ?? [];
        for (const robot of [...Object.keys(ROBOTS), undefined]) {
          const what = `${name} by ${robot ?? "the owner"}`;
          if (allowed && (robot ? allowed.split(" ").includes(robot) : name !== "start")) {
            const box = board();
            move(box, robot);
            expect([stateOf(box), notices(box)], what).toEqual([to, notice ? [notice] : []]);
          } else {
            const remedy = expect.stringMatching(`Legal from ${state}: |--as robot-writer|foreman show`);
            expect(
              refusal(() => move(untouched, robot)),
              what,
            ).toMatchObject({ kind: "refused", remedy });
          }
        }
      }
      expect(files(untouched)).toEqual(before);
    },
  );

  test("only the sponsor adds a task, or the planner where there is none", () => {
    const box = handBoard("later");
    const fields = { project: PROJECT, title: "More", criteria: ["More"], dependencies: [], priority: 2 };
    const may = (robot) => !refusal(() => createTask(box.dir, actorOf(box.dir, robot), { ...fields, slug: robot }));
    expect(Object.keys(ROBOTS).filter(may)).toEqual(["robot-sponsor"]);
    expect(box.read(`${taskFolder("TASK-002-robot-sponsor")}/task.md`)).toContain("## 执行批次记录");
    box.write({ "20-robots/robot-sponsor": null });
    expect(Object.keys(ROBOTS).filter(may)).toEqual(["robot-planner"]);
  });

  test("a new attempt drops a criterion only with a named executor, and says so", () => {
    const box = handBoard("1.0", [{ state: "failed", criteria: ["甲", "乙"] }]);
    editTask(box.dir, {}, TASK, { drop: [1] });
    expect(() => on(assign)(box)).toThrow('no longer has the criterion "甲"');
    expect(MOVES.assign(box).file.text).toContain('(without the criterion "甲")');
  });

  test.each([{}, report("✅ 通过")])("a done task that no report returned is not reassigned", (logs) => {
    const box = handBoard("1.0", [{ state: "done" }]).write(logs);
    expect(() => MOVES.assign(box)).toThrow(/no report has returned/);
  });
});

describe.each(GENERATIONS)("a workspace written by hand, generation %s", (generation) => {
  /** The lines that a step removes from a file and adds to it, with times blanked. */
  const changed = (box, step) => {
    const read = () => box.read(FILE).split("\r\n");
    const before = read();
    step();
    const only = (one, other) => one.filter((line) => !other.includes(line));
    const added = only(read(), before).map((line) => line.replace(/\d{4}-\d\d-\d\d(T[\d:.]+Z)?/g, "@"));
    return [only(before, read()).map((line) => line.replace(/^- |：.*/g, "")), added];
  };
  const logged = (line) => (generation === "article" ? [] : [`- @ ${line}`]);
  const later = (...lines) => (generation === "later" ? lines : []);

  test("is advanced with only the intended lines changed, keeping line ends, byte order mark and modes", () => {
    const box = handBoard(generation);
    box.write({ [FILE]: `\ufeff${box.read(FILE).replaceAll("\n", "\r\n")}` });
    fs.chmodSync(box.path(FILE), 0o660);
    // Two moves may fall in one millisecond.
    const step = (move, robot) => {
      box.write({ [FILE]: box.read(FILE).replace(/(最近更新时间：`)[^`]*/, "$1then") });
      return changed(box, () => move(box, robot));
    };
    const state = (name) => `- 当前状态：\`${name}\``;
    const updated = "- 最近更新时间：`@`";

    expect(step(MOVES.assign, "robot-planner")).toEqual([
      ["当前状态", "责任机器人", "最近更新时间", "分配给", "分配时间"],
      [
        state("assigned"),
        "- 责任机器人：`robot-writer`",
        updated,
        "- 分配给：`robot-writer`",
        "- 分配时间：`@`",
        ...logged("robot-planner: assigned to robot-writer"),
      ],
    ]);
    const name = generation === "later" ? `NOTICE-${PROJECT}-${TASK}-a1.md` : `NOTICE-${TASK}.md`;
    expect(tray(box, "robot-writer", "inbox")).toEqual([name]);
    expect(box.read(`20-robots/robot-writer/inbox/${name}`)).not.toMatch(/笔记/);
    expect(step(MOVES.start, "robot-writer")).toEqual([
      ["当前状态", "最近更新时间", "开始时间"],
      [state("working"), updated, "- 开始时间：`@`", ...logged("robot-writer: started")],
    ]);
    expect(step(MOVES.submit, "robot-writer")).toEqual([
      ["当前状态", "最近更新时间", "完成时间", "尚无结论。"],
      [
        state("done"),
        updated,
        "- 完成时间：`@`",
        "写好了",
        ...later("| a1 | robot-writer | @ | @ | done | output/att-a1/ |"),
        ...logged("robot-writer: submitted: 写好了"),
      ],
    ]);
    expect(step(MOVES.archive, "robot-planner")).toEqual([
      ["当前状态", "最近更新时间", ...later("closure_reason")],
      [
        state("archived"),
        updated,
        ...later("- closure_reason：`verified`"),
        ...logged("robot-planner: archived as verified"),
      ],
    ]);
    expect(box.read(FILE)).toMatch(/^\ufeff/);
    expect(box.read(FILE)).not.toMatch(/(?<!\r)\n/);
    if (!lacks("file modes")) expect(fs.statSync(box.path(FILE)).mode & 0o777).toBe(0o660);
    expect(box.json(`${taskFolder()}/status.json`)).toMatchObject({ version: 1, state: "archived" });
  });

  test("has only the status of a hand-written notice changed", () => {
    const box = handBoard(generation, [{ state: "assigned" }]);
    const [name] = tray(box, "robot-writer", "inbox");
    const [from, to] = ["inbox", "working"].map((each) => `20-robots/robot-writer/${each}/${name}`);
    const before = box.read(from);
    fs.chmodSync(box.path(from), 0o640);
    expect(next(box, "robot-writer").resumed).toBe(false);
    expect(box.read(to)).toBe(before.replace(/(status\W+)assigned/, "$1working"));
    if (!lacks("file modes")) expect(fs.statSync(box.path(to)).mode & 0o777).toBe(0o640);
  });

  test("is edited, and keeps the terms of an attempt that was assigned by hand", () => {
    const box = handBoard(generation, [
      { state: "working", criteria: ["甲", "乙"] },
      { name: "TASK-002-old", state: "archived" },
    ]);
    const edit = (fields) => editTask(box.dir, {}, TASK, fields);
    const fields = {
      description: "新标题",
      drop: [1],
      accept: ["丙: `c`"],
      depends: ["old"],
      priority: "P0",
      tier: "critical",
    };
    expect(edit(fields)).toMatchObject({
      feature: {
        description: "新标题",
        acceptance: ["乙", "丙: `c`"],
        dependsOn: [`${PROJECT}/TASK-002-old`],
        priority: 0,
      },
      warnings: [expect.stringContaining('the criterion "甲"')],
    });
    expect(edit({ dropDepends: ["old"], tier: "light" })).toMatchObject({
      feature: { dependsOn: [] },
      warnings: [expect.anything(), expect.stringContaining("the critical tier")],
    });
    expect(box.read(`20-robots/robot-writer/working/${tray(box, "robot-writer", "working")[0]}`)).toMatch(
      /priority\W+P0/,
    );
    expect(() => edit({ depends: [TASK] })).toThrow(/cycle/);
    expect(MOVES.release(box).blocked).toMatch(/no longer has the criterion "甲", or the critical tier/);
    expect(box.read(FILE)).toMatch(
      /整理资料笔记.*dropped the criterion "甲".*taken back \(was working, robot-writer\): 换人/s,
    );
  });

  test("tells a new attempt from the last, whose report returns only that one", () => {
    const box = handBoard(generation, [{ state: "done", robot: "robot-editor" }]).write(report("❌ 退回"));
    expect(MOVES.assign(box).attempt).toBe("a2");
    expect(notices(box)).toEqual(["robot-writer/inbox"]);
    expect(next(box, "robot-writer").events).toMatchObject([
      { type: "task.reassigned", detail: expect.stringContaining("少一个来源") },
    ]);
    MOVES.submit(box);
    expect(() => MOVES.assign(box)).toThrow(/no report has returned/);
  });
});

describe("notices and events", () => {
  const NOTICE = `20-robots/robot-writer/inbox/NOTICE-${TASK}.md`;

  test("two projects' notices of one name overwrite nothing, and the short name is ambiguous", () => {
    const box = handBoard("1.0", [{ state: "done" }, { project: "PRJ-002-other", state: "working" }]);
    expect(() => MOVES.submit(box)).toThrow(`${PROJECT}/${TASK}, PRJ-002-other/${TASK}`);
    MOVES.submit(box, "robot-writer", `PRJ-002/${TASK}`);
    expect(notices(box)).toEqual(["robot-writer/done", "robot-writer/done"]);
  });

  test.each([
    ["task_path", "../task.md"],
    ["result_path", "../output"],
    ["project_path", "link/project"],
  ])("a notice whose %s is %s is refused, blocks no other, and can be rebuilt", (key, value) => {
    const box = handBoard("1.0", [{ state: "assigned", priority: "P0" }]);
    fs.symlinkSync(box.outside, box.path("link"));
    box.edit(NOTICE, new RegExp(`${key}：.*`), `${key}：${value}`);
    expect(refusal(() => next(box, "robot-writer"))).toMatchObject({
      kind: "refused",
      message: expect.stringContaining(`out of the workspace, in ${key}`),
    });
    box.write(handTask("1.0", { name: "TASK-002-more", state: "assigned" }));
    expect(next(box, "robot-writer")).toMatchObject({
      feature: { id: `${PROJECT}/TASK-002-more` },
      warnings: { length: 1 },
    });
    rebuildNotice(box.dir, requireTaskPlace(box.dir, TASK));
    expect(next(box, "robot-writer", TASK).feature.state).toBe("working");
  });

  test("next takes the most urgent, reads no other task, and does not believe status.json", () => {
    const urgent = { name: "TASK-002-urgent", state: "assigned", priority: "P0" };
    const box = handBoard("1.0", [{ state: "assigned" }, urgent]);
    box.write({ [FILE]: Buffer.from([0xff]), [`${taskFolder(urgent.name)}/status.json`]: { state: "archived" } });
    expect(next(box, "robot-writer")).toMatchObject({ feature: { id: `${PROJECT}/${urgent.name}` }, warnings: [] });
    expect(next(box, "robot-writer")).toMatchObject({ feature: { id: `${PROJECT}/${urgent.name}` }, resumed: true });
  });

  test("a move that someone left half made by hand is finished, and not made again", () => {
    const box = handBoard("1.0", [{ state: "working" }]).edit(FILE, "`working`", "`done`");
    expect(next(box, "robot-writer").complete).toBe(false);
    expect([stateOf(box), notices(box)]).toEqual(["done", ["robot-writer/done"]]);
  });

  test.each([
    ["task.completed", undefined, ["robot-auditor", "robot-gatekeeper"]],
    ["task.completed", "关键任务", ["robot-auditor", "robot-gatekeeper", "robot-supervisor"]],
    ["task.completed", "轻任务", ["robot-planner"]],
    ["task.verified", undefined, ["robot-planner"]],
    ["task.failed", undefined, ["robot-planner"]],
    ["task.returned", undefined, ["robot-writer"]],
  ])("%s on tier %s reaches %s, and is shown once", (type, tier, robots) => {
    const box = handBoard("1.0", [{ state: "done", tier }]);
    const task = readTask(requireTaskPlace(box.dir, TASK));
    const send = () => sendEvent(box.dir, task, actorOf(box.dir), type, {}, "2026-03-03T00:00:00Z");
    const readers = () => Object.keys(ROBOTS).flatMap((robot) => next(box, robot).events.map(() => robot));
    send();
    send();
    expect(readers().sort()).toEqual(robots);
    send();
    expect(readers()).toEqual([]);
    expect(tray(box, robots[0], "cache")).toEqual([`EVENT-${type}-${TASK}.md`]);
  });
});
