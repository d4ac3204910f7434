import { openProject } from "../../features/loaded-list";
import type { ClaimedTask } from "../../features/next";
import { TreeInUse } from "../../features/worktrees/home";
import { type Landing, land } from "../../features/worktrees/land";
import type { LeaseOptions } from "../../features/worktrees/leases";
import { park } from "../../features/worktrees/park";
import { type ClaimResult, renewLease, syncAndClaim } from "../../features/worktrees/take";
import { RemoteDown } from "../../features/worktrees/target";
import { applyUsersChanges, describeLoss } from "../../features/worktrees/users-edits";
import { openWorktree, routeOf, setRoute } from "../../features/worktrees/worktree";
import type { Session } from "../../project/session";
import { Claims } from "../../tasks/claims";
import { isOpen } from "../../tasks/feature";
import { readList } from "../../tasks/read-list";
import { readWorktreeState, type Target } from "../../tasks/worktree-state";
import { attemptTask } from "../attempts";
import { backOff, mustStop, pause, type RunContext, type WorkerContext } from "../run";
import { FeatureRunner, type Workplace } from "./feature";
import { keepForPullRequest, proposeFeature } from "./pull-requests";
import { claimIn, planWorkers, treeNameOf, workerTrees } from "./worker-trees";

const POLL_SECONDS = { local: 0.2, remote: 3 };
const MAX_UNLANDED = 3;

/** One or more workers, each in a worktree of its own, landing on one target. */
export class Workers {
  private readonly leaseOptions: LeaseOptions;
  /** Workers that have, or may be about to have, a feature in progress. */
  private busy = 0;
  /** Counts the features that have ended, so that idle workers know when to look again. */
  private endedCount = 0;
  /** Workers whose commit cannot land until the user commits or stashes their own changes. */
  private readonly unlanded: number[] = [];
  private highestWorker = 0;
  private readonly landingLock = new Mutex();
  private readonly claimingLock = new Mutex();

  constructor(
    private readonly run: RunContext,
    private readonly target: Target,
    /** Its `agent` is the name that a lone worker claims under. */
    private readonly session: Session,
  ) {
    this.leaseOptions = { seconds: run.config.timeouts.lease, isRenewedByThisProcess: true };
  }

  /** Worktrees in which an earlier run with more workers left work are finished too. */
  async start(wanted: number): Promise<void> {
    const { taking, finishing } = planWorkers(this.run.home, wanted, this.run.queue.only);
    const halt = (error: unknown): void => this.run.halt.abort(error);
    this.highestWorker = Math.max(...taking, ...workerTrees(this.run.home).keys());
    await Promise.all([
      ...taking.map((worker) => this.workOrDefer(worker).catch(halt)),
      ...finishing.map((worker) => this.work(worker, true).catch(halt)),
    ]);
    this.run.halt.signal.throwIfAborted();
    for (const worker of this.unlanded) await this.work(worker, false);
  }

  /** A worker whose commit cannot land yet keeps it until the end of the run, and a new worker takes its place. */
  private async workOrDefer(worker: number): Promise<void> {
    try {
      await this.work(worker, false);
    } catch (error) {
      if (!(error instanceof TreeInUse) || this.unlanded.push(worker) > MAX_UNLANDED) throw error;
      this.warn(`${error.message}\nThe landing will be tried again at the end of the run.`);
      if (this.run.queue.hasRoom()) await this.workOrDefer(++this.highestWorker);
    }
  }

  private async work(worker: number, onlyLeftovers: boolean): Promise<void> {
    const { home, emit } = this.run;
    const project = openWorktree(home, treeNameOf(worker));
    setRoute(project, this.target, true);
    const claim = claimIn(project);
    const agent = claim ? (claim.agent ?? undefined) : this.session.agent;
    const progress = (message: string): void => emit({ type: "progress", message: `Worker ${worker}: ${message}` });
    const context = (feature: string): WorkerContext => ({
      worker,
      project,
      feature,
      session: this.session.with({ cwd: project.root, agent, progress }),
    });
    await this.whileBusy(() => this.finishLeftover(context));
    while (!mustStop(this.run) && (!onlyLeftovers || claimIn(project))) {
      const seen = this.endedCount;
      const result = await this.whileBusy(() => this.takeAndBuild(context));
      if (result?.kind !== "claimed" && !(await this.waitForOthers(result, seen))) break;
    }
  }

  private async whileBusy<T>(step: () => Promise<T>): Promise<T> {
    this.busy++;
    return step().finally(() => this.busy--);
  }

  private async takeAndBuild(context: (feature: string) => WorkerContext): Promise<ClaimResult | undefined> {
    const { leaseOptions } = this;
    const { queue } = this.run;
    const { session, project } = context("");
    // One at a time, so that --max-features is never exceeded.
    const result = await this.claimingLock.run(async () => {
      if (!queue.hasRoom() || mustStop(this.run)) return undefined;
      const taken = await this.retryWhileRemoteIsDown(context(""), () =>
        syncAndClaim(session, project, { id: queue.only, taken: () => queue.taken(), leaseOptions, byLoop: true }),
      );
      if (taken?.kind === "claimed") queue.begin(taken.feature.id);
      return taken;
    });
    if (result?.kind === "claimed")
      await this.build(context(result.feature.id), result).finally(() => this.endedCount++);
    return result;
  }

  private async build(context: WorkerContext, claimedTask: ClaimedTask): Promise<void> {
    const { worker, feature } = context;
    this.run.emit({ type: "claimed", worker, feature, description: claimedTask.feature.description });
    const leaseLock = new Mutex();
    const renew = (): Promise<unknown> =>
      leaseLock
        .run(() => renewLease(context.project, feature, this.leaseOptions))
        .catch((error) => this.warn(`The lease on ${feature} was not renewed: ${error.message}`));
    const timer = this.target.remote ? setInterval(renew, (this.leaseOptions.seconds * 1000) / 4) : undefined;
    const landNow = (progress = context.session.progress): Promise<Landing | undefined> =>
      this.landingLock.run(() =>
        leaseLock.run(() => this.land({ ...context, session: context.session.with({ progress }) })),
      );
    const place: Workplace = {
      applyUsersChanges: () => applyUsersChanges(context.session, context.project, feature),
      land: async (_commit, progress) => {
        const landing = await landNow(progress);
        return landing?.kind === "lost" ? undefined : landing;
      },
    };
    try {
      const ending = await attemptTask(this.run, context, new FeatureRunner(this.run, context, claimedTask, place));
      if (ending && (ending.outcome === "verified" || (await landNow())?.kind === "landed"))
        this.run.queue.end(worker, ending);
    } finally {
      clearInterval(timer);
    }
  }

  private async land(context: WorkerContext): Promise<Landing | undefined> {
    const { session, project, feature } = context;
    const keepPass = this.target.byPullRequest
      ? (commit: string) => keepForPullRequest(project, this.target.branch, feature, commit)
      : undefined;
    const landing = await this.retryWhileRemoteIsDown(context, () =>
      land(session, project, feature, this.leaseOptions, keepPass),
    );
    if (keepPass && landing?.kind === "landed") await proposeFeature(this.run, project, feature);
    if (landing?.kind === "lost") {
      this.run.queue.forget(context.feature);
      this.warn(`${describeLoss(context.feature, landing.status)}. The work done here is kept on ${landing.parked}.`);
    }
    return landing;
  }

  /** An interrupted run may have left a commit that never landed, or work whose feature was given up. */
  private async finishLeftover(context: (feature: string) => WorkerContext): Promise<void> {
    const project = await openProject(context("").session);
    const { feature } = routeOf(project);
    if (!feature) return;
    const stored = readList(project).features.find(({ id }) => id === feature);
    if (!stored || isOpen(stored)) return;
    // A kill may have come after the status was written, and before the claim was dropped.
    if (claimIn(project)?.feature === feature) new Claims(project).drop(feature);
    if (claimIn(project)) return;
    if (readWorktreeState(project).work) park(project, feature);
    this.run.queue.begin(feature);
    const landing = await this.landingLock.run(() => this.land(context(feature)));
    if (landing?.kind !== "landed") return this.run.queue.forget(feature);
    const outcome = stored.status === "passing" ? "verified" : stored.status === "blocked" ? "blocked" : "failed";
    this.run.queue.end(context(feature).worker, {
      feature,
      outcome,
      attempts: 0,
      commit: outcome === "verified" ? landing.commit : null,
      reason: null,
      parked: null,
    });
    this.endedCount++;
  }

  /** Waits for a worker, here or on another machine, whose feature may unblock others. Returns whether to look again. */
  private async waitForOthers(result: ClaimResult | undefined, seen: number): Promise<boolean> {
    if (result?.kind !== "waiting") return false;
    const elsewhere = result.waiting.some(
      ({ id, reason }) => reason === "taken" && result.leasedElsewhere?.includes(id),
    );
    if (elsewhere) await pause(this.run, Math.min(POLL_SECONDS.remote, this.leaseOptions.seconds / 4));
    while (!elsewhere && this.endedCount === seen && this.busy > 0 && !mustStop(this.run))
      await pause(this.run, POLL_SECONDS.local);
    return elsewhere || this.endedCount !== seen;
  }

  private async retryWhileRemoteIsDown<T>(context: WorkerContext, step: () => Promise<T>): Promise<T | undefined> {
    for (let round = 0; ; round++) {
      try {
        return await step();
      } catch (error) {
        if (!(error instanceof RemoteDown)) throw error;
        if (!(await backOff(this.run, context, round, error.message))) return undefined;
      }
    }
  }

  private warn(message: string): void {
    this.run.emit({ type: "warning", message });
  }
}

/** Runs asynchronous steps one at a time. */
class Mutex {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(step: () => Promise<T>): Promise<T> {
    const result = this.last.then(step, step);
    this.last = result;
    return result;
  }
}
