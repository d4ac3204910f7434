import fs from "node:fs";
import path from "node:path";
import { isArchivedProject, isNameFor, PROJECTS } from "../../project/layouts/ocws";
import { digest } from "../../system/digest";
import { asFailure } from "../../system/errors";
import { Markdown } from "../../system/markdown/markdown";
import { groupBy } from "../../system/objects";
import type { Feature, Status } from "../../tasks/feature";
import { taskPlaces } from "./find";
import { projectsIn, type TaskPlace } from "./place";
import type { State } from "./rules";
import { isInHand } from "./rules";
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

export interface Board {
  /** Includes the unreadable tasks. */
  places: TaskPlace[];
  tasks: Task[];
  unreadable: { place: TaskPlace; message: string; remedy: string }[];
}

/** Every task. One that cannot be read is listed in `unreadable`. */
export function readBoard(root: string): Board {
  const board: Board = { places: taskPlaces(root), tasks: [], unreadable: [] };
  for (const place of board.places) {
    try {
      const task = readTask(place);
      // Holding the outlines of thousands of files costs more than parsing the few that are needed again.
      task.file = new Markdown(task.file.text);
      board.tasks.push(task);
    } catch (error) {
      const { message, remedy } = asFailure(error);
      board.unreadable.push({ place, message, remedy });
    }
  }
  return board;
}

/**
 * The board without the tasks of archived projects. Those stay that a robot has, or that a task which stays depends on.
 *
 * @param kept A project whose tasks stay even if it is archived.
 */
export function withoutArchivedProjects(root: string, board: Board, kept = ""): Board {
  const isHidden = (name: string): boolean =>
    !isNameFor(kept, name) && isArchivedProject(path.join(root, PROJECTS, name));
  const hidden = new Set(projectsIn(root).filter(isHidden));
  if (hidden.size === 0) return board;
  const byId = new Map(board.tasks.map((task) => [task.id, task]));
  const shown = new Set(board.tasks.filter((task) => !hidden.has(task.project) || isInHand(task)));
  // The loop also visits what it adds.
  for (const task of shown) for (const id of dependenciesOf(task, board.places)) shown.add(byId.get(id) ?? task);
  return {
    places: board.places,
    tasks: board.tasks.filter((task) => shown.has(task)),
    unreadable: board.unreadable.filter(({ place }) => !hidden.has(place.project)),
  };
}

/** A task as a `Feature`. Its dependencies are looked for in `places`. */
export function featureOf(task: Task, places: readonly TaskPlace[]): Feature {
  return {
    id: task.id,
    description: task.title,
    module: task.project,
    priority: task.priority,
    status: isCancelled(task) ? "deprecated" : task.blocked ? "blocked" : STATUS_OF[task.state],
    acceptance: task.criteria,
    dependsOn: dependenciesOf(task, places),
    tags: task.tier ? [`tier:${task.tier}`] : [],
    notes: "",
  };
}

/** The full ids. A name that matches no task, or several, is returned as it was written. */
export function dependenciesOf(task: Task, places: readonly TaskPlace[]): string[] {
  const ids = task.dependencies.map((given) => {
    const [name = "", project = task.project] = given.split("/").reverse();
    const [found, twin] = (byNumber(places).get(numberOf(name)) ?? []).filter(
      (place) => isNameFor(project, place.project) && (isNameFor(name, place.name) || isBeforeRemark(name, place.name)),
    );
    return found && !twin ? found.id : given;
  });
  return [...new Set(ids)];
}

/** The tasks that name this one as a dependency. It reads the whole board. */
export function dependantsOf(root: string, { id }: TaskPlace): Task[] {
  const { tasks, places } = readBoard(root);
  return tasks.filter((task) => dependenciesOf(task, places).includes(id));
}

/** From the task's folder. The name is a hash of what was verified, so it is enough to see that the file exists. */
export function receiptName({ attempt, criteria, tier, type }: Task): string {
  return `logs/receipt-${digest([attempt, criteria, tier, type])}.json`;
}

/** Splits `archived`: a task may have been verified, cancelled, or closed with no receipt (`claimed`). */
export function standingOf(task: Task): Exclude<Task["state"], "archived"> | "verified" | "claimed" | "cancelled" {
  if (task.state !== "archived") return task.state;
  if (isCancelled(task)) return "cancelled";
  return fs.existsSync(task.folder + path.sep + receiptName(task)) ? "verified" : "claimed";
}

/** Chinese has no spaces, so a remark may follow a task's name directly, and is then read as part of it. */
function isBeforeRemark(given: string, name: string): boolean {
  return given.startsWith(name) && /^-?\p{Lo}/u.test(given.slice(name.length));
}

export function isCancelled({ state, closure }: Task): boolean {
  return state === "archived" && /^(cancell?ed|terminated)/i.test(closure ?? "");
}

/** Cached for each board. Without that, resolving all dependencies would take quadratic time. */
function byNumber(places: readonly TaskPlace[]): Map<string, TaskPlace[]> {
  const known = indexes.get(places);
  if (known) return known;
  const index = groupBy(places, ({ name }) => numberOf(name));
  indexes.set(places, index);
  return index;
}

function numberOf(name: string): string {
  return name.split("-", 2)[1] ?? "";
}
