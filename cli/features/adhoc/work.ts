import fs from "node:fs";
import { differences } from "../../gate/change/change";
import { identitiesBeyond } from "../../gate/change/history";
import { takeSnapshot } from "../../gate/change/snapshot";
import { contentHash, pathOnDisk } from "../../gate/change/untracked";
import { type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { digest } from "../../system/digest";
import { unlessFailure } from "../../system/errors";
import { commitTime, emptyTree, gitBytes } from "../../system/git";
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
  const { head, marker, modified, untracked, excluded } = survey;
  const origin = base && head ? forkPoint(repository, requireCommit(repository, base), head) : head;
  const sinceMs = origin ? commitTime(top, origin) : 0;
  const older = [...untracked, ...excluded].filter((file) => fs.lstatSync(pathOnDisk(top, file)).ctimeMs < sinceMs);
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

/** The changed files, by what the gate will do with them. Paths are from the repository's top. */
export interface ChangedFiles {
  /** In the commits of the branch that is judged. */
  committed: string[];
  /** Not committed yet, and judged. */
  included: string[];
  /** Not committed yet, and not judged. */
  leftOut: string[];
}

export function changedFiles(project: Project, work: WorkInProgress): ChangedFiles {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  const between = (from: string, to: string): string[] =>
    differences(repository, from, to).flatMap(({ path }) => (isState(path) ? [] : path));
  const head = work.watch.head ?? emptyTree(repository.top);
  const { tree, aside, doubts, untracked } = takeSnapshot(project, work);
  return {
    committed: between(work.origin ?? head, head),
    included: between(head, tree),
    leftOut: [
      ...aside,
      ...doubts.map(({ file }) => file),
      ...untracked.excluded,
      ...untracked.undecided,
      ...untracked.mixed,
    ],
  };
}
