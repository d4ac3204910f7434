import { readConfig } from "../../project/config";
import type { DoctorCheck, DoctorRequest, FixableFinding } from "../../project/findings";
import { type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { ifReadable } from "../../system/errors";
import { readList } from "../../tasks/read-list";
import { checkOpenRows, checkPlanTicks } from "./boxes";
import { checkCiTests } from "./ci";
import { checkHiddenTasks } from "./hidden-tasks";
import {
  checkClaims,
  checkCriteria,
  checkDependencies,
  checkList,
  checkReceipts,
  checkStaleList,
  checkUnfinishedDone,
  checkUnverified,
  type ListState,
} from "./list";
import { checkPlanConflicts } from "./plan-conflicts";
import { checkSettings } from "./settings";
import {
  checkCapabilities,
  checkGenerated,
  checkGitVersion,
  checkLog,
  checkRepository,
  checkReviewers,
  checkUnrunTests,
} from "./setup";

type ListCheck = (state: ListState) => FixableFinding[] | Promise<FixableFinding[]>;

/** The checks of a feature list, in order, each with the file that it reads. A check sees the fixes of earlier ones. */
const CHECKS: [ListCheck, ("list" | "log" | "receipts" | "config" | "capabilities")?][] = [
  [checkUnfinishedDone],
  [checkList, "list"],
  [checkSettings, "config"],
  [checkCapabilities, "capabilities"],
  [checkUnrunTests, "capabilities"],
  [checkCiTests, "capabilities"],
  [checkDependencies, "list"],
  [checkUnverified, "list"],
  [checkPlanConflicts],
  [checkPlanTicks],
  [checkOpenRows, "list"],
  [checkReceipts, "receipts"],
  [checkCriteria, "list"],
  [checkClaims],
  [checkLog, "log"],
  [checkGenerated],
  [checkStaleList, "list"],
  [checkHiddenTasks],
  [checkRepository],
  [checkGitVersion],
  [checkReviewers, "config"],
];

export function doctorChecks(root: string, { session }: DoctorRequest): DoctorCheck[] {
  const project = projectAt(root);
  let state: ListState | undefined;
  return CHECKS.map(([check, place]) => ({
    path: place ? project[place].name : null,
    run: async () => {
      state ??= readState(session, project);
      const findings = await check(state);
      if (findings.some(({ fix }) => fix)) state = undefined;
      return findings;
    },
  }));
}

function readState(session: Session, project: Project): ListState {
  return {
    session,
    project,
    features: ifReadable(() => readList(project))?.features,
    config: ifReadable(() => readConfig(project)),
  };
}
