import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../../system/errors";
import { listFolder, rename } from "../../system/files";
import type { Repository } from "../../system/git";
import { isAlive, thisProcess } from "../../system/owner";
import { someOf } from "../../system/text";
import type { Progress } from "../verdict";

/**
 * A folder that holds files of the tree while a check runs. It is named after its process, so that another process can
 * put them back after a crash. If a new file has appeared in the place of one, neither of the two is deleted.
 */
export class SetAsideFiles {
  private readonly folder: string;

  constructor(
    private readonly repository: Repository,
    owner = thisProcess(),
  ) {
    this.folder = path.join(asideFolder(repository), owner);
  }

  take(file: string): void {
    move(path.join(this.repository.top, file), path.join(this.folder, file));
  }

  /** The check can then write to the copy, and the original is safe. */
  takeAndLeaveCopy(file: string): void {
    this.take(file);
    fs.copyFileSync(path.join(this.folder, file), path.join(this.repository.top, file), fs.constants.COPYFILE_FICLONE);
  }

  /**
   * Moves all files back. A different file in the place of one goes to `displaced`, and these paths are returned. For a
   * path that `keepsNewer` accepts, the new file stays and the old one goes to `displaced`.
   */
  putBack(displaced: string, keepsNewer: (file: string) => boolean = () => false): string[] {
    const replaced = filesIn(this.folder).filter((file) => {
      const [waiting, place] = [path.join(this.folder, file), path.join(this.repository.top, file)];
      const stats = fs.lstatSync(place, { throwIfNoEntry: false });
      if (stats && keepsNewer(file)) {
        move(waiting, path.join(displaced, file));
        return false;
      }
      const differs = stats !== undefined && !(stats.isFile() && haveSameContent(waiting, place));
      if (differs) move(place, path.join(displaced, file));
      move(waiting, place);
      return differs;
    });
    fs.rmSync(this.folder, { recursive: true, force: true });
    return replaced;
  }
}

/** Puts back what killed processes had set aside. Returns whether a running process has files set aside now. */
export function clearSetAsideFiles(repository: Repository, progress: Progress): boolean {
  const owners = listFolder(asideFolder(repository));
  const dead = owners.filter((owner) => !isAlive(owner));
  for (const owner of dead) {
    const displaced = path.join(repository.gitDir, "foreman", `displaced-${Date.now()}`);
    const replaced = new SetAsideFiles(repository, owner).putBack(displaced);
    const kept = replaced.length > 0 ? ` What had taken the place of ${someOf(replaced)} is in ${displaced}.` : "";
    progress(`Put back the files that an interrupted check had set aside.${kept}`);
  }
  return owners.length > dead.length;
}

export function hasSetAsideFiles(repository: Repository): boolean {
  return listFolder(asideFolder(repository)).length > 0;
}

function asideFolder({ gitDir }: Repository): string {
  return path.join(gitDir, "foreman", "aside");
}

function filesIn(folder: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => fs.lstatSync(path.join(folder, name)).isFile());
}

function haveSameContent(one: string, other: string): boolean {
  const { size } = fs.statSync(one);
  return size === fs.statSync(other).size && size < 2 ** 30 && fs.readFileSync(one).equals(fs.readFileSync(other));
}

function move(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  try {
    rename(from, to);
  } catch (error) {
    // A worktree can be on another disk than its git folder.
    if (errorCode(error) !== "EXDEV") throw error;
    fs.cpSync(from, to, { recursive: true, preserveTimestamps: true });
    fs.rmSync(from, { recursive: true });
  }
}
