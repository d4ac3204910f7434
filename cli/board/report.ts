import { robotsIn } from "../project/layouts/ocws";
import { projectAt } from "../project/project";
import type { Session } from "../project/session";
import { count, shellWord, someOf } from "../system/text";
import {
  type Backlog,
  configOrDefaults,
  errorNeed,
  type Faults,
  type Need,
  type Part,
  type State,
} from "../tasks/report-model";
import { readReceipt } from "./files/audits";
import { RECORD } from "./files/labels";
import { projectsIn } from "./files/place";
import { latestReport } from "./files/report";
import { actorOf, rolesOf } from "./files/robots";
import type { Actor } from "./files/rules";
import { type BoardStatus, statusOf } from "./look";
import { type BoardView, mayMakeMove, nextCommand, type Pending, type TaskView, updatedAt, viewBoard } from "./view";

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
  const board = viewBoard(root, undefined, configOrDefaults(projectAt(root), faults));
  const status = statusOf(board, actorOf(root, undefined));
  const moves = new Map(status.pending.map((pending) => [pending.id, pending]));
  const errors = [...status.warnings, ...status.problems.map(({ message }) => `On the board: ${message}.`)].map(
    (message) => errorNeed({ message, remedy: "See how to correct it:" }),
  );
  let robots: Actor[] | undefined;
  const robotFor = (pending: Pending): string | undefined => {
    robots ??= robotsIn(root).map((name) => ({ name, roles: faults.try(() => rolesOf(root, name)) ?? [] }));
    return robots.find((robot) => mayMakeMove(robot, pending))?.name;
  };
  const all = board.views.flatMap((view) => needOf(view, moves.get(view.id), robotFor) ?? []);
  const hasProject = board.views.length > 0 || projectsIn(root).length > 0;
  const next = hasProject ? status.next : "foreman project new <name>";
  return {
    status,
    summary: { kind: "board", name: "Board", text: status.summary, open: moves.size, next },
    needs: [...errors, ...ownersNeeds(all)],
    allNeeds: [...errors, ...all],
    details: () => backlogOf(board, moves, faults),
  };
}

/** Leaves out what a robot will do, and makes one entry of the unverified tasks. */
function ownersNeeds(all: readonly Need[]): Need[] {
  const needs = all.filter(({ robot }) => robot === undefined);
  const ids = needs.flatMap(({ kind, id }) => (kind === "claimed" && id) || []);
  if (ids.length < 2) return needs;
  const detail = `${count(ids.length, "task")} were archived with no receipt: ${someOf(ids, 3)}.`;
  return [
    ...needs.filter(({ kind }) => kind !== "claimed"),
    { kind: "claimed", id: null, detail, advice: null, command: "foreman list --status claimed" },
  ];
}

function needOf(
  view: TaskView,
  pending: Pending | undefined,
  robotFor: (pending: Pending) => string | undefined,
): Need | undefined {
  const { id, state, standing } = view;
  if (view.status !== "blocked" && standing !== "claimed" && state !== "done" && state !== "failed") return undefined;
  return {
    kind: stateOf(view, pending),
    id,
    detail: pending ? `It ${pending.detail}.` : "It was archived with no receipt.",
    advice: null,
    command: pending?.move ? nextCommand(OWNER, [pending]) : `foreman show ${shellWord(id)}`,
    robot: pending && robotFor(pending),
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
