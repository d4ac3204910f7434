import fs from "node:fs";
import path from "node:path";
import type { Member, Team } from "../../project/members";
import { unlessMissing } from "../../system/errors";
import { listFolder } from "../../system/files";
import { pathFrom, staysWithin } from "../../system/paths";

const HOUR = 3_600_000;
const GLOB = /[*?[{]/;

export function writersOf({ members }: Team, file: string): Member[] {
  return members.filter(({ writes }) => writes.some((each) => overlap(each, file)));
}

/** A member that owns no file is judged by its logs. */
export function outputsOf(root: string, { writes, folder }: Member): string[] {
  return writes.length > 0 ? writes : [pathFrom(root, path.join(folder, "memory"))];
}

/** Whether two paths or globs are the same, or one covers the other. */
export function overlap(one: string, other: string): boolean {
  return covers(one, other) || covers(other, one);
}

/** Whether a file is the one that is listed, lies in that folder, or matches that glob. */
export function covers(listed: string, file: string): boolean {
  const [wanted = "", name = ""] = [listed, file].map((each) => path.posix.join(".", each, "."));
  if (wanted === "." || `${name}/`.startsWith(`${wanted}/`)) return true;
  return GLOB.test(wanted) && loadPicomatch().isMatch(name, [wanted, `${wanted}/**`], { dot: true });
}

/** The time of the newest file that is not empty, at or below any of these paths. */
export function lastWritten(root: string, paths: readonly string[]): number | undefined {
  const times = (file: string, stat: typeof fs.statSync): number[] => {
    const isListed = (): boolean => paths.some((each) => covers(each, pathFrom(root, file)));
    const found = unlessMissing(() => stat(file));
    if (!found?.isDirectory()) return found?.isFile() && found.size > 0 && isListed() ? [found.mtimeMs] : [];
    const names = listFolder(file).filter((name) => !name.startsWith("."));
    return names.flatMap((name) => times(path.join(file, name), fs.lstatSync));
  };
  const starts = paths.map((each) => (GLOB.test(each) ? loadPicomatch().scan(each).base : each));
  const inside = starts.filter((each) => staysWithin(root, each));
  const all = inside.flatMap((each) => times(path.resolve(root, each), fs.statSync));
  return all.length > 0 ? all.reduce((a, b) => Math.max(a, b)) : undefined;
}

export function ago(moment: number): string {
  const hours = Math.max(0, Date.now() - moment) / HOUR;
  if (hours < 2) return `${Math.floor(hours * 60)} min ago`;
  return hours < 72 ? `${Math.floor(hours)} h ago` : `${Math.floor(hours / 24)} days ago`;
}

/** Most teams use no glob, so the library is loaded on use. */
function loadPicomatch(): typeof import("picomatch") {
  return require("picomatch");
}
