import { Failure } from "../../system/errors";
import { shellWord } from "../../system/text";
import type { TaskPlace } from "./find";
import { withTask } from "./journal";
import { archive } from "./moves";
import { latestReport } from "./report";
import { type Actor, requireLegal } from "./rules";
import type { Task } from "./task";

/** Why this attempt was sent back. A pass on conditions counts, since the planner decides what becomes of it. */
export function requireReturned(task: Task): string {
  const report = latestReport(task);
  const result = report?.isCurrent ? report.result : undefined;
  if (report && (result === "returned" || result === "conditional"))
    return [...report.remarks.slice(0, 3), `See ${report.name}.`].join(" ");
  throw new Failure(
    "refused",
    `${task.id} is done, and no report has returned this attempt.`,
    result === "passed"
      ? `It passed, so archive it: foreman done ${shellWord(task.id)}`
      : `Have it audited first: foreman check ${shellWord(task.id)}`,
  );
}

/** Closes a task that failed or was returned. */
export function cancel(root: string, place: TaskPlace, actor: Actor, reason: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("cancel", task, actor);
    if (task.state === "done") requireReturned(task);
    return archive(root, task, actor, "cancelled", reason);
  });
}
