import { isImplementer } from "../../features/worktrees/home";
import { keepOnBranch } from "../../features/worktrees/park";
import { type Project, projectAt, requireRepository } from "../../project/project";
import { currentBranch, git, gitBytes, gitList, resolveCommit, tryGit } from "../../system/git";
import { type RefMove, readReflog } from "../../system/reflog";
import { brief, shellWord, slug } from "../../system/text";
import { markMixed, type TurnStart } from "./turn-start";

const STASH = "refs/stash";
const SHOW = ["stash", "show", "--include-untracked", "--no-color", "--no-ext-diff"];

/** All worktrees share one list of stashes. This makes it hold the user's entries again, and none of the implementer's. */
export function restoreStashes(project: Project, turn: TurnStart, home: string | undefined): string[] {
  const now = readReflog(project.root, STASH);
  const made = now.filter(({ by }) => by === turn.committer);
  const remarks = made.map((stash) =>
    home !== undefined && isOfUsersTree(home, stash) ? popInUsersTree(home, stash) : moveToBranch(project, turn, stash),
  );
  const popped = goneStashes(project, turn, now).filter(({ commit }) => isAppliedIn(project, turn, commit));
  if (popped.length > 0) markMixed(project, turn);
  for (const { commit, message } of popped.toReversed()) {
    git(project.root, ["stash", "store", "--message", message, commit]);
    remarks.push(`popped a stash that is not its own (${brief(message)}). The stash was put back.`);
  }
  return remarks;
}

export function hasStashedInUsersTree(home: string, turn: TurnStart): boolean {
  return readReflog(home, STASH).some((stash) => stash.by === turn.committer && isOfUsersTree(home, stash));
}

/** A warning for each stash of the user's that is gone, and not applied in their tree. Git does not record who dropped it. */
export function findDroppedStashes(project: Project, turn: TurnStart, home: string | undefined): string[] {
  const committerOf = (commit: string): string =>
    git(project.root, ["log", "-1", "--no-show-signature", "--format=%cn", commit, "--"]);
  return goneStashes(project, turn, readReflog(project.root, STASH))
    .filter(({ commit }) => !isImplementer(committerOf(commit)))
    .filter(({ commit }) => !hasChangesOf(home === undefined ? project : projectAt(home), commit))
    .map(
      ({ commit, message }) =>
        `A stash was dropped during the turn on ${turn.feature}. If you did not drop it, get it back: git stash store -m ${shellWord(brief(message))} ${commit.slice(0, 12)}`,
    );
}

/** The stashes that have left the list since the turn began, and that git still has. */
function goneStashes({ root }: Project, turn: TurnStart, now: readonly RefMove[]): TurnStart["stashes"] {
  return turn.stashes.filter(({ commit }) => !now.some(({ to }) => to === commit) && resolveCommit(root, commit));
}

function isOfUsersTree(home: string, { message }: RefMove): boolean {
  const branch = currentBranch(requireRepository(projectAt(home))) ?? "(no branch)";
  return message.startsWith(`WIP on ${branch}:`) || message.startsWith(`On ${branch}:`);
}

/** It is popped only on the commit that it was made on, where it cannot conflict. */
function popInUsersTree(home: string, { to: commit }: RefMove): string {
  const isBack =
    resolveCommit(home, `${commit}^`) === resolveCommit(home) &&
    tryGit(home, ["--no-literal-pathspecs", "stash", "pop", "--quiet", "--index", nameOf(home, commit)]) !== undefined;
  const outcome = isBack ? "They were put back." : `To get them back: git stash apply ${commit.slice(0, 12)}`;
  return `stashed the uncommitted changes in ${home}, which is not its own tree. ${outcome}`;
}

function moveToBranch(project: Project, turn: TurnStart, { to: commit }: RefMove): string {
  const branch = keepOnBranch(project.root, `${slug(turn.feature)}-stash`, commit);
  tryGit(project.root, ["stash", "drop", "--quiet", nameOf(project.root, commit)]);
  return `ran \`git stash\`, and stashed work is not judged. To get it back: git stash apply ${branch}`;
}

function nameOf(cwd: string, commit: string): string {
  return `stash@{${readReflog(cwd, STASH).findIndex(({ to }) => to === commit)}}`;
}

/** Git does not record who popped a stash. It was the implementer if the stash's changes are now among its own. */
function isAppliedIn(project: Project, turn: TurnStart, commit: string): boolean {
  const { top } = requireRepository(project);
  if (!hasChangesOf(project, commit)) return false;
  const changed = [
    ...gitList(top, ["diff", "--name-only", "-z", turn.start, "--"]),
    ...gitList(top, ["ls-files", "--others", "-z", "--exclude-standard"]),
  ];
  return gitList(top, [...SHOW, "--name-only", "-z", commit]).every((file) => changed.includes(file));
}

function hasChangesOf(project: Project, stash: string): boolean {
  const { top } = requireRepository(project);
  const patch = gitBytes(top, [...SHOW, "--patch", "--binary", "--src-prefix=a/", "--dst-prefix=b/", stash]);
  return tryGit(top, ["apply", "--reverse", "--check", "--unidiff-zero", "-C0"], { input: patch }) !== undefined;
}
