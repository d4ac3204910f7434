import type { Session } from "../project/session";
import { shellWord } from "../system/text";
import type { Backlog, State, TryRead } from "../tasks/report-model";
import { readReceipt } from "./files/audits";
import { latestReport } from "./files/report";
import { RECORD } from "./files/task";
import { nextCommand, type Pending, pendingIn, type TaskView, updatedAt, viewBoard } from "./view";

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
    // A board has no log, but each task says when it last changed.
    const timestamp = updatedAt(task);
    const summary = `${id} is ${view.state}`;
    if (timestamp) backlog.log.push({ timestamp, type: "STEP", feature: id, status: view.status, summary });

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
