import fs from "node:fs";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { init, moveListToBackup } from "../init";

/**
 * Moves another tool's list out of the place of foreman's own, and sets the project up. If that file had replaced a
 * list of foreman's, `init` brings that list back. Returns the path of the backup.
 */
export async function makeRoomForList(session: Session, place: Project, goal?: string): Promise<string | undefined> {
  const backup = moveListToBackup(place);
  try {
    await init(session.with({ cwd: place.root }), { goal });
    return backup;
  } catch (error) {
    if (backup) fs.copyFileSync(backup, place.list.file);
    throw error;
  }
}
