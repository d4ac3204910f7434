import { randomUUID } from "node:crypto";
import type { Project } from "../../project/project";
import { Failure } from "../../system/errors";
import { headOf } from "../../system/git";
import { type Route, readWorktreeState, type Target, updateWorktreeState } from "../../tasks/worktree-state";

/** From now on, what is finished in this tree lands on the target. `disposable`: the tree is foreman's own. */
export function setRoute(project: Project, target: Target, disposable: boolean): void {
  const onto = headOf(project.root);
  updateWorktreeState(project, ({ route }) => ({
    route: route?.feature
      ? { ...route, target }
      : { target, disposable, holder: route?.holder ?? randomUUID(), onto, feature: null, lease: null },
  }));
}

export function routeOf(project: Project): Route {
  const { route } = readWorktreeState(project);
  if (!route)
    throw new Failure(
      "invalid",
      `${project.root} has nowhere to land.`,
      "Run `foreman next --worktree` or `--remote`.",
    );
  return route;
}

export function updateRoute(project: Project, fields: Partial<Route>): void {
  updateWorktreeState(project, () => ({ route: { ...routeOf(project), ...fields } }));
}
