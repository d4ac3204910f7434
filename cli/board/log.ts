import { unlessFailure } from "../system/errors";
import { compareText } from "../system/text";
import type { LogEntry } from "../tasks/log";
import { readBoard } from "./files/feature";
import { requireTaskPlace } from "./files/find";
import { RECORD } from "./files/labels";
import { latestReport } from "./files/report";
import { readTask, type Task } from "./files/task";
import { updatedAt } from "./view";

const DATED = /^(\d{4}-\d\d-\d\d)[\s:：]*(.*)$/;

/** The tasks' histories, oldest first. They give only the day, so within a day the task that changed last comes last. */
export function boardLog(root: string, id: string | undefined, limit: number): { entries: LogEntry[] } {
  const tasks = id === undefined ? readBoard(root).tasks : [readTask(requireTaskPlace(root, id))];
  const ranked = tasks.flatMap((task) => {
    const updated = updatedAt(task);
    return historyOf(task, updated).map((entry) => ({ entry, rank: `${entry.timestamp} ${updated}` }));
  });
  ranked.sort((a, b) => compareText(a.rank, b.rank));
  return { entries: ranked.slice(-limit).map(({ entry }) => entry) };
}

function historyOf(task: Task, updated: string | undefined): LogEntry[] {
  const lines = task.file.list(RECORD.changes);
  let day = lines.map((line) => DATED.exec(line)?.[1]).find(Boolean) ?? updated?.slice(0, 10) ?? "";
  const entries = (lines.length > 0 ? lines : [`is ${task.state}`]).map((line): LogEntry => {
    const dated = DATED.exec(line);
    day = dated?.[1] ?? day;
    return { timestamp: day, type: "CHANGE", feature: task.id, summary: dated?.[2] ?? line };
  });
  // An audit does not write to task.md. Earlier returns are quoted where the task was assigned again.
  const report = unlessFailure(() => latestReport(task));
  if (!report?.isCurrent) return entries;
  const submitted = entries.findLastIndex(({ summary }) => /^\S+: submitted: /.test(summary ?? ""));
  const at = submitted < 0 ? entries.length : submitted + 1;
  const timestamp = /\d{4}-\d\d-\d\d/.exec(report.name)?.[0] ?? day;
  const summary = `${report.auditor ?? "an auditor"}: ${report.result} (${report.name})`;
  return entries.toSpliced(at, 0, { timestamp, type: "VERIFY", feature: task.id, summary });
}
