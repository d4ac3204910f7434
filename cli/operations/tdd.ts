import { changeList } from "../backlog/change-list";
import { record } from "../memory/log";
import { withProjectLock } from "../project/project";
import type { TddMode } from "../project/tiers";
import { tddModeOf } from "./submission/terms";
import { type Caller, openWorkspace } from "./workspace";

/** Shows the mode, or sets it. */
export async function tdd(caller: Caller, mode: TddMode | undefined): Promise<{ mode: TddMode }> {
  const { project, list } = await openWorkspace(caller);
  if (mode === undefined || mode === tddModeOf(list)) return { mode: tddModeOf(list) };
  withProjectLock(project, () => {
    changeList(project, (editor) => editor.setMetadata({ tddMode: mode }));
    record(project, "CHANGE", { feature: "tdd-mode", action: "config", summary: `Set the TDD mode to ${mode}` });
  });
  return { mode };
}
