import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { unlessFailure } from "../../system/errors";
import { git, isGitOlderThan, type Repository, tryGit } from "../../system/git";
import { buildTree } from "./trees";

/** The tree of two commits merged, made without touching the user's files. `undefined` if they conflict. */
export function mergedTree(repository: Repository, ours: string, theirs: string): string | undefined {
  const { top } = repository;
  if (!isGitOlderThan("2.38", top)) return tryGit(top, ["merge-tree", "--write-tree", ours, theirs]);

  // An older git merges only in a working tree, so it gets an empty one.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "foreman-merge-"));
  try {
    return unlessFailure(() =>
      buildTree(repository, (index) => {
        const bases = git(top, ["merge-base", "--all", ours, theirs]).split("\n");
        index.run(["read-tree", ours]);
        index.run([`--work-tree=${folder}`, "merge-recursive", ...bases, "--", ours, theirs]);
      }),
    );
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
