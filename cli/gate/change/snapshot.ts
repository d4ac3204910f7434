import fs from "node:fs";
import path from "node:path";
import { readLedger, type Work } from "../../backlog/ledger";
import { type Project, requireRepository } from "../../project/project";
import { setupFiles, stateFilter } from "../../project/state";
import { Failure, unlessMissing } from "../../system/errors";
import { tryGit } from "../../system/git";
import { buildTree, type ScratchIndex } from "./trees";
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
  const standingOf = untrackedSorter(repository.top, { ...readLedger(project), work });
  const setup = setupFiles(project).filter((file) => fs.existsSync(path.join(repository.top, file)));
  const untracked: Snapshot["untracked"] = { work: [], cache: [], excluded: [], "by-product": [], undecided: [] };

  const tree = buildTree(repository, (index) => {
    const listing = index.copyUsers().list(["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"]);
    const tracked = listing.filter((entry) => !entry.startsWith("?"));
    distrustFlags(index, repository.top, tracked);
    if (tracked.length > 0) index.run(["add", "--update", "--sparse"]);
    for (const entry of listing.filter((each) => each.startsWith("?")).map((each) => each.slice(2))) {
      const file = entry.replace(/\/$/, "");
      if (isState(file) || setup.includes(file)) continue;
      const standing = standingOf(file);
      if (standing === "work" && file !== entry) throw nestedRepository(file);
      untracked[standing].push(file);
    }
    index.update(
      ["--add", "--replace", "--remove"],
      [...untracked.work, ...setup.filter((file) => !tracked.includes(`H ${file}`))],
    );
    index.update(["--force-remove"], tracked.map((entry) => entry.slice(2)).filter(isState));
  });
  return { tree, untracked };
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
