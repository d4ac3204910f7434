import type { ListOptions } from "../features/look";
import { isNameFor } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { type GraphProblem, graphProblems } from "../tasks/graph";
import { completionOf, type Stats, statsOf } from "../tasks/stats";
import { actorOf } from "./files/robots";
import type { Actor } from "./files/rules";
import {
  type BoardView,
  describeBoard,
  mayMakeMove,
  nextCommand,
  type Pending,
  pendingIn,
  type TaskView,
  updatedAt,
  viewBoard,
} from "./view";

export interface BoardStatus {
  /**
   * Always empty: a board has no goal. The field is there so that the JSON has the same shape as for a feature list.
   */
  goal: string;
  updatedAt: string | null;
  summary: string;
  stats: Stats;
  completion: number;
  recentActivity: { timestamp: string; type: string; feature: string; summary: string }[];
  /** The first task that the caller can move, and that move. */
  nextFeature: (Pick<TaskView, "id" | "description" | "status"> & Pick<Pending, "move">) | null;
  pending: Pending[];
  /** The command to run next. */
  next: string;
  problems: GraphProblem[];
  warnings: string[];
}

export function status(session: Session, root: string): BoardStatus {
  return statusOf(viewBoard(root), actorOf(root, session.agent));
}

export function statusOf(board: BoardView, actor: Actor): BoardStatus {
  const { views } = board;
  const verified = new Set(views.flatMap(({ id, verified }) => (verified ? id : [])));
  const stats = statsOf(views, { isVerified: ({ id }) => verified.has(id) });
  const pending = pendingIn(board);
  const first = pending.find((each) => mayMakeMove(actor, each));
  const next = views.find(({ id }) => id === first?.id);
  // A board has no progress log, so each task's last update is shown as a log entry. STEP is the log's type for work
  // done.
  const recentActivity = board.entries
    .flatMap(({ task }) => {
      const timestamp = updatedAt(task);
      return timestamp ? { timestamp, type: "STEP", feature: task.id, summary: `is ${task.state}` } : [];
    })
    .sort((a, b) => (a.timestamp < b.timestamp ? -1 : 1))
    .slice(-5);
  return {
    goal: "",
    updatedAt: recentActivity.at(-1)?.timestamp ?? null,
    summary: describeBoard(views),
    stats,
    completion: completionOf(stats),
    recentActivity,
    nextFeature:
      first && next ? { id: next.id, description: next.description, status: next.status, move: first.move } : null,
    pending,
    next: nextCommand(actor, pending),
    problems: graphProblems(views),
    warnings: board.unreadable,
  };
}

export function list(root: string, { status, module, tag }: ListOptions): { features: TaskView[]; warnings: string[] } {
  const { views, unreadable } = viewBoard(root, module);
  const features = views
    .filter((view) => status === undefined || [view.status, view.state, view.standing].some((each) => each === status))
    .filter((view) => module === undefined || isNameFor(module, view.module))
    .filter((view) => tag === undefined || view.tags.includes(tag));
  return { features, warnings: unreadable };
}
