import { undoImplementerMoves } from "../../features/worktrees/home";
import { keepOnBranch } from "../../features/worktrees/park";
import { isAncestor } from "../../features/worktrees/target";
import { routeOf } from "../../features/worktrees/worktree";
import { type Project, projectAt } from "../../project/project";
import { Failure } from "../../system/errors";
import { tryGit } from "../../system/git";
import { readReflog } from "../../system/reflog";
import { brief, slug } from "../../system/text";
import { branchTips, type TurnStart } from "./turn-start";

interface Restored {
  remarks: string[];
  /** What cannot be undone, because a person has built on it since. */
  failure?: Failure;
}

/** Undoes the implementer's moves of branches that are not its own, and of HEAD in the user's tree. */
export function restoreUsersBranches(project: Project, turn: TurnStart, home: string | undefined): Restored {
  const usersProject = home === undefined ? project : projectAt(home);
  const atStart = new Map(turn.branches);
  // The target is always checked: another worker may have restored it already, but the warning must still be given.
  const target = home === undefined ? undefined : routeOf(project).target.branch;
  const moved = branchTips(project)
    .filter(([branch, commit]) => branch !== turn.branch && (branch === target || atStart.get(branch) !== commit))
    .map(([branch]) => branch);
  const results = moved.map((branch) => restoreBranch(usersProject, turn, branch));
  if (results.some(({ remarks }) => remarks.length > 0))
    results.push(...moved.map((branch) => findStrayCommit(usersProject, turn, branch)));
  return {
    remarks: [...results.flatMap(({ remarks }) => remarks), ...(home === undefined ? [] : switchBack(home, turn))],
    failure: results.find(({ failure }) => failure)?.failure,
  };
}

function restoreBranch(home: Project, turn: TurnStart, branch: string): Restored {
  const ref = `refs/heads/${branch}`;
  const moves = readReflog(home.root, ref).filter(({ by }) => by === turn.committer);
  const [before, last] = [moves.at(-1)?.from, moves[0]];
  if (!before || !last || before === last.to) return { remarks: [] };
  undoImplementerMoves(home, branch);

  const what = `moved ${branch}, which is not its own branch, to ${last.to.slice(0, 7)} (${brief(last.message)})`;
  const stop = (remedy: string): Restored => ({
    remarks: [],
    failure: new Failure(
      "unavailable",
      `The implementer of ${turn.feature} ${what}, and it has moved again since.`,
      remedy,
    ),
  });
  if (!isAncestor(home, before, ref)) {
    const rescue = keepOnBranch(home.root, slug(branch), before);
    return stop(`The commits that it removed are on ${rescue}. Merge that into ${branch}, then run again.`);
  }
  if (isAncestor(home, last.to, ref) && !isAncestor(home, last.to, before)) return stop(dropRemedy(last.to));
  return {
    remarks: [`${what}. The branch was put back. No file in ${home.root} was removed: see \`git status\` there.`],
  };
}

/** A person may have made a branch from a stray commit, or merged one, before it was undone. */
function findStrayCommit({ root }: Project, turn: TurnStart, branch: string): Restored {
  const ref = `refs/heads/${branch}`;
  if (branch.startsWith("foreman/") || readReflog(root, ref).at(-1)?.by === turn.committer) return { remarks: [] };
  const search = ["rev-list", "-1", "--fixed-strings", `--committer=${turn.committer}`, ref, `^${turn.start}`, "--"];
  const stray = tryGit(root, search)?.slice(0, 7);
  if (!stray) return { remarks: [] };
  const message = `The implementer of ${turn.feature} committed outside its own branch, and ${branch} now has that commit.`;
  return { remarks: [], failure: new Failure("unavailable", message, dropRemedy(stray)) };
}

function dropRemedy(commit: string): string {
  return `Nothing has judged that commit. Revert or drop ${commit.slice(0, 7)}, then run again.`;
}

function switchBack(home: string, turn: TurnStart): string[] {
  const switches = readReflog(home, "HEAD").filter(({ message }) => message.startsWith("checkout: "));
  const own = switches.filter(({ by }) => by === turn.committer);
  const original = /^checkout: moving from (\S+) to /.exec(own.at(-1)?.message ?? "")?.[1];
  if (!original) return [];
  // If the implementer's switch moved the submodules, this one must too.
  const isBack =
    own[0] === switches[0] && tryGit(home, ["checkout", "--quiet", original, "--"], { mayRecurse: true }) !== undefined;
  return [`switched ${home} away from ${original}.${isBack ? " It was switched back." : ""}`];
}
