import type { ScratchIndex } from "../../gate/change/trees";
import { HookRunner } from "../../gate/commit/hooks";
import type { Stop } from "../../gate/verdict";
import { type Project, requireRepository } from "../../project/project";
import { emptyTree, git, gitList, resolveCommit, tryGit } from "../../system/git";
import type { JobResult } from "../../system/process";
import { lastLines } from "../../system/text";
import { readWorktreeState } from "../../tasks/worktree-state";
import { commitWithState } from "./state-commit";

export interface Commit {
  message: string;
  timeoutSeconds: number;
  logFolder: string;
}

/** A plain `git commit`, so that the user's hooks run. With a scratch index, a refusal leaves theirs unchanged. */
export async function runGitCommit(
  project: Project,
  index: ScratchIndex,
  commit: Commit,
  logFile: string,
): Promise<JobResult> {
  const runner = new HookRunner(requireRepository(project), index, { timeoutSeconds: commit.timeoutSeconds, logFile });
  try {
    return await commitWithState(project, index, runner, commit.message);
  } finally {
    index.dispose();
  }
}

export function commitFailed(job: JobResult, log: string): Stop {
  const timedOut = job.ended === "timeout";
  return {
    code: timedOut ? "hook-timed-out" : "hook-refused",
    outcome: timedOut ? "unverified" : "refused",
    step: "record",
    reasons: [
      `${timedOut ? "git commit timed out" : "git commit failed, as when a hook refuses"}. Nothing was recorded.`,
    ],
    tail: lastLines(job.output, 40),
    log,
    remedy: "Fix what it reports; hooks are never bypassed. If it objects to the message, give another with -m.",
  };
}

/** `head` is `null` if there was no commit before. */
export function firstCommitAfter(project: Project, head: string | null): string | undefined {
  const now = resolveCommit(project.root);
  if (!now || now === head) return undefined;
  return (
    git(project.root, ["rev-list", "--first-parent", "--reverse", head ? `${head}..${now}` : now]).split("\n")[0] ||
    undefined
  );
}

/** Moves HEAD back over our own commit, unless it has moved on since. No file is touched. */
export function undoCommit(project: Project, head: string | null, commit: string): void {
  const move = head ? ["HEAD", head, commit] : ["-d", "HEAD", commit];
  tryGit(project.root, ["update-ref", "-m", "reset: foreman took back a commit that it had not judged", ...move]);
}

/**
 * The commit was made from a scratch index, so the user's index must be updated. It keeps its entries for files that
 * were left out or have not changed since `oldHead`, since what is staged there may exist nowhere else. It is one
 * write, so a kill cannot lose them.
 */
export function updateUsersIndex(project: Project, oldHead: string | null, filesLeftOut: readonly string[]): void {
  const { top } = requireRepository(project);
  const { work, route } = readWorktreeState(project);
  const flags = ["-z", "--name-only", "--ignore-submodules=none"];
  const differing = gitList(top, ["diff-index", "--cached", ...flags, "HEAD", "--"]);
  const committed = new Set(gitList(top, ["diff-tree", "-r", ...flags, oldHead ?? emptyTree(top), "HEAD", "--"]));
  const leftOut = new Set(filesLeftOut);
  // What an implementer staged and then undid is not the user's, and would leave the tree dirty for the next feature.
  const mayBeUsers = (file: string): boolean =>
    !route?.disposable && (!work?.byLoop || work.edited?.includes(file) === true);
  const stale = differing.filter((file) => !leftOut.has(file) && (committed.has(file) || !mayBeUsers(file)));
  if (stale.length === differing.length && leftOut.size === 0) git(top, ["read-tree", "--reset", "-i", "HEAD"]);
  else if (stale.length > 0)
    git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input: stale.join("\0") });
  tryGit(top, ["update-index", "-q", "--refresh"]);
}
