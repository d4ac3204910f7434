import type { Project } from "../../project/project";
import { currentBranch, git, resolveCommit, tryGit } from "../../system/git";
import { branchName, FOLDER, firstRound } from "../../tasks/branches";
import { readWorktreeState } from "../../tasks/worktree-state";
import type { Workspace } from "../workspace";

/** The branch that features start from, and are merged into. */
export interface Trunk {
  name: string;
  /** Its newest commit that this clone knows of. */
  tip: string;
}

/** Whether `next` gives each feature a branch: by the setting, or because this branch is one that it made. */
export function isBranching({ session, project, config }: Pick<Workspace, "session" | "project" | "config">): boolean {
  if (!project.repository || session.isImplementer) return false;
  return (config.branch || recordedTrunk(project) !== undefined) && !readWorktreeState(project).route;
}

/** The branch that is checked out, unless that is a feature's own. */
export function trunkOf({ project, list }: Workspace): Trunk | undefined {
  const here = project.repository && currentBranch(project.repository);
  const isTrunk = here && !list.features.some(({ id }) => branchName(project, id) === firstRound(here));
  const names = [recordedTrunk(project), ...(isTrunk ? [here] : usualTrunks(project))];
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

/** What was fetched counts without a pull, unless the local branch has commits of its own. */
function newestOf({ root }: Project, name: string): string | undefined {
  const local = resolveCommit(root, `refs/heads/${name}`);
  if (!local) return resolveCommit(root, `refs/remotes/origin/${name}`);
  const fetched = resolveCommit(root, `${name}@{upstream}`);
  return fetched && tryGit(root, ["merge-base", "--is-ancestor", local, fetched]) !== undefined ? fetched : local;
}

/** It is kept among the branch's git settings, which go when the branch does. */
export function recordTrunk({ root }: Project, branch: string, trunk: Trunk): void {
  git(root, ["config", `branch.${branch}.foremanTrunk`, trunk.name]);
}

function recordedTrunk({ root, repository }: Project): string | undefined {
  const here = repository && currentBranch(repository);
  return here?.startsWith(FOLDER) ? tryGit(root, ["config", `branch.${here}.foremanTrunk`]) : undefined;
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
