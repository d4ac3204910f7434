import fs from "node:fs";
import path from "node:path";
import { memoryFilter } from "../../project/layouts/memory-files";
import { foreignFilter } from "../../project/layouts/owners";
import { type Project, requireRepository } from "../../project/project";
import { isStateIgnored, stateFilter } from "../../project/state";
import { Failure } from "../../system/errors";
import { listFolder } from "../../system/files";
import { type Repository, tryGit } from "../../system/git";
import { logNames } from "../../tasks/log";
import { readWorktreeState } from "../../tasks/worktree-state";
import { ScratchIndex, treeEntries } from "../change/trees";
import { requireHookFolder } from "./hooks";

const UNFINISHED = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export function unfinishedOperation({ gitDir }: Repository): string | undefined {
  return Object.entries(UNFINISHED).find(([marker]) => fs.existsSync(path.join(gitDir, marker)))?.[1];
}

/** Says now what would make the commit fail, before any time is spent on checks and reviews. */
export function requireAbleToCommit(project: Project): void {
  const repository = requireRepository(project);
  const { top, gitDir } = repository;
  const unfinished = unfinishedOperation(repository);
  if (unfinished) {
    throw new Failure(
      "refused",
      `A git ${unfinished} is in progress.`,
      `Finish it (git ${unfinished} --continue) or abort it first.`,
    );
  }
  if (fs.existsSync(path.join(gitDir, "index.lock"))) {
    throw new Failure(
      "unavailable",
      "Git's index is locked.",
      `Wait for the other git command. If none runs, remove ${path.join(gitDir, "index.lock")}.`,
    );
  }
  if (["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].some((name) => tryGit(top, ["var", name]) === undefined)) {
    throw new Failure(
      "unavailable",
      "Git has no identity to commit with.",
      'Run `git config user.name "Your Name"` and `git config user.email you@example.com`, or pass --no-commit.',
    );
  }
  requireHookFolder(project);
}

/** An index that holds the judged tree, and all state as it is committed. */
export function stageWithoutState(
  project: Project,
  { tree, head }: { tree: string; head: string | null },
): ScratchIndex {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  const index = new ScratchIndex(repository).copyUsersIndex();
  index.run(["read-tree", "--reset", "-i", tree]);
  if (head) index.put(treeEntries(repository, head).filter(({ path }) => isState(path)));
  return index;
}

/**
 * An index that holds the judged tree plus this project's state, and the memory files that the user tracks. The state
 * of other packages, workstreams and members stays as committed, and so does a memory file that an index flag hides.
 */
export function stageCommit(project: Project, { tree, head }: { tree: string; head: string | null }): ScratchIndex {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  const isMemory = memoryFilter(project);
  const { task, route } = readWorktreeState(project);
  const isForeign = route?.disposable ? () => false : foreignFilter(project, task ?? { streams: [] });
  const isOurs = (file: string): boolean => file.startsWith(`${project.prefix}ai/`);
  const index = new ScratchIndex(repository).copyUsersIndex();
  const entries = index.list(["ls-files", "-z", "-v"]);
  const files = entries.map((entry) => entry.slice(2));
  const [tracked, memory] = [
    new Set(files),
    files.filter((file, at) => isMemory(file) && entries[at]?.[0] === "H" && !isForeign(file)),
  ];
  const isIgnored = !tracked.has(project.prefix + project.config.name) && isStateIgnored(project);
  const staysAsCommitted = (file: string): boolean =>
    isMemory(file) ? tracked.has(file) || isForeign(file) : isState(file) && (isIgnored || !isOurs(file));
  index.run(["read-tree", "--reset", "-i", tree]);
  if (head) index.put(treeEntries(repository, head).filter(({ path }) => staysAsCommitted(path)));
  const receipts = listFolder(project.receipts.file).filter((name) => name.endsWith(".json"));
  const names = [
    project.list.name,
    ...logNames(project),
    ...receipts.map((name) => `${project.receipts.name}/${name}`),
  ];
  const state = names.map((name) => project.prefix + name).filter((file) => !(isIgnored && isOurs(file)));
  index.update(["--add", "--replace", "--remove"], [...state, ...memory]);
  return index;
}
