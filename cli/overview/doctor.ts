import { type DoctorRequest, type Finding, type FixableFinding, unreadable } from "../project/findings";
import type { Session } from "../project/session";
import { asFailure } from "../system/errors";
import { requireLayouts } from "./layouts";

const SEVERITIES: Finding["severity"][] = ["error", "warning", "info"];

export interface DoctorOptions extends Omit<DoctorRequest, "session"> {
  fix?: boolean;
}

export interface DoctorResult {
  findings: Finding[];
  nextCommand: string;
}

/** Everything that is wrong in each layout that is present, errors first. Writes only with `fix`. */
export async function doctor(session: Session, options: DoctorOptions): Promise<DoctorResult> {
  const layouts = requireLayouts(session.cwd);
  const findings: Finding[] = [];
  for (const { root, doctor: load } of layouts) {
    for (const { run, path } of (await load()).doctorChecks(root, { ...options, session })) {
      try {
        for (const { fix, ...finding } of await run())
          findings.push(options.fix && fix ? await applyFix(finding, fix) : finding);
      } catch (error) {
        findings.push(unreadable(error, path));
      }
    }
  }
  // Two layouts, or two members of a team, can share a file. A fault in that file is then found twice.
  const distinct = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  return {
    findings: SEVERITIES.flatMap((severity) => distinct.filter((finding) => finding.severity === severity)),
    nextCommand: layouts[0].nextCommand,
  };
}

async function applyFix(finding: Finding, fix: NonNullable<FixableFinding["fix"]>): Promise<Finding> {
  try {
    return { ...finding, remedy: await fix(), fixed: true };
  } catch (error) {
    const { message, remedy } = asFailure(error);
    return { ...finding, message: `${finding.message} ${message}`, remedy };
  }
}
