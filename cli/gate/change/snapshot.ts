import fs from "node:fs";
import path from "node:path";
import { readLedger, type Work } from "../../backlog/ledger";
import { type Project, requireRepository } from "../../project/project";
import { setupFiles, stateFilter } from "../../project/state";
import { Failure, unlessMissing } from "../../system/errors";
import { tryGit } from "../../system/git";
import { unlessJustBuilt } from "./just-built";
import { ScratchIndex } from "./trees";
import { type Standing, untrackedSorter } from "./untracked";

export interface Snapshot {
  /** The judged tree: the files as they are on disk, without state and ignored files. */
  tree: string;
  /** Untracked files that are not ignored, by how each was treated. Only `work` is in the tree. */
  untracked: Record<Standing, string[]>;
}

/** Records the working tree as a git tree, whatever the index says of it, and leaving the index alone. */
export function takeSnapshot(project: Project, work: Work | undefined): Snapshot {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  const setup = setupFiles(project).filter((file) => fs.existsSync(path.join(repository.top, file)));
  const index = new ScratchIndex(repository).copyUsers();
  try {
    const listing = listFiles(index);
    const others = listing.others.filter((entry) => !isState(withoutSlash(entry)) && !setup.includes(entry));
    const untracked = sortUntracked(project, work, others);
    const added = [...untracked.work, ...setup.filter((file) => !listing.tracked.includes(`H ${file}`))];
    const dropped = listing.tracked.map((entry) => entry.slice(2)).filter(isState);
    const build = (): string => {
      distrustFlags(index, repository.top, listing.tracked);
      if (listing.tracked.length > 0) index.run(["add", "--update", "--sparse"]);
      index.update(["--add", "--replace", "--remove"], added);
      index.update(["--force-remove"], dropped);
      return index.run(["write-tree"]);
    };
    // Git's word on what is modified holds only for entries with no flag and no conflict.
    if (listing.tracked.some((entry) => entry[0] !== "H")) return { tree: build(), untracked };
    const changed = [...listing.modified.filter((file) => !isState(file)), ...added];
    return { tree: unlessJustBuilt(repository, { index: index.file, changed, dropped }, build), untracked };
  } finally {
    index.dispose();
  }
}

/** Tracked entries keep git's tag, such as `H `. */
function listFiles(index: ScratchIndex): Record<"tracked" | "modified" | "others", string[]> {
  const entries = index.list(["ls-files", "-z", "-v", "--cached", "--modified", "--others", "--exclude-standard"]);
  const tagged = (tag: string): string[] => entries.filter((entry) => entry[0] === tag).map((entry) => entry.slice(2));
  return { tracked: entries.filter((entry) => !/^[Cc?]/.test(entry)), modified: tagged("C"), others: tagged("?") };
}

function sortUntracked(project: Project, work: Work | undefined, entries: readonly string[]): Snapshot["untracked"] {
  const standingOf = untrackedSorter(requireRepository(project).top, { ...readLedger(project), work });
  const untracked: Snapshot["untracked"] = { work: [], cache: [], excluded: [], "by-product": [], undecided: [] };
  for (const entry of entries) {
    const file = withoutSlash(entry);
    const standing = standingOf(file);
    if (standing === "work" && file !== entry) throw nestedRepository(file);
    untracked[standing].push(file);
  }
  return untracked;
}

function withoutSlash(entry: string): string {
  return entry.replace(/\/$/, "");
}

/** `assume-unchanged` and `skip-worktree` make git overlook an edit. Only a sparse checkout's absent files keep theirs. */
function distrustFlags(index: ScratchIndex, top: string, tracked: readonly string[]): void {
  const flagged = (tag: RegExp): string[] => tracked.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  index.update(["--no-assume-unchanged"], flagged(/^[a-z]/));
  const skipped = flagged(/^s/i);
  const sparse = skipped.length > 0 && tryGit(top, ["config", "--bool", "core.sparseCheckout"]) === "true";
  const isOnDisk = (file: string): boolean => unlessMissing(() => fs.lstatSync(path.join(top, file))) !== undefined;
  index.update(["--no-skip-worktree"], sparse ? skipped.filter(isOnDisk) : skipped);
}

function nestedRepository(folder: string): Failure {
  return new Failure(
    "refused",
    `${folder} is a git repository of its own, so its files can be neither judged nor committed.`,
    `Remove ${folder}/.git to make them part of this project, or ignore the folder in .gitignore.`,
  );
}
