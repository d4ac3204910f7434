import { requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { strictest, type Tier } from "../../project/tiers";
import { shellWord, someOf } from "../../system/text";
import type { Finding } from "../../tasks/receipt";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { shortName } from "../by-products/names";
import { findBase } from "../change/base";
import { Change, differences } from "../change/change";
import { type Copy, withCopy } from "../change/copy";
import { obstacleIn } from "../change/obstacles";
import { type Snapshot, takeSnapshot } from "../change/snapshot";
import type { HookDryRun } from "../commit/dry-run";
import { wrongKind } from "../kinds/fit";
import { ScratchRunner } from "../replay/scratch-runner";
import { featuresWithEditedTests } from "../review/edited-features";
import { ReviewerTests } from "../review/reviewer-tests";
import type { Backlog } from "../steps/backlog";
import { checksStep, missingTests } from "../steps/checks";
import { guardStep } from "../steps/guard";
import { replayStep } from "../steps/replay";
import type { Submission } from "../submission";
import { MAX_LEFT_OUT, type Work, type WorkSnapshot } from "./work";

/** A submission whose work is in a git working tree. */
export interface GitSubmission extends Submission {
  /** With none, the change is whatever differs from HEAD. */
  work: WorkInProgress | undefined;
  backlog: Backlog;
  /** Absent if no commit will follow. */
  hookDryRun: HookDryRun | undefined;
}

export function gitWork(submission: GitSubmission): Work {
  return {
    withSnapshot: (use) => withCopy(requireRepository(submission.project), (copy) => use(snapshotOf(submission, copy))),
  };
}

function snapshotOf(submission: GitSubmission, copy: Copy): WorkSnapshot {
  const { project, work, hookDryRun, progress } = submission;
  const { repository } = copy;
  const snapshot = takeSnapshot(project, work);
  const { tree, aside, untracked } = snapshot;
  const change = new Change(repository, findBase(repository, work).tree, tree, stateFilter(project));
  const scratchRunner = new ScratchRunner(submission, change, snapshot, copy);
  const reviewerTests = new ReviewerTests(submission, change, scratchRunner);
  const { tier, notices } = withLeftWork(submission, change);
  const obstacle = obstacleIn(submission, snapshot, change);
  if (!obstacle && aside.length > 0)
    progress(`Left out, so the checks run in a copy without these changes: ${someOf(aside)}`);
  // An ad hoc change names them in its result.
  if (!obstacle && untracked.excluded.length > 0 && !work?.isAdhoc)
    progress(`Left out of the change: ${someOf(untracked.excluded)}. To add one: --include PATH`);

  return {
    change,
    copy,
    contents: contentsOf(snapshot, change),
    evidenceBase: repository.commonDir,
    tier,
    obstacle,
    secretRemedy:
      "Secrets and huge files are never committed: remove it, or ignore it in .gitignore. For a test fixture, add its path to guard.allow in ai/foreman.json, and say why with --explain.",
    guard: (isApproved) => [
      ...guardStep(submission, change, snapshot, isApproved),
      ...reviewerTests.missing(),
      ...notices,
    ],
    lacks: () => wrongKind(submission, change) ?? missingTests(submission, change),
    tryHooks: hookDryRun && (() => hookDryRun.run(tree)),
    runChecks: async (quickOnly) => {
      const checked = await checksStep(submission, change, snapshot, scratchRunner, quickOnly);
      if (checked.stop && aside.length > 0) checked.stop.remedy += ` ${ranWithout(aside)}`;
      return checked;
    },
    replay: async (checks) => {
      const replayed = await replayStep(submission, change, checks, scratchRunner);
      return { ...replayed, findings: [...replayed.findings, ...(await reviewerTests.unmet(checks))] };
    },
    reviewerTests: reviewerTests.canRun ? reviewerTests : undefined,
    editedFeatures: () => featuresWithEditedTests(submission.backlog, submission.feature?.id ?? "", change),
    changedSince: () => {
      const now = takeSnapshot(project, work);
      return [
        ...differences(repository, tree, now.tree).map(({ path }) => path),
        ...now.doubts.map(({ file }) => file),
      ];
    },
  };
}

function contentsOf({ tree, untracked, aside }: Snapshot, change: Change): WorkSnapshot["contents"] {
  const gone = change.files.flatMap(({ before }) => (before ? [[before.path, null] as const] : []));
  const present = change.files.flatMap(({ after }) => (after ? [[after.path, after.id] as const] : []));
  const leftOut = [...aside, ...untracked.excluded, ...new Set(untracked["by-product"].map(shortName))];
  return {
    tree,
    files: Object.fromEntries<string | null>([...gone, ...present]),
    leftOut: leftOut.slice(0, MAX_LEFT_OUT),
  };
}

/** A change that holds what another feature left unfinished is judged at the stricter tier of the two. */
function withLeftWork({ project, feature, terms }: Submission, change: Change): { tier: Tier; notices: Finding[] } {
  const changed = new Set(change.files.flatMap(({ path, before }) => [path, before?.path]));
  const taken = (feature ? readWorktreeState(project).left : []).flatMap(({ key, id, tier, files }) => {
    const path = files.find((file) => changed.has(file));
    return path !== undefined && key !== project.prefix + feature?.id ? { id, tier, path } : [];
  });
  const tier = strictest([terms.tier, ...taken.map((left) => left.tier)]);
  const notices = taken.map(({ id, path }): Finding => {
    const message = `unfinished work on "${id}" is part of this change, which is judged at the ${tier} tier`;
    return { kind: "left-work", severity: "notice", path, message };
  });
  return { tier, notices };
}

function ranWithout(files: readonly string[]): string {
  return `It ran in a copy without the changes to ${someOf(files)}. If the work needs one, commit it too: --include ${shellWord(files[0] ?? "")}. To run the checks in your own tree, stash those changes.`;
}
