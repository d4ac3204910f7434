import fs from "node:fs";
import path from "node:path";
import MARKERS from "../../plugin/layouts.json";
import type { BoardStatus } from "../board/look";
import type { StatusResult } from "../features/look";
import type { ContextPart, ContextRequest } from "../project/context";
import type { DoctorCheck, DoctorRequest } from "../project/findings";
import { findMemoryRoot } from "../project/layouts/memory-files";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findTeamRoot, hasAgents, SHARED } from "../project/layouts/team";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { findListProject, findProject } from "../project/project";
import { backlogsBelow, foldersOfProject, projectsNamed, projectsOf } from "../project/projects";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { listFolder } from "../system/files";
import { staysWithin } from "../system/paths";
import type { Backlog, Faults, Part } from "../tasks/report-model";
import type { ListedMember } from "../team/list";
import type { StreamView } from "../workstreams/list";

/** What one layout adds to the report. */
export type Details = Partial<Backlog & { streams: StreamView[]; members: ListedMember[] }>;
/** A backlog's part also has what `status` says of that backlog alone. */
export type LayoutPart = Part<Details> & { status?: BoardStatus | StatusResult };

/** A way to arrange work in files. Its code is loaded only where it is present. */
interface Layout {
  /** Its top folder, if `folder` is inside one. */
  findRoot: (folder: string) => string | undefined;
  /** The top folders that `context` reads, if that differs from `findRoot`. */
  contextRoots?: (request: ContextRequest) => (string | undefined)[];
  /** Its position in the text of `context`. */
  contextOrder: number;
  /** It holds features or tasks. `report` prefers the root of such a layout. */
  hasTasks?: true;
  /** What `doctor` suggests when it finds no error. */
  nextCommand: string;
  context: () => Promise<{ contextPart: (root: string, request: ContextRequest) => Promise<ContextPart> }>;
  doctor: () => Promise<{ doctorChecks: (root: string, request: DoctorRequest) => DoctorCheck[] }>;
  part: () => Promise<{
    readPart: (root: string, session: Session, faults: Faults) => LayoutPart | Promise<LayoutPart>;
  }>;
}

/**
 * Every layout. The names of the files that mark each one are in plugin/layouts.json, because the hooks must read
 * them without loading the CLI. The type makes sure that both have the same layouts.
 */
const LAYOUTS: Record<LayoutName, Layout> = {
  features: {
    findRoot: (folder) => findProject(folder)?.root,
    contextRoots: featureRoots,
    contextOrder: 3,
    hasTasks: true,
    nextCommand: "foreman next",
    context: () => import("../features/context"),
    doctor: () => import("../features/doctor/doctor"),
    part: () => import("../features/report"),
  },
  workstreams: {
    findRoot: findStreamsRoot,
    // With --thread, the answer says how to bind the thread, even before the first workstream exists.
    contextRoots: ({ session: { cwd }, thread }) => [findStreamsRoot(cwd) ?? (thread === undefined ? undefined : cwd)],
    contextOrder: 2,
    nextCommand: "foreman stream list",
    context: () => import("../workstreams/context"),
    doctor: () => import("../workstreams/doctor/doctor"),
    part: () => import("../workstreams/report"),
  },
  board: {
    findRoot: findOcwsRoot,
    // No task of a board belongs to a workstream, so the board is other work there.
    contextRoots: ({ session, stream }) => (stream ? [] : [findOcwsRoot(session.cwd)]),
    contextOrder: 4,
    hasTasks: true,
    nextCommand: "foreman status",
    context: () => import("../board/context"),
    doctor: () => import("../board/doctor/doctor"),
    part: () => import("../board/report"),
  },
  team: {
    findRoot: findTeamRoot,
    contextRoots: teamRoots,
    contextOrder: 1,
    nextCommand: "foreman team list",
    context: () => import("../team/context"),
    doctor: () => import("../team/doctor"),
    part: () => import("../team/report"),
  },
};

/** The root of a workspace has one of these in it. */
const ROOT_NAMES = [MARKERS.board, MARKERS.workstreams, MARKERS.team]
  .flatMap(Object.values)
  .concat("projects", "agents");

export type LayoutName = keyof typeof MARKERS;
type PresentLayout = Layout & { root: string };
type NamedLayout = PresentLayout & { name: LayoutName };

/** The layouts that a folder is in, in the order of the list. There is at least one, or this throws. */
export function requireLayouts(folder: string): [NamedLayout, ...NamedLayout[]] {
  const [first, ...others] = Object.entries(LAYOUTS).flatMap(([name, layout]) => {
    const root = layout.findRoot(folder);
    return root === undefined ? [] : { ...layout, root, name: name as LayoutName };
  });
  if (!first) throw noLayout(folder);
  return [first, ...others];
}

export function hasLayout(folder: string): boolean {
  return Object.values(LAYOUTS).some(({ findRoot }) => findRoot(folder) !== undefined);
}

/** The folder that the report is about. Its commands are meant to be run there. */
export function reportRoot(folder: string): string {
  const layouts = requireLayouts(folder);
  return (layouts.find(({ hasTasks }) => hasTasks) ?? layouts[0]).root;
}

/** Whether the caller is at the top of a board, of workstreams or of a team that has agents. */
export function isAtWorkspaceRoot(session: Session): boolean {
  const { cwd } = session;
  // One look at the folder is all that a project with only a feature list pays.
  if (session.findProject() && !listFolder(cwd).some((name) => ROOT_NAMES.includes(name))) return false;
  return findOcwsRoot(cwd) === cwd || findStreamsRoot(cwd) === cwd || (hasAgents(cwd) && findTeamRoot(cwd) === cwd);
}

/** The layouts that `context` reads. Each is looked for only when it is reached, since `request.stream` may change. */
export function* contextLayouts(request: ContextRequest): Generator<PresentLayout> {
  for (const layout of Object.values(LAYOUTS).sort((a, b) => a.contextOrder - b.contextOrder)) {
    for (const root of layout.contextRoots?.(request) ?? [layout.findRoot(request.session.cwd)])
      if (root !== undefined) yield { ...layout, root };
  }
}

export function noLayout(folder: string): Failure {
  return new Failure(
    "invalid",
    `There is no ai/feature_list.json in ${folder} or above it, and no workstreams, board or team.`,
    "Run `foreman init \"<goal>\"` in the project's folder, `foreman import` for another tool's list, `foreman project new <name>` for workstreams, or `foreman init --layout team`.",
  );
}

/**
 * A workstream's features may be in the nearest list, in the root's, or in any list of its project. A tick.md holds the
 * tasks of all workstreams, so a conversation about one workstream does not load it here.
 */
function featureRoots({ session: { cwd }, stream }: ContextRequest): (string | undefined)[] {
  const nearest = (stream === undefined ? findProject : findListProject)(cwd)?.root;
  const root = stream && findStreamsRoot(cwd);
  if (!stream || !root) return [nearest];
  const projects = projectsOf(root);
  const lists = projectsNamed(projects, path.posix.dirname(stream))
    .flatMap((project) => foldersOfProject(projects, project))
    .flatMap(({ folder }) => backlogsBelow(folder))
    .flatMap((backlog) => (backlog.format === "json" ? backlog.root : []));
  return [...new Set([nearest, findListProject(root)?.root, ...lists])];
}

/** An OpenClaw agent gets the team of its workspace, and also that of a separate repository below it. */
function teamRoots(request: ContextRequest): (string | undefined)[] {
  const { session, host } = request;
  if (!host) return [teamAround(findMemoryRoot(session.cwd) ?? session.cwd, request)];
  const local = teamAround(session.cwd, request);
  return [
    staysWithin(host.workspace, session.cwd) ? teamAround(host.workspace, request) : undefined,
    local === findTeamRoot(host.workspace) ? undefined : local,
  ];
}

/** Every OpenClaw workspace has a SOUL.md. If that is all, it counts as a team only with --as or --direct. */
function teamAround(folder: string, { session, direct, host }: ContextRequest): string | undefined {
  const root = findTeamRoot(folder);
  if (root === undefined || session.agent !== undefined || (direct && !host)) return root;
  const hasMembers = listFolder(root).some((name) => name === "agents" || name.startsWith("workspace-"));
  return hasMembers || fs.existsSync(path.join(root, SHARED)) ? root : undefined;
}
