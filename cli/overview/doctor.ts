import { type DoctorRequest, type Finding, type FixableFinding, unreadable } from "../project/findings";
import type { Session } from "../project/session";
import { asFailure } from "../system/errors";
import { commandIn, idIn } from "../tasks/report-model";
import { isAtWorkspaceRoot, requireLayouts } from "./layouts";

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
  const own = await layoutFindings(session, options);
  if (!isAtWorkspaceRoot(session)) return { findings: own, nextCommand: requireLayouts(session.cwd)[0].nextCommand };
  return { findings: errorsFirst([...own, ...(await errorsBelow(session))]), nextCommand: "foreman status" };
}

/** The errors that `status` shows for the backlogs below the root. Their full check and `--fix` need `-C`. */
async function errorsBelow(session: Session): Promise<Finding[]> {
  const { overviewOf, readBelow } = await import("./overview");
  return overviewOf(readBelow(session)).needs.flatMap(({ kind, folder, detail }): Finding[] => {
    if (kind !== "error" || !folder) return [];
    const command = commandIn(folder, "foreman doctor");
    const message = idIn(folder, detail);
    return [{ kind: "backlog-below", severity: "error", path: folder, message, remedy: `See: ${command}` }];
  });
}

/** The findings of the layouts that the caller is in. */
export async function layoutFindings(session: Session, options: DoctorOptions): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { root, doctor: load } of requireLayouts(session.cwd)) {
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
