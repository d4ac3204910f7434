import { findOcwsRoot, isNameFor, PROJECTS, robotOf } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { Failure, unlessFailure } from "../system/errors";
import { readText } from "../system/files";
import { pathFrom } from "../system/paths";
import { Claims } from "../tasks/claims";
import { taskPlaces } from "./files/find";
import { workloadOf } from "./files/notice";
import { projectsIn } from "./files/place";
import { rolesOf } from "./files/robots";

const TASK_FOLDER = new RegExp(`^${PROJECTS}/PRJ-[^/]+/tasks/TASK-[^/]+`);

interface Hints {
  /** The name is that of something new, or is free text, so it is not looked up. */
  isNew?: boolean;
  /** The call makes a feature, or has a flag that only a list takes. */
  suitsList?: boolean;
}

/**
 * The board that a verb should work on, if any. If there is also a feature list, a task or feature that is named
 * decides. Otherwise the list is used, unless the caller works on the board and the board is as near as the list.
 */
export function boardFor(session: Session, named: string | undefined, hints: Hints = {}): string | undefined {
  const root = findOcwsRoot(session.cwd);
  const list = root === undefined ? undefined : session.findProject();
  if (root === undefined || list === undefined || list.root.length < root.length) return root;
  if (named !== undefined && !hints.isNew) {
    const onBoard = isTask(root, named);
    if (onBoard !== mayBeFeature(list, named)) return onBoard ? root : undefined;
  }
  if (/^(PRJ|TASK)-\d/.test(named ?? "")) return root;
  if (!isAsNear(root, list, session.cwd)) return undefined;
  // At the root, a robot's full name always means the board.
  const isFullName = list.root === root && session.agent && robotOf(root, session.agent) === session.agent;
  return isFullName || (!hints.suitsList && worksOnBoard(root, list, session)) ? root : undefined;
}

/** The board on which the caller may have a job, though a feature list is nearer. */
export function boardBehindList(session: Session): string | undefined {
  const root = session.agent && findOcwsRoot(session.cwd);
  const list = root && session.findProject();
  return root && list && worksOnBoard(root, list, session) ? root : undefined;
}

/** The board is at its root, and also in the folder of each task. */
function isAsNear(root: string, list: Project, cwd: string): boolean {
  const task = TASK_FOLDER.exec(pathFrom(root, cwd))?.[0];
  return pathFrom(root, list.root).length < (task?.length ?? 1);
}

/** A robot does, unless it holds a claim on the list or is an executor who has no task. */
function worksOnBoard(root: string, list: Project, session: Session): boolean {
  const robot = session.agent && robotOf(root, session.agent);
  if (!robot || new Claims(list, session).mine()) return false;
  return rolesOf(root, robot).some((role) => role !== "executor") || workloadOf(root, robot) > 0;
}

function isTask(root: string, given: string): boolean {
  const [task = "", project] = given.split("/").reverse();
  const projects = projectsIn(root).filter((name) => project === undefined || isNameFor(project, name));
  return taskPlaces(root, projects).some(({ name }) => isNameFor(task, name));
}

/** Searches the text, because every verb loads this file and the formats' readers are large. */
function mayBeFeature({ format, list }: Project, id: string): boolean {
  const text = unlessFailure(() => readText(list.file)?.text) ?? "";
  if (format === "json") return text.replace(/"id"\s*:\s*/g, '"id":').includes(`"id":${JSON.stringify(id)}`);
  // A row of a checklist has no id but the one that is made from its title.
  const words = (some: string): string => `-${some.toLowerCase()}-`.replace(/[^\p{L}\p{N}]+/gu, "-");
  return words(text).includes(words(id));
}

/** For a verb that works only on a board. */
export function requireBoard(cwd: string): string {
  const root = findOcwsRoot(cwd);
  if (root) return root;
  throw new Failure(
    "invalid",
    `There is no OCWS board in ${cwd} or above it.`,
    "Start one: foreman init --layout ocws",
  );
}

/** The board that `project new` should work on. There is none if a root of workstreams is nearer. */
export function boardForProject({ cwd }: Session): string | undefined {
  const root = findOcwsRoot(cwd);
  return root && (findStreamsRoot(cwd)?.length ?? 0) <= root.length ? root : undefined;
}
