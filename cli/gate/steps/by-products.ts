import type { Project } from "../../project/project";
import { readWorktreeState, updateWorktreeState, type WorktreeState } from "../../tasks/worktree-state";
import { isReportOrData, shortName } from "../by-products/names";
import { type Change, differences } from "../change/change";
import { type Snapshot, takeSnapshot } from "../change/snapshot";
import { writeStamp } from "../change/untracked";
import type { GitSubmission } from "../work/git";

const MAX_TIMES_KEPT = 50;

export interface CheckEffects {
  newByProducts: string[];
  /** Judged files that the checks changed. */
  rewritten: string[];
}

export interface Watch {
  /** False where someone has written to a by-product, which a cached result does not reflect. */
  mayReuse: boolean;
  beforeCheck: () => void;
  finish: (ranAny: boolean) => CheckEffects;
}

/** Follows what a run of checks does to the tree. */
export function watchByProducts(submission: GitSubmission, change: Change, snapshot: Snapshot): Watch {
  const { project } = submission;
  const touched = touchedByProducts(project, snapshot, change.repository.top);
  let started: number | undefined;
  return {
    mayReuse: touched.size === 0,
    beforeCheck: () => {
      started ??= Date.now();
    },
    finish: (ranAny) => {
      const from = started;
      if (from !== undefined)
        updateWorktreeState(project, ({ checkTimes }) => ({
          checkTimes: [...checkTimes.slice(-MAX_TIMES_KEPT), [from, Date.now()]],
        }));
      return ranAny || touched.size > 0
        ? findEffects(submission, change, snapshot, touched)
        : { newByProducts: [], rewritten: [] };
    },
  };
}

/** By-products that the checks can see, and that someone has written to since, with their present stamps. */
function touchedByProducts(project: Project, snapshot: Snapshot, top: string): Map<string, string> {
  const treeState = readWorktreeState(project);
  const left = new Map(treeState.byProducts);
  const stamps = seenByChecks(treeState, top, snapshot.untracked["by-product"]).map(
    (file) => [file, writeStamp(top, file)] as const,
  );
  return new Map(stamps.filter(([file, stamp]) => left.get(file) !== stamp));
}

/**
 * Files that appeared during the checks are by-products. One that someone has since edited, and that the checks
 * no longer write, has become work.
 */
function findEffects(
  { project, work }: GitSubmission,
  { repository }: Change,
  before: Snapshot,
  touched: ReadonlyMap<string, string>,
): CheckEffects {
  let after = takeSnapshot(project, work);
  const known = new Set([...before.untracked.work, ...before.untracked["by-product"]]);
  const appeared = after.untracked.work.filter((file) => !known.has(file));
  const all = [...after.untracked["by-product"], ...appeared];
  const treeState = readWorktreeState(project);
  const byProducts = seenByChecks(treeState, repository.top, all)
    .map((file): [string, string] => [file, writeStamp(repository.top, file)])
    .filter(([file, stamp]) => touched.get(file) !== stamp);
  const announced = [...new Set(all.map(shortName))];
  const told = new Set(treeState.announced);
  const newByProducts = announced.filter((name) => !told.has(name));
  updateWorktreeState(project, () => ({ byProducts, announced }));
  if (appeared.length > 0 || touched.size > 0) after = takeSnapshot(project, work);
  return { newByProducts, rewritten: differences(repository, before.tree, after.tree).map(({ path }) => path) };
}

function seenByChecks({ data }: WorktreeState, top: string, files: readonly string[]): string[] {
  return files.filter((file) => data.built.includes(file) || !isReportOrData(top, file, data.left));
}
