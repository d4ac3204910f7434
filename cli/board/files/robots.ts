import path from "node:path";
import { ROBOTS, robotOf, robotsIn, SYSTEM, shortName } from "../../project/layouts/ocws";
import { REMOVED } from "../../project/layouts/team";
import { findMember, removedFailure, teamAt } from "../../project/members";
import { projectAt } from "../../project/project";
import { Failure } from "../../system/errors";
import { existsIn, readText, writeFile } from "../../system/files";
import { parseJson } from "../../system/json";
import { readMarkdown } from "../../system/markdown/file";
import { closest, shellWord } from "../../system/text";
import { type Actor, ROLES, type Role } from "./rules";

const LAST_WORK = "logs/last-work.md";
/** The Chinese labels mean "role", "role definition" and "current role". */
export const ROLE_LABELS = ["角色", "role", "roles", "角色定位", "当前角色"];
/** Each role's name in English and in Chinese. */
const ROLE_NAMES: Record<Role, RegExp> = {
  sponsor: /sponsor|发起人/i,
  planner: /planner|计划者|规划者/i,
  executor: /executor|执行者/i,
  supervisor: /supervisor|监督者/i,
  auditor: /auditor|审计者/i,
  gatekeeper: /gatekeeper|门禁者/i,
};

export function robotFolder(root: string, name: string): string {
  return path.join(root, ROBOTS, name);
}

function rolesIn(text: string): Role[] {
  return ROLES.filter((role) => ROLE_NAMES[role].test(text));
}

/** The role that a text names, if the text is only that name. Any other text describes a member. */
export function roleNamed(text: string): Role | undefined {
  return ROLES.find((role) => ROLE_NAMES[role].exec(text)?.[0] === text);
}

export function isRemoved(root: string, name: string): boolean {
  return existsIn(robotFolder(root, name), REMOVED);
}

/** The roles that are declared for a robot, or else those in its name. A removed robot has none. */
export function rolesOf(root: string, name: string): Role[] {
  return isRemoved(root, name) ? [] : (declaredRoles(root, name) ?? rolesIn(name));
}

/** From the role field of its profile, or else from the settings. */
export function declaredRoles(root: string, name: string): Role[] | undefined {
  const declared = roleInProfile(root, name) ?? configuredRole(root, name);
  return declared === undefined ? undefined : rolesIn(declared);
}

/** The profile may be in either of two places. */
export function roleInProfile(root: string, name: string): string | undefined {
  const files = [path.join(robotFolder(root, name), "profile.md"), path.join(root, SYSTEM, "robots", `${name}.md`)];
  return files.map((file) => readMarkdown(file)?.list(ROLE_LABELS)[0]).find(Boolean);
}

/** The name on the board, for any name of a member. */
export function requireRobot(root: string, given: string): string {
  const found = robotOf(root, given);
  const team = found === undefined ? teamAt(root) : undefined;
  const member = team && findMember({ members: [...team.members, ...team.removed] }, given);
  const name = found ?? member?.robot;
  if (name ? isRemoved(root, name) : member && team?.removed.includes(member)) throw removedFailure(given);
  if (name) return name;
  if (member) {
    const remedy = `Give it one: foreman team add ${shellWord(member.name)} --role <role>`;
    throw new Failure("invalid", `${member.name} has no role on the board.`, remedy);
  }
  const near = closest(given, robotsIn(root)) ?? closest(given, robotsIn(root).map(shortName));
  const remedy = near ? `Did you mean ${near}?` : "Add it: foreman team add <name> --role <role>";
  throw new Failure("invalid", `There is no robot "${given}" in ${ROBOTS}/.`, remedy);
}

export function actorOf(root: string, agent: string | undefined): Actor {
  const name = agent && requireRobot(root, agent);
  return { name, roles: name ? rolesOf(root, name) : ROLES, ...(name !== agent && { calledAs: agent }) };
}

/** Notes that a robot has just worked. A task's own files say so too, but finding it there means reading them all. */
export function noteWork(root: string, { name }: Actor, task: string): void {
  if (name) writeFile(path.join(robotFolder(root, name), LAST_WORK), `Last worked on ${task}.\n`);
}

/** The files and folders that change when a robot works. One that moves its notices by hand changes only its trays. */
export function signsOfWork(name: string): string[] {
  return [path.posix.dirname(LAST_WORK), "done", "failed"].map((each) => `${ROBOTS}/${name}/${each}`);
}

/** A member's role in the settings. Only this key is read, so that a mistake in another does not stop a robot. */
function configuredRole(root: string, member: string): string | undefined {
  const { file, name } = projectAt(root).config;
  const content = readText(file, name);
  const config = (content && parseJson(content.text, name)) as
    | { team?: Record<string, { role?: unknown }> }
    | undefined;
  const role = config?.team?.[member]?.role;
  return typeof role === "string" ? role : undefined;
}
