import fs from "node:fs";
import path from "node:path";
import { Failure } from "../system/errors";
import { subfolders } from "../system/files";
import { readMarkdown } from "../system/markdown/file";
import { realPath, staysWithin } from "../system/paths";
import { closest } from "../system/text";
import { type Config, readConfig } from "./config";
import { ROBOTS } from "./layouts/ocws";
import { findTeamRoot } from "./layouts/team";
import { projectAt } from "./project";

/** What OpenClaw calls the agent whose files are at a workspace's root. */
export const LEAD = "main";
/** "Name" in an IDENTITY.md, in English and in Chinese. */
export const NAME_LABELS = ["Name", "名字", "名称"];

export interface Member {
  name: string;
  /** Where its SOUL.md and memory are. The lead's is the team's root. */
  folder: string;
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

/** Members are found by their folders, and the config adds what each does. */
export function teamAt(root: string): Team {
  const config = readConfig(projectAt(root));
  const under = (parent: string, prefix = ""): [string, string][] =>
    subfolders(path.join(root, parent))
      .filter((name) => name.startsWith(prefix) && !name.startsWith("."))
      .map((name) => [name.slice(prefix.length), path.join(root, parent, name)]);
  const folders = new Map<string, string>([
    ...Object.keys(config.team).map((name): [string, string] => [name, path.join(root, "agents", path.basename(name))]),
    ...under("", "workspace-"),
    ...under(ROBOTS),
    ...under("agents"),
  ]);
  if (fs.existsSync(path.join(root, "SOUL.md")) && !fs.existsSync(folders.get(LEAD) ?? "")) folders.set(LEAD, root);
  const members = [...folders].map(([name, folder]): Member => {
    const { role, writes = [], reads = [], schedule } = config.team[name] ?? {};
    return { name, folder, role, writes, reads, schedule };
  });
  return { root, config, members };
}

/** By its folder's name, or else by the name in its IDENTITY.md. */
export function findMember({ members }: Team, given: string): Member | undefined {
  const wanted = given.toLowerCase();
  const hasThatIdentity = ({ folder }: Member): boolean =>
    readMarkdown(path.join(folder, "IDENTITY.md"))?.value(NAME_LABELS)?.toLowerCase() === wanted;
  return (
    members.find(({ name }) => name === given) ??
    members.find(({ name }) => [wanted, `robot-${wanted}`].includes(name.toLowerCase())) ??
    members.find(hasThatIdentity)
  );
}

export function requireMember(team: Team, given: string): Member {
  const member = findMember(team, given);
  if (member) return member;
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
  return team.members.find(({ folder }) =>
    folder === team.root ? folder === workspace : staysWithin(realPath(folder), workspace ?? cwd),
  );
}
