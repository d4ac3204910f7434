// The labels in BRIEF.md and STATUS.md. Foreman reads every spelling, and in English it writes the first.

// In both tables, a Chinese label is a translation of the English ones in its row.

export const BRIEF = {
  thread: ["thread_id", "thread_id_claude_code", "discord_thread_id"],
  project: ["project", "项目"],
  workstream: ["workstream", "name"],
  owner: ["owner", "负责人"],
  created: ["created", "创建时间"],
  objective: ["Objective", "Goal", "What specific work is this?", "Identity", "目标"],
  scope: ["Includes", "In scope", "scope", "范围"],
  outOfScope: ["Excludes", "Out of scope", "非范围"],
  references: ["references", "Related resources", "参考资料"],
} as const;

export const STATUS = {
  phase: ["Phase", "Current phase", "当前阶段"],
  next: ["Next", "next_action", "下一步行动", "下一步"],
  blockers: ["Blockers", "Blocked", "阻塞项"],
  owner: ["Owner", "负责人"],
  updated: ["Updated", "last_updated", "Last session", "更新时间", "最近更新"],
  done: ["Done", "Current state", "current", "In progress", "已完成"],
  notes: ["Notes", "笔记"],
} as const;

/** Phases in which no activity is expected. The Chinese words mean "paused" (two forms) and "done". */
export const INACTIVE = /^(paused|backlog|已暂停|暂停|已完成)/i;
