import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { type Project, projectAt, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { currentBranch, gitList, resolveCommit, tryGit } from "../../system/git";
import { type RefMove, readReflog } from "../../system/reflog";
import { someOf } from "../../system/text";
import type { Target } from "../../tasks/worktree-state";
import { journalFile } from "../commit/journal-file";
import { commitState } from "../commit/state-commit";
import { checkedOutAtHome, isAncestor, tipOf } from "./target";

// "Home" is the user's own working tree, from which the worktrees are made.

/** Work cannot land for now because of what the user is doing in their own tree. Nothing is lost. */
export class TreeInUse extends Failure {
  constructor(message: string, remedy: string) {
    super("unavailable", message, remedy);
  }
}

/** The target's newest commit, after committing the user's edits in ai/ and undoing any implementer's moves. */
export async function commitEditsAndGetTip(project: Project, target: Target): Promise<string> {
  if (!target.remote) {
    undoImplementerMoves(projectAt(target.home), target.branch);
    const home = checkedOutAtHome(target);
    if (home) await commitListEdits(home);
  }
  return tipOf(project, target);
}

/**
 * Commits the uncommitted edits in ai/. Throws if they include a receipt, which belongs in one commit with its code.
 */
export async function commitListEdits(home: Project): Promise<void> {
  if (fs.existsSync(journalFile(home)))
    throw new TreeInUse(`\`foreman done\` is committing in ${home.root}.`, "Wait for it, then run `foreman status`.");
  requireNoPendingPass(home);
  await commitState(home).catch((error) => {
    throw error instanceof Failure ? new TreeInUse(error.message, error.remedy) : error;
  });
}

function requireNoPendingPass(home: Project): void {
  const { top } = requireRepository(home);
  const pending = (...paths: string[]): string[] =>
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...paths])
      .filter((line) => !line.slice(0, 2).includes("D"))
      .map((line) => line.slice(3));
  const receipts = pending(home.prefix + home.receipts.name);
  if (receipts.length === 0 || pending().every((file) => file.startsWith(`${home.prefix}ai/`))) return;
  throw new TreeInUse(
    `A pass in ${home.root} is not committed yet: ${someOf(receipts)}.`,
    "Commit the receipt together with the feature's code, then run again.",
  );
}

const IMPLEMENTER = "foreman implementer ";

/**
 * The committer's name for one turn of an implementer. Git writes it into each commit and reflog entry, so foreman
 * can tell the implementer's moves from a person's. A move without this name always counts as a person's.
 */
export function newCommitterName(): string {
  return IMPLEMENTER + randomUUID().slice(0, 8);
}

export function isImplementer(committer: string): boolean {
  return committer.startsWith(IMPLEMENTER);
}

/** The newest entries of a reflog, up to the first one that no implementer made. */
export function latestByImplementer(moves: readonly RefMove[]): RefMove[] {
  const end = moves.findIndex(({ by }) => !isImplementer(by));
  return end < 0 ? [...moves] : moves.slice(0, end);
}

/**
 * Puts a branch back to where it was before an implementer moved it, unless a person has moved it since. No file is
 * removed or overwritten, because the implementer's `git commit -a` may contain the user's own edits.
 */
export function undoImplementerMoves(home: Project, branch: string): void {
  const ref = `refs/heads/${branch}`;
  const { top } = requireRepository(home);
  const moves = latestByImplementer(readReflog(top, ref));
  const [before, now] = [moves.at(-1)?.from, moves[0]?.to];
  if (!before || !now || before === now || resolveCommit(top, ref) !== now) return;

  const isCheckedOut = currentBranch(requireRepository(home)) === branch;
  // After `git reset --hard`, a fast-forward also brings the files back.
  if (isCheckedOut && isAncestor(home, now, before) && tryGit(top, fastForward(before)) !== undefined) return;
  const moved = isCheckedOut ? gitList(top, ["diff-tree", "-r", "-z", "--name-only", before, now]) : [];
  // The index goes first, so that after a kill in between, the next call does all of this again.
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
