import { requireSponsor } from "../board/files/create";
import { readBoard } from "../board/files/feature";
import { actorOf } from "../board/files/robots";
import type { State } from "../board/files/rules";
import { isInHand } from "../board/files/rules";
import type { Finding } from "../project/findings";
import { shortName } from "../project/layouts/ocws";
import { REMOVED } from "../project/layouts/team";
import { findEvenIfRemoved, foldersOf, type Member, requireMember, requireTeam, type Team } from "../project/members";
import { projectAt } from "../project/project";
import { backlogsBelow } from "../project/projects";
import type { Session } from "../project/session";
import { writeMissing } from "../project/workspace";
import { Failure, unlessFailure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { shellWord } from "../system/text";
import { Claims } from "../tasks/claims";
import { writersOf } from "./files/freshness";

const NOTE = `# {{name}} was removed from the team

Do no work as {{name}}. The files here are kept, and \`foreman team add {{name}}\` undoes the removal.
`;

interface OpenTask {
  id: string;
  state: State;
  /** It waits for its assignee, and not for an auditor or the planner. */
  held: boolean;
}

export interface Removed {
  name: string;
  /** Its folders, where all its files stay. */
  kept: string[];
  /** The tasks that are still assigned to it. */
  tasks: OpenTask[];
  /** The features that it holds, each with the folder of its list, from where the command was run. */
  claims: { feature: string; folder: string }[];
  /** The schedule that it had. A scheduler keeps the job until it is told. */
  schedule: string | null;
  /** The members that read what it wrote. */
  readers: string[];
}

/** Nothing is moved or deleted, so that `team add` can undo it. It may be run again. */
export function removeMember(session: Session, given: string): Removed {
  const team = requireTeam(session.cwd);
  const { root } = team;
  const member = findEvenIfRemoved(team, given) ?? requireMember(team, given);
  const { name, folder, robot, schedule = null } = member;
  if (folder === root) {
    const remedy = `To stop its scheduled runs: foreman team add ${name} --schedule ""`;
    throw new Failure("invalid", `${name} is the lead, whose files are the team's own, so it stays.`, remedy);
  }
  if (robot) requireSponsor(root, actorOf(root, session.agent), "removing a robot");
  const tasks = openTasks(root, member);
  const claims = claimsOf(session, root, member);
  const folders = foldersOf(root, member);
  for (const each of folders) writeMissing(root, each, { [REMOVED]: NOTE }, { name });
  const readers = team.members
    .filter((other) => other !== member)
    .filter(({ reads }) => reads.some((file) => writersOf({ ...team, members: [member] }, file).length > 0))
    .map((reader) => reader.name);
  return { name, kept: folders.map((each) => pathFrom(root, each)), tasks, claims, schedule, readers };
}

/** For `doctor`: the tasks that wait for a member who is gone. */
export function orphanedTasks({ root, removed }: Team): Finding[] {
  return removed.flatMap((member) =>
    openTasks(root, member)
      .filter(({ held }) => held)
      .map(({ id, state }) => ({
        kind: "removed-assignee",
        severity: "warning",
        path: null,
        member: member.name,
        message: `${id} is ${state}, but ${member.name} was removed from the team.`,
        remedy: `Take it back, and then assign it again: foreman release ${shellWord(id)} -r "<why>"`,
      })),
  );
}

function openTasks(root: string, { robot }: Member): OpenTask[] {
  return (robot ? readBoard(root).tasks : [])
    .filter(({ assignee, state }) => assignee === robot && state !== "archived" && state !== "new")
    .map(({ id, state }) => ({ id, state, held: isInHand({ state }) }));
}

/** In every list of the workspace, under either of its names. */
function claimsOf({ cwd }: Session, root: string, { name }: Member): Removed["claims"] {
  return backlogsBelow(root)
    .filter((list) => list.list.file === projectAt(list.root).list.file)
    .flatMap((list) =>
      (unlessFailure(() => new Claims(list).all()) ?? [])
        .filter(({ agent }) => agent !== null && shortName(agent) === shortName(name))
        .map(({ feature }) => ({ feature, folder: pathFrom(cwd, list.root) || "." })),
    );
}
