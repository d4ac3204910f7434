import { randomUUID } from "node:crypto";
import { type Route, readLedger, type Target, updateLedger } from "../../backlog/ledger";
import type { Project } from "../../project/project";
import { Failure } from "../../system/errors";
import { headOf } from "../../system/git";

/** From now on, what is finished in this tree lands on the target. `disposable`: the tree is foreman's own. */
export function setRoute(project: Project, target: Target, disposable: boolean): void {
  const onto = headOf(project.root);
  updateLedger(project, ({ route }) => ({
    route: route?.feature
      ? { ...route, target }
      : { target, disposable, holder: route?.holder ?? randomUUID(), onto, feature: null, lease: null },
  }));
}

export function routeOf(project: Project): Route {
  const { route } = readLedger(project);
  if (!route)
    throw new Failure(
      "invalid",
      `${project.root} has nowhere to land.`,
      "Run `foreman next --worktree` or `--remote`.",
    );
  return route;
}

export function updateRoute(project: Project, fields: Partial<Route>): void {
  updateLedger(project, () => ({ route: { ...routeOf(project), ...fields } }));
}
