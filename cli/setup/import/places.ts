import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../../system/files";

/** The existing paths that match a place, in which `*` stands for any part of a name. */
export function pathsLike(root: string, place: string): string[] {
  const matches = (folder: string, step: string): string[] => {
    const [start = "", end] = step.split("*");
    const isMatch = (name: string): boolean =>
      end === undefined ? name === start : name.startsWith(start) && name.endsWith(end);
    const names = listFolder(path.join(root, folder)).filter(isMatch).sort();
    return names.map((name) => path.posix.join(folder, name));
  };
  const paths = place.split("/").reduce((folders, step) => folders.flatMap((each) => matches(each, step)), [""]);
  return paths.filter((name) => fs.existsSync(path.join(root, name)));
}
