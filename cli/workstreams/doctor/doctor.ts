import path from "node:path";
import { about, type DoctorCheck, type DoctorRequest, type Finding } from "../../project/findings";
import { tickFilePath } from "../../project/layouts/tick";
import { ownsStreams } from "../../project/layouts/workstreams";
import { readText, subfolders } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { tagsOn } from "../../tasks/formats/tick/board";
import { type PlacedWorkstream, projectsIn, type StreamProject, tagsFor, workstreamsOf } from "../files/find";
import { threadsOf } from "../files/thread";
import { type Bindings, briefFindings, duplicateThreads, threadFindings } from "./brief";
import { deadRows } from "./rows";
import { memoryFindings, Staleness, statusFindings } from "./status";

/** The checks of workstreams. Each file has its own, so that an unreadable file does not hide other findings. */
export function doctorChecks(root: string, { staleDays, tickFiles }: DoctorRequest): DoctorCheck[] {
  const projects = projectsIn(root);
  const staleness = new Staleness(root, staleDays);
  // The threads of each workstream that has a brief. The checks of briefs fill it in, and later checks use it.
  const bindings: Bindings = new Map();

  const ofBrief = (stream: PlacedWorkstream, brief: Markdown | undefined): Finding[] => {
    if (!brief) {
      const remedy = "Write its BRIEF.md, or move the folder out of the workstreams.";
      return [about(stream.place)("orphan-folder", "warning", "has no BRIEF.md, so no thread finds it", remedy)];
    }
    const threads = threadsOf(brief);
    bindings.set(stream, threads);
    return [...threadFindings(stream, threads), ...briefFindings(root, stream, brief)];
  };
  const ofStatus = (stream: PlacedWorkstream, status: Markdown | undefined): Finding[] => {
    if (!status && !bindings.has(stream)) return [];
    return [...statusFindings(stream, status), ...(status ? staleness.findings(stream, status) : [])];
  };
  const ofProject = (project: StreamProject): DoctorCheck[] => {
    const place = pathFrom(root, project.folder) || ".";
    const streams = workstreamsOf(project)
      .filter(({ archived }) => !archived)
      .map((stream) => ({ ...stream, place: pathFrom(root, stream.folder) }));
    const thoseWithBrief = (): PlacedWorkstream[] => streams.filter((each) => bindings.has(each));
    return [
      ...streams.flatMap((stream) => [
        fileCheck(stream, "BRIEF.md", ofBrief),
        fileCheck(stream, "STATUS.md", ofStatus),
        fileCheck(stream, "MEMORY.md", memoryFindings),
      ]),
      { path: place, run: () => projectFindings(project, place) },
      { path: place, run: () => boardFindings(root, project, place, thoseWithBrief(), tickFiles) },
    ];
  };
  return [
    ...projects.filter(({ archived }) => !archived).flatMap(ofProject),
    {
      path: null,
      run: () =>
        orphanProjects(
          root,
          projects.filter(({ format }) => format !== "board"),
        ),
    },
    { path: null, run: () => duplicateThreads(bindings) },
  ];
}

function fileCheck(
  stream: PlacedWorkstream,
  name: string,
  run: (stream: PlacedWorkstream, file: Markdown | undefined) => Finding[],
): DoctorCheck {
  const place = `${stream.place}/${name}`;
  return { path: place, run: () => run(stream, readMarkdown(stream.folder + path.sep + name, place)) };
}

function projectFindings({ folder, format }: StreamProject, place: string): Finding[] {
  if (format === "board") return [];
  const lacks = (name: string): boolean => !readText(path.join(folder, name), path.posix.join(place, name));
  const missing = (name: string, remedy: string): Finding =>
    about(path.posix.join(place, name))("missing-file", "info", "is missing", remedy);
  const findings: Finding[] = [];
  if (lacks("AGENTS.md"))
    findings.push(missing("AGENTS.md", "Write the project's roles and standing instructions there."));
  // The form of workspace that has a lower-case tick.md has no PROJECT.md.
  if (lacks("PROJECT.md") && !tickFilePath({ folder })?.endsWith("tick.md"))
    findings.push(missing("PROJECT.md", "Write the project's purpose and scope there."));
  if (!ownsStreams(folder)) findings.push(missing("workstreams", "Start one with `foreman stream new`."));
  return findings;
}

function boardFindings(
  root: string,
  project: StreamProject,
  place: string,
  streams: readonly PlacedWorkstream[],
  tickFiles: DoctorRequest["tickFiles"],
): Finding[] {
  const { folder, format } = project;
  const file = tickFilePath({ folder });
  if (!file && format === "board") return [];
  const name = path.posix.join(place, path.basename(file ?? "TICK.md"));
  const board = file && readMarkdown(file, name);
  if (!board) return [about(name)("missing-file", "warning", "is missing", "Give the project a task board.")];
  tickFiles.set(file, board);
  const tags = tagsOn(board);
  const remedy = "Add a task that is tagged with the workstream's name, or in a checklist points to its folder.";
  const absent = streams
    .filter((stream) => !tagsFor(stream).some((tag) => tags.has(tag)))
    .map((stream) => about(name)("not-on-board", "warning", `has no task for ${stream.name}`, remedy));
  return [...absent, ...deadRows(root, project, board, name)];
}

/** The folders in `projects/` that are not projects and contain none. */
function orphanProjects(root: string, projects: readonly StreamProject[]): Finding[] {
  const parent = path.join(root, "projects");
  const used = new Set(projects.map(({ folder }) => pathFrom(parent, folder).split("/")[0]));
  // If the workspace itself is the only project, its `projects/` folder has some other purpose.
  if (used.size === 1 && ownsStreams(root)) return [];
  const remedy = "Make it a project with `foreman project new`, or move it out of projects/.";
  return subfolders(parent)
    .filter((name) => !used.has(name) && name !== "archived" && !name.startsWith("."))
    .map((name) =>
      about(`projects/${name}`)("orphan-folder", "warning", "has no PROJECT.md and no workstreams/", remedy),
    );
}
