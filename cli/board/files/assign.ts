import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../system/errors";
import { shellWord, someOf } from "../../system/text";
import { dependenciesOf } from "./feature";
import { type TaskPlace, taskPlaces } from "./find";
import { commitMove, withTask } from "./journal";
import { inState } from "./moves";
import { mailPlaces } from "./notice";
import { attemptFolder, attemptOf, isLater, logChange, nameOf, RECORD, setOrAdd } from "./record";
import { requireReturned } from "./returned";
import { robotsIn, rolesOf } from "./robots";
import { type Actor, requireLegal } from "./rules";
import { parseTask, readTask, TASK, type Task } from "./task";
import { fixTerms } from "./terms";

/** Begins an attempt. With no robot, it goes to the executor who has the fewest notices waiting or in work. */
export function assign(root: string, place: TaskPlace, actor: Actor, given?: string): Task {
  return withTask(root, place, (task) => {
    requireLegal("assign", task, actor);
    const isAgain = task.state !== "new";
    const reason = task.state === "done" ? requireReturned(task) : task.file.value(RECORD.conclusion);
    const robot = requireExecutor(root, given);
    requireDependenciesClosed(root, task);

    const at = new Date().toISOString();
    const attempt = isAgain ? `a${Number(/\d+/.exec(attemptOf(task))?.[0] ?? 1) + 1}` : attemptOf(task);
    let file = inState(task, "assigned", at, [
      [RECORD.assignedTo, robot],
      [RECORD.assignedAt, at],
      [RECORD.startedAt, "-"],
      [RECORD.finishedAt, "-"],
    ]);
    file = setOrAdd(file, TASK.assignee, robot);
    // The first generations count no attempts, so there the field appears with the second.
    if (isAgain || isLater(task)) file = setOrAdd(file, TASK.attempt, attempt);
    const again = isAgain ? ` as attempt ${attempt}${reason ? `, after: ${reason}` : ""}` : "";
    file = logChange(file, at, actor, `assigned to ${robot}${again}`);

    const assigned = parseTask(task, file);
    fixTerms(root, assigned);
    for (const name of ["workspace", "output", "logs"])
      fs.mkdirSync(path.join(task.folder, attemptFolder(assigned, name)), { recursive: true });
    const payload = { reassign_reason: reason ?? task.state, previous_assignee: task.assignee };
    return commitMove(root, task, file, {
      at,
      actor,
      notice: { assigned_by: nameOf(actor), assigned_at: at },
      event: isAgain ? { type: "task.reassigned", payload } : undefined,
    });
  });
}

function requireExecutor(root: string, given: string | undefined): string {
  const executors = robotsIn(root).filter((name) => rolesOf(root, name).includes("executor"));
  const load = (name: string): number => mailPlaces(root, name, "NOTICE", ["inbox", "working"]).length;
  const robot = given ?? executors.toSorted((one, other) => load(one) - load(other))[0];
  if (robot && executors.includes(robot)) return robot;
  throw new Failure(
    "refused",
    given ? `${given} is no executor.` : "There is no executor.",
    executors.length > 0
      ? `The executors are ${someOf(executors, 10)}.`
      : "Add one: foreman team add robot-<name> --role executor",
  );
}

function requireDependenciesClosed(root: string, task: Task): void {
  const places = task.dependencies.length > 0 ? taskPlaces(root) : [];
  const open = dependenciesOf(task, places).flatMap((id) => {
    const place = places.find((each) => each.id === id);
    const state = place ? readTask(place).state : "not found";
    return state === "archived" ? [] : `${id} (${state})`;
  });
  if (open.length === 0) return;
  const remedy = `Assign it once all that it depends on is archived: foreman show ${shellWord(task.id)}`;
  throw new Failure("refused", `${task.id} waits for ${someOf(open)}.`, remedy);
}
