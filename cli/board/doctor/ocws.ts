import { settings } from "../../features/doctor/settings";
import { readConfig } from "../../project/config";
import { type Checkup, ifReadable, type Request, type Symptom, unreadable } from "../../project/findings";
import { PROJECTS, ROBOTS } from "../../project/layouts/ocws";
import { projectAt } from "../../project/project";
import { asFailure } from "../../system/errors";
import type { TaskPlace } from "../files/find";
import { dependencyFindings } from "./dependencies";
import { infraFindings } from "./infra";
import { nameFindings, projectFindings, roleFindings } from "./names";
import { Notices } from "./notices";
import { Site } from "./site";
import { resultFindings, stateFindings, stuckFindings } from "./tasks";

/** Notices are gathered before the tasks are read, and what concerns several tasks comes after. */
export function checkups(root: string, { session, staleDays }: Request): Checkup[] {
  const home = projectAt(root);
  const tier = ifReadable(readConfig, home)?.tier;
  const site = new Site(root);
  const notices = new Notices(site);
  const ofTask = (place: TaskPlace): Symptom[] => {
    try {
      const task = site.read(place);
      return [
        ...stateFindings(site, task),
        ...stuckFindings(site, task, staleDays),
        ...resultFindings(site, task, tier),
        ...notices.against(task),
      ];
    } catch (error) {
      const finding = unreadable(error, site.pathOf(place));
      return [asFailure(error).code === "illegal-state" ? { ...finding, kind: "illegal-state" } : finding];
    }
  };
  return [
    { path: PROJECTS, examine: () => nameFindings(site) },
    ...site.projects.map((project) => ({
      path: `${PROJECTS}/${project}`,
      examine: () => projectFindings(site, project),
    })),
    ...site.robots.flatMap((robot) => [
      { path: `${ROBOTS}/${robot}`, examine: () => roleFindings(site, robot) },
      { path: `${ROBOTS}/${robot}`, examine: () => notices.gather(robot) },
    ]),
    { path: PROJECTS, examine: () => site.places.flatMap(ofTask) },
    { path: PROJECTS, examine: () => dependencyFindings(site) },
    { path: PROJECTS, examine: () => infraFindings(site) },
    { path: home.config.name, examine: () => settings({ session, project: home }) },
  ];
}
