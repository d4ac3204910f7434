import { Failure } from "../../system/errors";

export const STATES = ["new", "assigned", "working", "done", "failed", "archived"] as const;
export type State = (typeof STATES)[number];

const OPEN = ["new", "assigned", "working", "done", "failed"] as const;
const IN_HAND = ["assigned", "working"] as const;

/** Whether an executor has the task: it is in an inbox, or being worked on. */
export function isInHand({ state }: { state: State }): boolean {
  return IN_HAND.some((each) => each === state);
}

export const ROLES = ["sponsor", "planner", "executor", "supervisor", "auditor", "gatekeeper"] as const;
export type Role = (typeof ROLES)[number];

/** Who makes a move. With no name it is the owner, who may take any role. */
export interface Actor {
  name: string | undefined;
  /** The name that the caller gave, if it is another. Suggested commands use it. */
  calledAs?: string;
  roles: readonly Role[];
}

export function nameOf(actor: Actor): string {
  return actor.name ?? "owner";
}

interface Rule {
  from: readonly State[];
  /** Absent if the state does not change. */
  to?: State;
  by: readonly Role[];
  /** `own`: only for the task's assignee. `others`: never for the assignee. */
  whose?: "own" | "others";
  command: string;
}

/**
 * Every move on a board: from which states, and by which roles. A gatekeeper is both a supervisor and an auditor.
 * docs/architecture.md lists what a new move needs besides its row here.
 */
export const MOVES = {
  assign: { from: ["new", "done", "failed"], to: "assigned", by: ["planner"], command: "assign" },
  start: { from: ["assigned"], to: "working", by: ["executor"], whose: "own", command: "next" },
  submit: { from: ["working"], to: "done", by: ["executor"], whose: "own", command: "submit" },
  fail: { from: ["working"], to: "failed", by: ["executor"], whose: "own", command: "fail" },
  audit: { from: ["done"], by: ["auditor", "gatekeeper"], whose: "others", command: "check" },
  approve: { from: ["done"], by: ["supervisor", "gatekeeper"], whose: "others", command: "approve" },
  archive: { from: ["done"], to: "archived", by: ["planner"], whose: "others", command: "done" },
  cancel: { from: OPEN, to: "archived", by: ["planner"], command: "deprecate" },
  release: { from: IN_HAND, to: "new", by: ["planner"], command: "release" },
  // A block is a field of task.md, since OCWS has no such state. It also releases a task that an executor has.
  block: { from: OPEN, by: ["planner"], command: "block" },
  blockOwn: { from: IN_HAND, to: "new", by: ["executor"], whose: "own", command: "block" },
  // For a blocked task, this only lifts the block.
  reopen: { from: ["new", "done", "failed", "archived"], to: "new", by: ["planner"], command: "reopen" },
  edit: { from: OPEN, by: ["planner", "sponsor"], whose: "others", command: "edit" },
} as const satisfies Record<string, Rule>;
export type Move = keyof typeof MOVES;

interface Assignment {
  id: string;
  assignee: string | null | undefined;
}

/** Refuses a move that the state or the actor's role rules out, and names the moves that are allowed. */
export function requireLegal(move: Move, task: Assignment & { state: State }, actor: Actor): void {
  const { from, command }: Rule = MOVES[move];
  const fault = from.includes(task.state)
    ? whyNotAllowed(move, task, actor)
    : `${task.id} is ${task.state}, so \`${command}\` is not a legal move.`;
  if (!fault) return;
  const rules: Rule[] = Object.values(MOVES);
  const legal = rules
    .filter(({ from }) => from.includes(task.state))
    .map(({ command, by }) => `\`${command}\` (${by.join(" or ")})`);
  throw new Failure("refused", fault, `Legal from ${task.state}: ${legal.join(", ")}.`);
}

/** For an action that is not a move, such as adding a task. */
export function requireRole(actor: Actor, roles: readonly Role[], what: string): void {
  if (!hasRole(actor, roles))
    throw new Failure("refused", wrongRole(actor, what), `That is for the ${roles.join(" or ")}.`);
}

/** Why this actor may not make a move on a task, whatever its state. */
export function whyNotAllowed(move: Move, task: Assignment, actor: Actor): string | undefined {
  const { by, whose, command }: Rule = MOVES[move];
  if (!hasRole(actor, by)) return wrongRole(actor, `\`${command}\``);
  if (actor.name === undefined || whose === undefined || (whose === "own") === (actor.name === task.assignee))
    return undefined;
  return whose === "own"
    ? `${task.id} is assigned to ${task.assignee ?? "nobody"}, and not to ${actor.name}.`
    : `${task.id} is ${actor.name}'s own work, so someone else must judge it.`;
}

function hasRole({ name, roles }: Actor, wanted: readonly Role[]): boolean {
  return name === undefined || roles.some((role) => wanted.includes(role));
}

function wrongRole({ name, roles }: Actor, what: string): string {
  return `${name} ${roles.length > 0 ? `is the ${roles.join(" and ")}` : "has no role"}, so ${what} is not allowed for them.`;
}
