import { type DoctorRequest, type Finding, type FixableFinding, unreadable } from "../project/findings";
import type { Session } from "../project/session";
import { asFailure } from "../system/errors";
import { isAtWorkspaceRoot, requireLayouts } from "./layouts";

const SEVERITIES: Finding["severity"][] = ["error", "warning", "info"];

export interface DoctorOptions extends Pick<DoctorRequest, "staleDays"> {
  fix?: boolean;
}

export interface DoctorResult {
  findings: Finding[];
  nextCommand: string;
}

/** Everything that is wrong in each layout that is present, errors first. Writes only with `fix`. */
export async function doctor(session: Session, options: DoctorOptions): Promise<DoctorResult> {
  const tickFiles: DoctorRequest["tickFiles"] = new Map();
  const own = await layoutFindings(session, options, tickFiles);
  if (!isAtWorkspaceRoot(session)) return { findings: own, nextCommand: requireLayouts(session.cwd)[0].nextCommand };
  const below = (await import("./errors-below")).errorsBelow(session, tickFiles);
  return { findings: errorsFirst([...own, ...below]), nextCommand: "foreman status" };
}

/** The findings of the layouts that the caller is in. */
export async function layoutFindings(
  session: Session,
  options: DoctorOptions,
  tickFiles: DoctorRequest["tickFiles"] = new Map(),
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { root, doctor: load } of requireLayouts(session.cwd)) {
    for (const { run, path } of (await load()).doctorChecks(root, { ...options, session, tickFiles })) {
      try {
        for (const { fix, ...finding } of await run())
          findings.push(options.fix && fix ? await applyFix(finding, fix) : finding);
      } catch (error) {
        findings.push(unreadable(error, path));
      }
    }
  }
  // Two layouts, or two members of a team, can share a file. A fault in that file is then found twice.
  return errorsFirst([...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()]);
}

function errorsFirst(findings: readonly Finding[]): Finding[] {
  return SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
}

async function applyFix(finding: Finding, fix: NonNullable<FixableFinding["fix"]>): Promise<Finding> {
  try {
    return { ...finding, remedy: await fix(), fixed: true };
  } catch (error) {
    const { message, remedy } = asFailure(error);
    return { ...finding, message: `${finding.message} ${message}`, remedy };
  }
}
