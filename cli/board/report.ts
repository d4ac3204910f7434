import type { Session } from "../project/session";
import { shellWord } from "../system/text";
import { type Backlog, errorNeed, type Faults, type Need, type Part, type State } from "../tasks/report-model";
import { readReceipt } from "./files/audits";
import { latestReport } from "./files/report";
import { actorOf } from "./files/robots";
import { RECORD } from "./files/task";
import { type BoardStatus, statusOf } from "./look";
import { type BoardView, nextCommand, type Pending, type TaskView, updatedAt, viewBoard } from "./view";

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

/** The board's part, as its owner sees it. Only the tasks' files are read. */
export function readPart(root: string, _session: Session, faults: Faults): Part<Backlog> & { status: BoardStatus } {
  const board = viewBoard(root);
  const status = statusOf(board, actorOf(root, undefined));
  const moves = new Map(status.pending.map((pending) => [pending.id, pending]));
  const errors = [...status.warnings, ...status.problems.map(({ message }) => `On the board: ${message}.`)];
  return {
    status,
    summary: { kind: "board", name: "Board", text: status.summary, open: moves.size, next: status.next },
    needs: [
      ...errors.map((message) => errorNeed({ message, remedy: "See how to correct it:" })),
      ...board.views.flatMap((view) => needOf(view, moves.get(view.id)) ?? []),
    ],
    details: () => backlogOf(board, moves, faults),
  };
}

function needOf(view: TaskView, pending: Pending | undefined): Need | undefined {
  const { id, state, standing } = view;
  if (view.status !== "blocked" && standing !== "claimed" && state !== "done" && state !== "failed") return undefined;
  return {
    kind: stateOf(view, pending),
    id,
    detail: pending ? `It ${pending.detail}.` : "It was archived with no receipt.",
    advice: null,
    command: pending?.move ? nextCommand(OWNER, [pending]) : `foreman show ${shellWord(id)}`,
  };
}

function backlogOf({ entries }: BoardView, moves: ReadonlyMap<string, Pending>, faults: Faults): Backlog {
  const backlog: Backlog = { goal: "", items: [], log: [] };
  for (const { task, view } of entries) {
    const { id, description, acceptance, dependsOn, tags, tier } = view;
    const pending = moves.get(id);
    const audit = pending && faults.try(() => latestReport(task));
    backlog.items.push({
      ...{ id, description, acceptance, dependsOn, tags, tier },
      state: stateOf(view, pending),
      receipt: faults.try(() => readReceipt(task)) ?? null,
      notes: task.file.list(RECORD.conclusion).join("\n"),
      holder: pending ? view.assignee : null,
      refusal: audit?.result === "returned" ? audit.remarks : [],
      evidenceBase: task.folder,
      project: task.project,
    });
    // A board has no log, but each task says when it last changed.
    const timestamp = updatedAt(task);
    const summary = `${id} is ${view.state}`;
    if (timestamp) backlog.log.push({ timestamp, type: "STEP", feature: id, status: view.status, summary });
  }
  return backlog;
}

function stateOf({ standing }: TaskView, pending: Pending | undefined): State {
  if (pending?.move === "reopen") return "blocked";
  if (pending?.move === "approve") return "approval";
  return standing === "done" && pending?.move === "assign" ? "failed" : STATE_OF[standing];
}
