import fs from "node:fs";
import path from "node:path";
import { removeWorktree, worktreeFolder } from "../../features/worktrees/worktree";
import { type Project, projectAt } from "../../project/project";
import { listFolder } from "../../system/files";
import { type Claim, Claims } from "../../tasks/claims";
import { readWorktreeState } from "../../tasks/worktree-state";

export function treeNameOf(worker: number): string {
  return `worker-${worker}`;
}

/** The workers' trees that exist, by number. */
export function workerTrees(home: Project): Map<number, Project> {
  const folder = path.dirname(worktreeFolder(home, "worker"));
  const trees = listFolder(folder).flatMap((name) => {
    const worker = Number(/^worker-(\d+)$/.exec(name)?.[1]);
    const project = worker
      ? projectAt(path.join(fs.realpathSync.native(path.join(folder, name)), home.prefix))
      : undefined;
    return project?.repository && readWorktreeState(project).route ? [[worker, project] as const] : [];
  });
  return new Map(trees);
}

export function claimIn(project: Project): Claim | undefined {
  return new Claims(project).inThisTree()[0];
}

/** The feature that is claimed in a worker's tree, or that has yet to land from there. */
export function featureIn(project: Project): string | undefined {
  return claimIn(project)?.feature ?? readWorktreeState(project).route?.feature ?? undefined;
}

export function holdsWork(project: Project): boolean {
  return featureIn(project) !== undefined || readWorktreeState(project).work !== undefined;
}

export function removeIdleTrees(home: Project): void {
  for (const project of workerTrees(home).values()) if (!holdsWork(project)) removeWorktree(home, project);
}

/** The numbers of the workers that take features, and of those that only finish what an earlier run left them. */
export function planWorkers(home: Project, wanted: number, only?: string): { taking: number[]; finishing: number[] } {
  const left = [...workerTrees(home)].filter(([, project]) => holdsWork(project));
  const isAsked = (project: Project): boolean => only === undefined || featureIn(project) === only;
  const resumed = left.filter(([, project]) => isAsked(project)).map(([worker]) => worker);
  const numbers = resumed.toSorted((a, b) => a - b);
  for (let worker = 1; numbers.length < wanted; worker++)
    if (!left.some(([used]) => used === worker)) numbers.push(worker);
  return { taking: numbers.slice(0, wanted), finishing: numbers.slice(wanted) };
}
