import type { Session } from "../project/session";
import { unlessFailure } from "../system/errors";
import { requireFeature } from "../tasks/feature";
import type { Review } from "../tasks/receipt";
import { type DependencyBrief, dependencyBriefs } from "./dependencies";
import { readReceipt } from "./files/audits";
import { requireTaskPlace } from "./files/find";
import { RECORD } from "./files/labels";
import { latestReport, type Report } from "./files/report";
import { actorOf } from "./files/robots";
import { readTask } from "./files/task";
import { mayMakeMove, nextCommand, type Pending, pendingIn, type TaskView, viewBoard } from "./view";

export interface TaskDetail {
  feature: TaskView;
  dependants: string[];
  dependencies: DependencyBrief[];
  pending: Pending | null;
  report: Report | null;
  /** From its receipt. `verify` reports a receipt that cannot be read. */
  reviews: Review[];
  conclusion: string[];
  next: string;
}

export function show(session: Session, root: string, given: string): TaskDetail {
  const task = readTask(requireTaskPlace(root, given));
  const board = viewBoard(root, task.project);
  const actor = actorOf(root, session.agent);
  const pending = pendingIn(board).find(({ id }) => id === task.id) ?? null;
  return {
    feature: requireFeature(board.views, task.id),
    dependants: board.views.flatMap(({ id, dependsOn }) => (dependsOn.includes(task.id) ? id : [])),
    dependencies: dependencyBriefs(root, task),
    pending,
    report: latestReport(task) ?? null,
    reviews: unlessFailure(() => readReceipt(task))?.reviews ?? [],
    conclusion: task.file.list(RECORD.conclusion),
    next: pending && mayMakeMove(actor, pending) ? nextCommand(actor, [pending]) : "foreman status",
  };
}
