import { buildTree } from "../../gate/change/trees";
import { projectAt, requireRepository } from "../../project/project";
import { unlessFailure } from "../../system/errors";
import { git, gitList, headOf, resolveCommit } from "../../system/git";
import { someOf } from "../../system/text";

// "Drafts" are the uncommitted changes to tracked files in the user's tree, which `git reset --hard` destroys.

/** Copies the drafts, if there are any, into a commit on no branch. The user's tree and index are not touched. */
export function saveDrafts(home: string): string | undefined {
  // The user may be in the middle of anything, and that must not stop the run.
  return unlessFailure(() => {
    const repository = requireRepository(projectAt(home));
    const files = changedFiles(home);
    if (files.length === 0) return undefined;
    const head = headOf(home);
    const tree = buildTree(repository, (index) => {
      index.run(["read-tree", head]);
      index.update(["--add", "--remove", "--replace"], files);
    });
    return git(home, ["commit-tree", "-p", head, "-m", "wip: uncommitted changes, saved by foreman", tree]);
  });
}

/** A warning if saved drafts are now neither in the tree nor committed. The user may want that, so none is put back. */
export function findLostDrafts(home: string, saved: string | undefined): string[] {
  if (!saved || !resolveCommit(home, saved)) return [];
  const differing = (commit: string): string[] =>
    gitList(home, ["diff-tree", "-r", "-z", "--name-only", commit, saved]);
  const [changed, uncommitted] = [new Set(changedFiles(home)), new Set(differing("HEAD"))];
  const lost = differing(`${saved}^`).filter((file) => uncommitted.has(file) && !changed.has(file));
  if (lost.length === 0) return [];
  return [
    `Your uncommitted changes to ${someOf(lost)} are no longer in ${home}. To get them back as they were before the turn: git cherry-pick --no-commit ${saved.slice(0, 12)}`,
  ];
}

function changedFiles(home: string): string[] {
  const status = ["status", "--porcelain", "-z", "--no-renames", "-uno", "--ignore-submodules"];
  return gitList(home, status).map((line) => line.slice(3));
}
