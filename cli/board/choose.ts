import { findOcwsRoot, robotOf } from "../project/layouts/ocws";
import { findStreamsRoot } from "../project/layouts/workstreams";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";

/**
 * The board that a verb should work on, if any. If there is also a feature list, the nearer one is used. If both are in
 * the same folder, the list is used, unless a task, a project or a robot is named.
 */
export function boardFor(session: Session, named: string | undefined): string | undefined {
  const { cwd, agent } = session;
  const root = findOcwsRoot(cwd);
  const list = root === undefined ? undefined : session.findProject()?.root;
  if (root === undefined || list === undefined || list.length < root.length) return root;
  const isRobot = agent !== undefined && robotOf(root, agent) !== undefined;
  return /^(PRJ|TASK)-\d/.test(named ?? "") || (isRobot && list === root) ? root : undefined;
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
