import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { tryGit } from "../../system/git";
import { Claims } from "../../tasks/claims";
import { isOpen } from "../../tasks/feature";
import { featuresAt } from "../../tasks/read-list";
import { deleteTaskHistory } from "../../tasks/task-history";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { heldFeature, loadList } from "../loaded-list";
import { type NextResult, next } from "../next";
import { commitEditsAndGetTip, fastForward, TreeInUse } from "./home";
import { dropLease, isHeldByAnother, isOurs, type LeaseOptions, leasesSeen, writeLease } from "./leases";
import { park } from "./park";
import { prepareWorktree } from "./prepare";
import { tipOf } from "./target";
import { heldBackByUser } from "./users-list";
import { resetWorktree, routeOf, updateRoute } from "./worktree";

export interface ClaimOptions {
  id?: string;
  /** Features not to be handed out, each with who has it. */
  taken?: () => ReadonlyMap<string, string>;
  leaseOptions: LeaseOptions;
  /** The caller is the unattended loop. */
  byLoop?: boolean;
}

/** `leasedElsewhere`: the features that workers on other machines hold. */
export type ClaimResult = NextResult & { leasedElsewhere?: string[] };

/** Updates a tree to its target and claims a feature, also on the remote. If the tree has a claim, that is resumed. */
export async function syncAndClaim(session: Session, project: Project, options: ClaimOptions): Promise<ClaimResult> {
  const { id, taken, leaseOptions, byLoop } = options;
  const { target, disposable } = routeOf(project);
  const held = heldFeature(loadList(project, session))?.id;
  if (held !== undefined) {
    updateRoute(project, { feature: held });
    if (await renewLease(project, held, leaseOptions)) return next(session, { byLoop });
    session.progress(
      `Another worker has taken ${held} over; the work here is parked on ${park(project, held) ?? "no branch"}`,
    );
    abandon(session, project, held);
  }
  for (;;) {
    moveTo(session, project, await tipToStartFrom(project), disposable);
    if (disposable && (await prepareWorktree(project, session.progress))) continue;
    const leases = target.remote ? leasesSeen(project) : [];
    const elsewhere = leases
      .filter((lease) => isHeldByAnother(project, lease))
      .map(({ feature, host }) => [feature, `a worker on ${host}`] as const);
    const unavailable = (): Map<string, string> =>
      new Map([...(taken?.() ?? []), ...elsewhere, ...heldBackByUser(project, target)]);
    const result = await next(session, { id, byLoop, taken: unavailable });
    if (result.kind !== "claimed") return { ...result, leasedElsewhere: elsewhere.map(([feature]) => feature) };
    const feature = result.feature.id;
    updateRoute(project, { feature });
    if (!target.remote) return result;

    const expected = leases.find((lease) => lease.feature === feature)?.commit;
    // Since the fetch, its last holder may have landed it and freed the lease.
    if (
      (await writeLease(project, target.remote, feature, expected, leaseOptions)) &&
      (await isStillOpen(project, feature))
    )
      return result;
    await dropLease(project);
    abandon(session, project, feature);
  }
}

/** Renews this tree's lease, or takes it again if it expired and nobody else did. Returns whether it is ours. */
export async function renewLease(project: Project, feature: string, leaseOptions: LeaseOptions): Promise<boolean> {
  const { target, lease } = routeOf(project);
  if (!target.remote) return true;
  if (lease && (await writeLease(project, target.remote, feature, lease, leaseOptions))) return true;
  if (!(await isStillOpen(project, feature))) return false;
  const present = leasesSeen(project).find((each) => each.feature === feature);
  if (present && !isOurs(project, present) && isHeldByAnother(project, present)) return false;
  return writeLease(project, target.remote, feature, present?.commit, leaseOptions);
}

async function isStillOpen(project: Project, id: string): Promise<boolean> {
  const tip = await tipOf(project, routeOf(project).target);
  return featuresAt(requireRepository(project), tip, project).some((feature) => feature.id === id && isOpen(feature));
}

export function abandon(session: Session, project: Project, feature: string): void {
  const claims = new Claims(project, session);
  if (claims.mine()?.feature === feature) claims.drop(feature);
  deleteTaskHistory(project, feature);
  updateWorktreeState(project, () => ({ work: undefined }));
  updateRoute(project, { feature: null, lease: null });
}

/** Work can begin even while the user's edits of the list cannot be committed. They are applied later. */
function tipToStartFrom(project: Project): Promise<string> {
  const { target } = routeOf(project);
  return commitEditsAndGetTip(project, target).catch((error) => {
    if (error instanceof TreeInUse) return tipOf(project, target);
    throw error;
  });
}

function moveTo(session: Session, project: Project, tip: string, disposable: boolean): void {
  if (disposable) {
    const parked = readWorktreeState(project).work && park(project, routeOf(project).feature ?? "work");
    if (parked) session.progress(`Unfinished work with no claim is parked on ${parked}`);
    resetWorktree(project, tip);
  } else if (tryGit(project.root, fastForward(tip)) === undefined) {
    throw new Failure(
      "unavailable",
      "This tree cannot be fast-forwarded to the remote's branch.",
      "Commit what is pending, ai/ too, and run `git pull --rebase`.",
    );
  }
  updateRoute(project, { onto: tip, feature: null, lease: null });
}
