import { isDeepStrictEqual } from "node:util";
import { type Project, requireRepository } from "../../project/project";
import { currentBranch, git, resolveCommit, tryGit } from "../../system/git";
import { BRANCH_PREFIX, type Branch, branchName, featureBranches, withoutRoundSuffix } from "../../tasks/branches";
import { type Feature, isOpen } from "../../tasks/feature";
import { Order, type Waiting } from "../../tasks/order";
import { featuresAt } from "../../tasks/read-list";
import { awaitingMerge } from "../../tasks/unmerged";
import { readWorktreeState } from "../../tasks/worktree-state";
import { type LoadedList, orderOf } from "../loaded-list";

/** The branch that features start from, and are merged into. */
export interface Trunk {
  name: string;
  /** Its newest commit that this clone knows of. */
  tip: string;
}

/** Whether `next` gives each feature a branch: by the setting, or because this branch is one that it made. */
export function isBranching({ session, project, config }: Pick<LoadedList, "session" | "project" | "config">): boolean {
  if (!project.repository || session.isImplementer) return false;
  return (config.branch || recordedTrunk(project) !== undefined) && !readWorktreeState(project).route;
}

/** The branch that is checked out, unless that is a feature's own. */
export function trunkOf({ project, list }: LoadedList): Trunk | undefined {
  const here = project.repository && currentBranch(project.repository);
  const isOnTrunk = here && !list.features.some(({ id }) => branchName(project, id) === withoutRoundSuffix(here));
  const names = [recordedTrunk(project), ...(isOnTrunk ? [here] : usualTrunks(project))];
  for (const name of names) {
    const tip = name && newestOf(project, name);
    if (tip) return { name, tip };
  }
  return undefined;
}

function usualTrunks({ root }: Project): (string | undefined)[] {
  const remoteHead = tryGit(root, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
  return [remoteHead?.replace(/^origin\//, ""), "main", "master"];
}

/** The fetched upstream commit, even if not pulled yet; or the local commit, if the branch is ahead or has diverged. */
function newestOf({ root }: Project, name: string): string | undefined {
  const local = resolveCommit(root, `refs/heads/${name}`);
  if (!local) return resolveCommit(root, `refs/remotes/origin/${name}`);
  const fetched = resolveCommit(root, `${name}@{upstream}`);
  return fetched && tryGit(root, ["merge-base", "--is-ancestor", local, fetched]) !== undefined ? fetched : local;
}

/** Stored in the branch's git config, which git deletes together with the branch. */
export function recordTrunk({ root }: Project, branch: string, trunk: string): void {
  git(root, ["config", `branch.${branch}.foremanTrunk`, trunk]);
}

/** The trunk that foreman made a branch from. By default, the branch is the one that is checked out. */
export function recordedTrunk(
  { root, repository }: Project,
  branch = repository && currentBranch(repository),
): string | undefined {
  return branch?.startsWith(BRANCH_PREFIX) ? tryGit(root, ["config", `branch.${branch}.foremanTrunk`]) : undefined;
}

/** Whether a branch is one of the usual trunks, or one that a feature's branch was made from. */
export function isTrunk(project: Project, branch: string): boolean {
  if (recordedTrunk(project, branch) !== undefined) return false;
  const recorded = tryGit(project.root, ["config", "--get-regexp", "^branch\\..*\\.foremantrunk$"]) ?? "";
  return usualTrunks(project).includes(branch) || recorded.split("\n").some((line) => line.endsWith(` ${branch}`));
}

/** What is left to do once a feature has passed on its branch. */
export interface ToMerge {
  branch: string;
  into: string;
  remote: string | null;
}

export function toMerge(project: Project): ToMerge | undefined {
  const [branch, into] = [project.repository && currentBranch(project.repository), recordedTrunk(project)];
  if (!branch || !into) return undefined;
  const remotes = git(project.root, ["remote"]).split("\n").filter(Boolean);
  return { branch, into, remote: remotes.find((name) => name === "origin") ?? remotes[0] ?? null };
}

/** The order in which `next` without flags would choose features. */
export function nextOrderOf(loaded: LoadedList): Order {
  const trunk = isBranching(loaded) ? trunkOf(loaded) : undefined;
  return trunk ? orderFrom(loaded, trunk) : orderOf(loaded);
}

/** The order on a new branch, whose list is the trunk's with the edits that are not committed here. */
export function orderFrom({ project, list, claims }: LoadedList, trunk: Trunk): Order {
  const repository = requireRepository(project);
  const here = currentBranch(repository) ?? "HEAD";
  const committed = byId(featuresAt(repository, "HEAD", project));
  const edited = byId(list.features.filter((feature) => !isDeepStrictEqual(feature, committed.get(feature.id))));
  const onTrunk = featuresAt(repository, trunk.tip, project);
  const known = byId(onTrunk);
  const added = list.features.filter(({ id }) => !known.has(id) && !committed.has(id));
  const onlyOnThisBranch = list.features.filter(({ id }) => here !== trunk.name && !known.has(id) && committed.has(id));
  const features = [
    ...onTrunk.map((feature) => edited.get(feature.id) ?? feature),
    ...added,
    ...onlyOnThisBranch.map(
      (feature): Feature => (feature.status === "passing" ? { ...feature, status: "failing" } : feature),
    ),
  ];
  const unavailable = [
    ...onlyOnThisBranch.map(({ id }) => onBranch(id, here, `is listed on ${here}, and not yet on ${trunk.name}`)),
    ...blockedOrFailedOnBranch(
      project,
      features.filter(({ id }) => !edited.has(id) || branchName(project, id) !== withoutRoundSuffix(here)),
    ),
  ];
  return new Order(features, claims.taken(), awaitingMerge(project, features, trunk.tip), byId(unavailable));
}

/** A `block` or `fail` that was committed on the feature's branch is unknown to the trunk. */
function blockedOrFailedOnBranch(project: Project, features: readonly Feature[]): Waiting[] {
  const owners = new Map(features.filter(isOpen).map(({ id }) => [branchName(project, id), id]));
  return featureBranches(project).flatMap((branch) => {
    const id = owners.get(withoutRoundSuffix(branch.name));
    if (id === undefined || branch.remote) return [];
    const status = statusOn(project, branch, id);
    return status === "blocked" || status === "failed"
      ? onBranch(id, branch.name, `is ${status} on ${branch.name}`)
      : [];
  });
}

export function statusOn(project: Project, { ref }: Branch, id: string): Feature["status"] | undefined {
  return featuresAt(requireRepository(project), ref, project).find((feature) => feature.id === id)?.status;
}

function onBranch(id: string, branch: string, detail: string): Waiting {
  return { id, reason: "on-branch", detail, by: [branch] };
}

function byId<T extends { id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
