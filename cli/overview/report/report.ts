import path from "node:path";
import { boardBacklog } from "../../board/report";
import { featureBacklog } from "../../features/report";
import { type Finding, unreadable } from "../../project/findings";
import { findOcwsRoot } from "../../project/layouts/ocws";
import { findTeamRoot } from "../../project/layouts/team";
import { findStreamsRoot } from "../../project/layouts/workstreams";
import { findProject } from "../../project/project";
import type { Session } from "../../project/session";
import { shellWord } from "../../system/text";
import { type Need, type Report, STATES, type TryRead } from "../../tasks/report-model";
import { listTeam } from "../../team/list";
import { listStreams, type StreamView } from "../../workstreams/list";
import { doctor } from "../doctor";
import { noLayout } from "../layouts";
import { progressOf } from "./progress";
import { screenshotsOf } from "./screenshots";

const URGENCY: readonly Need["kind"][] = ["error", ...STATES];

/** The top folder of the first layout that is present. */
export function reportRoot({ cwd }: Session): string {
  const root = findProject(cwd)?.root ?? findOcwsRoot(cwd) ?? findStreamsRoot(cwd) ?? findTeamRoot(cwd);
  if (root === undefined) throw noLayout(cwd);
  return root;
}

/** All that the page shows, of every layout that is present. */
export async function gatherReport(session: Session): Promise<Report> {
  const { cwd } = session;
  const root = reportRoot(session);
  const faults: Finding[] = [];
  const tryRead: TryRead = async (read) => {
    try {
      return await read();
    } catch (error) {
      faults.push(unreadable(error, null));
      return undefined;
    }
  };

  const board = findOcwsRoot(cwd);
  const backlogs = [
    findProject(cwd) && (await tryRead(() => featureBacklog(session, tryRead))),
    board && (await tryRead(() => boardBacklog(board, tryRead))),
  ].flatMap((backlog) => backlog || []);
  const streams = (findStreamsRoot(cwd) && (await tryRead(() => listStreams(session).streams))) || [];
  const members = (findTeamRoot(cwd) && (await tryRead(() => listTeam(session).members))) || [];
  const { findings } = await doctor(session, {});
  const errors = new Map(
    [...faults, ...findings].flatMap((finding) => (finding.severity === "error" ? [[finding.message, finding]] : [])),
  );

  const items = backlogs.flatMap((backlog) => backlog.items);
  const log = backlogs.flatMap((backlog) => backlog.log);
  const needs = [
    ...[...errors.values()].map(errorNeed),
    ...backlogs.flatMap((backlog) => backlog.needs),
    ...streams.filter(({ blockers }) => blockers.length > 0).map(streamNeed),
  ];
  const now = new Date();
  return {
    folder: path.basename(root),
    madeAt: now.toISOString(),
    goal: backlogs[0]?.goal ?? "",
    needs: needs.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind)),
    items,
    log: log.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp)),
    progress: progressOf({ items, log }, +now),
    screenshots: screenshotsOf(items),
    streams,
    members,
    // What is only claimed is a need already.
    warnings: findings.filter(({ severity, kind }) => severity === "warning" && kind !== "claimed"),
  };
}

function errorNeed({ message, remedy }: Finding): Need {
  const [, command] = /^Run `(foreman [^`]+)`\.$/.exec(remedy) ?? [];
  const way = command ? { advice: null, command } : { advice: remedy, command: "foreman doctor" };
  return { kind: "error", id: null, detail: message, ...way };
}

function streamNeed({ id, blockers }: StreamView): Need {
  const command = `foreman stream update ${shellWord(id)} --unblock`;
  return { kind: "blocked", id, detail: blockers.join("\n"), advice: "Once the cause is gone:", command };
}
