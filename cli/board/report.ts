import type { Session } from "../project/session";
import { shellWord } from "../system/text";
import type { LogEntry } from "../tasks/log";
import type { Backlog, State, TryRead } from "../tasks/report-model";
import { readReceipt } from "./files/audits";
import { latestReport } from "./files/report";
import { RECORD, TASK, type Task } from "./files/task";
import { nextCommand, type Pending, pendingIn, type TaskView, viewBoard } from "./view";

const OWNER = { name: undefined, roles: [] };
const STATE_OF: Record<TaskView["standing"], State> = {
  new: "open",
  assigned: "working",
  working: "working",
  done: "review",
  failed: "failed",
  verified: "verified",
  claimed: "claimed",
  cancelled: "dropped",
};

/** The board's part of the report. Only the tasks' files are read. */
export async function reportPart(root: string, _session: Session, tryRead: TryRead): Promise<Backlog> {
  const board = viewBoard(root);
  const moves = new Map(pendingIn(board).map((pending) => [pending.id, pending]));
  const backlog: Backlog = { goal: "", items: [], needs: [], log: [] };
  for (const { task, view } of board.entries) {
    const { id, description, acceptance, dependsOn, tags, tier } = view;
    const pending = moves.get(id);
    const state = stateOf(view, pending);
    const audit = pending && (await tryRead(() => latestReport(task)));
    const receipt = (await tryRead(() => readReceipt(task))) ?? null;
    backlog.items.push({
      ...{ id, description, acceptance, dependsOn, tags, tier, state, receipt },
      notes: task.file.list(RECORD.conclusion).join("\n"),
      holder: pending ? view.assignee : null,
      refusal: audit?.result === "returned" ? audit.remarks : [],
      evidenceBase: task.folder,
    });
    backlog.log.push(...lastMove(task, view));

    const need = { kind: state, id, advice: null };
    const show = `foreman show ${shellWord(id)}`;
    if (state === "claimed") backlog.needs.push({ ...need, detail: "It was archived with no receipt.", command: show });
    if (pending && (view.state === "done" || view.state === "failed")) {
      const command = pending.move ? nextCommand(OWNER, [pending]) : show;
      backlog.needs.push({ ...need, detail: `It ${pending.detail}.`, command });
    }
  }
  return backlog;
}

function stateOf({ standing }: TaskView, pending: Pending | undefined): State {
  if (pending?.move === "approve") return "approval";
  return standing === "done" && pending?.move === "assign" ? "failed" : STATE_OF[standing];
}

/** A board keeps no log, but each task says when it last moved. */
function lastMove(task: Task, { id, state, status }: TaskView): LogEntry[] {
  const at = new Date(task.file.value(TASK.updated) ?? Number.NaN);
  if (Number.isNaN(+at)) return [];
  return [{ timestamp: at.toISOString(), type: "STEP", feature: id, status, summary: `${id} is ${state}` }];
}
