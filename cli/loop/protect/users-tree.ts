import { readReflog } from "../../system/reflog";
import { brief } from "../../system/text";
import { findLostDrafts } from "./drafts";
import type { TurnStart } from "./turn-start";

/**
 * What HEAD's reflog in the user's tree shows of the implementer. It also has the moves that change no branch: a reset
 * to the same commit, and a commit on a detached HEAD. `isNamed`: there is a remark on its acts in that tree already.
 */
export function inspectUsersTree(
  home: string,
  turn: TurnStart,
  isNamed: boolean,
): { remarks: string[]; warnings: string[] } {
  const last = readReflog(home, "HEAD").find(({ by }) => by === turn.committer);
  if (!last) return { remarks: [], warnings: [] };
  // `git stash` writes the same entry as a reset.
  const what = last.message.startsWith("reset: ")
    ? "ran `git reset` or `git stash`"
    : `moved HEAD (${brief(last.message)})`;
  return {
    remarks: isNamed ? [] : [`${what} in ${home}, which is not its own tree.`],
    warnings: findLostDrafts(home, turn.drafts),
  };
}
