import path from "node:path";
import { takeSnapshot } from "../../gate/change/snapshot";
import { strayFiles, watchHooks } from "../../gate/commit/hooks";
import { stageWithoutState } from "../../gate/commit/stage";
import type { Stop } from "../../gate/verdict";
import { changedMeanwhile } from "../../gate/work/work";
import { type Project, requireRepository } from "../../project/project";
import { resolveCommit } from "../../system/git";
import type { WorkInProgress } from "../../tasks/worktree-state";
import {
  type Commit,
  commitFailed,
  firstCommitAfter,
  runGitCommit,
  undoCommit,
  updateUsersIndex,
} from "../commit/git-commit";
import { endTask } from "../work-in-progress";

/** Commits the judged tree, and nothing else. No state is written, so there is none to undo. */
export async function commitAdhoc(
  project: Project,
  work: WorkInProgress,
  tree: string,
  plan: Commit,
): Promise<{ commit: string } | { stop: Stop } | { rewritten: string[] }> {
  const { top } = requireRepository(project);
  const { head } = work.watch;
  if ((resolveCommit(top) ?? null) !== head) return { stop: changedMeanwhile(["HEAD"]) };
  const { aside, untracked } = takeSnapshot(project, work);
  const leftOut = [...aside, ...untracked.excluded];

  const log = path.join(plan.logFolder, "commit.log");
  const rewrittenSince = watchHooks(project, work, tree);
  const job = await runGitCommit(project, stageWithoutState(project, { tree, head }), plan, log);
  const next = firstCommitAfter(project, head);
  // If git did not end well, a new commit is ours only if it holds the judged tree.
  const commit = next && (job.exitCode === 0 || strayFiles(project, tree, next).length === 0) ? next : undefined;
  const rewritten = rewrittenSince(commit);
  if (commit && rewritten.length > 0) undoCommit(project, head, commit);
  if (rewritten.length > 0) return { rewritten };
  if (!commit) return { stop: commitFailed(job, log) };

  updateUsersIndex(project, head, leftOut);
  endTask(project, leftOut);
  return { commit };
}
