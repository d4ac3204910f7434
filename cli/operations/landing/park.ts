import fs from "node:fs";
import path from "node:path";
import { readLedger, updateLedger } from "../../backlog/ledger";
import { Change } from "../../gate/change/change";
import { takeSnapshot } from "../../gate/change/snapshot";
import { buildTree, checkOut, treeEntries } from "../../gate/change/trees";
import { secretsAndHugeFiles } from "../../gate/guard/secrets";
import { type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { git, headOf, resolveCommit } from "../../system/git";
import { oneLine, slug } from "../../system/text";

/**
 * Puts a tree's unfinished work on a branch of its own, and makes the tree as it was before that work. State is left
 * as it is. Returns the branch, or nothing where there was no work.
 */
export function park(project: Project, feature: string): string | null {
  const repository = requireRepository(project);
  const { top } = repository;
  const { work } = readLedger(project);
  const head = headOf(top);
  const start = (work?.origin && resolveCommit(top, work.origin)) || head;
  const isState = stateFilter(project);
  const change = new Change(repository, start, takeSnapshot(project, work).tree, isState);
  const name = `${slug(feature)}-${new Date().toISOString().replace(/\D/g, "")}`;
  const branch = change.files.length > 0 || head !== start ? `foreman/parked/${name}` : null;

  if (branch) {
    // A secret is never committed, even here. It is kept inside .git instead.
    const withheld = secretsAndHugeFiles(change).map((finding) => finding.path);
    for (const file of withheld) fs.cpSync(path.join(top, file), path.join(project.shared, "withheld", name, file));
    const tree = buildTree(repository, (index) => {
      index.run(["read-tree", change.tree]);
      index.update(["--force-remove"], withheld);
      index.put(treeEntries(repository, start).filter((entry) => isState(entry.path) || withheld.includes(entry.path)));
    });
    const message = `wip: unfinished work on ${oneLine(feature)}\n\nParked by foreman. It has not passed the gate.\n`;
    git(top, ["update-ref", `refs/heads/${branch}`, git(top, ["commit-tree", "-p", head, tree], { input: message })]);
    for (const { after } of change.files) if (after) removeWithEmptyFolders(top, after.path);
    checkOut(
      repository,
      change.files.flatMap(({ before }) => before ?? []),
      top,
    );
  }
  git(top, ["reset", "--quiet", start]);
  updateLedger(project, () => ({ work: undefined }));
  return branch;
}

function removeWithEmptyFolders(top: string, file: string): void {
  if (fs.lstatSync(path.join(top, file), { throwIfNoEntry: false })?.isDirectory()) return;
  fs.rmSync(path.join(top, file), { force: true });
  for (
    let folder = path.dirname(file);
    folder !== "." && fs.readdirSync(path.join(top, folder)).length === 0;
    folder = path.dirname(folder)
  ) {
    fs.rmdirSync(path.join(top, folder));
  }
}
