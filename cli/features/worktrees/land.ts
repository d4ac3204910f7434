import { setTimeout as sleep } from "node:timers/promises";
import { Change, differences } from "../../gate/change/change";
import { checksOf } from "../../gate/checks";
import { keepGreen } from "../../gate/results";
import { runChecks, runLeniently } from "../../gate/run-checks";
import type { Stop } from "../../gate/verdict";
import { readChecks } from "../../project/capabilities";
import { readConfig } from "../../project/config";
import { logFolder, type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { stateFilter } from "../../project/state";
import { Failure } from "../../system/errors";
import { git, headOf, resolveCommit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines, slug } from "../../system/text";
import { isOpen, type Status } from "../../tasks/feature";
import { featuresAt } from "../../tasks/read-list";
import { forgetPass } from "../../tasks/unmerged";
import type { Target } from "../../tasks/worktree-state";
import { checkpointPass } from "../commit/journal";
import { tickPlanAtHome } from "../commit/plan-ticks";
import { commitState } from "../commit/state-commit";
import { commitEditsAndGetTip, fastForward, TreeInUse } from "./home";
import { claimRef, type LeaseOptions } from "./leases";
import { keepOnBranch } from "./park";
import { prepareWorktree } from "./prepare";
import { abortRebase, baseOfWork, rebase } from "./rebase";
import { sendBack } from "./send-back";
import { renewLease } from "./take";
import { checkedOutAtHome, isAncestor, remoteDown, remoteGit } from "./target";
import { editedStop, editsOf } from "./users-edits";
import { withUsersEdits } from "./users-list";
import { routeOf, updateRoute } from "./worktree";

const LANDING_TRIES = 3;
/** What git prints when somebody else has moved the branch or the claim first. */
const LOST_THE_RACE =
  /stale info|fetch first|non-fast-forward|cannot lock|failed to (lock|update ref)|incorrect old value/;

export type Landing =
  | { kind: "landed"; commit: string }
  /** The feature is in progress here again, with its work uncommitted on top of the target. */
  | { kind: "sent-back"; stop: Stop }
  /** Someone else has the feature now, or has closed it with that status. The work is kept on a branch. */
  | { kind: "lost"; parked: string; status: Status | undefined };

/**
 * Puts this tree's commits on its target: rebase, check the merged tree, and fast-forward unless the target has moved
 * again. It can be interrupted at any point and run again. With `keepPass`, a pass goes there, and the target stays.
 */
export async function land(
  session: Session,
  project: Project,
  feature: string,
  leaseOptions: LeaseOptions,
  keepPass?: (commit: string) => void,
): Promise<Landing> {
  const repository = requireRepository(project);
  abortRebase(project);
  await commitState(project);
  const head = (): string => headOf(repository.top);
  const featureAt = (commit: string) => featuresAt(repository, commit, project).find(({ id }) => id === feature);
  const own = featureAt(head());
  const passes = own?.status === "passing";
  const landed = (): Landing => {
    if (passes) tickPlanAtHome(project, feature, session.progress);
    return finishLanding(project, feature, { kind: "landed", commit: head() });
  };

  for (;;) {
    const { target, onto } = routeOf(project);
    const tip = await commitEditsAndGetTip(project, target);
    if (isAncestor(project, "HEAD", tip)) return landed();
    const onTarget = featureAt(tip);
    const [wanted] = onTarget ? withUsersEdits(target, [onTarget]) : [];
    if ((wanted && !isOpen(wanted)) || !(await renewLease(project, feature, leaseOptions))) {
      const parked = keepOnBranch(repository.top, slug(feature), head());
      git(repository.top, ["reset", "--quiet", "--keep", tip]);
      return finishLanding(project, feature, { kind: "lost", parked, status: wanted?.status });
    }
    const mayBeEdited = onTarget && wanted && (tip !== onto || editsOf(onTarget, wanted));
    if (passes && own && mayBeEdited && editsOf(own, wanted))
      return { kind: "sent-back", stop: await sendBack(session, project, feature, tip, editedStop()) };
    if (tip !== onto) {
      session.progress(`Rebasing on ${target.branch}`);
      const stop =
        (await rebase(project, baseOfWork(project, onto, tip), tip, passes)) ??
        (passes ? await checkMerged(session, project, feature, onto, tip) : undefined);
      if (stop?.outcome === "unverified")
        throw new Failure("unavailable", `On the merged tree, ${stop.reasons.join(" ")}`, stop.remedy, stop.code);
      if (stop) return { kind: "sent-back", stop: await sendBack(session, project, feature, tip, stop) };
      updateRoute(project, { onto: tip });
    }
    if (passes && keepPass) keepPass(head());
    else if (!(await advanceTarget(project, feature, tip, head()))) continue;
    if (own && passes) checkpointPass(await session.workstreams(target.home), own, session.progress);
    return landed();
  }
}

function finishLanding(project: Project, feature: string, landing: Landing): Landing {
  if (landing.kind === "lost") forgetPass(project, feature);
  updateRoute(project, { feature: null, lease: null, onto: headOf(project.root) });
  return landing;
}

/** The project's checks, and the `run:` criteria of this feature and of those that landed in the meantime. */
async function checkMerged(
  session: Session,
  project: Project,
  feature: string,
  onto: string,
  tip: string,
): Promise<Stop | undefined> {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  if (differences(repository, onto, tip).every((file) => isState(file.path))) return undefined;
  const isDisposable = routeOf(project).disposable;
  const head = headOf(repository.top);
  const merged = new Change(repository, head, head, isState);
  if (isDisposable) await prepareWorktree(project, session.progress);
  const passedBefore = new Set(
    featuresAt(repository, onto, project)
      .filter(({ status }) => status === "passing")
      .map(({ id }) => id),
  );
  const newer = featuresAt(repository, head, project).filter(
    ({ id, status }) => status === "passing" && !passedBefore.has(id),
  );
  const checks = checksOf({ checks: readChecks(project), criteria: newer.flatMap(({ acceptance }) => acceptance) });
  const { timeouts, knownFailures } = readConfig(project);
  const setting = {
    cwd: project.root,
    timeoutSeconds: timeouts.check,
    logFolder: logFolder(project, feature),
    progress: session.progress,
  };
  const runs = await runChecks(checks, (check) => runLeniently(check, setting, { known: knownFailures }));
  // The merged tree is the next feature's base, whose tests then need not be counted again.
  for (const { result } of isDisposable ? runs.filter(({ stop }) => !stop) : [])
    keepGreen({ project, resultsSalt: session.resultsSalt }, merged.hash("tree"), result);
  const stop = runs.at(-1)?.stop;
  if (!stop) return undefined;
  const reasons = stop.reasons.map((reason) => `Together with work that has landed since, ${reason}`);
  return { ...stop, step: "land", reasons };
}

/** Moves the target from `tip` to `head`. Returns false where it has moved in the meantime. Nothing is ever forced. */
async function advanceTarget(project: Project, feature: string, tip: string, head: string): Promise<boolean> {
  const { target, lease } = routeOf(project);
  const ref = `refs/heads/${target.branch}`;
  if (target.remote) {
    // The same atomic push deletes the claim, and only if it is still ours: a worker that lost it cannot land.
    const claim = claimRef(project, feature);
    const flags = ["--porcelain", "--atomic", `--force-with-lease=${claim}:${lease}`];
    const job = await remoteGit(project, ["push", ...flags, target.remote, `${head}:${ref}`, `:${claim}`]);
    if (job.exitCode === 0) return true;
    if (LOST_THE_RACE.test(job.output)) return false;
    if (!/rejected|failed to push/.test(job.output)) throw remoteDown(target.remote, job);
    throw new Failure(
      "unavailable",
      `The push to ${target.remote}/${target.branch} was refused: ${lastLines(job.stderr, 6)}`,
      `If the branch is protected, land elsewhere with --branch NAME. The work is kept in ${project.root}.`,
    );
  }
  return advanceLocalBranch(project, target, tip, head);
}

async function advanceLocalBranch(project: Project, target: Target, tip: string, head: string): Promise<boolean> {
  const ref = `refs/heads/${target.branch}`;
  for (let tries = 1; ; tries++) {
    const present = resolveCommit(project.root, ref);
    if (present && present !== tip) return false;
    const home = checkedOutAtHome(target);
    const fetch = ["fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", ".", `${head}:${ref}`];
    const job = await runJob({
      command: ["git", ...(home ? fastForward(head) : fetch)],
      cwd: (home ?? project).root,
      env: { LC_ALL: "C" },
      timeoutSeconds: readConfig(project).timeouts.check,
    });
    if (job.exitCode === 0) return true;
    // The user may have edited the list a moment ago, or have a git command running.
    if ((await commitEditsAndGetTip(project, target)) !== tip) return false;
    if (tries === LANDING_TRIES)
      throw new TreeInUse(
        `${target.branch} cannot be fast-forwarded: ${lastLines(job.output, 6)}`,
        `Commit or stash what is in the way in ${target.home}, then try again. The work is kept in ${project.root}.`,
      );
    await sleep(200 * tries);
  }
}
