import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { inClaudesSandbox } from "../../system/environment";
import { unlessMissing, unlessSystemError } from "../../system/errors";
import { encodeLosslessly, hasRawBytes } from "../../system/raw-names";
import type { WorktreeState } from "../../tasks/worktree-state";
import { isReportOrData } from "../by-products/names";

/** Installed packages and tool caches are never anyone's work, even where no ignore rule says so. */
const CACHE =
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|[^/]+\.egg-info|\.claude\/worktrees|\.husky\/_)(\/|$)|(^|\/)(\.DS_Store|\.claude\/settings\.local\.json)$/;
const HASHED_BYTES = 1024 * 1024;

/**
 * - `work`: part of the task's change.
 * - `cache`: installed packages, or a tool's cache.
 * - `excluded`: left out by `--exclude`, or older than work that `foreman run` did.
 * - `by-product`: written by a check, or a test report or a database.
 * - `undecided`: there before the claim and unchanged since, so the user must say whether it belongs.
 * - `mixed`: newer than the exclusion of its folder, or than the other files there. It may be the task's, so the user must say.
 */
export type UntrackedKind = "work" | "cache" | "excluded" | "by-product" | "undecided" | "mixed";

type Choice = WorktreeState["choices"][number];

/** Returns a function that gives the kind of an untracked file. Paths are from the repository's top. */
export function untrackedClassifier(top: string, treeState: WorktreeState): (file: string) => UntrackedKind {
  const { choices, work } = treeState;
  const byProducts = new Map(treeState.byProducts);
  const predating = new Map(work?.predating);
  const leftOut = new Map(treeState.leftOut);
  const older = [...predating.keys(), ...(work?.edited ?? [])];
  const isData = (file: string): boolean => isReportOrData(top, file, treeState.data.left);
  const withOlderFiles = new Set(choices.filter(({ path }) => older.some((file) => covers(path, file))));
  const hasIncludes = choices.some(({ current, include }) => current && include);

  /** Excluding a folder answers for the files that were in question there. A newer file may be the task's. */
  const answers = (choice: Choice, file: string): boolean => {
    const { path, include, current } = choice;
    if (include || current === undefined || path === asPrinted(file) || leftOut.has(file)) return true;
    // If nothing in the folder was in question, the user can only mean its new files.
    if (current && (predating.has(file) || !withOlderFiles.has(choice))) return true;
    return path !== "" && (predating.has(file) || byProducts.has(file) || isData(file));
  };
  /** `--exclude .` alone only says "none of those that you asked about". */
  const raisesDoubt = ({ path, current }: Choice): boolean => path !== "" || (current === true && hasIncludes);

  return (file) => {
    const covering = choices.filter(({ path }) => covers(path, file));
    const choice = covering.findLast((each) => answers(each, file));
    if (choice && !choice.include) return "excluded";
    if (choice?.path === file) return "work";
    if (isCache(file)) return "cache";
    if (byProducts.has(file) || (!choice?.path && isData(file))) return "by-product";
    const unanswered = covering.slice(choice ? covering.indexOf(choice) + 1 : 0);
    if (unanswered.some(raisesDoubt)) return work?.byLoop ? "excluded" : "mixed";
    if (choice || !predating.has(file) || predating.get(file) !== contentHash(top, file)) return "work";
    return work?.byLoop ? "excluded" : "undecided";
  };
}

export function isCache(file: string): boolean {
  return CACHE.test(file);
}

/** Claude Code's sandbox mounts /dev/null over names such as `.bashrc`. Git lists them, but cannot add them. */
export function isSandboxMount(top: string, file: string): boolean {
  return (
    inClaudesSandbox() && unlessSystemError(() => fs.lstatSync(pathOnDisk(top, file)).isCharacterDevice()) === true
  );
}

/** Is `file` the named path, or inside it? The empty path is the whole repository. */
export function covers(named: string, file: string): boolean {
  const name = named.includes("\ufffd") ? asPrinted(file) : file;
  return named === "" || name === named || name.startsWith(`${named}/`);
}

/** A name that is not UTF-8 is printed, and so given back, with U+FFFD for each stray byte. */
function asPrinted(file: string): string {
  return hasRawBytes(file) ? Buffer.from(file).toString() : file;
}

export function pathOnDisk(top: string, file: string): string | Buffer {
  return hasRawBytes(file) ? encodeLosslessly(path.join(top, file)) : path.join(top, file);
}

/** Differs once the file's content does. */
export function contentHash(top: string, file: string): string {
  const stats = unlessMissing(() => fs.lstatSync(pathOnDisk(top, file)));
  if (stats?.isDirectory()) return "folder";
  return stats?.isFile() && stats.size <= HASHED_BYTES
    ? digest(fs.readFileSync(pathOnDisk(top, file)))
    : writeStamp(top, file);
}

/** Differs once the file has been written, even with the same content. */
export function writeStamp(top: string, file: string): string {
  const stats = unlessMissing(() => fs.lstatSync(pathOnDisk(top, file)));
  return stats ? `${stats.size}:${stats.mtimeMs}` : "";
}
