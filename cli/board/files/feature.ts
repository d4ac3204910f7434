import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { asFailure } from "../../system/errors";
import type { Feature, Status } from "../../tasks/feature";
import { isNameFor, type TaskPlace, taskPlaces } from "./find";
import type { State } from "./rules";
import { readTask, type Task } from "./task";

const STATUS_OF: Record<State, Status> = {
  new: "failing",
  assigned: "failing",
  working: "failing",
  done: "needs_review",
  failed: "failed",
  archived: "passing",
};

const indexes = new WeakMap<readonly TaskPlace[], Map<string, TaskPlace[]>>();

export interface UnreadableTask {
  place: TaskPlace;
  message: string;
  remedy: string;
}

export interface Board {
  /** Of the unreadable tasks too. */
  places: TaskPlace[];
  tasks: Task[];
  unreadable: UnreadableTask[];
}

/** Every task. One that cannot be read is listed in `unreadable`. */
export function readBoard(root: string): Board {
  const board: Board = { places: taskPlaces(root), tasks: [], unreadable: [] };
  for (const place of board.places) {
    try {
      board.tasks.push(readTask(place));
    } catch (error) {
      const { message, remedy } = asFailure(error);
      board.unreadable.push({ place, message, remedy });
    }
  }
  return board;
}

/** `places` are those among which its dependencies are looked for. */
export function featureOf(task: Task, places: readonly TaskPlace[]): Feature {
  return {
    id: task.id,
    description: task.title,
    module: task.project,
    priority: task.priority,
    status: isCancelled(task) ? "deprecated" : STATUS_OF[task.state],
    acceptance: task.criteria,
    dependsOn: dependenciesOf(task, places),
    tags: task.tier ? [`tier:${task.tier}`] : [],
    notes: "",
  };
}

/** Whole ids. One that names no task, or several, stays as it was written. */
export function dependenciesOf(task: Task, places: readonly TaskPlace[]): string[] {
  const ids = task.dependencies.map((given) => {
    const [name = "", project = task.project] = given.split("/").reverse();
    const [found, twin] = (byNumber(places).get(numberOf(name)) ?? []).filter(
      (place) => isNameFor(name, place.name) && isNameFor(project, place.project),
    );
    return found && !twin ? found.id : given;
  });
  return [...new Set(ids)];
}

/** From the task's folder. The name holds all that the receipt is for, so one look says whether there is one. */
export function receiptName({ attempt, criteria, tier, type }: Task): string {
  return `logs/receipt-${digest([attempt, criteria, tier, type])}.json`;
}

/** `archived` proves nothing: the task may have been called off, or closed with no receipt. */
export function detailedState(task: Task): Exclude<Task["state"], "archived"> | "verified" | "claimed" | "cancelled" {
  if (task.state !== "archived") return task.state;
  if (isCancelled(task)) return "cancelled";
  return fs.existsSync(path.join(task.folder, receiptName(task))) ? "verified" : "claimed";
}

/** Archived with the work given up, and not accepted. */
function isCancelled({ state, closure }: Task): boolean {
  return state === "archived" && /^(cancell?ed|terminated)/i.test(closure ?? "");
}

/** Made once for a board, or resolving all its dependencies would take quadratic time. */
function byNumber(places: readonly TaskPlace[]): Map<string, TaskPlace[]> {
  const known = indexes.get(places);
  if (known) return known;
  const index = new Map<string, TaskPlace[]>();
  for (const place of places) index.set(numberOf(place.name), [...(index.get(numberOf(place.name)) ?? []), place]);
  indexes.set(places, index);
  return index;
}

function numberOf(name: string): string {
  return name.split("-", 2)[1] ?? "";
}
