import path from "node:path";
import { findRepository } from "../../system/git";
import { isLinkedWorktree, type Relocate, relocator } from "./trees";
import { activation, confineUv, isInstallable, type Variables, venvFor } from "./venv";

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

/** The caller's import paths, with what leads to another tree led to this one. */
export function importPaths(relocate: Relocate): Variables {
  const variables: Variables = {};
  for (const name of ["PYTHONPATH", "NODE_PATH"]) {
    const folders = process.env[name]?.split(path.delimiter);
    if (folders) variables[name] = folders.map((folder) => relocate(folder) ?? folder).join(path.delimiter);
  }
  return variables;
}
