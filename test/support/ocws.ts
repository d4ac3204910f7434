import fs from "node:fs";
import { Sandbox } from "./sandbox";

const lines = (...all) =>
  `${all
    .flat(9)
    .filter((line) => line !== false)
    .join("\n")}\n`;

export const PROJECT = "PRJ-001-guide";
export const TASK = "TASK-001-notes";
export const GENERATIONS = ["article", "1.0", "later"];
/** Each robot's role, and what a hand-written profile calls it. */
export const ROBOTS = {
  "robot-sponsor": ["sponsor", "项目发起人"],
  "robot-planner": ["planner", "计划者"],
  "robot-writer": ["executor", "执行者"],
  "robot-editor": ["executor", "执行者"],
  "robot-supervisor": ["supervisor", "监督者"],
  "robot-auditor": ["auditor", "审计者"],
  "robot-gatekeeper": ["gatekeeper", "门禁者"],
};
const TRAYS = { assigned: "inbox", working: "working", done: "done", failed: "failed" };
const WHEN = "2026-03-02T09:00:00+08:00";

export const taskFolder = (name = TASK, project = PROJECT) => `10-projects/${project}/tasks/${name}`;

/** The files of one task as someone would write them by hand, with the notice that its state calls for. */
export function handTask(generation, options = {}) {
  const { name = TASK, project = PROJECT, state = "new", robot = "robot-writer", priority = "P1" } = options;
  const { criteria = ["笔记列出三个来源"], depends = [], tier, type = "文档" } = options;
  const [isArticle, isLater] = [generation === "article", generation === "later"];
  const folder = taskFolder(name, project);
  const field = (label, value) => `- ${label}：\`${value}\``;
  const from = (states, value) => (states.includes(state) ? value : "-");
  const assignee = state === "new" ? "-" : robot;
  const output = `${folder}/output/${isLater ? "att-a1/" : ""}`;
  const task = lines(
    [`# 任务：${name}`, "", "## 基本信息", ""],
    [field("任务 ID", name), field("所属项目", project), field("当前状态", state), field("优先级", priority)],
    [field("责任机器人", assignee), field("创建时间", WHEN), field("最近更新时间", WHEN)],
    isLater && [field("执行批次", "a1"), field("分配类型", type), field("closure_reason", "-")],
    tier !== undefined && field("任务等级", tier),
    generation === "1.0" && ["", "## 任务信息", "", `**任务类型**：${type}`],
    !isArticle && ["", "## 依赖", "", (depends.length > 0 ? depends : ["无"]).map((id) => field("依赖任务 ID", id))],
    ["", "## 任务背景", "", "<!-- 先读这一节 -->", "指南还缺少资料。", "", "## 任务目标", "", "整理资料笔记"],
    ["", "## 输出要求", "", field("输出路径", "output/"), "- 输出物说明：一份笔记"],
    ["", "## 验收标准", "", criteria.map((text, at) => `- 验收项 ${at + 1}：${text}`)],
    ["", "## 执行记录", "", field("分配给", assignee), field("分配时间", state === "new" ? "-" : WHEN)],
    field("开始时间", from(["working", "done", "failed", "archived"], WHEN)),
    field("完成时间", from(["done", "failed", "archived"], WHEN)),
    ["", "## 当前结论", "", "尚无结论。"],
    isLater && [
      ["", "## 执行批次记录", "", "| attempt_id | 执行者 | 开始 | 结束 | 结果 | 证据路径 |"],
      "|---|---|---|---|---|---|",
    ],
    !isArticle && ["", "## 变更记录", "", "- 2026-03-02 创建任务"],
  );
  const id = isLater ? `NOTICE-${project}-${name}-a1` : `NOTICE-${name}`;
  const key = (label, value) => (isArticle ? `- ${label}: ${value}` : field(label, value));
  const notice = lines(
    [`# 通知：${id}`, "", "## 基本信息", "", key("notice_id", id), key("task_id", name), key("project_id", project)],
    [key("assignee_robot", robot), key("priority", priority), key("status", state)],
    isLater && [key("attempt_id", "a1"), key("sender_robot", "robot-planner"), key("notice_type", "dispatch")],
    ["", "## 路径信息", "", key("project_path", `10-projects/${project}/`), key("task_path", `${folder}/task.md`)],
    key("result_path", output),
    !isArticle && ["", "## 时间信息", "", key("created_at", WHEN)],
  );
  return {
    [`${folder}/task.md`]: task,
    ...(state in TRAYS && { [`20-robots/${robot}/${TRAYS[state]}/${id}.md`]: notice }),
    ...(["done", "archived"].includes(state) && { [`${output}notes.md`]: "# 笔记\n\n三个来源。\n" }),
  };
}

/** A workspace written by hand, with no git and no ai/. Each of `tasks` is what `handTask` takes. */
export function handBoard(generation, tasks = [{}]) {
  const box = new Sandbox().write({
    "00-system/rules/README.md": "# 规则\n",
    [`10-projects/${PROJECT}/project.md`]: lines("# 项目", "", `- 项目 ID：\`${PROJECT}\``, "- 当前状态：`active`"),
    ...(generation !== "article" && { [`10-projects/${PROJECT}/infra.md`]: "[db]\npassword = not-for-printing\n" }),
  });
  for (const [robot, [, role]] of Object.entries(ROBOTS)) {
    const profile = generation === "article" ? `00-system/robots/${robot}.md` : `20-robots/${robot}/profile.md`;
    box.write({ [profile]: lines(`# ${robot}`, "", `- 角色：${role}`) });
    for (const tray of [...Object.values(TRAYS), "cache"])
      fs.mkdirSync(box.path(`20-robots/${robot}/${tray}`), { recursive: true });
  }
  for (const task of tasks) box.write(handTask(generation, task));
  return box;
}

/** A workspace made through the CLI: `PROJECT`, the robots named, and no task. */
export async function newBoard(robots = ["robot-planner", "robot-writer", "robot-auditor"]) {
  const box = new Sandbox();
  await box.ok("init", "--layout", "ocws");
  await box.ok("project", "new", "guide");
  await Promise.all(robots.map((robot) => box.ok("team", "add", robot, "--role", ROBOTS[robot][0])));
  return box;
}

/** The names of the files in one of a robot's folders. */
export function tray(box, robot, name) {
  const folder = box.path(`20-robots/${robot}/${name}`);
  return fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => !file.startsWith(".")) : [];
}

export function stateOf(box, name = TASK, project = PROJECT) {
  return /当前状态：`(\w+)`/.exec(box.read(`${taskFolder(name, project)}/task.md`))[1];
}
