// The one model of a whole workspace, and of what in it needs the owner. `status`, `context` and `report` show it.

import { loadList } from "../features/loaded-list";
import { besideList, listPart } from "../features/report";
import { readConfig } from "../project/config";
import { robotOf } from "../project/layouts/ocws";
import { LEAD } from "../project/members";
import { type Project, projectAt } from "../project/project";
import { backlogsBelow } from "../project/projects";
import type { Session } from "../project/session";
import { groupBy } from "../system/objects";
import { pathFrom } from "../system/paths";
import {
  commandIn,
  configOrDefaults,
  errorNeed,
  Faults,
  idIn,
  type Need,
  STATES,
  type Summary,
} from "../tasks/report-model";
import { isAtWorkspaceRoot, type LayoutName, type LayoutPart, reportRoot, requireLayouts } from "./layouts";

const URGENCY: readonly Need["kind"][] = ["error", ...STATES];
const KINDS: readonly Summary["kind"][] = ["board", "list", "workstreams", "team"];

export interface Overview {
  /** The most urgent first. */
  needs: Need[];
  /** The board, the lists with the most open work, the other lists, the workstreams and the team. */
  parts: Summary[];
  /** The command to run next. */
  next: string;
}

/** One backlog or layout as it was read. If that failed, it has only its faults. */
export interface Reading {
  /** For a layout that the caller is in. */
  layout?: LayoutName;
  part: LayoutPart | undefined;
  faults: Faults;
  /** For a backlog other than the caller's own: the folder to give to `-C`. */
  folder?: string;
}

/** The lead answers the owner's questions, unless it has a role on the board. */
export function speaksForOwner({ agent, cwd }: Session): boolean {
  return agent === undefined || (agent === LEAD && robotOf(cwd, agent) === undefined);
}

/** Reads each layout that the caller is in, and every backlog below a workspace's root. Paths start at `from`. */
export async function readWorkspace(session: Session, from = session.cwd): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const { name, root, part: load } of requireLayouts(session.cwd)) {
    const faults = new Faults();
    const part = await load()
      .then(({ readPart }) => readPart(root, session, faults))
      .catch(faults.add);
    readings.push({ layout: name, part, faults });
  }
  return [...readings, ...readBelow(session, from)];
}

/** At a workspace's root, the backlogs other than the caller's own. */
export function readBelow(session: Session, from: string, isSkipped?: (backlog: Project) => boolean): Reading[] {
  const root = reportRoot(session.cwd);
  if (!isAtWorkspaceRoot(session.with({ cwd: root }))) return [];
  const faults = new Faults();
  const all = faults.try(() => backlogsBelow(root)) ?? [];
  const own = session.findProject()?.list.file;
  const others = all.filter((backlog) => backlog.list.file !== own && !isSkipped?.(backlog));
  // A mistake in the root's settings is told once, and not for each list that inherits them.
  const isRootBad = others.length > 0 && !faults.try(() => readConfig(projectAt(root)));
  const readBacklog = (project: Project): Reading => {
    const faults = new Faults();
    const part = faults.try(() => {
      const config = configOrDefaults(project, isRootBad ? new Faults() : faults);
      const part = listPart(loadList(project, session.with({ cwd: project.root }), config), faults);
      const list = all.find((each) => each.root === project.root && each.format === "json");
      return list && list !== project ? besideList(part, list) : part;
    });
    return { part, faults, folder: pathFrom(from, project.root) || "." };
  };
  return [{ part: undefined, faults }, ...others.map(readBacklog)];
}

/** @param errors More errors, from `doctor`. Each replaces the same one from a reading, since its remedy is better. */
export function overviewOf(readings: readonly Reading[], errors: readonly Need[] = []): Overview {
  const found = readings.flatMap(({ part, faults, folder }) =>
    [...faults.all.map(errorNeed), ...(part?.needs ?? [])].map((need) =>
      folder ? { ...need, folder, command: commandIn(folder, need.command) } : need,
    ),
  );
  const byKind = groupBy([...found, ...errors], ({ kind }) => kind);
  const distinct = new Map(byKind.get("error")?.map((need) => [idIn(need.folder, need.detail), need]));
  const needs = URGENCY.flatMap((kind) => (kind === "error" ? [...distinct.values()] : (byKind.get(kind) ?? [])));
  const parts = readings
    .flatMap(({ part: { summary } = {}, folder }) => {
      if (!summary || !folder) return summary ?? [];
      return { ...summary, name: `${folder}/${summary.name}`, next: commandIn(folder, summary.next) };
    })
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.open - a.open);
  const busy = parts.find(({ open }) => open > 0) ?? parts[0];
  return { needs, parts, next: needs[0] ? actionFor(needs[0]) : (busy?.next ?? "foreman doctor") };
}

/** The command, and what must come before it. An error's remedy can be long, and `doctor` repeats it. */
export function actionFor({ kind, advice, command }: Need): string {
  return advice && kind !== "error" ? `${advice} ${command}` : command;
}
