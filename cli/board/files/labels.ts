import type { Tier } from "../../project/tiers";

/** The labels in task.md, which OCWS defines in Chinese. Foreman writes the first of each list, and reads all. */
export const TASK = {
  state: ["当前状态", "status"], // "current state"
  priority: ["优先级", "priority"],
  assignee: ["责任机器人", "assignee"], // "responsible robot"
  updated: ["最近更新时间"], // "last updated"
  attempt: ["执行批次"], // "execution attempt"
  type: ["分配类型", "任务类型"], // "assignment type", "task type"
  tier: ["任务等级", "任务级别", "tier"], // "task grade", "task level"
  closure: ["closure_reason"],
  blocked: ["block_reason"],
  dependency: ["依赖任务 ID", "依赖", "depends_on"], // "depends on task ID", "depends on"
  goal: ["任务目标"], // "task goal"
  criteria: ["验收标准"], // "acceptance criteria"
  /** What a description with no criteria said when the task began. */
  request: ["asked_for"],
} as const;

/** "Light task", "standard task" and "critical task". */
export const TIER_NAMES: Record<Tier, string> = { light: "轻任务", standard: "标准任务", critical: "关键任务" };

/** "Task:", in Chinese or English. */
export const TITLE_PREFIX = /^(任务|Task)\s*[:：]\s*/;
/** "Acceptance item 1", "Acceptance item 2" and so on. */
export const CRITERION_LABEL = /^验收项\d*$/;

/** The labels and headings of task.md that moves write to. Each key translates its label. */
export const RECORD = {
  assignedTo: ["分配给"],
  assignedAt: ["分配时间"],
  startedAt: ["开始时间"],
  finishedAt: ["完成时间"],
  conclusion: ["当前结论"],
  attempts: ["执行批次记录"],
  changes: ["变更记录"],
} as const;

/** "None", as the dependency of a task that has none. */
export const NONE = "无";
