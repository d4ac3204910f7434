import { readConfig } from "../../project/config";
import { type Checkup, type Examination, ifReadable, type Request, type Subject } from "../../project/findings";
import { type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { readList } from "../../tasks/read-list";
import { capabilities } from "./capabilities";
import { claimed } from "./claimed";
import { claims } from "./claims";
import { criteria } from "./criteria";
import { graph } from "./graph";
import { interrupted } from "./interrupted";
import { list, staleList } from "./list";
import { log } from "./log";
import { receipts } from "./receipts";
import { repository } from "./repository";
import { reviewers } from "./reviewers";
import { settings } from "./settings";
import { unrunTests } from "./unrun-tests";

/** Each sees what those before it have fixed. The path is where a failure to read is reported. */
const EXAMINATIONS: [Examination, ("list" | "log" | "receipts" | "config" | "capabilities")?][] = [
  [interrupted],
  [list, "list"],
  [settings, "config"],
  [capabilities, "capabilities"],
  [unrunTests, "capabilities"],
  [graph, "list"],
  [claimed, "list"],
  [receipts, "receipts"],
  [criteria, "list"],
  [claims],
  [log, "log"],
  [staleList, "list"],
  [repository],
  [reviewers, "config"],
];

export function checkups(root: string, { session }: Request): Checkup[] {
  const project = projectAt(root);
  let subject: Subject | undefined;
  return EXAMINATIONS.map(([examination, place]) => ({
    path: place ? project[place].name : null,
    examine: async () => {
      subject ??= subjectOf(session, project);
      const symptoms = await examination(subject);
      if (symptoms.some(({ fix }) => fix)) subject = undefined;
      return symptoms;
    },
  }));
}

function subjectOf(session: Session, project: Project): Subject {
  return {
    session,
    project,
    features: ifReadable(readList, project)?.features,
    config: ifReadable(readConfig, project),
  };
}
