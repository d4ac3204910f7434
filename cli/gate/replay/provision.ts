import fs from "node:fs";
import path from "node:path";
import { importPaths } from "../../project/environment";
import { activation, confineUv, type Variables, venvFor } from "../../project/environment/index";
import { layerVenv } from "../../project/environment/layer";
import { isVenv, relocator } from "../../project/environment/trees";
import type { Project } from "../../project/project";
import { unlessMissing } from "../../system/errors";
import { listFolder } from "../../system/files";
import { ancestors, gitList, type Repository, resolveCommit } from "../../system/git";
import { isInside } from "../../system/paths";
import type { Copy } from "../change/copy";
import type { TreeEntry } from "../change/trees";
import { isCache } from "../change/untracked";
import { INSTALL_FOLDER, OUTPUT_FOLDER } from "../code-files";

const MAX_COPIED_BYTES = 100 * 1024 * 1024;
const MAX_COPIED_FILES = 5000;
const MAX_SHIM_BYTES = 16 * 1024;
/** What tools write inside node_modules. Each copy has its own, so that the user's is never touched. */
const TOOL_CACHE = /^\.(cache|vite|vite-temp|vitest|tmp)$/;

/** What a working tree has that git does not, from the repository's top. */
export interface Extras {
  /** Installed packages, which a copy links to. */
  installed: string[];
  /** Ignored files that may be generated code or local settings, which a copy gets its own of. */
  local: string[];
  /** Built from the new code, and so of no use beside the base's. */
  outputs: string[];
}

/** `leftovers` are data files that the checks run without. */
export function findExtras(repository: Repository, untracked: readonly string[], leftovers: readonly string[]): Extras {
  const ignored = gitList(repository.top, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const paths = [...ignored, ...untracked].map((entry) => INSTALL_FOLDER.exec(entry)?.[1] ?? entry.replace(/\/$/, ""));
  const all = [...new Set(paths)].filter((entry) => !/(^|\/)ai\/|^ai$/.test(entry));
  const isInstalled = (entry: string): boolean =>
    INSTALL_FOLDER.test(entry) || fs.existsSync(path.join(repository.top, entry, "pyvenv.cfg"));
  const rest = all.filter((entry) => !isInstalled(entry) && !isCache(entry));
  return {
    installed: all.filter(isInstalled),
    local: rest.filter((entry) => !OUTPUT_FOLDER.test(entry) && !leftovers.includes(entry)),
    outputs: rest.filter((entry) => /(^|\/)(dist|build|out)$/.test(entry)),
  };
}

/** Gives a copy a tree, and all that its suite needs from the working tree besides. */
export function provision(copy: Copy, entries: readonly TreeEntry[], extras: Extras, withOutputs: boolean): void {
  const { repository, top } = copy;
  const submodules = entries.filter(({ mode }) => mode === "160000").map((entry) => entry.path);
  copy.become({
    entries: entries.filter(({ mode }) => mode !== "160000"),
    keepFixtures: true,
  });
  // A folder that the tree has files in, such as vendor/, is not linked, and changes with the tree.
  for (const folder of [".git", ...linkInstalled(copy, extras.installed)]) copy.fixtures.add(folder);
  linkInstalled(copy, submodules);
  linkPackagesAbove(copy);
  copyExtras(repository.top, top, [...extras.local, ...(withOutputs ? extras.outputs : [])]);
  if (!fs.existsSync(path.join(top, ".git"))) lendHistory(repository, top);
}

/**
 * Lets a copy of a tree reach the installed packages, while the project's own packages resolve inside the copy.
 * A third-party package that imports one of those still gets the user's tree. Returns the folders that it made.
 */
function linkInstalled(copy: Copy, installed: readonly string[]): string[] {
  const made: string[] = [];
  for (const folder of installed) {
    const [source, target] = [path.join(copy.repository.top, folder), path.join(copy.top, folder)];
    if (fs.lstatSync(target, { throwIfNoEntry: false })) continue;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (path.basename(folder) === "node_modules") linkPackages(copy, source, target);
    else if (isVenv(source)) layerVenv(source, target, relocator(copy.repository, copy.top));
    else fs.symlinkSync(source, target, "junction");
    made.push(folder);
  }
  return made;
}

function linkPackages(copy: Copy, source: string, target: string): void {
  const relocate = relocator(copy.repository, copy.top);
  fs.mkdirSync(target);
  for (const name of listFolder(source).filter((entry) => !TOOL_CACHE.test(entry))) {
    const [from, to] = [path.join(source, name), path.join(target, name)];
    const stats = fs.lstatSync(from);
    if (name.startsWith("@") || name === ".bin") linkPackages(copy, from, to);
    else if (path.basename(source) === ".bin" && stats.isFile() && stats.size < MAX_SHIM_BYTES)
      copyShim(copy, from, to);
    // A junction leads only to a folder, and any other link needs a privilege there.
    else if (process.platform === "win32" && stats.isFile()) fs.copyFileSync(from, to);
    else fs.symlinkSync((stats.isSymbolicLink() && relocate(from)) || from, to, "junction");
  }
}

/** pnpm's programs are scripts that find their package from where they lie, and name the tree in NODE_PATH. */
function copyShim({ repository, top }: Copy, from: string, to: string): void {
  const text = fs.readFileSync(from, "utf8").replaceAll(`${repository.top}/`, () => `${top}/`);
  fs.writeFileSync(to, text, { mode: 0o755 });
}

/** Node also looks for packages in the folders above a project. */
function linkPackagesAbove(copy: Copy): void {
  const nearest = ancestors(path.dirname(copy.repository.top))
    .map((folder) => path.join(folder, "node_modules"))
    .find((folder) => fs.existsSync(folder));
  const target = path.join(path.dirname(copy.top), "node_modules");
  if (nearest && !fs.existsSync(target)) linkPackages(copy, nearest, target);
}

/** Copies files and folders up to a limit. What does not fit shows up as a trial that cannot be set up. */
function copyExtras(top: string, copy: string, entries: readonly string[]): void {
  let [bytes, files] = [MAX_COPIED_BYTES, MAX_COPIED_FILES];
  const fits = (source: string, target: string): boolean => {
    const stats = fs.lstatSync(source, { throwIfNoEntry: false });
    if (!stats || files <= 0 || /[\\/](\.git|node_modules)$/.test(source)) return false;
    if (stats.isDirectory()) return true;
    if (!stats.isFile() || stats.size > bytes || fs.existsSync(target)) return false;
    [bytes, files] = [bytes - stats.size, files - 1];
    return true;
  };
  for (const entry of entries)
    fs.cpSync(path.join(top, entry), path.join(copy, entry), { recursive: true, filter: fits });
}

/** Suites that ask git about their own project get an answer, from a repository that only borrows the objects. */
function lendHistory(repository: Repository, copy: string): void {
  const head = resolveCommit(repository.top);
  if (head?.length !== 40) return;
  const gitDir = path.join(copy, ".git");
  for (const folder of ["objects/info", "refs"]) fs.mkdirSync(path.join(gitDir, folder), { recursive: true });
  fs.writeFileSync(path.join(gitDir, "objects/info/alternates"), `${path.join(repository.commonDir, "objects")}\n`);
  fs.writeFileSync(path.join(gitDir, "HEAD"), `${head}\n`);
  for (const [folder, name] of [
    [repository.gitDir, "index"],
    [repository.commonDir, "shallow"],
  ] as const) {
    unlessMissing(() => fs.copyFileSync(path.join(folder, name), path.join(gitDir, name)));
  }
}

/** An editable install points at the user's tree, so the copy's own packages are put ahead of it. */
export function copyEnvironment(project: Project, copy: Copy, entries: readonly TreeEntry[]): Variables {
  const { top, repository } = copy;
  const paths = importPaths(relocator(repository, top));
  const sourceRoots = entries.flatMap(
    ({ path: file }) => /^((?:[^/]+\/){0,2}?src)\/(?:[^/]+\/)?[^/]+\.py$/.exec(file)?.[1] ?? [],
  );
  const hasPython = entries.some(({ path: file }) => file.endsWith(".py"));
  const own = [...new Set(sourceRoots), project.prefix].map((root) => path.resolve(top, root));
  return {
    ...copyVenv(project, copy),
    ...paths,
    ...(hasPython && { PYTHONPATH: [paths.PYTHONPATH ?? [], own].flat().join(path.delimiter) }),
    CARGO_TARGET_DIR: path.join(project.local, "cargo-target"),
  };
}

function copyVenv(project: Project, { top, repository, scratch }: Copy): Variables {
  const venv = venvFor(project.root);
  if (!venv) return {};
  const inTree = isInside(venv, repository.top) && !isInside(venv, repository.gitDir);
  const layer = inTree ? path.join(top, path.relative(repository.top, venv)) : path.join(scratch, "venv");
  layerVenv(venv, layer, relocator(repository, top));
  return { ...activation(layer), ...confineUv(layer) };
}
