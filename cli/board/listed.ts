import type { Project } from "../project/project";
import { succeeds, unlessFailure } from "../system/errors";
import { requireFeature } from "../tasks/feature";
import { readList } from "../tasks/read-list";
import { requireTaskPlace } from "./files/find";

/** Whether a name is that of a task on the board, and of no feature in the list. A tick.md has a TASK-001 too. */
export function isOnlyOnBoard(root: string, list: Project, id: string): boolean {
  const features = unlessFailure(() => readList(list).features) ?? [];
  return !succeeds(() => requireFeature(features, id)) && succeeds(() => requireTaskPlace(root, id));
}
