import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../../plugin/layouts.json";
import { ancestors } from "../../system/git";

export const { system: SYSTEM, projects: PROJECTS, robots: ROBOTS } = MARKERS.board;

/** The OCWS workspace that a folder is in. Any two of its three folders mark it, since git keeps no empty one. */
export function findOcwsRoot(folder: string): string | undefined {
  const marks = (each: string): string[] =>
    [SYSTEM, PROJECTS, ROBOTS].filter((name) => fs.existsSync(path.join(each, name)));
  return ancestors(folder).find((each) => marks(each).length >= 2);
}
