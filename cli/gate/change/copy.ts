import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { rethrowIfBug } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import type { Repository } from "../../system/git";
import type { Change } from "./change";
import { checkOut, checkOutMeanwhile, type TreeEntry } from "./trees";

const LINK = "120000";
/** A smaller tree is written in less time than it takes to start and watch another process. */
const WORTH_A_HEAD_START = 500;

export interface Shape {
  entries: readonly TreeEntry[];
  /** Makes each symbolic link a plain file, so that none leads out. */
  inertLinks?: boolean;
  /** Leaves the copy's `fixtures` in place. */
  keepFixtures?: boolean;
}

/** Lends a scratch copy, which costs nothing until it is first given a shape. */
export function withCopy<T>(repository: Repository, use: (copy: Copy) => Promise<T>): Promise<T> {
  const lend = (scratch: string): Promise<T> => {
    const copy = new Copy(repository, scratch);
    return use(copy).finally(() => copy.abandon());
  };
  return withScratchFolder(lend, { large: true });
}

/**
 * A scratch folder that is turned from one tree into another by rewriting only what differs. Whatever ran in it,
 * each new shape holds the given files and nothing else.
 */
export class Copy {
  readonly top: string;
  /** Paths that were put there by other means, and are costly to make again. */
  readonly fixtures = new Set<string>();
  private held = new Map<string, TreeEntry>();
  /** Whatever has changed since this moment was not written by us. */
  private settledAt = 0;
  private hasBeenUsed = false;
  private headStart: Promise<void> | undefined;
  private readonly abandoned = new AbortController();

  constructor(
    readonly repository: Repository,
    readonly scratch: string,
  ) {
    this.top = path.join(scratch, "copy", path.basename(repository.top) || "project");
  }

  /** Starts to write a large tree while other steps wait. Should that fail, `become` meets the cause and reports it. */
  anticipate(change: Change): void {
    if (this.hasBeenUsed || change.entries("tree").length < WORTH_A_HEAD_START) return;
    const { signal } = this.abandoned;
    const write = async (): Promise<void> => {
      await setImmediate(undefined, { signal });
      // A filter may decrypt, download or ask for a password, which is not to be done on a guess.
      const entries = change.entries("tree").filter((entry) => !change.filters().has(entry.path));
      if (await checkOutMeanwhile(this.repository, entries, this.top, signal)) this.settle(byPath(entries));
    };
    this.headStart ??= write().catch(rethrowIfBug);
  }

  async abandon(): Promise<void> {
    this.abandoned.abort();
    await this.headStart;
  }

  async become({ entries, inertLinks = false, keepFixtures = false }: Shape): Promise<void> {
    await this.headStart;
    if (!keepFixtures) this.fixtures.clear();
    const wanted = byPath(entries);
    const intact = new Set<string>();
    fs.mkdirSync(this.top, { recursive: true });
    this.sweep("", (name, isFolder) => {
      if (this.fixtures.has(name)) return true;
      const [was, will] = [this.held.get(name), wanted.get(name)];
      if (isFolder || !was || was.id !== will?.id || was.mode !== will.mode || was.mode === LINK) return false;
      if (this.hasBeenUsed && fs.lstatSync(`${this.top}/${name}`).ctimeMs > this.settledAt) return false;
      intact.add(name);
      return true;
    });
    const missing = entries.filter((entry) => !intact.has(entry.path));
    if (missing.length > 0) checkOut(this.repository, missing, this.top, { inertLinks });
    this.settle(wanted);
    this.hasBeenUsed = true;
  }

  private settle(held: Map<string, TreeEntry>): void {
    // The file system's clock, which is coarser than ours.
    const stamp = path.join(this.scratch, "settled");
    fs.writeFileSync(stamp, "");
    this.settledAt = fs.statSync(stamp).ctimeMs;
    this.held = held;
  }

  /** Removes all that does not stay, and returns whether anything did. */
  private sweep(folder: string, stays: (name: string, isFolder: boolean) => boolean): boolean {
    let any = false;
    for (const entry of fs.readdirSync(`${this.top}/${folder}`, { withFileTypes: true })) {
      const name = folder + entry.name;
      if (name.includes("\ufffd")) removeRawNames(`${this.top}/${folder}`);
      if (name.includes("\ufffd") && !fs.existsSync(`${this.top}/${name}`)) continue;
      if (stays(name, entry.isDirectory()) || (entry.isDirectory() && this.sweep(`${name}/`, stays))) any = true;
      else fs.rmSync(`${this.top}/${name}`, { recursive: true, force: true });
    }
    return any;
  }
}

/** A name that is not UTF-8 cannot be looked up as text, so such a file is written afresh for each shape. */
function removeRawNames(folder: string): void {
  for (const name of fs.readdirSync(folder, { encoding: "buffer" }))
    if (!isUtf8(name)) fs.rmSync(Buffer.concat([Buffer.from(folder), name]), { recursive: true, force: true });
}

function byPath(entries: readonly TreeEntry[]): Map<string, TreeEntry> {
  return new Map(entries.map((entry) => [entry.path, entry]));
}
