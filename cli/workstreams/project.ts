import fs from "node:fs";
import path from "node:path";
import agentsEn from "../../ai-template/workstreams/agents.en.md?raw";
import agentsZh from "../../ai-template/workstreams/agents.zh.md?raw";
import boardEn from "../../ai-template/workstreams/board.en.md?raw";
import boardZh from "../../ai-template/workstreams/board.zh.md?raw";
import guide from "../../ai-template/workstreams/guide.md?raw";
import { tickFilePath } from "../project/layouts/tick";
import { canNest, findStreamsRoot, GUIDE, ownsStreams, projectsUnder } from "../project/layouts/workstreams";
import type { Session } from "../project/session";
import { requireWithin, writeMissing } from "../project/workspace";
import { Failure } from "../system/errors";
import { subfolders } from "../system/files";
import { pathFrom } from "../system/paths";
import { someOf } from "../system/text";
import { workstreamsIn } from "./files/find";
import { languageOf } from "./files/status";
import { exampleAmong, requireFolderName } from "./new";

const TEMPLATES = { en: { agents: agentsEn, board: boardEn }, zh: { agents: agentsZh, board: boardZh } };

export interface NewProject {
  root: string;
  project: string;
  path: string;
  written: string[];
}

/** Adds only what is missing. Outside any workspace, the caller's folder becomes one. */
export function newProject({ cwd }: Session, name: string): NewProject {
  const found = findStreamsRoot(cwd);
  const root = found ?? cwd;
  const folder = placeFor(root, name);
  requireWithin(root, folder);
  const { agents, board } = TEMPLATES[languageOf(exampleAmong(workstreamsIn(root)).status)];
  const files = {
    "AGENTS.md": agents,
    [path.basename(tickFilePath({ folder }) ?? "tick.md")]: board,
    // That folder marks a project, and git does not track an empty folder.
    ...(!ownsStreams(folder) && { "workstreams/.gitkeep": "" }),
  };
  const written = [
    ...(found ? [] : writeMissing(root, root, { [GUIDE]: guide }, { project: name })),
    ...writeMissing(root, folder, files, { project: name }),
  ];
  return { root, project: name, path: pathFrom(root, folder), written };
}

/** In a folder of several workspaces, a project's name begins with its workspace's. */
function placeFor(root: string, name: string): string {
  const parts = name.split("/");
  for (const part of parts) requireFolderName(part);
  const workspaces = fs.existsSync(path.join(root, "projects"))
    ? []
    : subfolders(root).filter((each) => projectsUnder(path.join(root, each, "projects")).length > 0);
  const workspace = workspaces.length > 0 ? (parts.shift() ?? "") : "";
  if (workspace && (parts.length === 0 || !workspaces.includes(workspace))) {
    const remedy = `Give it as <workspace>/<name>, starting with one of: ${someOf(workspaces)}.`;
    throw new Failure("invalid", "This folder holds whole workspaces, not projects.", remedy);
  }
  if (!canNest(parts))
    throw new Failure(
      "invalid",
      `A project at ${name} would not be found by foreman.`,
      "Give it a name with no slash.",
    );
  return path.join(root, workspace, "projects", ...parts);
}
