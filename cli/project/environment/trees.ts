import fs from "node:fs";
import path from "node:path";
import { unlessMissing, unlessSystemError } from "../../system/errors";
import { listFolder } from "../../system/files";
import { ancestors, findRepository, type Repository } from "../../system/git";
import { isInside } from "../../system/paths";

/** Gives the path to use in place of one that leads to another tree's code, and `undefined` for any other. */
export type Relocate = (file: string) => string | undefined;

/** Maps a source path in any working tree of a repository to the same path under `top`. */
export function relocator(repository: Repository, top = repository.top): Relocate {
  const commonDir = realPathIfExists(repository.commonDir);
  return (file) => {
    if (!path.isAbsolute(file)) return undefined;
    const real = realPathIfExists(file);
    // Text that only looks like a path may be too long, or name a folder that we may not read.
    const owner = unlessSystemError(() => findRepository(real));
    if (!owner || realPathIfExists(owner.commonDir) !== commonDir || owner.top === realPathIfExists(top))
      return undefined;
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
  return fs.existsSync(path.join(folder, "pyvenv.cfg")) && fs.existsSync(path.join(folder, programsOf(folder)));
}

/** The name of the folder that holds a venv's programs. */
export function programsOf(venv: string): "Scripts" | "bin" {
  return fs.existsSync(path.join(venv, "Scripts", "python.exe")) ? "Scripts" : "bin";
}

export function realPathIfExists(file: string): string {
  return unlessSystemError(() => fs.realpathSync.native(file)) ?? file;
}

/** .pth files, egg links, and the import hooks that setuptools, hatch and pdm put beside them. */
const POINTER = /\.(pth|egg-link)$|^_.*\.py$/;
/** A path as a line of its own, absolute or leading out of site-packages, or an absolute one as a Python string. */
const PATH_IN_TEXT = /^(?:\.\.|[A-Za-z]:)?[\\/][^\r\n]*|(?<=(['"]))(?:\/|[A-Za-z]:[\\/])(?:(?!\1)[^\r\n])*(?=\1)/gm;

/** A file of an editable install (`pip install -e`), with the content or link that points to the right tree. */
type Pointer = { name: string; text: string } | { name: string; link: string };

/** The files in a site-packages folder that point to the code of another working tree. */
export function pointersToOtherTrees(site: string, relocate: Relocate): Pointer[] {
  const entries = unlessMissing(() => fs.readdirSync(site, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry): Pointer | [] => {
    const { name } = entry;
    const file = path.join(site, name);
    const link = entry.isSymbolicLink() && relocate(file);
    if (link) return { name, link };
    if (!entry.isFile() || !POINTER.test(name)) return [];
    const before = fs.readFileSync(file, "utf8");
    // Python takes forward slashes on Windows too, and they need no escape in a string.
    const moved = (found: string): string => relocate(path.resolve(site, found))?.replaceAll(path.sep, "/") ?? found;
    const text = before.replace(PATH_IN_TEXT, moved);
    return text === before ? [] : { name, text };
  });
}

export function sitesOf(venv: string): string[] {
  if (programsOf(venv) === "Scripts") return [path.join(venv, "Lib", "site-packages")];
  return listFolder(path.join(venv, "lib"))
    .map((version) => path.join(venv, "lib", version, "site-packages"))
    .filter((site) => fs.existsSync(site));
}
