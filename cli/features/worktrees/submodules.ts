import fs from "node:fs";
import path from "node:path";
import { git, gitList, tryGit } from "../../system/git";

interface Submodule {
  /** Its folder in the worker's tree, and in the user's. */
  folder: string;
  original: string;
  commit: string;
}

/**
 * Checks out each submodule that the user's tree has, at the commit that the worker's index names. Each is a worktree
 * of the user's own copy, so nothing is downloaded, and a commit made there is kept when the worker's tree is removed.
 */
export function checkOutSubmodules(top: string, homeTop: string): void {
  for (const { folder, original, commit } of submodulesOf(top, homeTop)) {
    if (tryGit(original, ["cat-file", "-e", commit]) === undefined) continue;
    if (isCheckedOut(folder) && tryGit(folder, ["checkout", "--quiet", "--force", "--detach", commit]) !== undefined) {
      git(folder, ["clean", "--quiet", "-fd"]);
    } else {
      fs.rmSync(folder, { recursive: true, force: true });
      git(original, ["worktree", "add", "--quiet", "--force", "--force", "--detach", folder, commit]);
    }
    checkOutSubmodules(folder, original);
  }
}

export function removeSubmodules(top: string, homeTop: string): void {
  for (const { folder, original } of submodulesOf(top, homeTop).filter(({ folder }) => isCheckedOut(folder))) {
    removeSubmodules(folder, original);
    tryGit(original, ["worktree", "remove", "--force", "--force", folder]);
  }
}

/** Puts each submodule's unfinished work on a branch of that name, in the submodule. Returns whether there was any. */
export function parkSubmodules(top: string, homeTop: string, branch: string): boolean {
  const parked = submodulesOf(top, homeTop)
    .filter(({ folder }) => isCheckedOut(folder))
    .map(({ folder, commit }) => {
      git(folder, ["add", "--all"]);
      const tree = git(folder, ["write-tree"]);
      if (tree === tryGit(folder, ["rev-parse", `${commit}^{tree}`])) return false;
      const work = git(folder, ["commit-tree", "-p", "HEAD", "-m", "wip: parked by foreman", tree]);
      git(folder, ["update-ref", `refs/heads/${branch}`, work]);
      return true;
    });
  return parked.includes(true);
}

function submodulesOf(top: string, homeTop: string): Submodule[] {
  if (!fs.existsSync(path.join(top, ".gitmodules"))) return [];
  return gitList(top, ["ls-files", "-z", "--stage"]).flatMap((entry) => {
    const [, commit, name] = /^160000 (\w+) 0\t(.+)$/s.exec(entry) ?? [];
    if (!commit || !name || !isCheckedOut(path.join(homeTop, name))) return [];
    return { folder: path.join(top, name), original: path.join(homeTop, name), commit };
  });
}

function isCheckedOut(folder: string): boolean {
  return fs.existsSync(path.join(folder, ".git"));
}
