import { randomUUID } from "node:crypto";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { slug } from "../../system/text";
import { CLAIM_EXPIRY_MS, Claims } from "../../tasks/claims";
import { readWorktreeState } from "../../tasks/worktree-state";
import type { DoneResult } from "../done";
import type { NextOptions, NextResult } from "../next";
import { commitListEdits } from "./home";
import { land } from "./land";
import { dropLease, type LeaseOptions } from "./leases";
import { park } from "./park";
import { syncAndClaim } from "./take";
import { publishState, targetOf } from "./target";
import { describeLoss } from "./users-edits";
import { openWorktree, removeWorktree, routeOf, setRoute, updateRoute } from "./worktree";

// `next`, `done` and `release` in a worktree or with a remote, when a person or an agent runs them and not the loop.

/** After `next`, no process keeps running to renew a lease. So the lease lasts as long as a local claim. */
const BY_HAND: LeaseOptions = { seconds: CLAIM_EXPIRY_MS / 1000, isRenewedByThisProcess: false };

export interface RouteOptions {
  worktree?: boolean;
  remote?: string;
}

/** `next` with `--worktree` or `--remote`, or in a tree that was set up by one of those flags. */
export async function nextToLand(
  session: Session,
  here: Project,
  options: NextOptions & RouteOptions,
): Promise<NextResult> {
  const known = readWorktreeState(here).route;
  let project = here;
  if (!known?.disposable && (options.worktree || options.remote)) {
    await commitListEdits(here);
    const target = targetOf(here, options);
    if (target.remote) await publishState(here, target);
    if (options.worktree)
      project = openWorktree(here, session.agent ? `agent-${slug(session.agent)}` : `work-${randomUUID().slice(0, 6)}`);
    setRoute(project, target, project !== here);
  }
  const inside = session.with({ cwd: project.root });
  await landLeftover(inside, project);
  const { leasedElsewhere: _, ...result } = await syncAndClaim(inside, project, {
    id: options.id,
    leaseOptions: BY_HAND,
  });
  if (result.kind === "claimed" || project === here) return result;
  removeWorktree(here, project);
  return { ...result, root: here.root };
}

/** Lands what `done` has committed, either just now or before an interrupted landing. */
export async function landPass(session: Session, project: Project, result: DoneResult): Promise<DoneResult> {
  const { feature } = result;
  if (result.kind === "stopped" || routeOf(project).feature !== feature.id) return result;
  const landing = await land(session, project, feature.id, BY_HAND);
  if (landing.kind === "lost") {
    throw new Failure(
      "refused",
      `${describeLoss(feature.id, landing.status)}, so this cannot land.`,
      `The work is kept on ${landing.parked}. Run \`foreman next\`.`,
    );
  }
  if (landing.kind === "sent-back")
    return { kind: "sent-back", feature: { ...feature, status: "failing" }, stop: landing.stop };
  const landedOn = routeOf(project).target.branch;
  return result.kind === "passed" ? { ...result, commit: landing.commit, landedOn } : result;
}

/** After `block`, `fail` or `release`: lands the new status and frees the feature. Returns the parked branch. */
export async function releaseWorktree(
  session: Session,
  project: Project,
  feature: string,
  statusChanged: boolean,
): Promise<string | null> {
  const { disposable, feature: routed } = routeOf(project);
  if (routed !== feature) return null;
  const parked = disposable ? park(project, feature) : null;
  if (statusChanged && disposable) await land(session, project, feature, BY_HAND);
  await dropLease(project);
  updateRoute(project, { feature: null });
  return parked;
}

async function landLeftover(session: Session, project: Project): Promise<void> {
  const { feature } = routeOf(project);
  const unfinished = readWorktreeState(project).work || new Claims(project, session).mine();
  if (feature && !unfinished) await land(session, project, feature, BY_HAND);
}
