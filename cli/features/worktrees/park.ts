import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { Change, differences } from "../../gate/change/change";
import { takeSnapshot } from "../../gate/change/snapshot";
import { buildTree, checkOut, treeEntries } from "../../gate/change/trees";
import { secretsAndHugeFiles } from "../../gate/guard/secrets";
import { type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { unlessMissing } from "../../system/errors";
import { git, headOf, resolveCommit } from "../../system/git";
import { readJson, writeJson } from "../../system/json";
import { oneLine, slug } from "../../system/text";
import { changeList } from "../../tasks/change-list";
import { record } from "../../tasks/log";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { checkOutSubmodules, parkSubmodules } from "./submodules";
import { homeTopOf } from "./worktree";

/** Written once the work is safe on its branch, and removed once it is out of the tree. */
const parkingSchema = z.object({
  version: z.literal(1),
  feature: z.string(),
  branch: z.string(),
  /** HEAD when the work was saved, and the commit that the tree goes back to. */
  head: z.string(),
  start: z.string(),
  tree: z.string(),
});
type Parking = z.infer<typeof parkingSchema>;

/** Moves ("parks") unfinished work from the tree to a branch of its own. Returns the branch, if there was any work. */
export function park(project: Project, feature: string): string | null {
  const branch = setAside(project, feature);
  updateWorktreeState(project, () => ({ work: undefined }));
  return branch;
}

/** Puts the work on a branch, notes that on the feature, and resets the tree. The list and the log are kept. */
export function setAside(project: Project, feature: string): string | null {
  if (!fs.existsSync(parkingFile(project))) saveOnBranch(project, feature);
  return finishParking(project)?.branch ?? null;
}

/** Takes work that is safe on its branch out of the tree. After a kill at any point, it can be run again. */
export function finishParking(project: Project): Parking | undefined {
  const parking = readJson(parkingFile(project), parkingSchema);
  if (!parking) return undefined;
  noteParked(project, parking.feature, parking.branch);
  // If the user has committed since, the files are theirs, and are left alone.
  if ([parking.head, parking.start].includes(headOf(project.root))) clearTree(project, parking);
  fs.rmSync(parkingFile(project));
  return parking;
}

function saveOnBranch(project: Project, feature: string): void {
  const repository = requireRepository(project);
  const { top } = repository;
  const { work, route } = readWorktreeState(project);
  const head = headOf(top);
  // Only in a worktree of foreman's own is a commit ever taken off the branch.
  const start = (route?.disposable && work?.origin && resolveCommit(top, work.origin)) || head;
  const isState = stateFilter(project);
  const change = new Change(repository, start, takeSnapshot(project, work).tree, isState);
  const name = `${slug(feature)}-${new Date().toISOString().replace(/\D/g, "")}`;
  const branch = `foreman/parked/${name}`;
  const inSubmodules = route?.disposable && parkSubmodules(top, homeTopOf(project), branch);
  if (change.files.length === 0 && head === start && !inSubmodules) return;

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
  writeJson(parkingFile(project), { version: 1, feature, branch, head, start, tree: change.tree } satisfies Parking);
}

/** Keeps a commit on a new branch, so that it is not lost. Returns the branch. */
export function keepOnBranch(cwd: string, label: string, commit: string): string {
  const branch = `foreman/parked/${label}-${commit.slice(0, 7)}`;
  git(cwd, ["update-ref", `refs/heads/${branch}`, commit]);
  return branch;
}

export function noteParked(project: Project, feature: string, branch: string): void {
  const summary = `Its work is parked on ${branch}`;
  const isNew = changeList(project, (editor) => {
    const lacksNote = editor.features.some(({ id, notes }) => id === feature && !notes.includes(branch));
    if (lacksNote) editor.note(feature, summary);
    return lacksNote;
  });
  if (isNew) record(project, "CHANGE", { feature, action: "note", summary });
}

function clearTree(project: Project, { start, tree }: Parking): void {
  const repository = requireRepository(project);
  const { top } = repository;
  const { work, route } = readWorktreeState(project);
  // In the user's own tree, a file that was written after the work was saved is theirs.
  const written = route?.disposable ? [] : differences(repository, tree, takeSnapshot(project, work).tree);
  const kept = new Set(written.filter(({ letter }) => letter !== "D").map(({ path }) => path));
  const { files } = new Change(repository, start, tree, stateFilter(project));
  const sides = (side: "before" | "after") =>
    files.flatMap((file) => file[side] ?? []).filter(({ path }) => !kept.has(path));
  for (const { path } of sides("after")) removeWithEmptyFolders(top, path);
  checkOut(repository, sides("before"), top);
  git(top, ["reset", "--quiet", start]);
  if (route?.disposable) checkOutSubmodules(top, homeTopOf(project));
}

function removeWithEmptyFolders(top: string, file: string): void {
  if (unlessMissing(() => fs.lstatSync(path.join(top, file)))?.isDirectory()) return;
  unlessMissing(() => fs.unlinkSync(path.join(top, file)));
  const isEmpty = (folder: string): boolean =>
    unlessMissing(() => fs.readdirSync(path.join(top, folder)))?.length === 0;
  for (let folder = path.dirname(file); folder !== "." && isEmpty(folder); folder = path.dirname(folder))
    fs.rmdirSync(path.join(top, folder));
}

function parkingFile(project: Project): string {
  return path.join(project.local, "parking.json");
}
