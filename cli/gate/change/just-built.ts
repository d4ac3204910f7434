import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { unlessMissing } from "../../system/errors";
import type { Repository } from "../../system/git";

/** Past these, git builds the tree about as quickly as we could tell that it need not. */
const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;

/** All that a snapshot's tree is made from. */
interface Makings {
  /** The index file that it starts from. */
  index: string;
  /** The files that are read from disk, since they differ from that index. */
  changed: readonly string[];
  dropped: readonly string[];
}

const lastBuilt = new Map<string, { print: string | undefined; tree: string }>();

/** A gate looks at the working tree again after each step, and nearly always finds it as it was. */
export function unlessJustBuilt(repository: Repository, makings: Makings, build: () => string): string {
  const print = printOf(repository.top, makings);
  const last = lastBuilt.get(repository.top);
  if (print !== undefined && last?.print === print && isStillThere(repository, last.tree)) return last.tree;
  const tree = build();
  lastBuilt.set(repository.top, { print, tree });
  return tree;
}

/** `undefined` where a file is anything but small and plain, or gone. */
function printOf(top: string, { index, changed, dropped }: Makings): string | undefined {
  if (changed.length > MAX_FILES) return undefined;
  const files = changed.map((name) => {
    const file = path.join(top, name);
    const stats = unlessMissing(() => fs.lstatSync(file));
    // A name that is not UTF-8 cannot be looked up from here, and would seem to be gone.
    if (!stats) return name.includes("\ufffd") ? undefined : [name];
    const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readable(file) : undefined;
    return bytes && [name, stats.mode, stats.ctimeMs, digest(bytes)];
  });
  return files.includes(undefined) ? undefined : digest([digest(readable(index) ?? null), files, dropped]);
}

/** What is wrong with a file is for git to say, when it builds the tree. */
function readable(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

/** Nothing refers to a snapshot, so `git gc` may have taken it. */
function isStillThere({ commonDir }: Repository, tree: string): boolean {
  return fs.existsSync(path.join(commonDir, "objects", tree.slice(0, 2), tree.slice(2)));
}
