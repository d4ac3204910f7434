import MARKERS from "../../../plugin/layouts.json";
import { existsIn } from "../../system/files";
import { ancestors } from "../../system/git";

export const { system: SYSTEM, projects: PROJECTS, robots: ROBOTS } = MARKERS.board;

/** The OCWS workspace that a folder is in. Two of its three folders are enough, since git stores no empty folder. */
export function findOcwsRoot(folder: string): string | undefined {
  return ancestors(folder).find(
    (each) => [SYSTEM, PROJECTS, ROBOTS].filter((name) => existsIn(each, name)).length >= 2,
  );
}
