import { SETUP_FILES } from "../../project/state";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { git, gitList, type Repository } from "../../system/git";
import { MB } from "../../system/limits";
import { hasRawBytes } from "../../system/raw-names";
import { blobSizes, readBlobs, type TreeEntry, treeEntries } from "./trees";

/** Files larger than this are never added, and never read. */
export const MAX_FILE_BYTES = 5 * MB;
const MAX_FILES = 50_000;
/** Both sides of every file that is read are in memory at once. */
const MAX_READ_BYTES = 500 * MB;
const PATHS_A_CALL = 200;
const OWN_JSON = /(^|\/)ai\/(foreman|capabilities)\.json$/;

export interface Version extends TreeEntry {
  size: number;
}

export interface ChangedFile {
  /** Where it is now, or where it was if deleted. From the repository's top. */
  path: string;
  before: Version | undefined;
  after: Version | undefined;
}

export interface Line {
  number: number;
  text: string;
}

/** The difference between two git trees, without foreman's state files. */
export class Change {
  readonly files: ChangedFile[];
  private readonly hashes = new Map<string, string>();
  private blobs: Map<string, Buffer> | undefined;
  private readonly listings = new Map<string, TreeEntry[]>();

  constructor(
    readonly repository: Repository,
    readonly base: string,
    readonly tree: string,
    private readonly isState: (file: string) => boolean,
  ) {
    this.files = changedFiles(repository, base, tree, isState);
  }

  /** Whether nothing has changed, apart from foreman's own set-up files in ai/. */
  get isEmpty(): boolean {
    return this.files.every(({ path }) => SETUP_FILES.some((name) => `/${path}`.endsWith(`/ai/${name}`)));
  }

  /** Every file of the base or of the judged tree. */
  entries(side: "base" | "tree"): TreeEntry[] {
    const entries =
      this.listings.get(side) ?? treeEntries(this.repository, this[side]).filter(({ path }) => !this.isState(path));
    this.listings.set(side, entries);
    return entries;
  }

  /** A hash of one side's content, as a key for cached results. The formatting of foreman's own JSON is ignored. */
  hash(side: "base" | "tree"): string {
    const known = this.hashes.get(side);
    if (known) return known;
    const entries = this.entries(side);
    const own = entries.filter(({ path }) => OWN_JSON.test(path)).map(({ id }) => id);
    const compacted = new Map([...readBlobs(this.repository, own)].map(([id, json]) => [id, compact(json)]));
    const content = ({ path, id }: TreeEntry): string => (OWN_JSON.test(path) && compacted.get(id)) || id;
    const hash = digest(entries.map((entry) => `${entry.path} ${entry.mode} ${content(entry)}`));
    this.hashes.set(side, hash);
    return hash;
  }

  /** `undefined` for a file that is absent, binary or huge. */
  text(version: Version | undefined): string | undefined {
    this.blobs ??= readBlobs(this.repository, idsToRead(this.files));
    const bytes = version && this.blobs.get(version.id);
    return !bytes || isBinary(bytes) ? undefined : bytes.toString("utf8").replace(/^\ufeff/, "");
  }

  /** Lines that the file has more of than before, whatever their place and indentation. */
  addedLines(file: ChangedFile): Line[] {
    return linesNotIn(this.text(file.after), this.text(file.before));
  }

  /** A unified diff, made without the repository's attributes or diff drivers, which could hide text. */
  patch(files: readonly ChangedFile[]): string {
    const parts: string[] = [];
    for (let at = 0; at < files.length; at += PATHS_A_CALL) {
      const paths = files
        .slice(at, at + PATHS_A_CALL)
        .flatMap(({ before, after }) => [before?.path ?? [], after?.path ?? []].flat());
      const flags = ["-p", "-M", "--text", "--no-ext-diff", "--no-textconv"];
      const diff = ["--no-literal-pathspecs", "diff-tree", ...flags, this.base, this.tree];
      parts.push(git(this.repository.top, [...diff, "--", ...paths.map(pathspecOf)]));
    }
    return parts.join("\n");
  }

  isText(file: ChangedFile): boolean {
    return [file.before, file.after].every((each) => !each || each.mode === "160000" || this.text(each) !== undefined);
  }
}

/** A byte that is not UTF-8 cannot go on a command line, so a wildcard stands for it. */
function pathspecOf(file: string): string {
  return hasRawBytes(file) ? `:(glob)${file.replace(/[^\w/.-]/gu, "?")}` : `:(literal)${file}`;
}

function idsToRead(files: readonly ChangedFile[]): string[] {
  const versions = files
    .flatMap(({ before, after }) => [before, after])
    .flatMap((each) => (each && each.size <= MAX_FILE_BYTES ? each : []));
  const bytes = versions.reduce((sum, { size }) => sum + size, 0);
  if (files.length <= MAX_FILES && bytes <= MAX_READ_BYTES) return versions.map(({ id }) => id);
  throw new Failure(
    "unavailable",
    `The change is too large to judge: ${files.length} files and ${Math.ceil(bytes / MB)} MB, where the limits are ${MAX_FILES} and ${MAX_READ_BYTES / MB} MB.`,
    "Have git ignore what is generated or installed, or split the change.",
  );
}

function compact(json: Buffer): string | undefined {
  try {
    return JSON.stringify(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

/** One NUL does not make source code unreadable, and must not hide it from the guard or the reviewer. */
function isBinary(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 8000);
  return start.includes(0) && start.filter((byte) => byte < 9).length > 4;
}

export function linesNotIn(text: string | undefined, other: string | undefined): Line[] {
  const available = new Map<string, number>();
  for (const line of other?.split("\n") ?? []) available.set(line.trim(), (available.get(line.trim()) ?? 0) + 1);
  return (text?.split(/\r?\n/) ?? []).flatMap((line, index) => {
    const left = available.get(line.trim()) ?? 0;
    available.set(line.trim(), left - 1);
    return left > 0 || line.trim() === "" ? [] : { number: index + 1, text: line };
  });
}

function changedFiles(
  repository: Repository,
  base: string,
  tree: string,
  isState: (file: string) => boolean,
): ChangedFile[] {
  if (base === tree) return [];
  const about = [base, tree];
  const fields = gitList(repository.top, ["diff-tree", "-r", "-z", "-M", "--raw", "--no-abbrev", ...about], { about });
  const pairs: (TreeEntry | undefined)[][] = [];
  for (let at = 0; at < fields.length; ) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", status = ""] = (fields[at++] ?? "").slice(1).split(" ");
    const from = fields[at++] ?? "";
    const to = status.startsWith("R") ? (fields[at++] ?? "") : from;
    const sides = [
      { path: from, mode: oldMode, id: oldId },
      { path: to, mode: newMode, id: newId },
    ];
    pairs.push(sides.map((side) => (side.mode === "000000" || isState(side.path) ? undefined : side)));
  }
  const sizes = blobSizes(
    repository,
    pairs.flat().flatMap((side) => side?.id ?? []),
  );
  return pairs.flatMap((pair) => {
    const [before, after] = pair.map((side) => side && { ...side, size: sizes.get(side.id) ?? 0 });
    const present = after ?? before;
    return present ? { path: present.path, before, after } : [];
  });
}

/** The files that differ between two trees, by git's letter: A, D, M or T. */
export function differences(repository: Repository, from: string, to: string): { letter: string; path: string }[] {
  if (from === to) return [];
  const fields = gitList(repository.top, ["diff-tree", "-r", "-z", "--name-status", from, to]);
  return fields.flatMap((letter, at) => (at % 2 === 0 ? { letter, path: fields[at + 1] ?? "" } : []));
}
