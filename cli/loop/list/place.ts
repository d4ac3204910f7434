import { commitState } from "../../features/commit/state-commit";
import { loadList } from "../../features/loaded-list";
import { release } from "../../features/move";
import { pendingFiles, surveyTree } from "../../features/work-in-progress";
import { commitListEdits, TreeInUse } from "../../features/worktrees/home";
import { checkedOutAtHome, publishState, targetOf, tipOf } from "../../features/worktrees/target";
import { isClosed } from "../../features/worktrees/users-list";
import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { isStateIgnored } from "../../project/state";
import { Failure, succeeds } from "../../system/errors";
import { currentBranch, headOf, resolveCommit } from "../../system/git";
import { someOf } from "../../system/text";
import { isFinished, isOpen } from "../../tasks/feature";
import { featuresAt, readList } from "../../tasks/read-list";
import { readUserEdits, startRecordingUserEdits } from "../../tasks/user-edits";
import { readWorktreeState, type Target } from "../../tasks/worktree-state";
import type { RunOptions } from "../events";
import { mustStop, type RunContext } from "../run";
import { isUnfinishedInPlace, preflightInPlace, requireCleanTree, workInPlace } from "./in-place";
import { preflightWorktree } from "./preflight";
import { hasRequestForEachFeature } from "./pull-requests";
import { planWorkers, treeNameOf } from "./worker-trees";
import { Workers } from "./workers";

/** Whether the flags ask for something that only worktrees can do. */
export function needsWorktrees({ parallel = 1, remote, branch, pr }: RunOptions): boolean {
  return parallel > 1 || remote !== undefined || branch !== undefined || pr === true;
}

/** Chooses the tree to work in, runs the preflight, and builds there. Returns the target, if worktrees were used. */
export async function chooseTreeAndBuild(run: RunContext, session: Session): Promise<Target | undefined> {
  const { home, emit, options, queue } = run;
  const inPlace = async (why: string, onlyUnfinished = false): Promise<undefined> => {
    emit({ type: "warning", message: `This run works in your own tree, ${why}. Do not use the tree until it ends.` });
    if (!options.dryRun) await workInPlace(run, session, onlyUnfinished);
  };

  const why = whyInPlace(home, options);
  if (why || isUnfinishedInPlace(home)) {
    if (needsWorktrees(options)) throw noWorktrees(why);
    await preflightInPlace(home, session);
    await inPlace(why ?? "to finish the feature that an earlier run left there", !why);
    const isOver = mustStop(run) || !queue.hasRoom() || readList(home).features.every(isFinished);
    if (why || isUnfinishedInPlace(home) || isOver) return undefined;
  }
  if (!resolveCommit(home.root)) {
    await preflightInPlace(home, session);
    if (options.dryRun) return undefined;
    await commitState(home);
  }

  const target = { ...targetOf(home, options), byPullRequest: hasRequestForEachFeature(options) || undefined };
  const workers = options.parallel ?? 1;
  const [first = 1] = planWorkers(home, workers, queue.only).taking;
  if (!options.dryRun) startRecordingUserEdits(home, target.remote ? undefined : target.branch);
  try {
    await preflightWorktree(home, session, treeNameOf(first), target);
  } catch (error) {
    if (!(error instanceof Failure) || needsWorktrees(options)) throw error;
    await preflightHomeInstead(home, session, error);
    return inPlace(`because the checks pass here and not in a worktree (${error.message.split("\n")[0]})`);
  }
  return workInWorktrees(run, session, target);
}

/** Why no worktree can be used, if that is known without trying one. */
function whyInPlace(home: Project, options: RunOptions): string | undefined {
  if (options.inPlace) return "as --in-place asks";
  if (home.format !== "json") return `because ${home.list.name} cannot be merged from a worktree`;
  if (isStateIgnored(home)) return "because ai/ is ignored, so a worktree would have no feature list";
  const isDetached = !needsWorktrees(options) && currentBranch(requireRepository(home)) === undefined;
  return isDetached ? "because HEAD is on no branch to land on" : undefined;
}

function noWorktrees(why: string | undefined): Failure {
  return why
    ? new Failure(
        "unavailable",
        `This run cannot use worktrees, ${why}.`,
        "Leave out --parallel, --remote, --branch and --pr.",
      )
    : new Failure(
        "unavailable",
        "An earlier run left a feature unfinished in this tree.",
        "Finish it first with plain `foreman run --max-features 1`.",
      );
}

async function preflightHomeInstead(home: Project, session: Session, inWorktree: Failure): Promise<void> {
  if (succeeds(() => requireCleanTree(home))) {
    return preflightInPlace(home, session).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      // The cause may show only in the worktree, as a failed bootstrap does.
      throw new Failure(error.kind, `${error.message}\n\n${inWorktree.message}`, error.remedy, error.code);
    });
  }
  const fallback =
    "If the failing step needs your uncommitted changes, commit them. If it works only in your own tree, commit or stash your changes so that the run can work there.";
  throw new Failure("unavailable", inWorktree.message, `${inWorktree.remedy}\n${fallback}`);
}

async function workInWorktrees(run: RunContext, session: Session, target: Target): Promise<Target> {
  const { home, emit, options } = run;
  if (!succeeds(() => requireCleanTree(home)))
    session.progress("Your uncommitted changes stay in your tree. The run starts from the last commit");
  if (options.dryRun) {
    await tipOf(home, target);
    return target;
  }
  if (!target.remote && !checkedOutAtHome(target)) warnOfOpenFeatures(run, target.branch);
  await commitListEdits(home).catch((error) => {
    if (!(error instanceof TreeInUse) || target.remote) throw error;
    emit({ type: "warning", message: `Your edits in ai/ are not committed yet. ${error.message}` });
  });
  await publishState(home, target);
  const keepsClaim = await releaseIdleClaim(home, session);
  const workers = options.parallel ?? 1;
  const agent = workers === 1 && !keepsClaim ? session.agent : undefined;
  const started = { ...target, runStart: headOf(home.root) };
  await new Workers(run, started, session.with({ agent })).start(workers);
  return started;
}

/** A branch that is already there has its own list, which lacks what the user closed elsewhere before the run. */
function warnOfOpenFeatures({ home, emit }: RunContext, branch: string): void {
  const edited = readUserEdits(home);
  const closed = readList(home).features.filter(({ id, status }) => isClosed(status) && !edited.get(id)?.status);
  const open = featuresAt(requireRepository(home), `refs/heads/${branch}`, home)
    .filter((feature) => isOpen(feature) && closed.some(({ id }) => id === feature.id))
    .map(({ id }) => id);
  if (open.length === 0) return;
  const message = `The run follows the list on ${branch}, where these features are still open: ${someOf(open)}. To keep one out, block or deprecate it on that branch, and run again.`;
  emit({ type: "warning", message });
}

/** Releases the caller's claim if no work has started, so that the run can take it. Returns whether one is left. */
async function releaseIdleClaim(home: Project, session: Session): Promise<boolean> {
  const { claims } = loadList(home, session);
  const mine = claims.mine();
  if (!mine) return false;
  if (!claims.inThisTree().some(({ feature }) => feature === mine.feature)) return true;
  const { work } = readWorktreeState(home);
  if (pendingFiles(work, surveyTree(home)).length > 0) return true;
  await release(session, undefined);
  return false;
}
