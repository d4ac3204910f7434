import {
  type DoctorCheck,
  type DoctorRequest,
  type Finding,
  type FixableFinding,
  unreadable,
} from "../project/findings";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findTeamRoot } from "../project/layouts/team";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { findProject } from "../project/project";
import type { Session } from "../project/session";
import { asFailure } from "../system/errors";
import { noLayout } from "./layouts";

interface Layout {
  /** The layout's top folder, if the caller is in one. */
  detect: (folder: string) => string | undefined;
  load: () => Promise<{ doctorChecks: (root: string, request: DoctorRequest) => DoctorCheck[] }>;
  /** What to run once all is well. The first layout that is present decides. */
  onward: string;
}

const LAYOUTS: Layout[] = [
  {
    detect: (folder) => findProject(folder)?.root,
    load: () => import("../features/doctor/doctor"),
    onward: "foreman next",
  },
  { detect: findStreamsRoot, load: () => import("../workstreams/doctor/doctor"), onward: "foreman stream list" },
  { detect: findOcwsRoot, load: () => import("../board/doctor/doctor"), onward: "foreman status" },
  { detect: findTeamRoot, load: () => import("../team/doctor"), onward: "foreman team list" },
];

const SEVERITIES: Finding["severity"][] = ["error", "warning", "info"];

export interface DoctorOptions extends Omit<DoctorRequest, "session"> {
  fix?: boolean;
}

export interface DoctorResult {
  findings: Finding[];
  onward: string;
}

/** Everything that is wrong in each layout that is present, gravest first. Writes only with `fix`. */
export async function doctor(session: Session, options: DoctorOptions): Promise<DoctorResult> {
  const present = LAYOUTS.flatMap((layout) => {
    const root = layout.detect(session.cwd);
    return root === undefined ? [] : { ...layout, root };
  });
  if (!present[0]) throw noLayout(session.cwd);

  const findings: Finding[] = [];
  for (const { root, load } of present) {
    for (const { run, path } of (await load()).doctorChecks(root, { ...options, session })) {
      try {
        for (const { fix, ...finding } of await run())
          findings.push(options.fix && fix ? await treat(finding, fix) : finding);
      } catch (error) {
        findings.push(unreadable(error, path));
      }
    }
  }
  // Layouts and members share files, and so may find the same fault.
  const distinct = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  return {
    findings: SEVERITIES.flatMap((severity) => distinct.filter((finding) => finding.severity === severity)),
    onward: present[0].onward,
  };
}

async function treat(finding: Finding, fix: NonNullable<FixableFinding["fix"]>): Promise<Finding> {
  try {
    return { ...finding, remedy: await fix(), fixed: true };
  } catch (error) {
    const { message, remedy } = asFailure(error);
    return { ...finding, message: `${finding.message} ${message}`, remedy };
  }
}
