import path from "node:path";
import type { Finding } from "../../project/findings";
import type { Session } from "../../project/session";
import { errorNeed, Faults, idIn, type Progress, type Screenshots } from "../../tasks/report-model";
import { layoutFindings } from "../doctor";
import { type Details, reportRoot } from "../layouts";
import { type Overview, overviewOf, type Reading, readWorkspace } from "../overview";
import { progressOf } from "./progress";
import { screenshotsOf } from "./screenshots";

export interface Report extends Overview, Required<Details> {
  /** The top folder's name. */
  folder: string;
  madeAt: string;
  progress: Progress;
  screenshots: Screenshots;
  /** The warnings of `doctor`. Its errors are in `needs`. */
  warnings: Finding[];
}

/** All that the page shows: the overview, the details of each part, and what `doctor` finds. */
export async function gatherReport(session: Session): Promise<Report> {
  const root = reportRoot(session.cwd);
  const readings = await readWorkspace(session, root);
  const details: Details[] = [];
  for (const reading of readings) details.push((await detailsOf(reading).catch(reading.faults.add)) ?? {});
  const faults = new Faults();
  const findings = (await layoutFindings(session, {}).catch(faults.add)) ?? [];
  const errors = [...faults.all, ...findings.filter(({ severity }) => severity === "error")].map(errorNeed);

  const items = details.flatMap((each) => each.items ?? []);
  const log = details.flatMap((each) => each.log ?? []);
  const now = new Date();
  return {
    ...overviewOf(readings.map(withAllNeeds), errors),
    folder: path.basename(root),
    madeAt: now.toISOString(),
    goal: details[0]?.goal ?? "",
    items,
    log: log.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp)),
    progress: progressOf({ items, log }, +now),
    screenshots: screenshotsOf(items),
    streams: details.flatMap((each) => each.streams ?? []),
    members: details.flatMap((each) => each.members ?? []),
    // Unverified features are already listed among the needs.
    warnings: findings.filter(({ severity, kind }) => severity === "warning" && kind !== "claimed"),
  };
}

function withAllNeeds({ part, ...reading }: Reading): Reading {
  return { ...reading, part: part && { ...part, needs: part.allNeeds ?? part.needs } };
}

/** Two backlogs can use the same id, so the ids of a backlog below the root get its folder. */
async function detailsOf({ part, folder }: Reading): Promise<Details | undefined> {
  const details = await part?.details();
  if (!folder) return details;
  const full = (id: string): string => idIn(folder, id);
  return {
    items: details?.items?.map((item) => ({ ...item, folder, id: full(item.id), dependsOn: item.dependsOn.map(full) })),
    log: details?.log?.map((entry) => ({ ...entry, feature: entry.feature && full(entry.feature) })),
  };
}
