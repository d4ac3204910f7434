import fs from "node:fs";
import path from "node:path";
import { lastGoodFile, type Place, type Project, withProjectLock } from "../../../project/project";
import { Failure, succeeds, unlessMissing } from "../../../system/errors";
import { writeFile } from "../../../system/files";
import { git, gitList, resolveCommit, tryGit } from "../../../system/git";
import { parseList } from "./schema";

/** Project generators empty their target folder, so these files, which may be uncommitted, have a backup in .git. */
function keptPlaces(project: Project): Place[] {
  return [project.list, project.config, project.capabilities];
}

/** The caller holds the lock, and has just read or written the list without an error. */
export function keepLastGood(project: Project): void {
  for (const place of keptPlaces(project)) {
    const [now, kept] = [place.file, lastGoodFile(project, place)].map((file) =>
      unlessMissing(() => fs.readFileSync(file)),
    );
    if (!now) fs.rmSync(lastGoodFile(project, place), { force: true });
    else if (!kept?.equals(now)) writeFile(lastGoodFile(project, place), now.toString("utf8"));
  }
}

/** A fresh clone has kept no copy yet, but its last commit holds one. */
export function hasLastGood(project: Project): boolean {
  if (fs.existsSync(lastGoodFile(project, project.list))) return true;
  if (!project.repository) return false;
  const committed = tryGit(project.root, ["cat-file", "blob", `HEAD:./${project.list.name}`]);
  return succeeds(() => parseList(committed?.replace(/^\ufeff/, "") ?? "", project.list.name));
}

/** Brings back the last good list and whatever else is missing from ai/. An existing list is moved to a backup. */
export function restoreLastGood(project: Project): { restored: string[]; setAside?: string } {
  return withProjectLock(project, () => {
    if (!hasLastGood(project)) {
      throw new Failure("invalid", "There is no last good list to restore.", "Restore it from git, or correct it.");
    }
    const setAside = setListAside(project);
    const missing = keptPlaces(project).filter(
      (place) => !fs.existsSync(place.file) && fs.existsSync(lastGoodFile(project, place)),
    );
    for (const place of missing) writeFile(place.file, fs.readFileSync(lastGoodFile(project, place), "utf8"));
    return { restored: [...missing.map(({ name }) => name), ...restoreCommitted(project)], setAside };
  });
}

/** Moves the list to a backup inside .git, where it is never judged or committed. */
export function setListAside(project: Project): string | undefined {
  if (!fs.existsSync(project.list.file)) return undefined;
  const backup = path.join(project.local, `feature_list.${new Date().toISOString().replace(/\D/g, "")}.json`);
  fs.mkdirSync(project.local, { recursive: true });
  fs.copyFileSync(project.list.file, backup);
  fs.rmSync(project.list.file);
  return backup;
}

function restoreCommitted({ root, repository }: Project): string[] {
  if (!repository || !resolveCommit(root)) return [];
  const committed = gitList(root, ["ls-tree", "-r", "-z", "--name-only", "HEAD", "--", "ai"]);
  const missing = committed.filter((name) => !fs.existsSync(path.join(root, name)));
  if (missing.length > 0) {
    git(root, ["restore", "--source=HEAD", "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: missing.join("\0"),
    });
  }
  return missing;
}
