import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { withScratchFolder } from "../../system/files";
import type { Repository } from "../../system/git";
import { checkOut, type TreeEntry } from "./trees";

const LINK = "120000";

export interface Contents {
  entries: readonly TreeEntry[];
  /** Makes each symbolic link a plain file, so that none leads out. */
  inertLinks?: boolean;
  /** Leaves the copy's `fixtures` in place. */
  keepFixtures?: boolean;
}

/** Provides a scratch copy. No file is written until `become` is called. */
export function withCopy<T>(repository: Repository, use: (copy: Copy) => Promise<T>): Promise<T> {
  return withScratchFolder((scratch) => use(new Copy(repository, scratch)), { large: true });
}

/**
 * A scratch folder that is turned from one tree into another by rewriting only what differs. Whatever ran in it,
 * it then holds the given files and nothing else.
 */
export class Copy {
  readonly top: string;
  /** Paths that are not from a git tree and are slow to make again, such as installed packages. */
  readonly fixtures = new Set<string>();
  private currentEntries = new Map<string, TreeEntry>();
  /** A file that has changed since this moment was written by something else. */
  private writtenAt = 0;

  constructor(
    readonly repository: Repository,
    readonly scratch: string,
  ) {
    this.top = path.join(scratch, "copy", path.basename(repository.top) || "project");
  }

  become({ entries, inertLinks = false, keepFixtures = false }: Contents): void {
    if (!keepFixtures) this.fixtures.clear();
    const wanted = new Map(entries.map((entry) => [entry.path, entry]));
    const intact = new Set<string>();
    fs.mkdirSync(this.top, { recursive: true });
    this.removeAllExcept("", (name, isFolder) => {
      if (this.fixtures.has(name)) return true;
      const [was, will] = [this.currentEntries.get(name), wanted.get(name)];
      if (isFolder || !was || was.id !== will?.id || was.mode !== will.mode || was.mode === LINK) return false;
      if (fs.lstatSync(`${this.top}/${name}`).ctimeMs > this.writtenAt) return false;
      intact.add(name);
      return true;
    });
    const missing = entries.filter((entry) => !intact.has(entry.path));
    if (missing.length > 0) checkOut(this.repository, missing, this.top, { inertLinks });
    // The time is taken from a file, since the file system's clock is coarser than Date.now().
    const stamp = path.join(this.scratch, "settled");
    fs.writeFileSync(stamp, "");
    this.writtenAt = fs.statSync(stamp).ctimeMs;
    this.currentEntries = wanted;
  }

  /** Removes everything that `stays` does not accept. Returns whether anything is left in the folder. */
  private removeAllExcept(folder: string, stays: (name: string, isFolder: boolean) => boolean): boolean {
    let any = false;
    for (const entry of fs.readdirSync(`${this.top}/${folder}`, { withFileTypes: true })) {
      const name = folder + entry.name;
      if (name.includes("\ufffd")) removeRawNames(`${this.top}/${folder}`);
      if (name.includes("\ufffd") && !fs.existsSync(`${this.top}/${name}`)) continue;
      if (stays(name, entry.isDirectory()) || (entry.isDirectory() && this.removeAllExcept(`${name}/`, stays)))
        any = true;
      else fs.rmSync(`${this.top}/${name}`, { recursive: true, force: true });
    }
    return any;
  }
}

/** A name that is not UTF-8 cannot be looked up as text, so such a file is written again each time. */
function removeRawNames(folder: string): void {
  for (const name of fs.readdirSync(folder, { encoding: "buffer" }))
    if (!isUtf8(name)) fs.rmSync(Buffer.concat([Buffer.from(folder), name]), { recursive: true, force: true });
}
