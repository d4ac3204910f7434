import type { ContextPart, ContextRequest, Section } from "../project/context";
import { ROBOTS } from "../project/layouts/ocws";
import { findMember, teamAt } from "../project/members";
import { asFailure } from "../system/errors";
import { brief, clip, oneLine, shellWord } from "../system/text";
import { boardFor } from "./choose";
import { takeMessages } from "./files/events";
import { noticesOf } from "./files/notice";
import { actorOf, robotsIn, rolesOf } from "./files/robots";
import { type Actor, MOVES } from "./files/rules";
import { TASK } from "./files/task";
import { type BoardView, describeBoard, isFor, nextCommand, type Pending, pendingIn, viewBoard } from "./view";

/** A robot is told its own part, and the owner the whole board. */
export async function contextPart(root: string, { session }: ContextRequest): Promise<ContextPart> {
  if (session.agent !== undefined && isOnlyMember(root, session.agent)) return { sections: [] };
  // If there is also a feature list, the name may only be the one that a claim is held under.
  const actor = actorOf(root, boardFor(session, undefined) && session.agent);
  const board = viewBoard(root);
  const pending = pendingIn(board);
  const summary = `OCWS board: ${describeBoard(board.entries.map(({ view }) => view))}.`;
  const mine = pending.filter((each) => isFor(actor, each));
  const sections: Section[] = [
    { name: "board", priority: 0, lines: [summary, ...introduction(actor)], source: "foreman status" },
    listed("Tasks that cannot be read", 3, board.unreadable, "foreman doctor"),
    ...(actor.name === undefined
      ? [
          listed(
            "Robots",
            1,
            robotsIn(root).map((name) => `${name}: ${rolesText(rolesOf(root, name))}`),
            `${ROBOTS}/`,
          ),
          listed("Open", 2, pending.map(describe), "foreman list"),
        ]
      : [
          ...inProgress(board, mine),
          listed("Waiting for you", 2, mine.filter(({ move }) => move !== "submit").map(describe), "foreman list"),
          {
            ...listed("Unread events", 4, unreadEvents(root, actor.name), `${ROBOTS}/${actor.name}/inbox/`),
            keep: "last" as const,
          },
        ]),
  ];
  return { sections, closing: clip(`Next: ${nextCommand(actor, pending)}`, 200) };
}

/** A member of the team who is no robot has no part on the board. */
function isOnlyMember(root: string, name: string): boolean {
  const member = findMember(teamAt(root), name);
  return member !== undefined && !robotsIn(root).includes(member.name);
}

function introduction({ name, roles }: Actor): string[] {
  const rules = "`foreman playbook role` has the rules. Never print a project's infra.md.";
  if (name === undefined)
    return [`With no --as you are the owner, in any role. A robot runs \`foreman context --as <name>\`. ${rules}`];
  const moves = Object.values(MOVES).filter(({ by }) => by.some((role) => roles.includes(role)));
  const verbs = [...(roles.includes("sponsor") ? ["add"] : []), ...moves.map(({ command }) => command)];
  return [
    `You are ${name}: ${rolesText(roles)}. Your moves, each with --as ${name}: ${verbs.join(", ") || "none"}.`,
    rules,
  ];
}

function inProgress({ entries }: BoardView, mine: readonly Pending[]): Section[] {
  const held = new Set(mine.flatMap(({ id, move }) => (move === "submit" ? id : [])));
  return entries
    .filter(({ task }) => held.has(task.id))
    .map(({ task, view }) => ({
      name: "your task",
      priority: 1,
      heading: clip(
        oneLine(`Your task: ${view.id}${view.attempt ? `, attempt ${view.attempt}` : ""}: ${view.description}`),
        300,
      ),
      lines: [
        `Its folder is ${view.folder}/. Read task.md and input/, and deliver in output/.`,
        ...task.file
          .list(TASK.goal)
          .filter((goal) => goal !== view.description)
          .slice(0, 5),
        ...view.acceptance.map((criterion, at) => `${at + 1}. ${criterion}`),
      ].map((line) => brief(line, 600)),
      source: `foreman show ${shellWord(view.id)}`,
    }));
}

function unreadEvents(root: string, robot: string): string[] {
  try {
    return takeMessages(root, robot, noticesOf(root, robot, ["inbox"]), { dryRun: true }).map(
      ({ type, task, from, detail }) =>
        `${[type, task, from && `from ${from}`].filter(Boolean).join(" ")}${detail ? `: ${detail}` : ""}`,
    );
  } catch (error) {
    return [asFailure(error).message];
  }
}

function describe({ id, detail }: Pending): string {
  return `${id} ${detail}`;
}

function rolesText(roles: Actor["roles"]): string {
  return roles.join(" and ") || "no role";
}

function listed(title: string, priority: number, items: readonly string[], source: string): Section {
  const lines = items.map((item) => `- ${brief(item, 300)}`);
  return { name: title.toLowerCase(), priority, heading: `${title}:`, lines, limit: 2500, source };
}
