import fs from "node:fs";
import path from "node:path";
import { Failure } from "../system/errors";
import { existsIn, subfolders } from "../system/files";
import { readMarkdown } from "../system/markdown/file";
import { realPath, staysWithin } from "../system/paths";
import { closest, shellWord } from "../system/text";
import { type Config, readConfig } from "./config";
import { ROBOTS, robotsIn, shortName } from "./layouts/ocws";
import { findTeamRoot, REMOVED } from "./layouts/team";
import { projectAt } from "./project";

/** What OpenClaw calls the agent whose files are at a workspace's root. */
export const LEAD = "main";
/** "Name" in an IDENTITY.md, in English and in Chinese. */
export const NAME_LABELS = ["Name", "名字", "名称"];

export interface Member {
  name: string;
  /** Where its SOUL.md and memory are. The lead's is the team's root. */
  folder: string;
  /** Its name on the board, which is also that of its folder in 20-robots/. `rolesOf` gives its roles there. */
  robot?: string | undefined;
  /** What it does, in the user's words. */
  role: string | undefined;
  /** Paths from the team's root. */
  writes: string[];
  reads: string[];
  schedule: string | undefined;
}

export interface Team {
  root: string;
  config: Config;
  members: Member[];
  /** Those that `team remove` took off the team. Their files are still theirs. */
  removed: Member[];
}

interface CallerHints {
  /** `--as`, or FOREMAN_AGENT. */
  agent?: string | undefined;
  cwd: string;
  /** The folder that a host keeps for this agent. */
  workspace?: string | undefined;
}

export function requireTeam(folder: string): Team {
  const root = findTeamRoot(folder);
  if (root) return teamAt(root);
  throw new Failure("invalid", `There is no team in ${folder} or above it.`, "Start one: foreman init --layout team");
}

/** Members are found by their folders, and the config adds what each does. An agent and its robot are one member. */
export function teamAt(root: string, config = readConfig(projectAt(root))): Team {
  const under = (parent: string, prefix = ""): [string, string][] =>
    subfolders(path.join(root, parent))
      .filter((name) => name.startsWith(prefix) && !name.startsWith("."))
      .map((name) => [name.slice(prefix.length), path.join(root, parent, name)]);
  const robots = new Set(robotsIn(root));
  const folders = new Map<string, string>([
    ...Object.keys(config.team)
      .filter((name) => !robots.has(name))
      .map((name): [string, string] => [name, path.join(root, "agents", path.basename(name))]),
    ...under("", "workspace-"),
    ...under("agents"),
  ]);
  if (existsIn(root, "SOUL.md") && !fs.existsSync(folders.get(LEAD) ?? "")) folders.set(LEAD, root);

  const member = (name: string, folder: string, robot: string | undefined): Member => {
    const { role, writes = [], reads = [], schedule } = { ...config.team[robot ?? name], ...config.team[name] };
    return { name, folder, robot, role, writes, reads, schedule };
  };
  const agents = [...folders].map(([name, folder]) => {
    const robot = [...robots].find((each) => shortName(each) === shortName(name));
    if (robot === undefined) return member(name, folder, robot);
    robots.delete(robot);
    const other = path.join(root, ROBOTS, robot);
    const livesThere = !existsIn(folder, "SOUL.md") && (existsIn(other, "SOUL.md") || !fs.existsSync(folder));
    return member(name, livesThere ? other : folder, robot);
  });
  const all = [...[...robots].map((robot) => member(robot, path.join(root, ROBOTS, robot), robot)), ...agents];
  const removed = all.filter((each) => foldersOf(root, each).some((home) => home !== root && existsIn(home, REMOVED)));
  return { root, config, members: all.filter((each) => !removed.includes(each)), removed };
}

/** The folders that are a member's own: that of its soul, and then that of its inbox if it is another. */
export function foldersOf(root: string, { name, folder, robot }: Member): string[] {
  if (robot === undefined) return [folder];
  const agent = [path.join(root, "agents", name)].filter((each) => fs.existsSync(each));
  return [...new Set([folder, ...agent, path.join(root, ROBOTS, robot)])];
}

/** By its name, with or without `robot-`, or else by the name in its IDENTITY.md. */
export function findMember({ members }: Pick<Team, "members">, given: string): Member | undefined {
  const hasThatIdentity = ({ folder }: Member): boolean =>
    readMarkdown(path.join(folder, "IDENTITY.md"))?.filledIn(NAME_LABELS)?.toLowerCase() === given.toLowerCase();
  return (
    members.find(({ name, robot }) => name === given || robot === given) ??
    members.find(({ name }) => shortName(name) === shortName(given)) ??
    members.find(hasThatIdentity)
  );
}

export function findEvenIfRemoved(team: Team, given: string): Member | undefined {
  return findMember(team, given) ?? findMember({ members: team.removed }, given);
}

export function removedFailure(name: string): Failure {
  const remedy = `The user can bring it back: foreman team add ${shellWord(name)}`;
  return new Failure("invalid", `${name} was removed from the team.`, remedy);
}

export function requireMember(team: Team, given: string): Member {
  const member = findMember(team, given);
  if (member) return member;
  if (findMember({ members: team.removed }, given)) throw removedFailure(given);
  const near = closest(
    given,
    team.members.map(({ name }) => name),
  );
  const remedy = near
    ? `Did you mean ${near}?`
    : "`foreman team list` shows the members, and `foreman team add` adds one.";
  throw new Failure("invalid", `The team has no member "${given}".`, remedy);
}

/**
 * The caller's member, by name or else by folder. The root means the lead only if a host says so: the user works there
 * too.
 */
export function callingMember(team: Team, { agent, cwd, workspace }: CallerHints): Member | undefined {
  const named = agent === undefined ? undefined : findMember(team, agent);
  if (named || (agent !== undefined && workspace === undefined)) return named;
  const isHere = (folder: string): boolean =>
    folder === team.root ? folder === workspace : staysWithin(realPath(folder), workspace ?? cwd);
  return team.members.find((member) => foldersOf(team.root, member).some(isHere));
}
