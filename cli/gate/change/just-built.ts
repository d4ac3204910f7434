import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { rethrowIfBug, unlessMissing } from "../../system/errors";
import type { Repository } from "../../system/git";
import { hasRawBytes } from "../../system/raw-names";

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

function printOf(top: string, { index, changed, dropped }: Makings): string | undefined {
  if (changed.length > MAX_FILES) return undefined;
  try {
    const files = changed.map((name) => filePrint(top, name));
    return files.includes(undefined) ? undefined : digest([digest(fs.readFileSync(index)), files, dropped]);
  } catch (error) {
    // Whether a file that cannot be read matters is for git to say, as it builds the tree.
    rethrowIfBug(error);
    return undefined;
  }
}

/** `undefined` unless the file is small and plain, or gone. */
function filePrint(top: string, name: string): unknown[] | undefined {
  const file = path.join(top, name);
  const stats = unlessMissing(() => fs.lstatSync(file));
  // A name that is not UTF-8 cannot be looked up from here, and would seem to be gone.
  if (!stats) return hasRawBytes(name) ? undefined : [name];
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return [name, stats.mode, stats.ctimeMs, digest(fs.readFileSync(file))];
}

/** Nothing refers to a snapshot, so `git gc` may have taken it. */
function isStillThere({ commonDir }: Repository, tree: string): boolean {
  return fs.existsSync(path.join(commonDir, "objects", tree.slice(0, 2), tree.slice(2)));
}
