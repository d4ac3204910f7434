import fs from "node:fs";
import path from "node:path";
import { ancestors } from "../../system/git";

export const SYSTEM = "00-system";
export const PROJECTS = "10-projects";
export const ROBOTS = "20-robots";

/** The OCWS workspace that a folder is in. Any two of its three folders mark it, since git keeps no empty one. */
export function findOcwsRoot(folder: string): string | undefined {
  const marks = (each: string): string[] =>
    [SYSTEM, PROJECTS, ROBOTS].filter((name) => fs.existsSync(path.join(each, name)));
  return ancestors(folder).find((each) => marks(each).length >= 2);
}
