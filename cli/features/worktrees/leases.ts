import { randomUUID } from "node:crypto";
import os from "node:os";
import * as z from "zod/mini";
import type { Project } from "../../project/project";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { emptyTree, git } from "../../system/git";
import { ifValid } from "../../system/json";
import { jsonObjectsIn } from "../../system/json-in-text";
import { isAlive, thisProcess } from "../../system/owner";
import { lastLines } from "../../system/text";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { CLAIM_REFS, remoteDown, remoteGit, seenRefs } from "./target";

/** A lease is a claim that other machines can see: a ref on the remote, to a commit with this JSON as its message. */
const leaseSchema = z.object({
  version: z.literal(1),
  feature: z.string(),
  /** The id of the working tree that holds the lease: the `holder` of that tree's route. It is not a git tree. */
  tree: z.string(),
  /** The machine's name, used only in messages. */
  host: z.string(),
  /** The process of `foreman run` that renews the lease, or `null` if `foreman next` took it. */
  process: z.nullable(z.string()),
  expires: z.string(),
});
export type Lease = z.infer<typeof leaseSchema> & { commit: string };

export interface LeaseOptions {
  /** How long the lease lasts without a renewal. */
  seconds: number;
  /** This process keeps renewing the lease, so the lease ends early if the process dies. */
  isRenewedByThisProcess: boolean;
}

export function claimRef(project: Project, feature: string): string {
  return `${CLAIM_REFS}/${digest([project.prefix, feature])}`;
}

/** The leases on this project's features, as last fetched. */
export function leasesSeen(project: Project): Lease[] {
  const format = "--format=%(objectname) %(refname:lstrip=-1) %(subject)";
  const listing = git(project.root, ["for-each-ref", format, `${seenRefs(project)}/claims`]);
  return listing.split("\n").flatMap((line) => {
    const [commit = "", name = ""] = line.split(" ");
    const lease = ifValid(leaseSchema, jsonObjectsIn(line)[0]?.value);
    return lease && claimRef(project, lease.feature).endsWith(name) ? { ...lease, commit } : [];
  });
}

/** Whether another working tree holds the lease. A lease ends early if its process is known to be dead. */
export function isHeldByAnother(project: Project, lease: Lease): boolean {
  if (isOurs(project, lease)) return false;
  return Date.parse(lease.expires) > Date.now() && (lease.process === null || isAlive(lease.process) !== false);
}

export function isOurs(project: Project, lease: Lease): boolean {
  return lease.tree === readWorktreeState(project).route?.holder;
}

/**
 * Creates or replaces a feature's lease, if the remote still has the commit `expected` there (`undefined`: no lease).
 * Returns `false` if another worker changed the lease first. Throws if the remote is down or refuses such pushes.
 */
export async function writeLease(
  project: Project,
  remote: string,
  feature: string,
  expected: string | undefined,
  leaseOptions: LeaseOptions,
): Promise<boolean> {
  const lease: z.infer<typeof leaseSchema> = {
    version: 1,
    feature,
    tree: readWorktreeState(project).route?.holder ?? randomUUID(),
    host: os.hostname(),
    process: leaseOptions.isRenewedByThisProcess ? thisProcess() : null,
    expires: new Date(Date.now() + leaseOptions.seconds * 1000).toISOString(),
  };
  const commit = git(project.root, ["commit-tree", "--no-gpg-sign", emptyTree(project.root)], {
    input: JSON.stringify(lease),
  });
  const won = await pushClaim(project, remote, feature, expected, commit);
  if (won) updateWorktreeState(project, ({ route }) => ({ route: route && { ...route, lease: commit } }));
  return won;
}

export async function dropLease(project: Project): Promise<void> {
  const { route } = readWorktreeState(project);
  if (!route?.target.remote || !route.feature || !route.lease) return;
  await pushClaim(project, route.target.remote, route.feature, route.lease, "");
  updateWorktreeState(project, () => ({ route: { ...route, lease: null } }));
}

/** Returns `false` if the remote no longer has `expected`. An empty `commit` deletes the ref. */
async function pushClaim(
  project: Project,
  remote: string,
  feature: string,
  expected: string | undefined,
  commit: string,
): Promise<boolean> {
  const ref = claimRef(project, feature);
  // A claim carries no code, so there is nothing for a pre-push hook to test.
  const flags = ["--porcelain", "--no-verify", `--force-with-lease=${ref}:${expected ?? ""}`];
  const job = await remoteGit(project, ["push", ...flags, remote, `${commit}:${ref}`]);
  if (job.exitCode === 0) return true;
  if (/stale info|failed to (update|lock|delete)|cannot lock|already exists|incorrect old value/.test(job.output))
    return false;
  if (!job.stdout.includes("rejected")) throw remoteDown(remote, job);
  throw new Failure(
    "unavailable",
    `${remote} refuses foreman's claims: ${lastLines(job.output, 4)}`,
    `Allow pushes to ${CLAIM_REFS}/* there.`,
  );
}
