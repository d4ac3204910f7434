import type { ContextPart, ContextRequest, Section } from "../project/context";
import { ROBOTS, robotsIn } from "../project/layouts/ocws";
import { callingMember, teamAt } from "../project/members";
import { asFailure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { brief, clip, shellWord } from "../system/text";
import { boardFor } from "./choose";
import { takeMessages } from "./files/events";
import { TASK } from "./files/labels";
import { noticesOf } from "./files/notice";
import { rootOf } from "./files/place";
import { outputPath, resultOf } from "./files/result";
import { actorOf, isRemoved, rolesOf } from "./files/robots";
import { type Actor, MOVES } from "./files/rules";
import type { Task } from "./files/task";
import { type BoardView, describeBoard, mayMakeMove, nextCommand, type Pending, pendingIn, viewBoard } from "./view";

/** A robot gets its own tasks and events. The owner gets the whole board. */
export async function contextPart(root: string, { session, hasOverview }: ContextRequest): Promise<ContextPart> {
  if (hasOverview) return { sections: ownerSections(root) };
  const member = callingMember(teamAt(root), session);
  if (member && member.robot === undefined) return { sections: [] };
  const isForBoard = boardFor(session.with({ agent: member?.robot ?? session.agent }), undefined) !== undefined;
  // If there is also a feature list, the name may be that of a claim's holder, and not of a robot.
  const caller = actorOf(root, member?.robot ?? (isForBoard ? session.agent : undefined));
  const actor = caller.name && member ? { ...caller, calledAs: member.name } : caller;
  const board = viewBoard(root);
  const pending = pendingIn(board);
  const summary = `OCWS board: ${describeBoard(board.views)}.`;
  const sections: Section[] = [
    { name: "board", priority: 0, lines: [summary, ...introduction(actor, member?.name)], source: "foreman status" },
    listSection("Tasks that cannot be read", 3, board.unreadable, "foreman doctor"),
  ];
  if (actor.name === undefined) {
    sections.push(robotsSection(root), pendingSection("Open", pending));
  } else {
    const mine = pending.filter((each) => mayMakeMove(actor, each));
    const waiting = mine.filter(({ move }) => move !== "submit");
    const events = listSection("Unread events", 4, unreadEvents(root, actor.name), `${ROBOTS}/${actor.name}/inbox/`);
    sections.push(...inProgress(board, mine), pendingSection("Waiting for you", waiting), { ...events, keep: "last" });
    // The list's part names the next step.
    if (!isForBoard && mine.length === 0) return { sections };
  }
  return { sections, closing: clip(`Next: ${nextCommand(actor, pending)}`, 200) };
}

/** The overview already has the tasks. */
function ownerSections(root: string): Section[] {
  const lines = introduction(actorOf(root, undefined));
  return [{ name: "board", priority: 1, lines, source: "foreman playbook role" }, robotsSection(root)];
}

function robotsSection(root: string): Section {
  const robots = robotsIn(root)
    .filter((name) => !isRemoved(root, name))
    .map((name) => `${name}: ${rolesText(rolesOf(root, name))}`);
  return listSection("Robots", 1, robots, `${ROBOTS}/`);
}

function introduction({ name, roles }: Actor, member = name): string[] {
  const rules = "`foreman playbook role` has the rules. Never print a project's infra.md.";
  if (name === undefined)
    return [`With no --as you are the owner, in any role. A robot runs \`foreman context --as <name>\`. ${rules}`];
  const moves = Object.values(MOVES).filter(({ by }) => by.some((role) => roles.includes(role)));
  const verbs = [...(roles.includes("sponsor") ? ["add"] : []), ...moves.map(({ command }) => command)];
  const who = member === name ? `You are ${name}` : `On the board, whose files call you ${name}, your role is`;
  return [`${who}: ${rolesText(roles)}. Your moves, each with --as ${member}: ${verbs.join(", ") || "none"}.`, rules];
}

function inProgress({ entries }: BoardView, mine: readonly Pending[]): Section[] {
  const held = new Set(mine.flatMap(({ id, move }) => (move === "submit" ? id : [])));
  return entries
    .filter(({ task }) => held.has(task.id))
    .map(({ task, view }) => ({
      name: "your task",
      priority: 1,
      heading: brief(
        `Your task: ${view.id}${view.attempt ? `, attempt ${view.attempt}` : ""}: ${view.description}`,
        300,
      ),
      lines: [
        whereToWork(task),
        ...task.file
          .list(TASK.goal)
          .filter((goal) => goal !== view.description)
          .slice(0, 5),
        ...view.acceptance.map((criterion, at) => `${at + 1}. ${criterion}`),
      ].map((line) => brief(line, 600)),
      source: `foreman show ${shellWord(view.id)}`,
    }));
}

function whereToWork(task: Task): string {
  const root = rootOf(task);
  const read = task.source ? pathFrom(root, task.source) : "task.md and input/";
  const output = resultOf(root, task) ? outputPath(root, task) : "output/";
  return `Its folder is ${pathFrom(root, task.folder)}/. Read ${read}, and deliver in ${output}.`;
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

function pendingSection(title: string, pending: readonly Pending[]): Section {
  const items = pending.map(({ id, detail }) => `${id} ${detail}`);
  return listSection(title, 2, items, "foreman list");
}

function rolesText(roles: Actor["roles"]): string {
  return roles.join(" and ") || "no role";
}

function listSection(title: string, priority: number, items: readonly string[], source: string): Section {
  const lines = items.map((item) => `- ${brief(item, 300)}`);
  return { name: title.toLowerCase(), priority, heading: `${title}:`, lines, limit: 2500, source };
}
