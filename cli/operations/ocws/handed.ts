import { featureOf } from "../../backlog/ocws/feature";
import { taskPlaces } from "../../backlog/ocws/find";
import { attemptFolder, attemptOf } from "../../backlog/ocws/record";
import type { Task } from "../../backlog/ocws/task";
import { pathFrom } from "../../system/paths";

export type Handed = ReturnType<typeof handed>;

/** A task as the verbs that move it report it. No other task is read. */
export function handed(root: string, task: Task) {
  const path = pathFrom(root, task.folder);
  return {
    ...featureOf(task, task.dependencies.length > 0 ? taskPlaces(root) : []),
    state: task.state,
    assignee: task.assignee ?? null,
    attempt: task.state === "new" ? null : attemptOf(task),
    tier: task.tier ?? null,
    path,
    output: `${path}/${attemptFolder(task, "output")}`,
  };
}
