import { findOcwsRoot, isNameFor, robotOf } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import type { Project } from "../project/project";
import type { Session } from "../project/session";
import { Failure, unlessFailure } from "../system/errors";
import { readText } from "../system/files";
import { Claims } from "../tasks/claims";
import { taskPlaces } from "./files/find";
import { workloadOf } from "./files/notice";
import { projectsIn } from "./files/place";
import { rolesOf } from "./files/robots";

interface Hints {
  /** The name is that of something new, or is free text, so it is not looked up. */
  isNew?: boolean;
  /** The call makes a feature, or has a flag that only a list takes. */
  suitsList?: boolean;
}

/**
 * The board that a verb should work on, if any. If there is also a feature list, a task or feature that is named
 * decides. Otherwise the nearer one is used, and in the same folder the list is used unless the caller works on
 * the board.
 */
export function boardFor(session: Session, named: string | undefined, hints: Hints = {}): string | undefined {
  const root = findOcwsRoot(session.cwd);
  const list = root === undefined ? undefined : session.findProject();
  if (root === undefined || list === undefined || list.root.length < root.length) return root;
  if (named !== undefined && !hints.isNew) {
    const onBoard = isTask(root, named);
    if (onBoard !== mayBeFeature(list, named)) return onBoard ? root : undefined;
  }
  return /^(PRJ|TASK)-\d/.test(named ?? "") || (list.root === root && worksOnBoard(session, list, hints))
    ? root
    : undefined;
}

/**
 * For a list at a board's root. A robot's full name always means the board. Its short name also holds claims on the
 * list, so it means the list while it has one, in a call that suits the list, and for an executor who has no task.
 */
function worksOnBoard(session: Session, list: Project, { suitsList }: Hints): boolean {
  const { root } = list;
  const robot = session.agent && robotOf(root, session.agent);
  if (!robot) return false;
  if (robot === session.agent) return true;
  if (suitsList || new Claims(list, session).mine()) return false;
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
