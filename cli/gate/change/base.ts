import { Failure } from "../../system/errors";
import { emptyTree, git, gitBytes, gitList, type Repository, resolveCommit } from "../../system/git";
import type { WorkInProgress } from "../../tasks/worktree-state";
import { type Commit, commitsSince } from "./history";
import { mergedTree } from "./merge";
import { buildTree, type ScratchIndex, treeEntries } from "./trees";

export interface Base {
  head: string | undefined;
  /** The code without the work: HEAD with the work's own commits undone. */
  tree: string;
  ownCommits: Commit[];
}

export function findBase(repository: Repository, work: WorkInProgress | undefined): Base {
  const head = resolveCommit(repository.top);
  if (!head) return { head, tree: emptyTree(repository.top), ownCommits: [] };
  const commits = work ? commitsSince(repository, work, head) : [];
  const ownCommits = commits.filter((commit) => commit.own);
  const tree = ownCommits.length === 0 ? treeOf(repository, head) : treeWithoutOwnCommits(repository, head, commits);
  return { head, tree, ownCommits };
}

function treeOf(repository: Repository, commit: string): string {
  return git(repository.top, ["rev-parse", `${commit}^{tree}`], { about: [commit] });
}

function treeWithoutOwnCommits(repository: Repository, head: string, commits: readonly Commit[]): string {
  const onTopOfOwn = new Map<string, Commit>();
  for (const commit of commits) {
    if (commit.own || commit.parents.some((parent) => onTopOfOwn.has(parent))) onTopOfOwn.set(commit.id, commit);
  }
  const parentsOutside = [...onTopOfOwn.values()].flatMap(({ parents }) =>
    parents.filter((parent) => !onTopOfOwn.has(parent)),
  );
  const before = mergeAll(repository, [...new Set(parentsOutside)]);
  const othersOnTop = [...onTopOfOwn.values()].filter((commit) => !commit.own && commit.parents.length === 1);
  if (othersOnTop.length === 0) return before;

  // The work was pushed and others built on it. Their files are kept; where both touched a file, their edit is redone.
  const ours = new Set(commits.filter(({ own }) => own).flatMap(({ id }) => touchedBy(repository, id)));
  return buildTree(repository, (index) => {
    index.run(["read-tree", head]);
    index.update(["--force-remove"], [...ours]);
    index.put(treeEntries(repository, before).filter((entry) => ours.has(entry.path)));
    for (const { id } of othersOnTop) {
      for (const file of touchedBy(repository, id)) if (ours.has(file)) reapplyEdit(repository, index, id, file);
    }
  });
}

/** The tree of some commits together. Where they conflict, only the newest is used, so the change looks larger. */
function mergeAll(repository: Repository, commits: readonly string[]): string {
  const { top } = repository;
  const [first, second] =
    commits.length > 1 ? git(top, ["merge-base", "--independent", ...commits.toReversed()]).split("\n") : commits;
  if (!first) return emptyTree(top);
  return (second && mergedTree(repository, first, second)) || treeOf(repository, first);
}

/** For a merge, the files that differ from every parent. */
function touchedBy(repository: Repository, commit: string): string[] {
  return gitList(repository.top, ["diff-tree", "-r", "-z", "-c", "--root", "--no-commit-id", "--name-only", commit]);
}

function reapplyEdit(repository: Repository, index: ScratchIndex, commit: string, file: string): void {
  const patch = gitBytes(repository.top, ["diff-tree", "-p", "--binary", "--no-commit-id", commit, "--", file]);
  try {
    index.run(["apply", "--cached", "-C1", "--whitespace=nowarn"], patch);
  } catch (error) {
    // An edit that cannot be told apart from the work's own is judged with it.
    if (!(error instanceof Failure)) throw error;
  }
}
