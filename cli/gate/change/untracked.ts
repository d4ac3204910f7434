import fs from "node:fs";
import path from "node:path";
import type { Ledger } from "../../backlog/ledger";
import { digest } from "../../system/digest";
import { unlessMissing } from "../../system/errors";
import { isReportOrData } from "../by-products/names";

/** Installed packages and tool caches are never anyone's work, even where no ignore rule says so. */
const CACHE =
  /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|[^/]+\.egg-info|\.claude\/worktrees|\.husky\/_)(\/|$)|(^|\/)(\.DS_Store|\.claude\/settings\.local\.json)$/;
const HASHED_BYTES = 1024 * 1024;

export type Standing = "work" | "cache" | "excluded" | "by-product" | "undecided";

/** Decides which untracked files are the claim's work. Paths are from the repository's top. */
export function untrackedSorter(top: string, ledger: Ledger): (file: string) => Standing {
  const byProducts = new Map(ledger.byProducts);
  const predating = new Map(ledger.work?.predating);
  return (file) => {
    const choice = ledger.choices.findLast((candidate) => covers(candidate.path, file));
    if (choice && !choice.include) return "excluded";
    if (choice?.path === file) return "work";
    if (isCache(file)) return "cache";
    if (byProducts.has(file) || (!choice?.path && isReportOrData(top, file, ledger.data.left))) return "by-product";
    return !choice && predating.has(file) && predating.get(file) === contentPrint(top, file) ? "undecided" : "work";
  };
}

export function isCache(file: string): boolean {
  return CACHE.test(file);
}

/** Is `file` the named path, or inside it? The empty path is the whole repository. */
export function covers(named: string, file: string): boolean {
  return named === "" || file === named || file.startsWith(`${named}/`);
}

/** Differs once the file's content does. */
export function contentPrint(top: string, file: string): string {
  const stats = unlessMissing(() => fs.lstatSync(path.join(top, file)));
  if (stats?.isDirectory()) return "folder";
  return stats?.isFile() && stats.size <= HASHED_BYTES
    ? digest(fs.readFileSync(path.join(top, file)))
    : writePrint(top, file);
}

/** Differs once the file has been written, even with the same content. */
export function writePrint(top: string, file: string): string {
  const stats = unlessMissing(() => fs.lstatSync(path.join(top, file)));
  return stats ? `${stats.size}:${stats.mtimeMs}` : "";
}
