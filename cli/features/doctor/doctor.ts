import { readConfig } from "../../project/config";
import {
  type DoctorCheck,
  type DoctorRequest,
  ifReadable,
  type ListCheck,
  type ListState,
} from "../../project/findings";
import { type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { readList } from "../../tasks/read-list";
import {
  checkClaims,
  checkCriteria,
  checkDependencies,
  checkList,
  checkReceipts,
  checkStaleList,
  checkUnfinishedDone,
  checkUnverified,
} from "./list";
import { checkSettings } from "./settings";
import { checkCapabilities, checkLog, checkRepository, checkReviewers, checkUnrunTests } from "./setup";

/** Each sees what those before it have fixed. The path is where a failure to read is reported. */
const CHECKS: [ListCheck, ("list" | "log" | "receipts" | "config" | "capabilities")?][] = [
  [checkUnfinishedDone],
  [checkList, "list"],
  [checkSettings, "config"],
  [checkCapabilities, "capabilities"],
  [checkUnrunTests, "capabilities"],
  [checkDependencies, "list"],
  [checkUnverified, "list"],
  [checkReceipts, "receipts"],
  [checkCriteria, "list"],
  [checkClaims],
  [checkLog, "log"],
  [checkStaleList, "list"],
  [checkRepository],
  [checkReviewers, "config"],
];

export function doctorChecks(root: string, { session }: DoctorRequest): DoctorCheck[] {
  const project = projectAt(root);
  let subject: ListState | undefined;
  return CHECKS.map(([examination, place]) => ({
    path: place ? project[place].name : null,
    run: async () => {
      subject ??= readState(session, project);
      const findings = await examination(subject);
      if (findings.some(({ fix }) => fix)) subject = undefined;
      return findings;
    },
  }));
}

function readState(session: Session, project: Project): ListState {
  return {
    session,
    project,
    features: ifReadable(readList, project)?.features,
    config: ifReadable(readConfig, project),
  };
}
