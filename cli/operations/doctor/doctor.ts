import { readList } from "../../backlog/feature-list/read";
import { readConfig } from "../../project/config";
import { type Project, requireProject } from "../../project/project";
import type { Caller } from "../workspace";
import { capabilities } from "./capabilities";
import { claimed } from "./claimed";
import { claims } from "./claims";
import { criteria } from "./criteria";
import { asFailure, type Examination, type Finding, type Subject, type Symptom, unreadable } from "./examination";
import { graph } from "./graph";
import { interrupted } from "./interrupted";
import { list, staleList } from "./list";
import { log } from "./log";
import { receipts } from "./receipts";
import { repository } from "./repository";
import { reviewers } from "./reviewers";
import { settings } from "./settings";

/** Each sees what those before it have fixed. The path is where a failure to read is reported. */
const EXAMINATIONS: [Examination, ("list" | "log" | "receipts" | "config" | "capabilities")?][] = [
  [interrupted],
  [list, "list"],
  [settings, "config"],
  [capabilities, "capabilities"],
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

const SEVERITIES: Finding["severity"][] = ["error", "warning", "info"];

/** Everything that is wrong with a project, gravest first. Writes only with `fix`. */
export async function doctor(caller: Caller, options: { fix?: boolean }): Promise<{ findings: Finding[] }> {
  const project = requireProject(caller.cwd);
  const findings: Finding[] = [];
  let subject = subjectOf(caller, project);
  for (const [examine, place] of EXAMINATIONS) {
    try {
      for (const { fix, ...finding } of await examine(subject)) {
        findings.push(options.fix && fix ? await treat(finding, fix) : finding);
        if (options.fix && fix) subject = subjectOf(caller, project);
      }
    } catch (error) {
      findings.push(unreadable(error, place ? project[place].name : null));
    }
  }
  return { findings: SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity)) };
}

async function treat(finding: Finding, fix: NonNullable<Symptom["fix"]>): Promise<Finding> {
  try {
    return { ...finding, remedy: await fix(), fixed: true };
  } catch (error) {
    const { message, remedy } = asFailure(error);
    return { ...finding, message: `${finding.message} ${message}`, remedy };
  }
}

function subjectOf(caller: Caller, project: Project): Subject {
  return {
    caller,
    project,
    features: ifReadable(readList, project)?.features,
    config: ifReadable(readConfig, project),
  };
}

function ifReadable<T>(read: (project: Project) => T, project: Project): T | undefined {
  try {
    return read(project);
  } catch (error) {
    asFailure(error);
    return undefined;
  }
}
