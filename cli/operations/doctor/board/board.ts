import { readBoard } from "../../../backlog/ocws/feature";
import { PROJECTS, ROBOTS } from "../../../project/layouts/ocws";
import type { Checkup, Request } from "../examination";
import { infraFindings } from "./infra";
import { nameFindings, projectFindings, roleFindings } from "./names";
import { noticeFindings } from "./notices";
import { Site } from "./site";
import { graphFindings, resultFindings, stateFindings, stuckFindings, unreadableFindings } from "./tasks";

/** Each task has a checkup of its own, so that one which cannot be read hides nothing else. */
export function checkups(root: string, { staleDays }: Request): Checkup[] {
  const site = new Site(root, readBoard(root));
  return [
    { path: PROJECTS, examine: () => [...unreadableFindings(site), ...nameFindings(site), ...graphFindings(site)] },
    ...site.projects.map((project) => ({
      path: `${PROJECTS}/${project}`,
      examine: () => projectFindings(site, project),
    })),
    ...site.robots.map((robot) => ({ path: `${ROBOTS}/${robot}`, examine: () => roleFindings(site, robot) })),
    ...site.board.tasks.map((task) => ({
      path: site.pathOf(task),
      examine: () => [
        ...stateFindings(site, task),
        ...stuckFindings(site, task, staleDays),
        ...resultFindings(site, task),
      ],
    })),
    { path: ROBOTS, examine: () => noticeFindings(site) },
    { path: PROJECTS, examine: () => infraFindings(site) },
  ];
}
