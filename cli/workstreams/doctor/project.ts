import path from "node:path";
import type { Finding } from "../../project/findings";
import { boardFile } from "../../project/layouts/tick";
import { ownsStreams } from "../../project/layouts/workstreams";
import { readText, subfolders } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import { pathFrom } from "../../system/paths";
import { tagsFor, tagsOn } from "../../tasks/formats/tick/board";
import type { StreamProject } from "../files/find";
import { about, type Examined } from "./subject";

export function projectFindings({ folder }: StreamProject, place: string): Finding[] {
  const lacks = (name: string): boolean => !readText(path.join(folder, name), path.posix.join(place, name));
  const missing = (name: string, remedy: string): Finding =>
    about(path.posix.join(place, name))("missing-file", "info", "is missing.", remedy);
  const findings: Finding[] = [];
  if (lacks("AGENTS.md"))
    findings.push(missing("AGENTS.md", "Write the project's roles and standing instructions there."));
  // The dialect with a lower-case board has no PROJECT.md.
  if (lacks("PROJECT.md") && !boardFile({ folder })?.endsWith("tick.md"))
    findings.push(missing("PROJECT.md", "Write the project's purpose and scope there."));
  if (!ownsStreams(folder)) findings.push(missing("workstreams", "Start one with `foreman stream new`."));
  return findings;
}

export function boardFindings({ folder }: StreamProject, place: string, streams: readonly Examined[]): Finding[] {
  const file = boardFile({ folder });
  const name = path.posix.join(place, path.basename(file ?? "TICK.md"));
  const board = file && readMarkdown(file, name);
  if (!board) return [about(name)("missing-file", "warning", "is missing.", "Give the project a task board.")];
  const tags = tagsOn(board);
  const remedy = "Add a task that is tagged with the workstream's name, or in a checklist points to its folder.";
  return streams
    .filter((stream) => !tagsFor(stream).some((tag) => tags.has(tag)))
    .map((stream) => about(name)("not-on-board", "warning", `has no task for ${stream.name}.`, remedy));
}

/** The folders in `projects/` that are no project and hold none. */
export function orphanProjects(root: string, projects: readonly StreamProject[]): Finding[] {
  const parent = path.join(root, "projects");
  const used = new Set(projects.map(({ folder }) => pathFrom(parent, folder).split("/")[0]));
  // Beside a workspace that is itself the one project, `projects/` is something else.
  if (used.size === 1 && ownsStreams(root)) return [];
  const remedy = "Make it a project with `foreman project new`, or move it out of projects/.";
  return subfolders(parent)
    .filter((name) => !used.has(name) && name !== "archived" && !name.startsWith("."))
    .map((name) =>
      about(`projects/${name}`)("orphan-folder", "warning", "has no PROJECT.md and no workstreams/.", remedy),
    );
}
