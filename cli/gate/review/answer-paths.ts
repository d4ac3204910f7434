import path from "node:path";
import { pathFrom } from "../../system/paths";
import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";
import type { Citation, Expectation } from "./answer";

/**
 * Reads the paths in an answer. A reviewer may start one in its own folder, or at the repository's top as the diff does.
 * The judged tree shows which is meant. The copy is never asked, because a reviewer could have made a citation true there.
 */
export function answerPaths(change: Change, copy: string, prefix: string): Pick<Expectation, "locate" | "place"> {
  const blobs = new Map(change.entries("tree").map((entry) => [entry.path, entry.id]));
  const changed = new Set(change.files.map((file) => file.path));

  /** What a path may mean, from the repository's top. The first is in the reviewer's own folder. */
  const meanings = (given: string): [string, ...string[]] => {
    const named = given.replaceAll("\\", "/");
    if (path.isAbsolute(named)) return [pathFrom(copy, named)];
    return [path.posix.join(prefix, named), path.posix.normalize(named)];
  };
  const lineCount = (id: string): number =>
    readBlobs(change.repository, [id]).get(id)?.toString("latin1").replace(/\n$/, "").split("\n").length ?? 0;
  const exists = ({ path: file, line }: Citation): boolean => {
    const id = blobs.get(file);
    return id !== undefined && (line === null || (line >= 0 && line <= lineCount(id)));
  };
  const missingFolders = (file: string): number => {
    const folder = path.posix.dirname(file);
    const isThere = folder === "." || [...blobs.keys()].some((each) => each.startsWith(`${folder}/`));
    return isThere || folder === file ? 0 : 1 + missingFolders(folder);
  };

  return {
    locate: ({ path: cited, line }) => {
      const found = meanings(cited).filter((file) => exists({ path: file, line }));
      const file = found.find((each) => changed.has(each)) ?? found[0];
      return file === undefined ? undefined : { path: file, line: line || null };
    },
    place: (given) => {
      const [own, fromTop = own] = meanings(given);
      return fromTop.startsWith(prefix) && missingFolders(fromTop) < missingFolders(own) ? fromTop : own;
    },
  };
}
