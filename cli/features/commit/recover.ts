import fs from "node:fs";
import path from "node:path";
import { type Project, projectAt, requireRepository, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { isAlive } from "../../system/owner";
import { commitAfter, takeBack } from "./commit";
import { strayFiles } from "./hook-effects";
import { finish, readJournal, undo } from "./journal";
import { journalFile } from "./journal-file";

/** Longer than any git hook is likely to run, for an owner on another machine that cannot be asked after. */
const ABANDONED_MS = 60 * 60 * 1000;

/** Finishes a killed `done` whose commit was made, and undoes one whose commit was not. */
export function recover(session: Session, anyProject: Project): void {
  withProjectLock(anyProject, () => {
    const journal = readJournal(anyProject);
    if (!journal) return;
    if (isAlive(journal.owner) ?? Date.now() - fs.statSync(journalFile(anyProject)).mtimeMs < ABANDONED_MS) return;

    const project = projectAt(path.resolve(requireRepository(anyProject).top, journal.project));
    const commit = commitAfter(project, journal);
    if (commit && strayFiles(project, journal.tree, commit).length === 0) {
      finish(project, journal, true);
      session.progress(`Finished recording ${journal.feature}, which an interrupted \`done\` had committed`);
      return;
    }
    if (commit) takeBack(project, journal, commit);
    undo(session, project, journal);
    session.progress(
      `Undid the half-recorded pass of ${journal.feature}; the work is untouched, and \`done\` can run again`,
    );
  });
}
