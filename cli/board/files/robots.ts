import path from "node:path";
import { ROBOTS, SYSTEM } from "../../project/layouts/ocws";
import { projectAt } from "../../project/project";
import { Failure } from "../../system/errors";
import { readText, subfolders } from "../../system/files";
import { parseJson } from "../../system/json";
import { readMarkdown } from "../../system/markdown/file";
import { closest } from "../../system/text";
import { type Actor, ROLES, type Role } from "./rules";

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

export function robotsIn(root: string): string[] {
  return subfolders(path.join(root, ROBOTS)).filter((name) => !name.startsWith("."));
}

export function robotFolder(root: string, name: string): string {
  return path.join(root, ROBOTS, name);
}

function rolesIn(text: string): Role[] {
  return ROLES.filter((role) => ROLE_NAMES[role].test(text));
}

/** The roles that are declared for a robot, or else those in its name. */
export function rolesOf(root: string, name: string): Role[] {
  return declaredRoles(root, name) ?? rolesIn(name);
}

/** From the role field of its profile, which may be in either of two places, or else from the settings. */
export function declaredRoles(root: string, name: string): Role[] | undefined {
  const files = [path.join(robotFolder(root, name), "profile.md"), path.join(root, SYSTEM, "robots", `${name}.md`)];
  const declared =
    files.map((file) => readMarkdown(file)?.list(ROLE_LABELS)[0]).find(Boolean) ?? configuredRole(root, name);
  return declared === undefined ? undefined : rolesIn(declared);
}

/** `robot-` may be left off the name. */
export function requireRobot(root: string, given: string): string {
  const robots = robotsIn(root);
  const name = [given, `robot-${given}`].find((each) => robots.includes(each));
  if (name) return name;
  const near = closest(given, robots);
  const remedy = near ? `Did you mean ${near}?` : "Add it: foreman team add robot-<name> --role <role>";
  throw new Failure("invalid", `There is no robot "${given}" in ${ROBOTS}/.`, remedy);
}

export function actorOf(root: string, agent: string | undefined): Actor {
  const name = agent && requireRobot(root, agent);
  return { name, roles: name ? rolesOf(root, name) : ROLES };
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
