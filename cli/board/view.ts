import { type Config, readConfig } from "../project/config";
import { projectAt } from "../project/project";
import type { Tier } from "../project/tiers";
import { asFailure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { count, shellWord, someOf } from "../system/text";
import type { Feature } from "../tasks/feature";
import { Order } from "../tasks/order";
import { readAudits } from "./files/audits";
import { featureOf, readBoard, standingOf, withoutArchivedProjects } from "./files/feature";
import { taskPlaces } from "./files/find";
import { RECORD } from "./files/labels";
import { folderOf } from "./files/place";
import { latestReport } from "./files/report";
import { outputPath } from "./files/result";
import { type Actor, MOVES, type Move, type State, whyNotAllowed } from "./files/rules";
import { attemptOf, lacksCriteria, type Task } from "./files/task";

export const STATE_LABELS: Record<TaskView["standing"], string> = {
  new: "new",
  assigned: "assigned",
  working: "working",
  done: "done and not yet archived",
  failed: "failed",
  verified: "verified",
  claimed: "unverified",
  cancelled: "cancelled",
};

export interface TaskView extends Feature {
  tier: Tier;
  verified: boolean;
  state: State;
  /** The state, with `archived` split into `verified`, `claimed` (unverified: no receipt) and `cancelled`. */
  standing: ReturnType<typeof standingOf>;
  assignee: string | null;
  attempt: string | null;
  /** From the workspace's root. */
  folder: string;
}

export interface BoardView {
  entries: Entry[];
  views: TaskView[];
  /** A message for each task that cannot be read. */
  unreadable: string[];
}

/** The move that an unfinished task waits for. */
export interface Pending {
  id: string;
  /** `null` if nobody can move it yet. */
  move: Move | null;
  detail: string;
  assignee: string | null;
}

type Entry = { task: Task; view: TaskView };

export type TaskResult = ReturnType<typeof taskResult>;

/** The board, for the verbs that only read. It lacks the archived projects, but for `project`. */
export function viewBoard(root: string, project?: string, config?: Config): BoardView {
  const { places, tasks, unreadable } = withoutArchivedProjects(root, readBoard(root), project);
  const { tier } = config ?? readConfig(projectAt(root));
  const viewOf = (task: Task): TaskView => {
    const standing = standingOf(task);
    // A spread would make this several times slower.
    return Object.assign(featureOf(task, places), {
      tier: task.tier ?? tier,
      verified: standing === "verified",
      state: task.state,
      standing,
      assignee: task.assignee ?? null,
      attempt: task.attempt ?? null,
      folder: folderOf(root, task),
    });
  };
  const entries = tasks.map((task) => ({ task, view: viewOf(task) }));
  return { entries, views: entries.map(({ view }) => view), unreadable: unreadable.map(({ message }) => message) };
}

/** Such as "3 tasks: 1 working, 2 verified". */
export function describeBoard(views: readonly Pick<TaskView, "standing">[]): string {
  const parts = Object.entries(STATE_LABELS).flatMap(([standing, label]) => {
    const amount = views.filter((view) => view.standing === standing).length;
    return amount > 0 ? `${amount} ${label}` : [];
  });
  return views.length === 0 ? "No tasks yet" : `${count(views.length, "task")}: ${parts.join(", ")}`;
}

/** Work in progress comes first, and then the more urgent tasks. */
export function pendingIn({ entries, views }: BoardView): Pending[] {
  const order = new Order(views);
  const rank = ({ view }: Entry): number => view.priority - (view.state === "working" ? 10 : 0);
  return entries
    .filter(({ view }) => view.state !== "archived")
    .sort((a, b) => rank(a) - rank(b))
    .map((entry) => {
      const [move, waitsFor] = nextMove(entry, order);
      const detail = lacksCriteria(entry.task, entry.view.tier) ? `has no criteria, and ${waitsFor}` : waitsFor;
      return { id: entry.view.id, move, detail, assignee: entry.view.assignee };
    });
}

/** Whether this actor may make the move that a task waits for. */
export function mayMakeMove(actor: Actor, pending: Pending): boolean {
  // A planner may lift a block, but is never told to: the cause is for the owner to remove.
  if (pending.move === "reopen") return actor.name === undefined;
  return pending.move !== null && !whyNotAllowed(pending.move, pending, actor);
}

export function isExecution({ move }: Pending): boolean {
  return move === "start" || move === "submit";
}

/** The command for the actor's first move. The owner is given an executor's move only if there is no other. */
export function nextCommand(actor: Actor, pending: readonly Pending[]): string {
  const mine = pending.filter((each) => mayMakeMove(actor, each));
  const first = (actor.name === undefined ? mine.find((each) => !isExecution(each)) : undefined) ?? mine[0];
  const name = actor.calledAs ?? actor.name ?? (first && isExecution(first) ? first.assignee : null);
  const as = name ? ` --as ${shellWord(name)}` : "";
  if (!first?.move) {
    if (!actor.roles.includes("sponsor")) return "nothing waits for you";
    return `foreman add <slug> "<title>" --project <project> --accept "<criterion>"${as}`;
  }
  const call = `foreman ${MOVES[first.move].command} ${shellWord(first.id)}`;
  if (first.move === "reopen") return `once the cause is gone, ${call}`;
  if (first.move === "submit") return `once the work is in output/, ${call} -n "<summary>"${as}`;
  return `${call}${first.move === "assign" ? " --auto" : ""}${as}`;
}

/** A task in the result of a verb that changed it. No other task is read. */
export function taskResult(root: string, task: Task) {
  const path = pathFrom(root, task.folder);
  return {
    ...featureOf(task, task.dependencies.length > 0 ? taskPlaces(root) : []),
    state: task.state,
    assignee: task.assignee ?? null,
    attempt: task.state === "new" ? null : attemptOf(task),
    tier: task.tier ?? null,
    blocked: task.blocked ?? null,
    path,
    output: outputPath(root, task),
    /** The file or folder that says what to do. */
    source: task.source ? pathFrom(root, task.source) : `${path}/task.md`,
  };
}

/** When a task last changed, by its task.md. */
export function updatedAt({ updated }: Task): string | undefined {
  const time = new Date(updated ?? Number.NaN);
  return Number.isNaN(+time) ? undefined : time.toISOString();
}

function nextMove(entry: Entry, order: Order): [Move | null, string] {
  const { view, task } = entry;
  if (task.blocked) return ["reopen", `is blocked, and needs the owner: ${task.blocked}`];
  if (view.state === "assigned") return ["start", `is in the inbox of ${view.assignee ?? "nobody"}`];
  if (view.state === "working") return ["submit", `is being worked on by ${view.assignee ?? "nobody"}`];
  if (view.state === "failed") return ["assign", "failed: assign it again, or cancel it"];
  if (view.state === "done") return moveAfterSubmission(entry);
  const open = order.unmetDependencies(view);
  return open.length > 0 ? [null, `waits for ${someOf(open)}`] : ["assign", "is ready to assign"];
}

function moveAfterSubmission({ task, view }: Entry): [Move | null, string] {
  try {
    const report = latestReport(task);
    if (!report?.isCurrent || report.result === "unfilled")
      return view.tier === "light" ? ["archive", "was submitted, and needs no audit"] : ["audit", "awaits its audit"];
    if (report.result === "returned") return ["assign", `was returned (${report.name}): assign it again, or cancel it`];
    if (report.result === "conditional") return ["archive", `passed on a condition (${report.name})`];
    const isUnapproved = view.tier === "critical" && !isApproved(task);
    return isUnapproved ? ["approve", "awaits a supervisor's approval"] : ["archive", "passed its audit"];
  } catch (error) {
    return [null, `has a report that cannot be read: ${asFailure(error).message}`];
  }
}

/** Whether it was approved after its last submission. `done` checks that the approval covers the present files. */
function isApproved(task: Task): boolean {
  const { approval } = readAudits(task);
  return approval !== undefined && !(Date.parse(approval.at) < Date.parse(task.file.value(RECORD.finishedAt) ?? ""));
}
