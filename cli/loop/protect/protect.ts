import fs from "node:fs";
import { setAside } from "../../features/worktrees/park";
import { type Project, withProjectLock } from "../../project/project";
import { tryGit } from "../../system/git";
import { readTaskHistory, updateTaskHistory } from "../../tasks/task-history";
import { startRecordingUserEdits, stopRecordingUserEdits } from "../../tasks/user-edits";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { restoreUsersBranches } from "./branches";
import { isMovedByUser, restoreHead } from "./head";
import { findDroppedStashes, hasStashedInUsersTree, restoreStashes } from "./stashes";
import { restoreState } from "./state";
import { readTurnStart, saveTurnStart, type TurnStart, turnStartFile } from "./turn-start";
import { inspectUsersTree } from "./users-tree";

/** Guards one turn of an implementer. */
export interface Protection {
  /** Variables for the implementer. */
  env: Record<string, string>;
  /** Undoes what the implementer should not have done. Returns a remark on each, to be printed after its name. */
  end(): string[];
}

/** Tells the user of a loss that may be their own doing. It names nobody, and the implementer is not told. */
type Warn = (message: string) => void;

/** The implementer may add notes and features, and give up its own feature. A person's changes are never undone. */
export function protectTurn(project: Project, id: string, warn: Warn): Protection {
  const { terms, noReviewer, standIns, approval, implementers, calls, rejections, lastRejection } = readTaskHistory(
    project,
    id,
  );
  const kept = { terms, noReviewer, standIns, approval, implementers, calls, rejections, lastRejection };
  const { work, route, choices } = readWorktreeState(project);
  startRecordingUserEdits(project);
  const turn = saveTurnStart(project, id);
  const restoreRecords = (): void => {
    updateTaskHistory(project, id, () => kept);
    // The loop renews the lease meanwhile.
    updateWorktreeState(project, (now) => ({
      work,
      choices,
      route: route && { ...route, lease: now.route?.lease ?? route.lease },
    }));
  };
  return {
    env: { GIT_COMMITTER_NAME: turn.committer },
    end: () => endTurn(project, turn, route?.disposable ? route.target.home : undefined, warn, restoreRecords),
  };
}

/** Does the clean-up of a turn that a crash interrupted. */
export function endCrashedTurn(project: Project, warn: Warn): string[] {
  const turn = readTurnStart(project);
  const { work, route } = readWorktreeState(project);
  // Once a person has taken that work over, the tree is theirs.
  if (turn && work?.byLoop) return endTurn(project, turn, route?.disposable ? route.target.home : undefined, warn);
  forgetTurn(project);
  return [];
}

/** After a kill at any point, this can be run again. `home` is the user's project, where the turn was in a worktree. */
function endTurn(
  project: Project,
  turn: TurnStart,
  home: string | undefined,
  warn: Warn,
  restoreRecords?: () => void,
): string[] {
  return withProjectLock(project, () => {
    const movedByUser = home === undefined && isMovedByUser(project, turn);
    if (!movedByUser) restoreRecords?.();
    const remarks = movedByUser ? [] : restoreHead(project, turn);
    const branches = restoreUsersBranches(project, turn, home);
    const isNamed = branches.remarks.length > 0 || (home !== undefined && hasStashedInUsersTree(home, turn));
    remarks.push(...branches.remarks, ...restoreStashes(project, turn, home));
    const atHome = home === undefined ? { remarks: [], warnings: [] } : inspectUsersTree(home, turn, isNamed);
    remarks.push(...atHome.remarks);
    for (const message of [...atHome.warnings, ...findDroppedStashes(project, turn, home)]) warn(message);
    if (!movedByUser || tryGit(project.root, ["diff", "--quiet", turn.start, "HEAD", "--", "ai"]) !== undefined)
      remarks.push(...restoreState(project, turn));
    const parked = !movedByUser && turn.isMixed && setAside(project, turn.feature);
    if (parked) remarks.push(`has to begin again, because its files are mixed with other work. They are on ${parked}.`);
    forgetTurn(project);
    if (branches.failure) throw branches.failure;
    return remarks;
  });
}

function forgetTurn(project: Project): void {
  fs.rmSync(turnStartFile(project), { force: true });
  stopRecordingUserEdits(project);
}
