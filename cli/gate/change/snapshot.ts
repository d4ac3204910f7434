import fs from "node:fs";
import path from "node:path";
import { type Project, requireRepository } from "../../project/project";
import { isStateIgnored, setupFiles, stateFilter } from "../../project/state";
import { unlessFailure, unlessMissing } from "../../system/errors";
import { resolveCommit, tryGit } from "../../system/git";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { type Candidate, type Doubt, ownershipClassifier } from "./ownership";
import { buildTree, rawDifferences, ScratchIndex, treeEntries } from "./trees";
import { covers, isSandboxMount, pathOnDisk, type UntrackedKind, untrackedClassifier } from "./untracked";

export interface Snapshot {
  /** The judged tree: HEAD with the task's work as it is on disk, without state and ignored files. */
  tree: string;
  /** Untracked files that are not ignored, by how each was treated. Only `work` is in the tree. */
  untracked: Record<UntrackedKind, string[]>;
  /** Changed files that are not the task's, and that the checks must not see. The tree has them as HEAD does. */
  aside: string[];
  /** The same for files that the user has yet to decide on. */
  doubts: { file: string; doubt: Doubt }[];
  /** What the tree cannot hold, for the gate to refuse: conflicts, repositories inside this one, files that git cannot add. */
  unmerged: string[];
  nested: string[];
  unreadable: string[];
}

/**
 * Records the working tree as a git tree, whatever the index says of it, and leaving the index alone. `withHidden`
 * takes in the edits that an index flag hides, for a caller that only reads them.
 */
export function takeSnapshot(
  project: Project,
  work: WorkInProgress | undefined,
  { withHidden = false } = {},
): Snapshot {
  const repository = requireRepository(project);
  const isState = stateFilter(project);
  const setup = setupFiles(project).filter((file) => fs.existsSync(path.join(repository.top, file)));
  const index = new ScratchIndex(repository).copyUsersIndex();
  try {
    const listing = listFiles(index);
    const others = listing.others.filter(
      (entry) => !isState(withoutSlash(entry)) && !setup.includes(entry) && !isSandboxMount(repository.top, entry),
    );
    const treeState = { ...readWorktreeState(project), work };
    const kindOf = untrackedClassifier(repository.top, treeState);
    const untracked: Snapshot["untracked"] = {
      work: [],
      cache: [],
      excluded: [],
      "by-product": [],
      undecided: [],
      mixed: [],
    };
    const ownershipOf = ownershipClassifier(project, treeState);
    const notInTree: Pick<Snapshot, "aside" | "doubts" | "nested"> = { aside: [], doubts: [], nested: [] };
    /** Says whose the file is, and adds it to `notInTree` if it is not the task's. */
    const classifyAndRecord = (candidate: Candidate): "work" | "aside" | "ask" | undefined => {
      const ownership = ownershipOf(candidate);
      if (ownership?.is === "aside") notInTree.aside.push(candidate.file);
      if (ownership?.is === "ask") notInTree.doubts.push({ file: candidate.file, doubt: ownership.doubt });
      return ownership?.is;
    };
    const classifyUntracked = (file: string): UntrackedKind | undefined => {
      const kind = kindOf(file);
      if (kind === "cache" || kind === "by-product") return kind;
      const is = classifyAndRecord({ file });
      return is === undefined ? kind : is === "work" ? is : undefined;
    };
    for (const entry of others) {
      const file = withoutSlash(entry);
      const kind = classifyUntracked(file);
      if (kind) (kind === "work" && file !== entry ? notInTree.nested : untracked[kind]).push(file);
    }

    // A file that the user excluded stays excluded, even if it was staged, or committed by the loop's implementer.
    const head = resolveCommit(repository.top);
    const tracked = listing.tracked.map((entry) => entry.slice(2));
    const named = treeState.choices.filter(({ path, include }) => path && !include);
    const refused = tracked.filter(
      (file) => !isState(file) && named.some(({ path }) => covers(path, file)) && kindOf(file) === "excluded",
    );
    const start = refused.length > 0 && (work?.byLoop ? work.origin : head);
    const committed = new Set(start ? treeEntries(repository, start).map(({ path }) => path) : []);
    const staged = refused.filter((file) => !committed.has(file));
    const dropped = tracked.filter(isState);
    for (const file of staged) {
      const kind = classifyUntracked(file);
      if (kind !== "work") dropped.push(file);
      if (kind === "excluded") untracked.excluded.push(file);
    }
    const newSetup = work?.isAdhoc ? [] : setup.filter((file) => !listing.tracked.includes(`H ${file}`));
    const added = [...untracked.work, ...(newSetup.length > 0 && isStateIgnored(project) ? [] : newSetup)];
    const unreadable: string[] = [];
    const build = (): string => {
      clearHidingFlags(index, repository.top, listing.tracked);
      const add = (files: string[]): boolean => {
        index.update(["--add", "--replace", "--remove"], files);
        return true;
      };
      const addAll = (): boolean => {
        if (tracked.length > 0) index.run(["add", "--update", "--sparse"]);
        return add(added);
      };
      if (!unlessFailure(addAll)) {
        for (const file of new Set([...index.list(["ls-files", "-z", "--modified"]), ...added]))
          if (!unlessFailure(() => add([file]))) unreadable.push(file);
        index.update(
          ["--force-remove"],
          index.list(["ls-files", "-z", "--unmerged"]).map((line) => line.slice(line.indexOf("\t") + 1)),
        );
      }
      index.update(["--force-remove"], dropped);
      return index.run(["write-tree"]);
    };
    const onDisk = build();
    const unmerged = [...new Set(listing.tracked.filter((entry) => /^m/i.test(entry)).map((entry) => entry.slice(2)))];

    const flagged = withHidden ? [] : listing.tracked.filter((entry) => /^[hsS]/.test(entry));
    const hidden = new Set(flagged.map((entry) => entry.slice(2)));
    const sorted = new Set([...untracked.work, ...staged, ...unmerged]);
    const heldBack = (head ? rawDifferences(repository, head, onDisk) : []).flatMap(({ before, after }) => {
      const { path: file, id } = after;
      if (isState(file) || sorted.has(file)) return [];
      return (classifyAndRecord({ file, id, isHidden: hidden.has(file) }) ?? "work") === "work" ? [] : before;
    });
    const tree =
      heldBack.length === 0
        ? onDisk
        : buildTree(repository, (judged) => {
            judged.run(["read-tree", onDisk]);
            judged.put(heldBack);
          });
    return { tree, untracked, ...notInTree, unmerged, unreadable };
  } finally {
    index.dispose();
  }
}

/** Tracked entries keep git's tag, such as `H `. */
function listFiles(index: ScratchIndex): Record<"tracked" | "others", string[]> {
  const entries = index.list(["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"]);
  const others = entries.filter((entry) => entry[0] === "?").map((entry) => entry.slice(2));
  return { tracked: entries.filter((entry) => entry[0] !== "?"), others };
}

function withoutSlash(entry: string): string {
  return entry.replace(/\/$/, "");
}

/** `assume-unchanged` and `skip-worktree` make git overlook an edit. Only a sparse checkout's absent files keep theirs. */
function clearHidingFlags(index: ScratchIndex, top: string, tracked: readonly string[]): void {
  const flagged = (tag: RegExp): string[] => tracked.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  index.update(["--no-assume-unchanged"], flagged(/^[a-z]/));
  const skipped = flagged(/^s/i);
  const sparse = skipped.length > 0 && tryGit(top, ["config", "--bool", "core.sparseCheckout"]) === "true";
  const isOnDisk = (file: string): boolean => unlessMissing(() => fs.lstatSync(pathOnDisk(top, file))) !== undefined;
  index.update(["--no-skip-worktree"], sparse ? skipped.filter(isOnDisk) : skipped);
}
