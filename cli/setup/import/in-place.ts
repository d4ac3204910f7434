import fs from "node:fs";
import { listProjectAt, type Project, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { git } from "../../system/git";
import { setListAside } from "../../tasks/formats/feature-list/last-good";
import { init } from "../init";

/**
 * Moves another tool's list out of the place of foreman's own, and sets the project up. If that file had replaced a
 * list of foreman's, `init` brings that list back. Returns the path of the backup.
 */
export async function makeRoomForList(session: Session, place: Project, goal?: string): Promise<string | undefined> {
  // The backup is kept inside .git.
  if (!place.repository) git(place.root, ["init", "--quiet"]);
  const project = listProjectAt(place.root);
  const backup = withProjectLock(project, () => setListAside(project));
  try {
    await init(session.with({ cwd: project.root }), { goal });
    return backup;
  } catch (error) {
    if (backup) fs.copyFileSync(backup, project.list.file);
    throw error;
  }
}
