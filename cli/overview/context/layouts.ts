import fs from "node:fs";
import path from "node:path";
import type { Layout, Request } from "../../project/layout";
import { findOcwsRoot } from "../../project/layouts/ocws";
import { findTeamRoot, SHARED } from "../../project/layouts/team";
import { findStreamsRoot } from "../../project/layouts/workstreams";
import { findListProject, findProject } from "../../project/project";
import { listFolder } from "../../system/files";
import { staysWithin } from "../../system/paths";
import { findMemoryRoot } from "../../team/files/home";

/** In the order that they are told. */
export const LAYOUTS: Layout[] = [
  {
    // A host's agent has its team even in a project below its workspace that is a repository of its own.
    detect: (request) => {
      const workspace = request.host?.workspace;
      return workspace && staysWithin(workspace, request.caller.cwd) ? teamAround(workspace, request) : undefined;
    },
    load: () => import("../../team/context"),
  },
  {
    detect: (request) => {
      const { caller, host } = request;
      if (!host) return teamAround(findMemoryRoot(caller.cwd) ?? caller.cwd, request);
      const root = teamAround(caller.cwd, request);
      return root === findTeamRoot(host.workspace) ? undefined : root;
    },
    load: () => import("../../team/context"),
  },
  {
    // A thread that is asked for by name is told how to bind it, even before the first workstream exists.
    detect: ({ caller, thread }) => findStreamsRoot(caller.cwd) ?? (thread === undefined ? undefined : caller.cwd),
    load: () => import("../../workstreams/context"),
  },
  {
    // A board holds every workstream's tasks, so a conversation that is held to one sees it through that one alone.
    detect: ({ caller, stream }) => (stream === undefined ? findProject : findListProject)(caller.cwd)?.root,
    load: () => import("../../features/context"),
  },
  { detect: ({ caller }) => findOcwsRoot(caller.cwd), load: () => import("../../board/context") },
];

/** Every OpenClaw workspace has a soul. One with nothing more is taken for a team only when it is asked for. */
function teamAround(folder: string, { caller, direct, host }: Request): string | undefined {
  const root = findTeamRoot(folder);
  if (root === undefined || caller.agent !== undefined || (direct && !host)) return root;
  const hasMembers = listFolder(root).some((name) => name === "agents" || name.startsWith("workspace-"));
  return hasMembers || fs.existsSync(path.join(root, SHARED)) ? root : undefined;
}
