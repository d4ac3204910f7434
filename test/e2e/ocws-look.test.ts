import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { handBoard, PROJECT, taskFolder } from "../support/ocws";

const TASKS = [
  { name: "TASK-001-closed", state: "archived" },
  { name: "TASK-002-dropped", state: "archived" },
  { name: "TASK-003-ready", depends: ["TASK-001"] },
  { name: "TASK-004-later", depends: ["TASK-003-ready"] },
  { name: "TASK-005-queued", state: "assigned" },
  { name: "TASK-006-begun", state: "working", criteria: ["Names three sources"] },
  { name: "TASK-007-sent", state: "done", robot: "robot-editor" },
  { name: "TASK-008-back", state: "done" },
  { name: "TASK-009-broke", state: "failed" },
  { name: "TASK-010-odd" },
];
const EVENT = `- event_id: e1\n- event_type: task.returned\n- task_id: TASK-006-begun\n- project_id: ${PROJECT}\n- status: unread\n- return_reason: One source is missing\n`;
const id = (name) => `${PROJECT}/${name}`;
const files = () =>
  fs.readdirSync(box.path("."), { recursive: true }).map((file) => [file, fs.statSync(box.path(file)).mtimeMs]);

let box;
let before;
beforeAll(() => {
  box = handBoard("later", TASKS).write({
    "20-robots/robot-writer/inbox/EVENT-task.returned-TASK-006-begun.md": EVENT,
    [`${taskFolder("TASK-008-back")}/logs/verification-report-2026-03-03.md`]:
      "## 判定\n\n❌ 退回\n\n## 备注\n\n- Too short\n",
  });
  box.edit(`${taskFolder("TASK-002-dropped")}/task.md`, "closure_reason：`-`", "closure_reason：`cancelled`");
  box.edit(`${taskFolder("TASK-010-odd")}/task.md`, "`new`", "`paused`");
  before = files();
});

test("list gives each task as a feature, with its own state", async () => {
  const { features, warnings } = (await box.ok("list", "--json")).json;
  expect(features.map(({ status, state }) => `${state} ${status}`)).toEqual([
    ...["archived passing", "archived deprecated", "new failing", "new failing", "assigned failing"],
    ...["working failing", "done needs_review", "done needs_review", "failed failed"],
  ]);
  expect(features[0]).toMatchObject({
    id: id("TASK-001-closed"),
    verified: false,
    assignee: "robot-writer",
    attempt: "a1",
  });
  expect(features[2].dependsOn).toEqual([id("TASK-001-closed")]);
  expect(warnings).toEqual([expect.stringContaining('TASK-010-odd has the unknown state "paused"')]);
  expect((await box.ok("list", "--status", "claimed", "--module", "PRJ-001")).stdout).toMatch(
    /^unverified +\S+TASK-001-closed .*\n(?!\w+ +PRJ)/,
  );
});

test("status counts them, and says which move each waits for", async () => {
  const { stats, pending, nextFeature } = (await box.ok("status", "--json", "--as", "auditor")).json;
  expect(stats).toMatchObject({
    total: 9,
    passing: 1,
    verified: 0,
    claimed: 1,
    failing: 4,
    needsReview: 2,
    deprecated: 1,
  });
  expect(pending.map(({ move }) => move)).toEqual(["submit", "assign", null, "start", "audit", "assign", "assign"]);
  expect(nextFeature.id).toBe(id("TASK-007-sent"));
});

test("show gives a task's latest report", async () => {
  expect((await box.ok("show", "TASK-008")).stdout).toMatch(/was returned[\s\S]*Too short[\s\S]*Next: foreman assign/);
});

test.each([
  [
    "writer",
    /executor[\s\S]*Your task: \S+TASK-006[\s\S]*1\. Names three[\s\S]*TASK-005[\s\S]*One source is missing[\s\S]*Next: .*submit/,
    /TASK-00[3789]/,
  ],
  [
    "planner",
    /TASK-003-ready is ready[\s\S]*TASK-008-back was returned[\s\S]*TASK-009[\s\S]*Next: foreman assign/,
    /TASK-00[4-7]/,
  ],
  ["auditor", /TASK-007-sent awaits[\s\S]*Next: foreman check/, /TASK-00[^7]/],
  ["editor", /Next: nothing waits for you/, /TASK-00/],
])("context tells the %s its own part only", async (robot, told, untold) => {
  const { stdout } = await box.ok("context", "--as", `robot-${robot}`);
  expect(stdout).toMatch(told);
  expect(stdout).not.toMatch(untold);
});

test("a session starts with the board at a glance, from any folder in it", async () => {
  const input = JSON.stringify({ cwd: box.path(taskFolder("TASK-003-ready")) });
  const { stdout } = await box.ok("hook", "session-start", { input });
  expect(stdout).toMatch(/9 tasks.*robot-auditor: auditor.*TASK-004-later waits for/);
  expect(stdout).not.toContain("not-for-printing");
});

test("none of this wrote anything", () => {
  expect(files()).toEqual(before);
});
