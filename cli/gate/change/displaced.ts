import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { type Repository, resolveCommit, tryGit } from "../../system/git";
import { hasRawBytes } from "../../system/raw-names";
import type { Work } from "../../tasks/worktree-state";
import { rawDifferences, SUBMODULE, type TreeEntry, treeEntries } from "./trees";

/** The commits of the stash. Reading its log spares `next` a git process. */
export function stashes({ top, commonDir }: Repository): string[] {
  if (fs.existsSync(path.join(commonDir, "reftable")))
    return tryGit(top, ["rev-list", "--walk-reflogs", "refs/stash", "--"])?.split("\n") ?? [];
  const log = unlessMissing(() => fs.readFileSync(path.join(commonDir, "logs/refs/stash"), "latin1")) ?? "";
  return log.split("\n").flatMap((line) => line.split(" ")[1] ?? []);
}

/**
 * Tells the changes that git itself put in the tree during the claim: those of an older stash, those of older commits
 * that a reset undid, and a submodule that a pull or a switch of branch left behind.
 */
export function displacedFilter(
  repository: Repository,
  work: Work | undefined,
): (file: string, id?: string) => boolean {
  let sources: Source[] | undefined;
  return (file, id) => {
    sources ??= work ? [...fromStashes(repository, work), ...fromOldHead(repository, work)] : [];
    const holders = sources.filter(({ versions }) => versions.has(file));
    if (holders.length === 0) return false;
    if (holders.some(({ isConsumed }) => isConsumed) || hasRawBytes(file)) return true;
    const content = id ?? tryGit(repository.top, ["hash-object", "--", file]);
    return holders.some(({ versions }) => versions.get(file) === content);
  };
}

interface Source {
  versions: Map<string, string>;
  /** Its commit is no longer where it was, so the tree may hold the only copy, edited since or not. */
  isConsumed: boolean;
}

function sourceOf(entries: readonly TreeEntry[], isConsumed: boolean): Source {
  return { versions: new Map(entries.map(({ path, id }) => [path, id])), isConsumed };
}

/** Older stashes than these are hardly ever applied, and each costs a few git processes. */
const MAX_STASHES = 3;

function fromStashes(repository: Repository, work: Work): Source[] {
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

function fromOldHead(repository: Repository, { watch }: Work): Source[] {
  const [old, head] = [watch.head, resolveCommit(repository.top)];
  const fork = old && head && old !== head && tryGit(repository.top, ["merge-base", old, head], { about: [old, head] });
  if (!fork) return [];
  const undone = rawDifferences(repository, fork, old).map(({ after }) => after);
  const stale = rawDifferences(repository, old, head).flatMap(({ before }) =>
    before.mode === SUBMODULE ? before : [],
  );
  return [sourceOf([...undone, ...stale], false)];
}
