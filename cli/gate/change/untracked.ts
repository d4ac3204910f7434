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
 */
export type UntrackedKind = "work" | "cache" | "excluded" | "by-product" | "undecided";

/** Returns a function that gives the kind of an untracked file. Paths are from the repository's top. */
export function untrackedClassifier(top: string, treeState: WorktreeState): (file: string) => UntrackedKind {
  const byProducts = new Map(treeState.byProducts);
  const predating = new Map(treeState.work?.predating);
  return (file) => {
    const choice = treeState.choices.findLast((candidate) => covers(candidate.path, file));
    if (choice && !choice.include) return "excluded";
    if (choice?.path === file) return "work";
    if (isCache(file)) return "cache";
    if (byProducts.has(file) || (!choice?.path && isReportOrData(top, file, treeState.data.left))) return "by-product";
    if (choice || !predating.has(file) || predating.get(file) !== contentHash(top, file)) return "work";
    return treeState.work?.byLoop ? "excluded" : "undecided";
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
  // A name that is not UTF-8 is printed, and so given back, with U+FFFD for each stray byte.
  if (named.includes("\ufffd") && hasRawBytes(file)) return covers(named, Buffer.from(file).toString());
  return named === "" || file === named || file.startsWith(`${named}/`);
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
