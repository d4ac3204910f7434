import { randomUUID } from "node:crypto";
import { type Project, requireRepository } from "../../project/project";
import { currentBranch, gitList, resolveCommit, tryGit } from "../../system/git";
import { type RefMove, readReflog } from "../../system/reflog";
import { isAncestor } from "./target";

const IMPLEMENTER = "foreman implementer ";

/**
 * The committer's name for one turn of an implementer. Git writes it into each commit and reflog entry, which is how
 * foreman knows the implementer's moves from a person's. A move without it is always taken for a person's.
 */
export function newCommitterName(): string {
  return IMPLEMENTER + randomUUID().slice(0, 8);
}

/** The newest moves in a reflog, for as long as an implementer made them. */
export function latestByImplementer(moves: readonly RefMove[]): RefMove[] {
  const end = moves.findIndex(({ by }) => !by.startsWith(IMPLEMENTER));
  return end < 0 ? [...moves] : moves.slice(0, end);
}

/**
 * Puts a branch back to where it was before an implementer moved it, unless a person has moved it since. No file is
 * removed or overwritten, because a stray `git commit -a` may hold the user's own edits.
 */
export function undoStrayMoves(home: Project, branch: string): void {
  const ref = `refs/heads/${branch}`;
  const { top } = requireRepository(home);
  const strays = latestByImplementer(readReflog(top, ref));
  const [before, now] = [strays.at(-1)?.from, strays[0]?.to];
  if (!before || !now || before === now || resolveCommit(top, ref) !== now) return;

  const isCheckedOut = currentBranch(requireRepository(home)) === branch;
  // After `git reset --hard`, a fast-forward also brings the files back.
  if (isCheckedOut && isAncestor(home, now, before) && tryGit(top, fastForward(before)) !== undefined) return;
  const moved = isCheckedOut ? gitList(top, ["diff-tree", "-r", "-z", "--name-only", before, now]) : [];
  // The index goes first, so that a kill in between leaves this to be done again.
  if (moved.length > 0)
    tryGit(top, ["reset", "--quiet", before, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: moved.join("\0"),
    });
  tryGit(top, ["update-ref", "-m", "reset: foreman undid an implementer's move", ref, before, now]);
}

/** A merge that moves the branch and its files, and fails rather than touch anything that is not committed. */
export function fastForward(commit: string): string[] {
  return ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit];
}
