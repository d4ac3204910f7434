import fs from "node:fs";
import path from "node:path";
import notice from "../../ai-template/ocws/notice.md?raw";
import profile from "../../ai-template/ocws/profile.md?raw";
import project from "../../ai-template/ocws/project.md?raw";
import result from "../../ai-template/ocws/result.md?raw";
import robots from "../../ai-template/ocws/robots.md?raw";
import rules from "../../ai-template/ocws/rules.md?raw";
import task from "../../ai-template/ocws/task.md?raw";
import { findOcwsRoot, PROJECTS, ROBOTS, SYSTEM } from "../project/layouts/ocws";
import { foldersOfProject, projectsNamed, projectsOf } from "../project/projects";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { listFolder, readText, writeFile } from "../system/files";
import { editMarkdown } from "../system/markdown/file";
import { Markdown } from "../system/markdown/markdown";
import { pathFrom } from "../system/paths";
import { fill } from "../system/text";
import type { NewProject } from "../workstreams/project";
import { createProject } from "./files/create";
import { TRAYS } from "./files/notice";
import { actorOf, declaredRoles, isRemoved, ROLE_LABELS, robotFolder } from "./files/robots";
import type { Role } from "./files/rules";

/** Adds only what is missing. A workspace that has rules or templates of its own does not get foreman's. */
export function initBoard({ cwd }: Session): { root: string; layout: "ocws"; written: string[] } {
  const root = findOcwsRoot(cwd) ?? cwd;
  const files = Object.entries({
    [`${SYSTEM}/rules/workflow.md`]: rules,
    [`${SYSTEM}/templates/task.md`]: task,
    [`${SYSTEM}/templates/project.md`]: project,
    [`${SYSTEM}/templates/notice.md`]: notice,
    [`${SYSTEM}/templates/result.md`]: result,
    [`${SYSTEM}/robots/README.md`]: robots,
    [`${PROJECTS}/.gitkeep`]: "",
    [`${ROBOTS}/.gitkeep`]: "",
  }).filter(([name]) => listFolder(path.dirname(path.join(root, name))).length === 0);
  const ignore = readText(path.join(root, ".gitignore")) ?? { text: "", bom: false };
  const isIgnored = /^(\*\*\/)?infra\.md\r?$/m.test(ignore.text);
  if (!isIgnored)
    writeFile(path.join(root, ".gitignore"), { ...ignore, text: new Markdown(ignore.text).append(["infra.md"]).text });
  for (const [name, text] of files) writeFile(path.join(root, name), text);
  return { root, layout: "ocws", written: [...files.map(([name]) => name), ...(isIgnored ? [] : [".gitignore"])] };
}

/** `joins` is the folder of a project of workstreams with the same name, whose tasks the new folder holds. */
export function newProject(root: string, { agent }: Session, slug: string): NewProject & { joins?: string } {
  const name = createProject(root, actorOf(root, agent), slug);
  const folder = `${PROJECTS}/${name}`;
  const written = ["project.md", "infra.md", ".gitignore"].map((file) => `${folder}/${file}`);
  const all = projectsOf(root);
  const [first, second] = projectsNamed(all, name).flatMap((each) => foldersOfProject(all, each));
  const joins = first && second && (pathFrom(root, first.folder) || ".");
  return { root, project: name, path: folder, written, joins };
}

/**
 * Gives a robot its folders and its profile. For one that exists, it adds only what is missing. The role of a robot
 * changes only when it comes back after `team remove`.
 */
export function addRobot(root: string, name: string, wanted: Role | undefined): void {
  const declared = declaredRoles(root, name) ?? [];
  const isNewRole = wanted !== undefined && !declared.includes(wanted);
  if (isNewRole && declared.length > 0 && !isRemoved(root, name)) {
    const remedy = `To change that: foreman team remove ${name}, and then add it with the new role.`;
    throw new Failure("invalid", `${name} is already the ${declared.join(" and ")}.`, remedy);
  }
  for (const tray of [...TRAYS, "cache"]) fs.mkdirSync(path.join(robotFolder(root, name), tray), { recursive: true });
  // A role that is declared elsewhere is not copied, so that it is stored in one place.
  writeProfile(root, name, isNewRole ? [wanted] : undefined);
}

/** Writes a robot's profile if it has none, and puts the roles in it if they are given. */
export function writeProfile(root: string, name: string, roles: readonly Role[] | undefined): void {
  const role = roles && (roles.join(" and ") || "no role");
  editMarkdown(path.join(robotFolder(root, name), "profile.md"), (before) => {
    if (before.text === "")
      return new Markdown(fill(profile, { robot: name, role: role ?? "" }).replace(role ? "" : /- role: .*\n\n/, ""));
    return role ? (before.setFirstLine(ROLE_LABELS, role) ?? before.append(["", `- role: ${role}`])) : before;
  });
}
