import { checkSettings } from "../../features/doctor/settings";
import { readConfig } from "../../project/config";
import { type DoctorCheck, type DoctorRequest, type FixableFinding, unreadable } from "../../project/findings";
import { PROJECTS, ROBOTS } from "../../project/layouts/ocws";
import { projectAt } from "../../project/project";
import { asFailure, ifReadable } from "../../system/errors";
import type { TaskPlace } from "../files/place";
import { BoardIndex } from "./board-index";
import { exposedInfra, missingInfra, nameFindings, projectFindings, roleFindings } from "./folders";
import { Notices } from "./notices";
import { criteriaFindings, dependencyFindings, resultFindings, stateFindings, stuckFindings } from "./tasks";

/** The order matters: notices are read first, then each task, and last come the checks that compare tasks. */
export function doctorChecks(root: string, { staleDays }: DoctorRequest): DoctorCheck[] {
  const home = projectAt(root);
  const tier = ifReadable(() => readConfig(home))?.tier;
  const board = new BoardIndex(root);
  const notices = new Notices(board);
  const ofTask = (place: TaskPlace): FixableFinding[] => {
    try {
      const task = board.read(place);
      return [
        ...stateFindings(board, task),
        ...stuckFindings(board, task, staleDays),
        ...criteriaFindings(board, task, tier),
        ...resultFindings(board, task, tier),
        ...notices.compare(task),
      ];
    } catch (error) {
      const finding = unreadable(error, board.pathOf(place));
      return [asFailure(error).code === "illegal-state" ? { ...finding, kind: "illegal-state" } : finding];
    }
  };
  return [
    { path: PROJECTS, run: () => nameFindings(board) },
    ...board.projects.map((project) => ({
      path: `${PROJECTS}/${project}`,
      run: () => projectFindings(board, project),
    })),
    ...board.robots.flatMap((robot) => [
      { path: `${ROBOTS}/${robot}`, run: () => roleFindings(board, robot) },
      { path: `${ROBOTS}/${robot}`, run: () => notices.read(robot) },
    ]),
    { path: PROJECTS, run: () => board.places.flatMap(ofTask) },
    { path: PROJECTS, run: () => dependencyFindings(board) },
    { path: PROJECTS, run: () => [...missingInfra(board), ...exposedInfra(board)] },
    { path: home.config.name, run: () => checkSettings({ project: home }) },
  ];
}
