import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { userNow } from "../../project/zone";
import { errorCode } from "../../system/errors";
import { listFolder } from "../../system/files";
import { readJson } from "../../system/json";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { inert, inline } from "../../system/markdown/values";
import { maskStrings } from "../../system/secrets";
import { TASK } from "./labels";
import type { TaskPlace } from "./place";
import type { Task } from "./task";

export const TERMS_FILE = "terms.json";
const REPORT = /^verification-report.*\.md$/;
const earlierSchema = z.object({ earlierReports: z.catch(z.array(z.string()), []) });
/** The Chinese headings mean "verdict", "acceptance conclusion" and "conclusion". */
const JUDGEMENT = ["判定", "验收结论", "结论", "verdict"];

/** A verification report, written by foreman or by hand. */
export interface Report {
  /** From the task's folder. */
  name: string;
  result: "passed" | "returned" | "conditional" | "unfilled";
  auditor: string | undefined;
  /** Whether it is about the task's present attempt. */
  isCurrent: boolean;
  writtenMs: number;
  /** If the work was returned, these say why. */
  remarks: string[];
}

export function logsOf({ folder }: TaskPlace): string {
  return path.join(folder, "logs");
}

/** Oldest first: by the date in the name, then by attempt, then by what follows the date. */
export function reportNames(task: TaskPlace): string[] {
  const names = listFolder(logsOf(task));
  const nested = names
    .filter((name) => name.startsWith("att-"))
    .flatMap((folder) => listFolder(path.join(logsOf(task), folder)).map((name) => `${folder}/${name}`));
  return [...names, ...nested]
    .filter((name) => REPORT.test(path.posix.basename(name)))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .map((name) => `logs/${name}`);
}

function sortKey(name: string): string {
  const [, date = "", rest = ""] = /(\d{4}-?\d\d-?\d\d)?(.*)\.md$/.exec(name.replace(/.*-report-?/, "")) ?? [];
  const sortable = `${attemptFolderOf(name) ?? ""} ${rest}`.replace(/\d+/g, (digits) => digits.padStart(9, "0"));
  return `${date.replaceAll("-", "")} ${sortable}`;
}

export function latestReport(task: Task): Report | undefined {
  const name = reportNames(task).at(-1);
  return name === undefined ? undefined : readReport(task, name);
}

export function readReport(task: Task, name: string): Report | undefined {
  const place = path.join(task.folder, name);
  const file = readMarkdown(place, `${name} of ${task.id}`);
  if (!file) return undefined;
  return {
    name,
    result: resultOf(file),
    auditor: file.value(["验收人", "auditor"]),
    isCurrent: isCurrent(task, name, file),
    writtenMs: fs.statSync(place).mtimeMs,
    remarks: file.list(["备注"]), // "remarks"
  };
}

/** The Chinese words for "not passed" and "passed on a condition" both contain the word for "passed". */
function resultOf(file: Markdown): Report["result"] {
  const section = file.section(JUDGEMENT);
  const lines = section ? file.body(section).map(({ text }) => text) : file.list(JUDGEMENT);
  const ticked = lines.filter((line) => /\[[xX]\]/.test(line));
  const text = (ticked.length > 0 ? ticked : lines.filter((line) => !line.includes("[ ]"))).join("\n");
  const isConditional = text.includes("有条件通过"); // "passed on a condition"
  const isReturned = /退回|[不未]予?通过|❌/.test(text); // "returned", "not passed"
  const isPassed = /(?<!有条件|[不未]予?)通过/.test(text); // "passed"
  if (isConditional && isReturned && isPassed) return "unfilled";
  return isReturned ? "returned" : isConditional ? "conditional" : isPassed ? "passed" : "unfilled";
}

/** The oldest format names no attempt. There, the list of reports that `assign` saved decides, or else the date. */
function isCurrent(task: Task, name: string, file: Markdown): boolean {
  const attempt = file.value([...TASK.attempt, "attempt_id"]) ?? attemptFolderOf(name);
  if (attempt && task.attempt) return attempt === task.attempt;
  const terms = readJson(path.join(logsOf(task), TERMS_FILE), earlierSchema, `logs/${TERMS_FILE} of ${task.id}`);
  if (terms?.earlierReports.includes(name)) return false;
  // The labels mean "time of the audit" and "time of the assignment".
  const [audited, assigned] = [file.value(["验收时间"]), task.file.value(["分配时间"])].map((time) =>
    Date.parse(/^\d{4}-\d\d-\d\d/.exec(time ?? "")?.[0] ?? ""),
  );
  // The two may have been written in different time zones.
  return !((audited ?? Number.NaN) + 24 * 60 * 60 * 1000 < (assigned ?? Number.NaN));
}

function attemptFolderOf(name: string): string | undefined {
  return /(?:^|\/)att-([^/]+)\//.exec(name)?.[1];
}

export interface NewReport {
  passed: boolean;
  auditor: string;
  method: string;
  /** `met` is absent for a criterion that was not judged. */
  items: { text: string; met: boolean | undefined; evidence: string }[];
  remarks: string[];
}

/** Writes a report under a new name, and returns that name. */
export function writeReport(task: Task, report: NewReport): string {
  const { passed, auditor, method, items, remarks } = maskStrings(report);
  const now = userNow(task.folder);
  const cell = (text: string): string => inline(text).replaceAll("|", "\\|") || "—";
  const fields = {
    任务: task.id, // "task"
    执行批次: task.attempt, // "attempt"
    验收人: auditor, // "auditor"
    验收时间: now, // "time of the audit"
    任务类型: task.type, // "task type"
    验收方式: method, // "method of the audit"
  };
  const text = [
    "# 验收报告", // "Verification report"
    "",
    ...Object.entries(fields).flatMap(([label, value]) => (value ? `- **${label}**：${inline(value)}` : [])),
    "\n## 验收项\n", // "Acceptance items"
    "| # | 检查项 | 结果 | 证据 |\n|---|---|---|---|", // "item", "result", "evidence"
    ...items.map(
      ({ text, met, evidence }, at) =>
        `| ${at + 1} | ${cell(text)} | ${met === undefined ? "—" : met ? "✅" : "❌"} | ${cell(evidence)} |`,
    ),
    `\n## 判定\n\n${passed ? "✅ 通过" : "❌ 退回"}\n\n## 备注\n`, // "Verdict": "passed" or "returned"; "Remarks"
    ...remarks.map((remark) => `- ${inert(remark)}`),
  ].join("\n");

  const folder = task.attempt && fs.existsSync(path.join(logsOf(task), `att-${task.attempt}`));
  const today = `logs/${folder ? `att-${task.attempt}/` : ""}verification-report-${now.slice(0, 10)}`;
  // The new report must sort last, even if the last one has a date in the future.
  const last = reportNames(task).at(-1);
  const follows = (name: string): boolean => last === undefined || sortKey(name) > sortKey(last);
  const stem = (!follows(`${today}.md`) && last?.replace(/((?<=\d{4}-\d\d-\d\d.*)-\d{1,6})?\.md$/, "")) || today;
  fs.mkdirSync(logsOf(task), { recursive: true });
  for (let number = (last?.startsWith(stem) && Number(last.slice(stem.length + 1, -3))) || 1; ; number++) {
    const name = `${stem}${number > 1 ? `-${number}` : ""}.md`;
    try {
      fs.writeFileSync(path.join(task.folder, name), `${text}\n`, { flag: "wx" });
      return name;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}
