import { latestByImplementer } from "../../features/worktrees/home";
import { isAncestor } from "../../features/worktrees/target";
import { unfinishedOperation } from "../../gate/commit/stage";
import { type Project, requireRepository } from "../../project/project";
import { currentBranch, git, resolveCommit, tryGit } from "../../system/git";
import { readReflog } from "../../system/reflog";
import { markMixed, type TurnStart } from "./turn-start";

/** In the user's own tree: whether HEAD has moved, and it is not certain that the implementer moved it. */
export function isMovedByUser(project: Project, turn: TurnStart): boolean {
  return !isAtStart(project, turn) && !onlyImplementerMoved(project, turn);
}

/** Puts HEAD back on the turn's branch and commit. The files stay, so an implementer's commits become uncommitted work. */
export function restoreHead(project: Project, turn: TurnStart): string[] {
  if (isAtStart(project, turn)) return [];
  const repository = requireRepository(project);
  const { top } = repository;
  const [head, branch] = [resolveCommit(top), currentBranch(repository)];
  const isMixed = !head || !isOwnWork(project, turn, head);
  if (isMixed) markMixed(project, turn);

  const unfinished = unfinishedOperation(repository);
  if (unfinished) tryGit(top, [unfinished, "--quit"]);
  // The index and the branch go first, so that after a kill in between, the next call does all of this again.
  git(top, ["reset", "--quiet", turn.start, "--", "."]);
  if (turn.branch && turn.branch !== branch) {
    git(top, ["update-ref", `refs/heads/${turn.branch}`, turn.start]);
    git(top, ["symbolic-ref", "HEAD", `refs/heads/${turn.branch}`]);
  } else if (!turn.branch) git(top, ["update-ref", "--no-deref", "HEAD", turn.start]);
  git(top, ["reset", "--quiet", turn.start]);
  const how = branch === turn.branch ? "moved HEAD with a reset, a merge or a rebase" : `switched to ${branch ?? head}`;
  return isMixed || branch !== turn.branch ? [`${how}. HEAD was put back.`] : [];
}

function isAtStart(project: Project, turn: TurnStart): boolean {
  return resolveCommit(project.root) === turn.start && currentBranch(requireRepository(project)) === turn.branch;
}

/** Whether the reflog leads from the turn's start to HEAD through the implementer's moves alone. */
function onlyImplementerMoved(project: Project, turn: TurnStart): boolean {
  const moves = latestByImplementer(readReflog(project.root, "HEAD")).filter(({ by }) => by === turn.committer);
  if (moves.at(-1)?.from !== turn.start || moves[0]?.to !== resolveCommit(project.root)) return false;
  if (currentBranch(requireRepository(project)) === turn.branch) return true;
  const left = `checkout: moving from ${turn.branch ?? turn.start} to `;
  const stayed = !turn.branch || [turn.start, ...moves.map(({ to }) => to)].includes(tipOf(project, turn.branch));
  return stayed && moves.some(({ message }) => message.startsWith(left));
}

function tipOf(project: Project, branch: string): string {
  return resolveCommit(project.root, `refs/heads/${branch}`) ?? "";
}

/** Whether `head` is the turn's start plus commits that the implementer made, or that no other branch has. */
function isOwnWork(project: Project, turn: TurnStart, head: string): boolean {
  if (!isAncestor(project, turn.start, head)) return false;
  const countByOthers = (...limits: string[]): number =>
    git(project.root, ["log", "--no-show-signature", "--format=%cn", `${turn.start}..${head}`, ...limits])
      .split("\n")
      .filter((name) => name && name !== turn.committer).length;
  return countByOthers() === countByOthers("--not", `--exclude=${turn.branch}`, "--branches", "--remotes");
}
