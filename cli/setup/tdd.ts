import { openList } from "../features/loaded-list";
import { tddModeOf } from "../gate/terms";
import { withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import type { TddMode } from "../project/tiers";
import { changeList } from "../tasks/change-list";
import { record } from "../tasks/log";

/** Shows the mode, or sets it. */
export async function tdd(session: Session, mode: TddMode | undefined): Promise<{ mode: TddMode }> {
  const { project, list } = await openList(session);
  if (mode === undefined || mode === tddModeOf(list)) return { mode: tddModeOf(list) };
  withProjectLock(project, () => {
    changeList(project, (editor) => editor.setMetadata({ tddMode: mode }), session);
    record(project, "CHANGE", { feature: "tdd-mode", action: "config", summary: `Set the TDD mode to ${mode}` });
  });
  return { mode };
}
