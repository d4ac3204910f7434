import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { git } from "../../system/git";
import { Change } from "../change/change";
import { buildTree } from "../change/trees";
import { type FoundFile, type Survey, survey, type WorkFolder } from "../work/folder-contents";

export interface Staged extends Survey {
  change: Change;
}

/** Puts a folder's work into a scratch repository, as a change that adds the deliverables to the input. */
export function stage(work: WorkFolder, scratch: string): Staged {
  const [top, blobs] = [path.join(scratch, "work"), path.join(scratch, "blobs")];
  fs.mkdirSync(blobs);
  git(scratch, ["init", "--quiet", "--template=", "--object-format=sha1", top]);
  const repository = { top, gitDir: path.join(top, ".git"), commonDir: path.join(top, ".git") };

  const keep = (id: string, bytes: Buffer): void => fs.writeFileSync(path.join(blobs, id), bytes);
  const output = survey(work, work.output, keep);
  const input = work.input === undefined ? [] : survey(work, work.input, keep).files;
  const stored = fs.readdirSync(blobs).map((id) => `../blobs/${id}\n`);
  git(top, ["hash-object", "-w", "--no-filters", "--stdin-paths"], { input: stored.join("") });

  const treeOf = (files: readonly FoundFile[]): string =>
    buildTree(repository, (index) =>
      index.put(files.flatMap(({ path, id, holdsSecret }) => (holdsSecret ? [] : { path, id, mode: "100644" }))),
    );
  return { ...output, change: new Change(repository, treeOf(input), treeOf([...input, ...output.files]), () => false) };
}

/** A custom reviewer's command may name files beside the settings, which the review looks for in the repository. */
export function lendFiles({ change }: Staged, home: string, names: readonly string[]): void {
  for (const name of names) {
    if (name.length > 255 || !unlessMissing(() => fs.statSync(path.join(home, name)))?.isFile()) continue;
    fs.cpSync(path.join(home, name), path.join(change.repository.top, name), { dereference: true });
  }
}
