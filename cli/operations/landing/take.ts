import { randomUUID } from "node:crypto";
import { Claims } from "../../backlog/claims";
import { closeDossier } from "../../backlog/dossier";
import { isOpen } from "../../backlog/feature";
import { type Route, readLedger, type Target, updateLedger } from "../../backlog/ledger";
import { type Project, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { headOf, tryGit } from "../../system/git";
import { type NextResult, next } from "../next";
import { featuresAt } from "../submission/list-guard";
import type { Caller } from "../workspace";
import { dropLease, isInForce, isOurs, leasesSeen, type Tenure, writeLease } from "./leases";
import { park } from "./park";
import { tipOf } from "./target";
import { bootstrap, resetWorktree } from "./worktree";

export interface Taking {
  id?: string;
  /** Features not to be handed out, each with who has it. */
  taken?: () => ReadonlyMap<string, string>;
  tenure: Tenure;
}

/** From now on, what is finished in this tree lands on the target. `disposable`: the tree is foreman's own. */
export function setRoute(project: Project, target: Target, disposable: boolean): void {
  const onto = headOf(project.root);
  updateLedger(project, ({ route }) => ({
    route: route?.feature
      ? { ...route, target }
      : { target, disposable, holder: route?.holder ?? randomUUID(), onto, feature: null, lease: null },
  }));
}

export function routeOf(project: Project): Route {
  const { route } = readLedger(project);
  if (!route)
    throw new Failure(
      "invalid",
      `${project.root} has nowhere to land.`,
      "Run `foreman next --worktree` or `--remote`.",
    );
  return route;
}

export function updateRoute(project: Project, fields: Partial<Route>): void {
  updateLedger(project, () => ({ route: { ...routeOf(project), ...fields } }));
}

/** Brings a tree up to its target and claims a feature there, on the remote too. A claim that it holds is resumed. */
export async function take(caller: Caller, project: Project, { id, taken, tenure }: Taking): Promise<NextResult> {
  const { target, disposable } = routeOf(project);
  const held = new Claims(project, caller.agent).mine()?.feature;
  if (held !== undefined) {
    updateRoute(project, { feature: held });
    if (await keepLease(project, held, tenure)) return next(caller, {});
    caller.progress(
      `Another worker has taken ${held} over; the work here is parked on ${park(project, held) ?? "no branch"}`,
    );
    abandon(caller, project, held);
  }
  for (;;) {
    const tip = await tipOf(project, target);
    moveTo(project, tip, disposable);
    if (disposable && (await bootstrap(project, caller.progress))) continue;
    const leases = target.remote ? leasesSeen(project) : [];
    const elsewhere = leases
      .filter((lease) => isInForce(project, lease))
      .map(({ feature, host }) => [feature, `a worker on ${host}`] as const);
    const result = await next(caller, { id, taken: () => new Map([...(taken?.() ?? []), ...elsewhere]) });
    if (result.kind !== "claimed") return result;
    const feature = result.feature.id;
    updateRoute(project, { feature });
    if (!target.remote) return result;

    const expected = leases.find((lease) => lease.feature === feature)?.commit;
    // Its last holder may have landed it, and so freed the claim, since we looked.
    if ((await writeLease(project, target.remote, feature, expected, tenure)) && (await isStillOpen(project, feature)))
      return result;
    await dropLease(project);
    abandon(caller, project, feature);
  }
}

/** Renews this tree's lease, or takes it again if it lapsed and nobody else did. Returns whether it is ours. */
export async function keepLease(project: Project, feature: string, tenure: Tenure): Promise<boolean> {
  const { target, lease } = routeOf(project);
  if (!target.remote) return true;
  if (lease && (await writeLease(project, target.remote, feature, lease, tenure))) return true;
  if (!(await isStillOpen(project, feature))) return false;
  const present = leasesSeen(project).find((each) => each.feature === feature);
  if (present && !isOurs(project, present) && isInForce(project, present)) return false;
  return writeLease(project, target.remote, feature, present?.commit, tenure);
}

async function isStillOpen(project: Project, id: string): Promise<boolean> {
  const tip = await tipOf(project, routeOf(project).target);
  return featuresAt(requireRepository(project), tip, project).some((feature) => feature.id === id && isOpen(feature));
}

function abandon(caller: Caller, project: Project, feature: string): void {
  const claims = new Claims(project, caller.agent);
  if (claims.mine()?.feature === feature) claims.drop(feature);
  closeDossier(project, feature);
  updateLedger(project, () => ({ work: undefined }));
  updateRoute(project, { feature: null, lease: null });
}

function moveTo(project: Project, tip: string, disposable: boolean): void {
  if (disposable) {
    if (readLedger(project).work) park(project, routeOf(project).feature ?? "work");
    resetWorktree(project, tip);
  } else if (tryGit(project.root, ["merge", "--quiet", "--ff-only", tip]) === undefined) {
    throw new Failure(
      "unavailable",
      "This tree cannot be fast-forwarded to the remote's branch.",
      "Commit what is pending, ai/ too, and run `git pull --rebase`.",
    );
  }
  updateRoute(project, { onto: tip, feature: null, lease: null });
}
