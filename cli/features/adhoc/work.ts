import fs from "node:fs";
import { identitiesBeyond } from "../../gate/change/history";
import { contentHash, pathOnDisk } from "../../gate/change/untracked";
import { type Project, requireRepository } from "../../project/project";
import { digest } from "../../system/digest";
import { unlessFailure } from "../../system/errors";
import { commitTime, gitBytes } from "../../system/git";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { forkPoint, requireCommit } from "../verify/commits";
import type { Survey } from "../work-in-progress";

/**
 * An ad hoc change has no claim to say when it began. It is taken to begin at the last commit, or with `base`, where
 * the branch left that.
 */
export function adhocWork(project: Project, survey: Survey, base: string | undefined): WorkInProgress {
  const repository = requireRepository(project);
  const { top } = repository;
  const { head, marker, modified, untracked } = survey;
  const origin = base && head ? forkPoint(repository, requireCommit(repository, base), head) : head;
  const sinceMs = origin ? commitTime(top, origin) : 0;
  const older = untracked.filter((file) => fs.lstatSync(pathOnDisk(top, file)).ctimeMs < sinceMs);
  const leftOut = new Map(readWorktreeState(project).leftOut);
  const isCommittedSince = (file: string): boolean =>
    unlessFailure(() => digest(gitBytes(top, ["cat-file", "--filters", `HEAD:${file}`]))) === leftOut.get(file);
  return {
    isAdhoc: true,
    since: new Date(sinceMs).toISOString(),
    origin,
    watch: { head, marker },
    carried: origin && origin !== head ? identitiesBeyond(repository, origin) : [],
    predating: older.map((file) => [file, contentHash(top, file)]),
    edited: modified.filter((file) => leftOut.has(file) && !isCommittedSince(file)),
  };
}
