import fs from "node:fs";
import { foreignFilter } from "../../project/layouts/owners";
import { type Project, requireRepository } from "../../project/project";
import { unlessMissing } from "../../system/errors";
import type { WorktreeState } from "../../tasks/worktree-state";
import { displacedFilter } from "./displaced";
import { contentHash, covers, pathOnDisk } from "./untracked";

/** Why a file that differs from HEAD may not be this task's work. */
export type Doubt = "foreign" | "hidden" | "left" | "older" | "displaced";

/** `aside` is neither judged, nor seen by the checks, nor committed. So is `ask`, until the user answers. */
export type Ownership = { is: "work" } | { is: "aside" } | { is: "ask"; doubt: Doubt };

export interface Candidate {
  file: string;
  /** Git's id of its content. Only for a tracked file. */
  id?: string;
  /** `skip-worktree` or `assume-unchanged` is set on it. */
  isHidden?: boolean;
}

/**
 * Decides whose a changed file is. It gives no answer where nothing speaks against the task, and the rules for
 * untracked files then apply. The unattended loop is never asked.
 */
export function ownershipSorter(
  project: Project,
  treeState: WorktreeState,
): (candidate: Candidate) => Ownership | undefined {
  const { work, task, route } = treeState;
  const repository = requireRepository(project);
  const byLoop = work?.byLoop === true;
  const answers = treeState.choices.filter(({ current }) => current);
  const leftBy = new Map(task ? treeState.left.flatMap(({ key, files }) => files.map((file) => [file, key])) : []);
  const [leftOut, older] = [new Map(treeState.leftOut), new Set(work?.edited)];
  // Only the task writes in a tree that foreman made for it.
  const isForeign = route?.disposable ? () => false : foreignFilter(project, task ?? { streams: [] });
  const isDisplaced = displacedFilter(repository, work);

  const doubtAbout = ({ file, id, isHidden }: Candidate): Doubt | undefined => {
    if (isHidden) return "hidden";
    if (isForeign(file)) return "foreign";
    if (byLoop) return undefined;
    if (leftBy.has(file)) return leftBy.get(file) === task?.key ? undefined : "left";
    if (older.has(file) || (!work && id !== undefined && leftOut.has(file))) return "older";
    return isDisplaced(file, id) ? "displaced" : undefined;
  };
  const isEditedSinceClaim = (file: string): boolean => {
    const written = unlessMissing(() => fs.lstatSync(pathOnDisk(repository.top, file)))?.mtimeMs ?? 0;
    return work !== undefined && written > Date.parse(work.since);
  };

  return (candidate) => {
    const { file, id } = candidate;
    const doubt = doubtAbout(candidate);
    // `.` answers the questions that were asked. It neither drops the work nor takes in what is somebody else's.
    const isAsked = doubt !== undefined && doubt !== "foreign" && doubt !== "hidden";
    const answer = answers.findLast(({ path, include }) =>
      doubt === "hidden" && include ? path === file : covers(path, file) && (path !== "" || isAsked),
    );
    if (!doubt) {
      if (answer && !answer.include) return id !== undefined && !byLoop ? { is: "aside" } : undefined;
      return leftBy.has(file) && !byLoop ? { is: "work" } : undefined;
    }
    if (answer) return { is: answer.include ? "work" : "aside" };
    if (doubt === "foreign" || byLoop || (doubt === "hidden" && !isEditedSinceClaim(file))) return { is: "aside" };
    return leftOut.get(file) === contentHash(repository.top, file) ? { is: "aside" } : { is: "ask", doubt };
  };
}
