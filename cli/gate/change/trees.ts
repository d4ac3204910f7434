import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { type GitOptions, git, gitBytes, gitList, type Repository } from "../../system/git";

export const SUBMODULE = "160000";

export interface TreeEntry {
  path: string;
  /** Git's file mode; `0` removes the entry. */
  mode: string;
  id: string;
}

/** A private index file, so that trees can be built without touching the user's. Call `dispose` afterwards. */
export class ScratchIndex {
  readonly file: string;

  constructor(private readonly repository: Repository) {
    this.file = path.join(repository.gitDir, "foreman", `index-${randomUUID()}`);
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    process.once("exit", this.dispose);
  }

  /** Starts from the user's index, whose file times save hashing the whole tree. */
  copyUsersIndex(): this {
    const source = path.join(this.repository.gitDir, "index");
    const stats = unlessMissing(() => fs.statSync(source));
    if (!stats) return this;
    fs.copyFileSync(source, this.file);
    // Git rereads files as new as the index itself; a fresh time on the copy would hide same-second edits.
    fs.utimesSync(this.file, stats.atime, Math.floor(stats.mtimeMs / 1000));
    return this;
  }

  run(args: readonly string[], input?: string | Buffer): string {
    return git(this.repository.top, args, { index: this.file, input, config: TRUST_ONLY_THE_DISK });
  }

  list(args: readonly string[]): string[] {
    return this.run(args).split("\0").filter(Boolean);
  }

  update(flags: readonly string[], paths: readonly string[]): void {
    if (paths.length > 0) this.run(["update-index", ...flags, "-z", "--stdin"], `${paths.join("\0")}\0`);
  }

  put(entries: readonly TreeEntry[]): void {
    const lines = entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`);
    if (lines.length > 0) this.run(["update-index", "--replace", "-z", "--index-info"], lines.join(""));
  }

  readonly dispose = (): void => {
    process.off("exit", this.dispose);
    fs.rmSync(this.file, { force: true });
  };
}

const TRUST_ONLY_THE_DISK = [
  // Before git 2.36, "false" would be taken as a program to run.
  "core.fsmonitor=",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.trustctime=true",
  "core.checkStat=default",
  "core.splitIndex=false",
  "core.safecrlf=false",
];

/** Builds a tree in a scratch index, and returns its id. */
export function buildTree(repository: Repository, fill: (index: ScratchIndex) => void): string {
  const index = new ScratchIndex(repository);
  try {
    fill(index);
    return index.run(["write-tree"]);
  } finally {
    index.dispose();
  }
}

export function treeEntries(repository: Repository, tree: string): TreeEntry[] {
  return gitList(repository.top, ["ls-tree", "-r", "-z", "--full-tree", tree], { about: [tree] }).map((line) => {
    const [mode = "", , id = ""] = line.split(/[ \t]/, 3);
    return { mode, id, path: line.slice(line.indexOf("\t") + 1) };
  });
}

/** Both sides of each path that differs. The side that lacks it has mode `0`. */
export function rawDifferences(
  repository: Repository,
  from: string,
  to: string,
): Record<"before" | "after", TreeEntry>[] {
  if (from === to) return [];
  const about = [from, to];
  const flags = ["-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"];
  const fields = gitList(repository.top, ["diff-tree", ...flags, ...about], { about });
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    const [oldMode = "", newMode = "", oldId = "", newId = ""] = field.slice(1).split(" ");
    const side = (mode: string, id: string): TreeEntry => ({ path: fields[at + 1] ?? "", mode: String(+mode), id });
    return { before: side(oldMode, oldId), after: side(newMode, newId) };
  });
}

/** Writes some of a tree's files into a folder. With `inertLinks`, a symbolic link becomes a plain file. */
export function checkOut(
  repository: Repository,
  entries: readonly TreeEntry[],
  folder: string,
  { inertLinks = false } = {},
): void {
  const index = new ScratchIndex(repository);
  try {
    index.put(entries);
    const config = ["checkout.workers=0", ...(inertLinks ? ["core.symlinks=false"] : [])];
    git(repository.top, ["checkout-index", "--all", "--force", `--prefix=${folder}/`], { index: index.file, config });
  } finally {
    index.dispose();
  }
}

/** Each path's git filter, such as `lfs`. Git is not asked if the only .gitattributes is foreman's own, in ai/. */
export function filtersOf(repository: Repository, paths: readonly string[]): Map<string, string> {
  if (!paths.some((file) => /(?<!(^|\/)ai\/)\.gitattributes$/.test(file))) return new Map();
  const fields = git(repository.top, ["check-attr", "-z", "--stdin", "filter"], { input: paths.join("\0") }).split(
    "\0",
  );
  const filters = paths.map((file, at): [string, string] => [file, fields[at * 3 + 2] ?? ""]);
  return new Map(filters.filter(([, name]) => !/^(unspecified|unset)$/.test(name)));
}

export function blobSizes(repository: Repository, ids: readonly string[]): Map<string, number> {
  if (ids.length === 0) return new Map();
  const format = "--batch-check=%(objectname) %(objectsize)";
  const lines = git(repository.top, ["cat-file", format], batchOf(ids)).split("\n");
  return new Map(lines.map((line) => line.split(" ")).map(([id = "", size]) => [id, Number(size) || 0]));
}

/** Stores a text in git, and returns its id. */
export function writeBlob({ top }: Repository, text: string): string {
  return git(top, ["hash-object", "-w", "--stdin"], { input: text });
}

export function readBlobs(repository: Repository, ids: readonly string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = gitBytes(repository.top, ["cat-file", "--batch"], batchOf(ids));
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}

function batchOf(ids: readonly string[]): GitOptions {
  return { input: `${ids.join("\n")}\n`, about: ids };
}
