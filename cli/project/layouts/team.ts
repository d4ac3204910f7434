import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { existsIn, subfolders } from "../../system/files";
import { ancestors, ancestorsInRepository } from "../../system/git";
import { findOcwsRoot, ROBOTS, robotsIn } from "./ocws";

const { soul: SOUL, user: USER } = MARKERS.team;
export const SHARED = MARKERS.team.shared;
export const FEEDBACK_LOG = `${SHARED}/FEEDBACK-LOG.md`;
/** `team remove` leaves this file in a member's folders, and `team add` takes it away. */
export const REMOVED = "REMOVED.md";

/** Whether any agent has a SOUL.md here. A project that only uses `remember` has a feedback log, but no agents. */
export function hasAgents(root: string): boolean {
  return (
    existsIn(root, SOUL) ||
    subfolders(path.join(root, "agents")).some((name) => existsIn(root, `agents/${name}/${SOUL}`))
  );
}

/** The folders of the agents below a root, as paths from it. */
export function agentFolders(root: string): string[] {
  const agents = subfolders(path.join(root, "agents")).map((name) => `agents/${name}`);
  const workspaces = subfolders(root).filter((name) => name.startsWith("workspace-"));
  const robots = robotsIn(root).map((name) => `${ROBOTS}/${name}`);
  return [...agents, ...workspaces, ...robots].filter((folder) => existsIn(root, `${folder}/${SOUL}`));
}

/** The nearest team's workspace that a folder is in. An OCWS workspace is a team of robots. */
export function findTeamRoot(folder: string): string | undefined {
  const [agents, robots] = [findAgentsRoot(folder), findOcwsRoot(folder)];
  // A robot's folder may have all the files that mark a team, but it is a member's.
  if (robots && agents && path.dirname(agents) === path.join(robots, ROBOTS)) return robots;
  return (robots?.length ?? 0) > (agents?.length ?? 0) ? robots : agents;
}

/** A member's own folder has a SOUL.md too, so the search continues above it. */
function findAgentsRoot(folder: string): string | undefined {
  const all = ancestors(folder);
  const isRoot = (each: string): boolean =>
    existsIn(each, FEEDBACK_LOG) || (existsIn(each, USER) && existsIn(each, "AGENTS.md")) || hasAgents(each);

  const member = all.findIndex((each) => path.basename(path.dirname(each)) === "agents" && existsIn(each, SOUL));
  if (member >= 0) return all[member + 2];
  const nearest = ancestorsInRepository(folder).find(isRoot);
  const parent = nearest && path.basename(nearest).startsWith("workspace-") ? path.dirname(nearest) : undefined;
  return parent && isRoot(parent) ? parent : nearest;
}
