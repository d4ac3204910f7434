import fs from "node:fs";
import path from "node:path";
import { foreignFilter } from "../../project/layouts/owners";
import { type Project, requireRepository } from "../../project/project";
import { unlessMissing } from "../../system/errors";
import { type Repository, resolveCommit, tryGit } from "../../system/git";
import { hasRawBytes } from "../../system/raw-names";
import type { WorkInProgress, WorktreeState } from "../../tasks/worktree-state";
import { rawDifferences, SUBMODULE, type TreeEntry, treeEntries } from "./trees";
import { contentHash, covers, pathOnDisk } from "./untracked";

/**
 * Why a file that differs from HEAD may not be this task's work.
 *
 * - `foreign`: it is in the folder of another project, workstream, member or task.
 * - `hidden`: `skip-worktree` or `assume-unchanged` hides its edits from git.
 * - `left`: an earlier claim on another feature left it.
 * - `older`: it had uncommitted edits before the claim.
 * - `displaced`: git itself changed it during the claim. See `displacedFilter`.
 */
export type Doubt = "foreign" | "hidden" | "left" | "older" | "displaced";

/**
 * An `aside` file is not judged, not seen by the checks and not committed. The same holds for `ask`, until the user
 * answers.
 */
export type Ownership = { is: "work" } | { is: "aside" } | { is: "ask"; doubt: Doubt };

export interface Candidate {
  file: string;
  /** Git's id of its content. Only for a tracked file. */
  id?: string;
  /** `skip-worktree` or `assume-unchanged` is set on it. */
  isHidden?: boolean;
}

/**
 * Returns a function that says whether a changed file is the task's work. That gives `undefined` if there is no reason
 * for doubt, and the rules for untracked files then apply. Under `foreman run` it never gives `ask`.
 */
export function ownershipClassifier(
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
    // `--include .` and `--exclude .` apply only to files that the gate asks about, not to the task's own or to
    // others'.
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

/** The commits of the stash. Reading its log saves `next` one git process. */
export function stashes({ top, commonDir }: Repository): string[] {
  if (fs.existsSync(path.join(commonDir, "reftable")))
    return tryGit(top, ["rev-list", "--walk-reflogs", "refs/stash", "--"])?.split("\n") ?? [];
  const log = unlessMissing(() => fs.readFileSync(path.join(commonDir, "logs/refs/stash"), "latin1")) ?? "";
  return log.split("\n").flatMap((line) => line.split(" ")[1] ?? []);
}

/**
 * Recognises the changes that git itself put in the tree during the claim: those of an older stash, those of older commits
 * that a reset undid, and a submodule that a pull or a switch of branch left behind.
 */
function displacedFilter(
  repository: Repository,
  work: WorkInProgress | undefined,
): (file: string, id?: string) => boolean {
  let sources: Source[] | undefined;
  return (file, id) => {
    sources ??= work ? [...fromStashes(repository, work), ...fromOldHead(repository, work)] : [];
    const sourcesWithFile = sources.filter(({ versions }) => versions.has(file));
    if (sourcesWithFile.length === 0) return false;
    if (sourcesWithFile.some(({ isCommitGone }) => isCommitGone) || hasRawBytes(file)) return true;
    const content = id ?? tryGit(repository.top, ["hash-object", "--", file]);
    return sourcesWithFile.some(({ versions }) => versions.get(file) === content);
  };
}

interface Source {
  versions: Map<string, string>;
  /** Its commit is no longer where it was, so the tree may hold the only copy, edited since or not. */
  isCommitGone: boolean;
}

function sourceOf(entries: readonly TreeEntry[], isCommitGone: boolean): Source {
  return { versions: new Map(entries.map(({ path, id }) => [path, id])), isCommitGone };
}

/** Older stashes than these are hardly ever applied, and each costs a few git processes. */
const MAX_STASHES = 3;

function fromStashes(repository: Repository, work: WorkInProgress): Source[] {
  if (!work.stashes?.length) return [];
  const present = new Set(stashes(repository));
  const likely = work.stashes.filter((id, at, all) => !present.has(id) || at >= all.length - MAX_STASHES);
  return likely.flatMap((stash) => {
    const line = tryGit(repository.top, ["rev-list", "--parents", "-1", stash], { about: [stash] });
    const [, base, , untracked] = line?.split(" ") ?? [];
    if (!base) return [];
    const edits = rawDifferences(repository, base, stash).map(({ after }) => after);
    return sourceOf([...edits, ...(untracked ? treeEntries(repository, untracked) : [])], !present.has(stash));
  });
}

function fromOldHead(repository: Repository, { watch }: WorkInProgress): Source[] {
  const [old, head] = [watch.head, resolveCommit(repository.top)];
  const fork = old && head && old !== head && tryGit(repository.top, ["merge-base", old, head], { about: [old, head] });
  if (!fork) return [];
  const undone = rawDifferences(repository, fork, old).map(({ after }) => after);
  const stale = rawDifferences(repository, old, head).flatMap(({ before }) =>
    before.mode === SUBMODULE ? before : [],
  );
  return [sourceOf([...undone, ...stale], false)];
}
