import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { subfolders } from "../../system/files";
import { ancestors } from "../../system/git";
import { findOcwsRoot } from "./ocws";

const { soul: SOUL, user: USER } = MARKERS.team;
export const SHARED = MARKERS.team.shared;
export const FEEDBACK_LOG = `${SHARED}/FEEDBACK-LOG.md`;

const has = (parent: string, name: string): boolean => fs.existsSync(path.join(parent, name));

/** Whether any agent has a SOUL.md here. A project that only uses `remember` has a feedback log, but no agents. */
export function hasAgents(root: string): boolean {
  return has(root, SOUL) || subfolders(path.join(root, "agents")).some((name) => has(root, `agents/${name}/${SOUL}`));
}

/** The folders of the agents below a root, as paths from it. */
export function agentFolders(root: string): string[] {
  const agents = subfolders(path.join(root, "agents")).map((name) => `agents/${name}`);
  const workspaces = subfolders(root).filter((name) => name.startsWith("workspace-"));
  return [...agents, ...workspaces].filter((folder) => has(root, `${folder}/${SOUL}`));
}

/** The nearest team's workspace that a folder is in. An OCWS workspace is a team of robots. */
export function findTeamRoot(folder: string): string | undefined {
  const [agents, robots] = [findAgentsRoot(folder), findOcwsRoot(folder)];
  return (robots?.length ?? 0) > (agents?.length ?? 0) ? robots : agents;
}

/** A member's own folder has a SOUL.md too, so the search goes on above it. */
function findAgentsRoot(folder: string): string | undefined {
  const all = ancestors(folder);
  const isRoot = (each: string): boolean =>
    has(each, FEEDBACK_LOG) || (has(each, USER) && has(each, "AGENTS.md")) || hasAgents(each);

  const member = all.findIndex((each) => path.basename(path.dirname(each)) === "agents" && has(each, SOUL));
  if (member >= 0) return all[member + 2];
  const near = all.slice(0, all.findIndex((each) => has(each, ".git")) + 1 || undefined);
  const nearest = near.find(isRoot);
  const parent = nearest && path.basename(nearest).startsWith("workspace-") ? path.dirname(nearest) : undefined;
  return parent && isRoot(parent) ? parent : nearest;
}
