import type { DoctorRequest, Finding } from "../project/findings";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { unlessFailure } from "../system/errors";
import { existsIn } from "../system/files";
import { parseTick } from "../tasks/formats/tick/editor";
import { graphProblems } from "../tasks/graph";
import { commandIn, idIn } from "../tasks/report-model";
import { overviewOf, readBelow } from "./overview";

/** For `doctor`: the errors that `status` shows for the backlogs below the root. Their full check needs `-C`. */
export function errorsBelow(session: Session, tickFiles: DoctorRequest["tickFiles"]): Finding[] {
  // With no ai/ beside it, a tick.md can have errors only in its own text.
  const isKnownGood = ({ root, list }: Project): boolean => {
    const board = existsIn(root, "ai") ? undefined : tickFiles.get(list.file);
    return unlessFailure(() => board && graphProblems(parseTick(board, list.name).features))?.length === 0;
  };
  return overviewOf(readBelow(session, session.cwd, isKnownGood)).needs.flatMap(
    ({ kind, folder, detail }): Finding[] => {
      if (kind !== "error" || !folder) return [];
      const remedy = `See: ${commandIn(folder, "foreman doctor")}`;
      return [{ kind: "backlog-below", severity: "error", path: folder, message: idIn(folder, detail), remedy }];
    },
  );
}
