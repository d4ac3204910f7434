import { findMemoryRoot } from "../project/layouts/memory-files";
import { findOcwsRoot } from "../project/layouts/ocws";
import { agentFolders, hasAgents } from "../project/layouts/team";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { callingMember, LEAD, type Member, requireMember, type Team, teamAt } from "../project/members";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";

/** The team whose memory is used here. A project with no team has one shared memory, at its root. */
export function openMemory({ cwd }: Session): Team {
  const root = findMemoryRoot(cwd) ?? findStreamsRoot(cwd);
  if (!root) {
    const remedy = 'Run `foreman init --layout team`, or `foreman init "<goal>"` for a feature list.';
    throw new Failure("invalid", `There is no team or project in ${cwd} or above it.`, remedy);
  }
  const team = teamAt(root);
  if (isSetUp(team)) return team;
  const lead = { name: LEAD, folder: root, role: undefined, writes: [], reads: [], schedule: undefined };
  return { ...team, members: [lead] };
}

export function isSetUp({ root, config }: Team): boolean {
  const isMarked = hasAgents(root) || findOcwsRoot(root) === root || Object.keys(config.team).length > 0;
  return isMarked || agentFolders(root).length > 0;
}

/** The member that is named, or else the one whose folder the caller is in. */
export function memoryOwner(team: Team, { cwd, agent }: Session): Member {
  if (!isSetUp(team)) return requireMember(team, LEAD);
  if (agent) return requireMember(team, agent);
  const member = callingMember(team, { cwd }) ?? team.members.find(({ folder }) => folder === team.root);
  if (member) return member;
  throw new Failure(
    "invalid",
    "It is not clear whose memory to use.",
    "Add --as NAME. `foreman team list` shows the members.",
  );
}
