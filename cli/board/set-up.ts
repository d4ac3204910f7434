import fs from "node:fs";
import path from "node:path";
import profile from "../../ai-template/ocws/profile.md?raw";
import project from "../../ai-template/ocws/project.md?raw";
import rules from "../../ai-template/ocws/rules.md?raw";
import task from "../../ai-template/ocws/task.md?raw";
import { findOcwsRoot, PROJECTS, ROBOTS, SYSTEM } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { listFolder, readText, writeFile } from "../system/files";
import { editMarkdown } from "../system/markdown/file";
import { Markdown } from "../system/markdown/markdown";
import { fill } from "../system/text";
import type { NewProject } from "../workstreams/project";
import { requireBoard } from "./choose";
import { createProject, requireSlug, requireSponsor } from "./files/create";
import { TRAYS } from "./files/notice";
import { actorOf, declaredRoles, ROLE_LABELS, robotFolder } from "./files/robots";
import { ROLES, type Role } from "./files/rules";

/** Adds only what is missing. A workspace that has rules or templates of its own does not get foreman's. */
export function initBoard({ cwd }: Session): { root: string; layout: "ocws"; written: string[] } {
  const root = findOcwsRoot(cwd) ?? cwd;
  const files = Object.entries({
    [`${SYSTEM}/rules/workflow.md`]: rules,
    [`${SYSTEM}/templates/task.md`]: task,
    [`${SYSTEM}/templates/project.md`]: project,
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

export function newProject(root: string, { agent }: Session, slug: string): NewProject {
  const name = createProject(root, actorOf(root, agent), slug);
  const folder = `${PROJECTS}/${name}`;
  const written = ["project.md", "infra.md", ".gitignore"].map((file) => `${folder}/${file}`);
  return { root, project: name, path: folder, written };
}

/** For a robot that exists, it adds only what is missing. It never changes a role. */
export function addRobot(
  { cwd, agent }: Session,
  given: string,
  wanted: string | undefined,
): { name: string; roles: Role[]; path: string } {
  const root = requireBoard(cwd);
  requireSponsor(root, actorOf(root, agent), "adding a robot");
  const slug = given.replace(/^robot-/, "");
  requireSlug(slug, "robot-");
  const name = `robot-${slug}`;
  const declared = declaredRoles(root, name) ?? [];
  const role = ROLES.find((each) => each === (wanted ?? declared[0]));
  if (!role) {
    const message = wanted ? `There is no role "${wanted}".` : `${name} needs a role.`;
    throw new Failure("invalid", message, `Give --role one of: ${ROLES.join(", ")}.`);
  }
  if (declared.length > 0 && !declared.includes(role))
    throw new Failure("invalid", `${name} is already the ${declared.join(" and ")}.`, "To change that, edit its role.");

  const home = robotFolder(root, name);
  for (const tray of [...TRAYS, "cache"]) fs.mkdirSync(path.join(home, tray), { recursive: true });
  editMarkdown(path.join(home, "profile.md"), (before) => {
    // A role that is declared elsewhere is not copied, so that it is stored in one place.
    const text = fill(profile, { robot: name, role }).replace(declared.length > 0 ? /- role: .*\n\n/ : "", "");
    if (before.text === "") return new Markdown(text);
    return declared.length > 0 ? before : (before.set(ROLE_LABELS, role) ?? before.append(["", `- role: ${role}`]));
  });
  return { name, roles: declared.length > 0 ? declared : [role], path: `${ROBOTS}/${name}` };
}
