import fs from "node:fs";
import { loadList, openList } from "../../features/loaded-list";
import { fastForward } from "../../features/worktrees/home";
import { finishParking } from "../../features/worktrees/park";
import { checkedOutAtHome, tipOf } from "../../features/worktrees/target";
import { withUsersEdits } from "../../features/worktrees/users-list";
import { type Project, requireMergeable, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { currentBranch, tryGit } from "../../system/git";
import { type Feature, isFinished, requireFeature } from "../../tasks/feature";
import { Order } from "../../tasks/order";
import { featuresAt } from "../../tasks/read-list";
import { awaitingMerge } from "../../tasks/unmerged";
import { stopRecordingUserEdits } from "../../tasks/user-edits";
import type { Target } from "../../tasks/worktree-state";
import { requireAgents } from "../agents";
import type { Emit, RunOptions, Summary } from "../events";
import { endCrashedTurn } from "../protect/protect";
import { turnStartFile } from "../protect/turn-start";
import { openRun, requireNotNested, reviewersOf, sessionForRun, summaryOf } from "../run";
import { leaveReleasedWork } from "./in-place";
import { lockRun } from "./lock";
import { chooseTreeAndBuild, needsWorktrees } from "./place";
import { hasRequestForEachFeature, preflightPullRequests, proposeTheRest } from "./pull-requests";
import { featureIn, holdsWork, removeIdleTrees, workerTrees } from "./worker-trees";

/** Builds features unattended, until the requested ones are verified, none is available, or a cap is reached. */
export async function runList(given: Session, options: RunOptions, emit: Emit): Promise<Summary> {
  requireNotNested(given);
  const session = given.with({ progress: (message) => emit({ type: "progress", message }) });
  const home = session.requireProject();
  const unlock = await lockRun(home);
  try {
    if (!options.dryRun) {
      for (const project of [home, ...workerTrees(home).values()]) recover(project, emit);
      leaveReleasedWork(home);
    }
    return await runLocked(session, options, emit);
  } finally {
    // The clean-up of an interrupted turn in this tree still needs the record.
    if (!fs.existsSync(turnStartFile(home))) stopRecordingUserEdits(home);
    removeIdleTrees(home);
    unlock();
  }
}

/** Completes the step that a killed run had started. */
function recover(project: Project, emit: Emit): void {
  const parking = finishParking(project);
  if (parking)
    emit({ type: "warning", message: `What the last run left of ${parking.feature} is parked on ${parking.branch}.` });
  for (const remark of endCrashedTurn(project, (message) => emit({ type: "warning", message })))
    emit({ type: "warning", message: `During the last run's interrupted turn, the implementer ${remark}` });
}

async function runLocked(session: Session, options: RunOptions, emit: Emit): Promise<Summary> {
  const { project: home, config, list } = await openList(session);
  const run = openRun(home, config, options, emit);
  const { implementers, queue } = run;
  const unmerged = (features: readonly Feature[]): Map<string, string> =>
    hasRequestForEachFeature(options) ? awaitingMerge(home, features) : new Map();
  const wanted = (features: readonly Feature[]): Feature[] => {
    const built = unmerged(features);
    return (options.id === undefined ? features : [requireFeature(features, options.id)]).filter(
      (feature) => !isFinished(feature) && !built.has(feature.id),
    );
  };
  const asked = wanted(list.features);
  if (needsWorktrees(options)) requireMergeable(home);
  const branch = options.branch ?? currentBranch(requireRepository(home)) ?? "HEAD";
  const landsOn = options.remote ? `${options.remote}/${branch}` : branch;
  emit({
    type: "start",
    implementer: implementers[0].name,
    implementers: implementers.map(({ name }) => name),
    reviewers: reviewersOf(run).map(({ name }) => name),
    workers: options.parallel ?? 1,
    features: asked.length,
    target: landsOn,
    caps: run.budget.caps,
  });
  if (config.branch && options.branch === undefined && !options.pr) {
    const message = `The branch setting is for \`next\`: this run lands on ${landsOn}. For another branch, give --branch NAME, or --pr.`;
    emit({ type: "warning", message });
  }

  let [target, error]: [Target?, Failure?] = [];
  try {
    if (options.pr) await preflightPullRequests(run);
    const mayHaveWork = options.remote || options.branch || [...workerTrees(home).values()].some(holdsWork);
    if (asked.length > 0 || mayHaveWork) {
      await requireAgents(run, asked);
      target = await chooseTreeAndBuild(run, sessionForRun(session, run));
    }
    if (options.pr && !options.dryRun) error = await proposeTheRest(run);
  } catch (thrown) {
    if (!(thrown instanceof Failure) || (thrown.kind === "invalid" && run.budget.spent.calls === 0)) throw thrown;
    error = thrown;
  }

  const features = error || options.dryRun ? list.features : await featuresAtEnd(session, home, target);
  const verified = new Set(queue.endings.filter(({ outcome }) => outcome === "verified").map(({ feature }) => feature));
  const remaining = wanted(features).filter(({ id }) => !verified.has(id));
  const ids = new Set(remaining.map(({ id }) => id));
  const taken = loadList(home, session).claims.taken();
  for (const project of workerTrees(home).values()) {
    const feature = featureIn(project);
    if (feature === undefined) continue;
    taken.delete(feature);
    session.progress(`${feature} is unfinished in ${project.root}, where the next run continues it`);
  }
  const waiting = new Order(features, taken, unmerged(features))
    .waiting()
    .filter(({ id, reason }) => ids.has(id) || (reason === "awaiting-merge" && ids.size > 0));
  return summaryOf(run, { error, remaining: remaining.length, waiting });
}

/** With a remote, the user's tree catches up with what has landed there, if it can do so by itself. */
async function featuresAtEnd(session: Session, home: Project, target: Target | undefined): Promise<Feature[]> {
  if (!target) return loadList(home, session).list.features;
  const tip = await tipOf(home, target);
  if (target.remote && checkedOutAtHome(target)) tryGit(home.root, fastForward(tip));
  return withUsersEdits(target, featuresAt(requireRepository(home), tip, home));
}
