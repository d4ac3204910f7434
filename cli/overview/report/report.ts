import path from "node:path";
import { type Finding, unreadable } from "../../project/findings";
import type { Session } from "../../project/session";
import { type Need, type Progress, type Screenshots, STATES, type TryRead } from "../../tasks/report-model";
import { doctor } from "../doctor";
import { type ReportPart, reportRoot, requireLayouts } from "../layouts";
import { progressOf } from "./progress";
import { screenshotsOf } from "./screenshots";

const URGENCY: readonly Need["kind"][] = ["error", ...STATES];

export interface Report extends Required<ReportPart> {
  /** The top folder's name. */
  folder: string;
  madeAt: string;
  progress: Progress;
  screenshots: Screenshots;
  /** The warnings of `doctor`. Its errors are in `needs`. */
  warnings: Finding[];
}

/** All that the page shows, of every layout that is present. */
export async function gatherReport(session: Session): Promise<Report> {
  const faults: Finding[] = [];
  const tryRead: TryRead = async (read) => {
    try {
      return await read();
    } catch (error) {
      faults.push(unreadable(error, null));
      return undefined;
    }
  };

  const parts: ReportPart[] = [];
  for (const { root, report: load } of requireLayouts(session.cwd)) {
    const { reportPart } = await load();
    parts.push((await tryRead(() => reportPart(root, session, tryRead))) ?? {});
  }
  const { findings } = await doctor(session, {});
  // Keyed by message, since `doctor` also finds the files that could not be read above.
  const errors = new Map(
    [...faults, ...findings].flatMap((finding) => (finding.severity === "error" ? [[finding.message, finding]] : [])),
  );

  const items = parts.flatMap((part) => part.items ?? []);
  const log = parts.flatMap((part) => part.log ?? []);
  const needs = [...[...errors.values()].map(errorNeed), ...parts.flatMap((part) => part.needs ?? [])];
  const now = new Date();
  return {
    folder: path.basename(reportRoot(session.cwd)),
    madeAt: now.toISOString(),
    goal: parts[0]?.goal ?? "",
    needs: needs.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind)),
    items,
    log: log.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp)),
    progress: progressOf({ items, log }, +now),
    screenshots: screenshotsOf(items),
    streams: parts.flatMap((part) => part.streams ?? []),
    members: parts.flatMap((part) => part.members ?? []),
    // Unverified features are already listed among the needs.
    warnings: findings.filter(({ severity, kind }) => severity === "warning" && kind !== "claimed"),
  };
}

function errorNeed({ message, remedy, member, command }: Finding): Need {
  const advice = command ? null : remedy;
  return { kind: "error", id: null, detail: message, member, advice, command: command ?? "foreman doctor" };
}
