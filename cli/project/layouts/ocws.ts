import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { unlessSystemError } from "../../system/errors";
import { existsIn } from "../../system/files";
import { ancestors } from "../../system/git";

export const { system: SYSTEM, projects: PROJECTS, robots: ROBOTS } = MARKERS.board;

/** The OCWS workspace that a folder is in. Two of its three folders are enough, since git stores no empty folder. */
export function findOcwsRoot(folder: string): string | undefined {
  return ancestors(folder).find(
    (each) => [SYSTEM, PROJECTS, ROBOTS].filter((name) => existsIn(each, name)).length >= 2,
  );
}

/** The first "current state" field of a project.md, and its value. Start-up is too short to parse the whole file. */
const PROJECT_STATE = /^[-*\s]*(?:当前状态|status|state)[*\s]*[:：][*\s`"']*(\S*)/im;

/** Whether the project.md in this folder says that the project is archived. */
export function isArchivedProject(folder: string): boolean {
  const text = unlessSystemError(() => fs.readFileSync(path.join(folder, "project.md"), "utf8")) ?? "";
  return /^(archived|已归档)/i.test(PROJECT_STATE.exec(text)?.[1] ?? "");
}
