import { ADHOC_ID } from "../../gate/submission";
import { type Project, requireRepository, treeName, withProjectLock } from "../../project/project";
import { strictest } from "../../project/tiers";
import { currentBranch, tryGit } from "../../system/git";
import { deleteTaskHistory, readTaskHistory, type TaskHistory, updateTaskHistory } from "../../tasks/task-history";
import type { WorkInProgress } from "../../tasks/worktree-state";
import type { ChangedFiles } from "./work";

/**
 * Returns the id under which this change's rejections are kept: one for a branch, or else one for a tree and its HEAD.
 *
 * While all the rejected files are left out, a rejection is set aside under a second id, which outlasts commits, and it
 * comes back with those files. For uncommitted work, it ends once they are all undone.
 */
export function historyOf(project: Project, work: WorkInProgress, files: ChangedFiles, isBranch: boolean): string {
  const repository = requireRepository(project);
  const [tree, branch, { head }] = [treeName(repository), currentBranch(repository), work.watch];
  const scope = isBranch ? ["branch", branch ? branchIdentity(project, branch) : head] : [tree, head, ""];
  const id = [ADHOC_ID, ...scope].join(" ");
  const asideId = [ADHOC_ID, "aside", ...(isBranch ? scope : [tree])].join(" ");

  withProjectLock(project, () => {
    const known = [asideId, id].map((each) => readTaskHistory(project, each));
    const isJudged = (history: TaskHistory): boolean => isAbout(history, [...files.committed, ...files.included]);
    const waiting = known.filter((history) => !isJudged(history) && isAbout(history, files.leftOut));
    const applying = known.filter((history) =>
      isBranch ? history.lastRejection && !waiting.includes(history) : isJudged(history),
    );
    store(project, id, applying);
    store(project, asideId, waiting);
  });
  return id;
}

/** The oldest entry of its reflog tells a branch from a deleted one of the same name. */
function branchIdentity({ root }: Project, branch: string): string {
  const walk = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %H"];
  return (
    tryGit(root, [...walk, `refs/heads/${branch}`, "--"])
      ?.split("\n")
      .at(-1) || branch
  );
}

function isAbout({ lastRejection }: TaskHistory, files: readonly string[]): boolean {
  return lastRejection !== undefined && files.some((file) => Object.hasOwn(lastRejection.files, file));
}

function store(project: Project, id: string, histories: readonly TaskHistory[]): void {
  if (histories.length === 0) deleteTaskHistory(project, id);
  else updateTaskHistory(project, id, () => histories.reduce(join));
}

/** Two rejected changes that are now one owe the tests of both, at the stricter tier. */
function join(first: TaskHistory, second: TaskHistory): TaskHistory {
  const [a, b] = [first.lastRejection, second.lastRejection];
  const tier = strictest([first, second].flatMap(({ terms }) => terms?.tier ?? []));
  return {
    ...second,
    terms: second.terms && { ...second.terms, tier },
    rejections: [...first.rejections, ...second.rejections],
    lastRejection: a &&
      b && {
        files: { ...a.files, ...b.files },
        defects: [...a.defects, ...b.defects],
        tests: [...a.tests, ...b.tests],
      },
  };
}
