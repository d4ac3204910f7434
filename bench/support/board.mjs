/** Of every ten tasks. */
const STATES = ["new", "new", "assigned", "assigned", "done", "failed", ...Array(4).fill("archived")];
const TRAYS = { assigned: "inbox", done: "done", failed: "failed" };
const now = new Date().toISOString();

export const numbered = (kind, n) => `${kind}-${String(n + 1).padStart(3, "0")}-part`;
export const range = (length) => Array.from({ length }, (_, n) => n);

/** Writes a board in the format's 1.0 generation. */
export function largeBoard(bench, size) {
  bench.write({ ".gitignore": "infra.md\n" });
  for (const n of range(size.executors)) bench.write({ [`20-robots/robot-${n}/profile.md`]: "- role: executor\n" });
  for (const n of range(size.projects)) {
    const folder = `10-projects/${numbered("PRJ", n)}`;
    bench.write({ [`${folder}/project.md`]: "- 当前状态：`active`\n", [`${folder}/infra.md`]: "" });
  }
  for (const n of range(size.tasks)) bench.write(taskFiles(n, size));
}

function taskFiles(n, { tasks, projects, executors }) {
  const [at, size] = [n % Math.ceil(tasks / projects), Math.ceil(tasks / projects)];
  const [project, name] = [numbered("PRJ", Math.floor(n / size)), numbered("TASK", at)];
  const state = STATES.at(-1 - (n % STATES.length));
  const robot = state === "new" ? "-" : `robot-${Math.floor(n / STATES.length) % executors}`;
  const folder = `10-projects/${project}/tasks/${name}`;
  const task = document(`任务：${name}`, {
    基本信息: {
      "任务 ID": name,
      所属项目: project,
      当前状态: state,
      优先级: "P1",
      责任机器人: robot,
      创建时间: now,
      最近更新时间: now,
    },
    依赖: { "依赖任务 ID": state === "new" && at > 0 ? numbered("TASK", at - 1) : "无" },
    任务背景: "The guide lacks this part.",
    任务目标: `Write part ${n}.`,
    输出要求: { 输出路径: "output/", 输出物说明: "One page" },
    验收标准: { "验收项 1": "Names three sources", "验收项 2": "Fits one page" },
    执行记录: { 分配给: robot, 分配时间: now, 开始时间: now, 完成时间: now },
    当前结论: "As its state says.",
    变更记录: `- ${now.slice(0, 10)} created`,
  });
  const notice = document(`通知：NOTICE-${name}`, {
    基本信息: {
      notice_id: `NOTICE-${name}`,
      task_id: name,
      project_id: project,
      assignee_robot: robot,
      priority: "P1",
      status: state,
    },
    路径信息: {
      project_path: `10-projects/${project}/`,
      task_path: `${folder}/task.md`,
      result_path: `${folder}/output/`,
    },
    时间信息: { created_at: now },
  });
  const report = document("验收报告", { 基本信息: { 验收人: "robot-auditor", 验收时间: now }, 判定: "✅ 通过" });
  return {
    [`${folder}/task.md`]: task,
    ...(state in TRAYS && { [`20-robots/${robot}/${TRAYS[state]}/NOTICE-${project}-${name}.md`]: notice }),
    ...(["done", "archived"].includes(state) && { [`${folder}/output/page.md`]: "# Page\n" }),
    ...(state === "archived" && { [`${folder}/logs/verification-report-${now.slice(0, 10)}.md`]: report }),
  };
}

/** Each section is prose or fields. */
function document(title, sections) {
  const fields = (values) => Object.entries(values).map(([label, value]) => `- ${label}：\`${value}\``);
  const parts = Object.entries(sections).map(
    ([heading, body]) => `## ${heading}\n\n${typeof body === "string" ? body : fields(body).join("\n")}\n`,
  );
  return [`# ${title}\n`, ...parts].join("\n");
}
