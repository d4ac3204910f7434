import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { cleanEnvironment } from "./environment";
import { errorCode, Failure, unlessMissing, unlessSystemError } from "./errors";
import { decodeLosslessly, encodeLosslessly } from "./raw-names";
import { lastLines } from "./text";

export interface Repository {
  /** The working tree's top folder. */
  top: string;
  /** This working tree's own git folder. */
  gitDir: string;
  /** The git folder that all of the repository's worktrees share. */
  commonDir: string;
}

export interface GitOptions {
  input?: string | Buffer;
  /** An index file to use in place of the user's. */
  index?: string;
  /** Settings for this call alone, as `key=value`. */
  config?: readonly string[];
  /** The git objects that the output depends on. If all are given by hash, the output cannot change, and is cached. */
  about?: readonly string[];
  /** Lets the user's `submodule.recurse` apply, as it does to their own commands. */
  mayRecurse?: boolean;
}

export const OLDEST_GIT = "2.34";

const HASH = /^[0-9a-f]{40}([0-9a-f]{24})?$/;
const CACHE_LIMITS = { entries: 64, bytesEach: 256 * 1024 };
/** The local commands that `submodule.recurse` makes work inside submodules too. */
const RECURSING = ["checkout", "grep", "read-tree", "reset", "restore", "switch"];
const cache = new Map<string, SpawnSyncReturns<Buffer>>();

/** Finds the repository around a folder without starting git, which would double the cost of a short command. */
export function findRepository(folder: string): Repository | undefined {
  for (const top of ancestors(folder)) {
    const marker = path.join(top, ".git");
    const stats = unlessMissing(() => fs.statSync(marker));
    if (!stats) continue;
    const gitDir = stats.isFile() ? path.resolve(top, firstLine(marker).replace(/^gitdir: /, "")) : marker;
    if (!fs.existsSync(path.join(gitDir, "HEAD"))) continue;
    return { top, gitDir, commonDir: path.resolve(gitDir, firstLine(path.join(gitDir, "commondir"))) };
  }
  return undefined;
}

/** `undefined` on a detached HEAD. */
export function currentBranch({ top, gitDir }: Repository): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(firstLine(path.join(gitDir, "HEAD")))?.[1];
  // A repository that keeps its refs in a reftable leaves this name in the file.
  return branch === ".invalid" ? tryGit(top, ["symbolic-ref", "--quiet", "--short", "HEAD"]) : branch;
}

/** The folder itself, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** The same folders, but none above the top of the repository. */
export function ancestorsInRepository(folder: string): string[] {
  const all = ancestors(folder);
  const top = all.findIndex((each) => fs.existsSync(path.join(each, ".git")));
  return top < 0 ? all : all.slice(0, top + 1);
}

function firstLine(file: string): string {
  return unlessMissing(() => fs.readFileSync(file, "utf8").split(/\r?\n/)[0]) ?? "";
}

/** Runs a quick, local git command, and throws if it fails. Use `runJob` for one that runs hooks or uses a remote. */
export function git(cwd: string, args: readonly string[], options: GitOptions = {}): string {
  return textOf(args, gitBytes(cwd, args, options)).replace(/\n$/, "");
}

export function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Buffer {
  const result = cachedGit(cwd, args, options);
  if (result.status === 0) return result.stdout;
  throw new Failure(
    "unavailable",
    `git ${args[0]} failed: ${lastLines(result.stderr.toString(), 6) || `exit ${result.status}`}`,
    "Fix what git reports, then try again.",
  );
}

/** For questions that git answers with its exit code: `undefined` means no. */
export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): string | undefined {
  const result = cachedGit(cwd, args, options);
  return result.status === 0 ? textOf(args, result.stdout).replace(/\n$/, "") : undefined;
}

/** With `-z` the output holds file names, which must keep their exact bytes even if they are not UTF-8. */
function textOf(args: readonly string[], output: Buffer): string {
  return args.some((arg) => /^-[a-z]*z/.test(arg)) ? decodeLosslessly(output) : output.toString("utf8");
}

/** The entries of a command run with `-z`. */
export function gitList(cwd: string, args: readonly string[], options: GitOptions = {}): string[] {
  return git(cwd, args, options).split("\0").filter(Boolean);
}

/** The commit that a name refers to. `undefined` if there is none, as for HEAD before the first commit. */
export function resolveCommit(cwd: string, name = "HEAD"): string | undefined {
  return (
    readLooseRef(cwd, name) ?? tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`])
  );
}

/** The commit of HEAD. Throws if there is no commit yet. */
export function headOf(cwd: string): string {
  return readLooseRef(cwd, "HEAD") ?? git(cwd, ["rev-parse", "HEAD"]);
}

/** Reads a branch from its file under .git/refs, if it has one. This saves about ten git processes in one `done`. */
function readLooseRef(cwd: string, name: string): string | undefined {
  const repository = findRepository(cwd);
  if (!repository) return undefined;
  const ref = name === "HEAD" ? firstLine(path.join(repository.gitDir, name)).replace(/^ref: /, "") : name;
  if (!/^refs\/heads(\/\w[\w-]*)+$/.test(ref)) return undefined;
  return HASH.exec(unlessSystemError(() => firstLine(path.join(repository.commonDir, ref))) ?? "")?.[0];
}

/** When the newest commit that `git log` selects was made, in milliseconds. It is 0 if there is none. */
export function commitTime(cwd: string, ...selection: string[]): number {
  return 1000 * Number(tryGit(cwd, ["log", "-1", "--no-show-signature", "--format=%ct", ...selection]) ?? 0);
}

/** Whether git ignores a path. It never ignores a tracked file, but `evenIfTracked` asks the rules alone. */
export function isIgnored(cwd: string, file: string, { evenIfTracked = false } = {}): boolean {
  const flags = evenIfTracked ? ["--no-index"] : [];
  return tryGit(cwd, ["--no-literal-pathspecs", "check-ignore", "--quiet", ...flags, "--", file]) !== undefined;
}

export function emptyTree(cwd: string): string {
  return git(cwd, ["hash-object", "-t", "tree", "--stdin"], { input: "" });
}

/** Such as `2.34.1`. Empty if git does not say. */
export function gitVersion(cwd: string): string {
  return /\d+(\.\d+)+/.exec(tryGit(cwd, ["version"], { about: [] }) ?? "")?.[0] ?? "";
}

export function isGitOlderThan(version: string, cwd: string): boolean {
  const own = gitVersion(cwd);
  return own !== "" && own.localeCompare(version, "en", { numeric: true }) < 0;
}

function cachedGit(cwd: string, args: readonly string[], options: GitOptions): SpawnSyncReturns<Buffer> {
  if (!options.about?.every((name) => HASH.test(name))) return spawnGit(cwd, args, options);
  const key = JSON.stringify([cwd, args, options.about]);
  const result = cache.get(key) ?? spawnGit(cwd, args, options);
  if (result.status === 0 && result.stdout.length <= CACHE_LIMITS.bytesEach) cache.set(key, result);
  for (const oldest of [...cache.keys()].slice(0, -CACHE_LIMITS.entries)) cache.delete(oldest);
  return result;
}

/** This uses a flag, because git would pass a `-c` setting on to the user's hooks. */
function withoutRecursion(args: readonly string[]): readonly string[] {
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  return RECURSING.includes(args[at] ?? "") ? args.toSpliced(at + 1, 0, "--no-recurse-submodules") : args;
}

function spawnGit(cwd: string, args: readonly string[], options: GitOptions): SpawnSyncReturns<Buffer> {
  const settings = ["core.quotePath=false", ...(options.config ?? [])].flatMap((setting) => ["-c", setting]);
  const command = options.mayRecurse ? args : withoutRecursion(args);
  const result = spawnSync("git", ["--literal-pathspecs", "--no-optional-locks", ...settings, ...command], {
    cwd,
    input: typeof options.input === "string" ? encodeLosslessly(options.input) : options.input,
    env: { ...cleanEnvironment(), LC_ALL: "C", GIT_INDEX_FILE: options.index },
    maxBuffer: 1024 * 1024 * 1024,
  });
  if (errorCode(result.error) === "ENOENT") {
    throw new Failure("unavailable", "git is not on PATH.", `Install git ${OLDEST_GIT} or later.`);
  }
  if (errorCode(result.error) === "ENOBUFS") {
    throw new Failure("unavailable", `git ${args[0]} printed more than 1 GB.`, "Make the change or the range smaller.");
  }
  // If git exits before it has read all its input, the write fails, but the result is still valid.
  if (result.error && result.status === null) throw result.error;
  return result;
}
