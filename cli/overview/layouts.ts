import fs from "node:fs";
import path from "node:path";
import type { ContextRequest, Layout } from "../project/context";
import { findMemoryRoot } from "../project/layouts/memory-files";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findTeamRoot, SHARED } from "../project/layouts/team";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { findListProject, findProject } from "../project/project";
import { Failure } from "../system/errors";
import { listFolder } from "../system/files";
import { staysWithin } from "../system/paths";

/** In the order that they are told. */
export const LAYOUTS: Layout[] = [
  {
    // A host's agent has its team even in a project below its workspace that is a repository of its own.
    detect: (request) => {
      const workspace = request.host?.workspace;
      return workspace && staysWithin(workspace, request.session.cwd) ? teamAround(workspace, request) : undefined;
    },
    load: () => import("../team/context"),
  },
  {
    detect: (request) => {
      const { session, host } = request;
      if (!host) return teamAround(findMemoryRoot(session.cwd) ?? session.cwd, request);
      const root = teamAround(session.cwd, request);
      return root === findTeamRoot(host.workspace) ? undefined : root;
    },
    load: () => import("../team/context"),
  },
  {
    // A thread that is asked for by name is told how to bind it, even before the first workstream exists.
    detect: ({ session, thread }) => findStreamsRoot(session.cwd) ?? (thread === undefined ? undefined : session.cwd),
    load: () => import("../workstreams/context"),
  },
  {
    // A board holds every workstream's tasks, so a conversation that is held to one sees it through that one alone.
    detect: ({ session, stream }) => (stream === undefined ? findProject : findListProject)(session.cwd)?.root,
    load: () => import("../features/context"),
  },
  { detect: ({ session }) => findOcwsRoot(session.cwd), load: () => import("../board/context") },
];

/** For the verbs that work on any layout. */
export function noLayout(folder: string): Failure {
  return new Failure(
    "invalid",
    `There is no ai/feature_list.json in ${folder} or above it, and no workstreams, board or team.`,
    "Run `foreman init \"<goal>\"` in the project's folder, `foreman import` for another tool's list, `foreman project new <name>` for workstreams, or `foreman init --layout team`.",
  );
}

/** Every OpenClaw workspace has a soul. One with nothing more is taken for a team only when it is asked for. */
function teamAround(folder: string, { session, direct, host }: ContextRequest): string | undefined {
  const root = findTeamRoot(folder);
  if (root === undefined || session.agent !== undefined || (direct && !host)) return root;
  const hasMembers = listFolder(root).some((name) => name === "agents" || name.startsWith("workspace-"));
  return hasMembers || fs.existsSync(path.join(root, SHARED)) ? root : undefined;
}
