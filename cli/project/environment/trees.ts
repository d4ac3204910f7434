import fs from "node:fs";
import path from "node:path";
import { ancestors, findRepository, type Repository } from "../../system/git";
import { isInside } from "../../system/paths";

/** Gives the path to use in place of one that leads to another tree's code, and `undefined` for any other. */
export type Relocate = (file: string) => string | undefined;

/** Leads from the code in any working tree of a repository to the same place under `top`. */
export function relocator(repository: Repository, top = repository.top): Relocate {
  const commonDir = realIfThere(repository.commonDir);
  return (file) => {
    if (!path.isAbsolute(file)) return undefined;
    const real = realIfThere(file);
    const owner = unlessUnreadable(() => findRepository(real));
    if (!owner || realIfThere(owner.commonDir) !== commonDir || owner.top === realIfThere(top)) return undefined;
    const isInstalled = ancestors(real).some(
      (folder) => isInside(folder, owner.top) && (path.basename(folder) === "node_modules" || isVenv(folder)),
    );
    return isInstalled ? undefined : path.join(top, path.relative(owner.top, real));
  };
}

export function isLinkedWorktree({ gitDir, commonDir }: Repository): boolean {
  return gitDir !== commonDir;
}

/** A folder and those above it, as far as its repository's top. */
export function upToTop(folder: string, top: string): string[] {
  return ancestors(folder).filter((each) => isInside(each, top));
}

export function isVenv(folder: string): boolean {
  return fs.existsSync(path.join(folder, "pyvenv.cfg")) && fs.existsSync(path.join(folder, "bin"));
}

export function realIfThere(file: string): string {
  return unlessUnreadable(() => fs.realpathSync(file)) ?? file;
}

/** What only looks like a path may be too long for one, or lead where we may not read. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
