import { pathFrom } from "../system/paths";
import { featureOf } from "./files/feature";
import { taskPlaces } from "./files/find";
import { attemptFolder, attemptOf } from "./files/record";
import type { Task } from "./files/task";

export type ClaimedTask = ReturnType<typeof claimedTask>;

/** A task as the verbs that move it report it. No other task is read. */
export function claimedTask(root: string, task: Task) {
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
