import type { ScratchIndex } from "../../gate/change/trees";
import { HookRunner } from "../../gate/commit/hooks";
import type { Stop } from "../../gate/verdict";
import { type Project, requireRepository } from "../../project/project";
import { git, gitList, resolveCommit, tryGit } from "../../system/git";
import type { JobResult } from "../../system/process";
import { lastLines } from "../../system/text";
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
 * The commit was made from a scratch index, so the user's index must be updated. It keeps its entries for files
 * that were left out, since what is staged there may exist nowhere else. It is one write, so a kill cannot lose them.
 */
export function updateUsersIndex(top: string, filesLeftOut: readonly string[]): void {
  const leftOut = new Set(filesLeftOut);
  if (leftOut.size === 0) git(top, ["read-tree", "--reset", "-i", "HEAD"]);
  else {
    const changedInIndex = ["diff-index", "--cached", "-z", "--name-only", "--ignore-submodules=none", "HEAD", "--"];
    const stale = gitList(top, changedInIndex);
    const input = stale.filter((file) => !leftOut.has(file)).join("\0");
    if (input) git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
  }
  tryGit(top, ["update-index", "-q", "--refresh"]);
}
