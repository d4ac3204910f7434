import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { findRepository, type Repository } from "../../system/git";
import { isInside } from "../../system/paths";
import { layerVenv } from "./layer";
import {
  isLinkedWorktree,
  isVenv,
  pointersToOtherTrees,
  programsOf,
  type Relocate,
  realPathIfExists,
  relocator,
  sitesOf,
  upToTop,
} from "./trees";

/** What checks and implementers get on top of the caller's environment, so that they use this folder's own tools. */
export function environmentFor(folder: string, searchPath = process.env.PATH): Variables {
  const venv = venvFor(folder);
  const activated = venv ? activation(venv, searchPath) : {};
  const repository = findRepository(folder);
  if (!repository || !isLinkedWorktree(repository)) return activated;
  const paths = importPaths(relocator(repository));
  if (venv) return { ...activated, ...confineUv(venv), ...paths };
  // With no venv, `pip install -e .` would point the user's own Python at this worktree.
  return isInstallable(folder) ? { PIP_REQUIRE_VIRTUALENV: "1", ...paths } : paths;
}

/** The caller's import paths, with each path into another working tree changed to point into this one. */
export function importPaths(relocate: Relocate): Variables {
  const variables: Variables = {};
  for (const name of ["PYTHONPATH", "NODE_PATH"]) {
    const folders = process.env[name]?.split(path.delimiter);
    if (folders) variables[name] = folders.map((folder) => relocate(folder) ?? folder).join(path.delimiter);
  }
  return variables;
}

const NAMES = [".venv", "venv"];

export type Variables = Record<string, string>;

/** The venv for a folder: the user's if only this working tree uses it, or else a layer over it, which this creates. */
export function venvFor(folder: string): string | undefined {
  const repository = findRepository(folder);
  const venv = findVenv(folder, repository);
  if (!venv || !repository || (!isOutsideWorktree(venv, repository) && !pointsToOtherTree(venv, repository)))
    return venv;
  const base = realPathIfExists(venv);
  // A venv that is made again, or a tree that is moved, gets a new layer.
  const key = digest([base, fs.statSync(path.join(base, "pyvenv.cfg")).mtimeMs, repository.top]);
  const layer = path.join(repository.gitDir, "foreman", "venvs", key.slice(0, 8));
  layerVenv(base, layer, relocator(repository));
  return layer;
}

/** The tree's own venv, or else the main tree's, or else the one that is activated. */
export function findVenv(folder: string, repository: Repository | undefined): string | undefined {
  const top = repository?.top ?? folder;
  const own = upToTop(folder, top);
  const main =
    repository && isLinkedWorktree(repository)
      ? own.map((each) => path.join(path.dirname(repository.commonDir), path.relative(top, each)))
      : [];
  const named = [...own, ...main].flatMap((each) => NAMES.map((name) => path.join(each, name)));
  const { VIRTUAL_ENV = "", UV_PROJECT_ENVIRONMENT = "" } = process.env;
  return [...named, VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT].find((each) => path.isAbsolute(each) && isVenv(each));
}

/** Creates a layer in a new worktree at the same path as the original tree's venv, for commands that use that path. */
export function lendVenv(folder: string, from: Repository, to: Repository): void {
  const venv = findVenv(folder, from);
  if (!venv || !isInside(venv, from.top)) return;
  layerVenv(realPathIfExists(venv), path.join(to.top, path.relative(from.top, venv)), relocator(to));
}

export function pointsToOtherTree(venv: string, repository: Repository): boolean {
  return sitesOf(venv).some((site) => pointersToOtherTrees(site, relocator(repository)).length > 0);
}

function isOutsideWorktree(venv: string, repository: Repository): boolean {
  const own = [repository.top, repository.gitDir];
  return (
    isLinkedWorktree(repository) && !own.some((folder) => isInside(realPathIfExists(venv), realPathIfExists(folder)))
  );
}

export function activation(venv: string, searchPath = process.env.PATH): Variables {
  return {
    PATH: [path.join(venv, programsOf(venv)), searchPath ?? []].flat().join(path.delimiter),
    VIRTUAL_ENV: venv,
    PYTHONDONTWRITEBYTECODE: "1",
  };
}

/** uv ignores PATH and VIRTUAL_ENV. It also removes packages from its venv, so it must never get the user's. */
export function confineUv(venv: string): Variables {
  return { UV_PROJECT_ENVIRONMENT: venv };
}

export function isInstallable(folder: string): boolean {
  return ["pyproject.toml", "setup.py"].some((name) => fs.existsSync(path.join(folder, name)));
}
