import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { unlessSystemError } from "../../system/errors";
import { existsIn, subfolders } from "../../system/files";
import { ancestors } from "../../system/git";

export const { system: SYSTEM, projects: PROJECTS, robots: ROBOTS } = MARKERS.board;

/** The OCWS workspace that a folder is in. Two of its three folders are enough, since git stores no empty folder. */
export function findOcwsRoot(folder: string): string | undefined {
  return ancestors(folder).find(
    (each) => [SYSTEM, PROJECTS, ROBOTS].filter((name) => existsIn(each, name)).length >= 2,
  );
}

/** The first "current state" field of a project.md, and its value. Start-up is too short to parse the whole file. */
const PROJECT_STATE = /^[-*\s]*(?:当前状态|status)[*\s]*[:：][*\s`"']*(\S*)/im;

/** Whether the project.md in this folder says that the project is archived. */
export function isArchivedProject(folder: string): boolean {
  const text = unlessSystemError(() => fs.readFileSync(path.join(folder, "project.md"), "utf8")) ?? "";
  return /^(archived|已归档)/i.test(PROJECT_STATE.exec(text)?.[1] ?? "");
}

export function robotsIn(root: string): string[] {
  return subfolders(path.join(root, ROBOTS)).filter((name) => !name.startsWith("."));
}

/** What the names of one agent have in common: `kelly`, for both `Kelly` and `robot-kelly`. */
export function shortName(name: string): string {
  const plain = name.normalize("NFC").toLowerCase();
  return plain.replace(/[\s_.]+/g, "-").replace(/^robot-/, "");
}

/** A caller's name on the board, if it has one: `robot-kelly`, for `kelly` too. */
export function robotOf(root: string, agent: string): string | undefined {
  const robots = robotsIn(root);
  return (
    [agent, `robot-${agent}`].find((name) => robots.includes(name)) ??
    robots.find((name) => shortName(name) === shortName(agent))
  );
}

/** The name that people know a robot by: that of its folder in agents/, if it has one. */
export function ownNameOf(folder: string, robot: string): string {
  const root = findOcwsRoot(folder);
  const name = shortName(robot);
  return root && existsIn(root, `agents/${name}`) && robotOf(root, name) === robot ? name : robot;
}

/** Whether `given` is a folder's whole name, its number (`TASK-001`) or its slug. */
export function isNameFor(given: string, name: string): boolean {
  if (!name.includes(given)) return false;
  const [, number, slug] = /^([A-Z]+-\d+)(?:-(.*))?$/.exec(name) ?? [];
  return given === name || given === number || given === slug;
}
