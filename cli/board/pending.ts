import { asFailure } from "../system/errors";
import { shellWord, someOf } from "../system/text";
import { Order } from "../tasks/order";
import { readAudits } from "./files/audits";
import { RECORD } from "./files/record";
import { latestReport } from "./files/report";
import { type Actor, MOVES, type Move } from "./files/rules";
import type { Task } from "./files/task";
import type { Survey } from "./survey";

/** The move that an unfinished task waits for. */
export interface Pending {
  id: string;
  /** `null` where nobody can move it yet. */
  move: Move | null;
  detail: string;
  assignee: string | null;
}

type Entry = Survey["entries"][number];

/** Work in hand comes first, and then the more urgent. */
export function pendingIn({ entries }: Survey): Pending[] {
  const order = new Order(entries.map(({ view }) => view));
  const rank = ({ view }: Entry): number => view.priority - (view.state === "working" ? 10 : 0);
  return entries
    .filter(({ view }) => view.state !== "archived")
    .sort((a, b) => rank(a) - rank(b))
    .map((entry) => {
      const [move, detail] = awaited(entry, order);
      return { id: entry.view.id, move, detail, assignee: entry.view.assignee };
    });
}

/** Whether the role matrix gives the move to this actor. */
export function isFor({ name, roles }: Actor, { move, assignee }: Pending): boolean {
  if (move === null || name === undefined) return move !== null;
  const rule = MOVES[move];
  const isTheirs = !("whose" in rule) || (rule.whose === "own") === (name === assignee);
  return isTheirs && rule.by.some((role) => roles.includes(role));
}

/** The command for the first move that is the actor's. The owner is pointed to a robot's work only when none is left. */
export function nextCommand(actor: Actor, pending: readonly Pending[]): string {
  const mine = pending.filter((each) => isFor(actor, each));
  const isExecution = ({ move }: Pending): boolean => move === "start" || move === "submit";
  const first = (actor.name === undefined ? mine.find((each) => !isExecution(each)) : undefined) ?? mine[0];
  const name = actor.name ?? (first && isExecution(first) ? first.assignee : null);
  const as = name ? ` --as ${shellWord(name)}` : "";
  if (!first?.move) {
    if (!actor.roles.includes("sponsor")) return "nothing waits for you";
    return `foreman add <slug> "<title>" --project <project> --accept "<criterion>"${as}`;
  }
  const call = `foreman ${MOVES[first.move].command} ${shellWord(first.id)}`;
  if (first.move === "submit") return `once the work is in output/, ${call} -n "<summary>"${as}`;
  return `${call}${first.move === "assign" ? " --auto" : ""}${as}`;
}

function awaited(entry: Entry, order: Order): [Move | null, string] {
  const { view } = entry;
  if (view.state === "assigned") return ["start", `is in the inbox of ${view.assignee ?? "nobody"}`];
  if (view.state === "working") return ["submit", `is being worked on by ${view.assignee ?? "nobody"}`];
  if (view.state === "failed") return ["assign", "failed: assign it again, or cancel it"];
  if (view.state === "done") return afterSubmission(entry);
  const open = order.unmetDependencies(view);
  return open.length > 0 ? [null, `waits for ${someOf(open)}`] : ["assign", "is ready to assign"];
}

function afterSubmission({ task, view }: Entry): [Move | null, string] {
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

/** Since it was last handed in. Whether the approval covers the files as they are now is for `done` to say. */
function isApproved(task: Task): boolean {
  const { approval } = readAudits(task);
  return approval !== undefined && !(Date.parse(approval.at) < Date.parse(task.file.value(RECORD.finishedAt) ?? ""));
}
