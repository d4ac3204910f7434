import path from "node:path";
import type { Checkup, Finding, Request } from "../../project/findings";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { pathFrom } from "../../system/paths";
import { projectsIn, type StreamProject, workstreamsOf } from "../files/find";
import { threadsOf } from "../files/thread";
import { briefFindings } from "./brief";
import { boardFindings, orphanProjects, projectFindings } from "./project";
import { memoryFindings, statusFindings } from "./sizes";
import { Staleness } from "./staleness";
import { about, type Examined } from "./subject";
import { type Binding, duplicateThreads, threadFindings } from "./threads";

/** Each file has a checkup of its own, so that one which cannot be read hides nothing else. */
export function checkups(root: string, { staleDays }: Request): Checkup[] {
  const projects = projectsIn(root);
  const staleness = new Staleness(root, staleDays);
  const bindings: Binding[] = [];
  const withBrief = new Set<Examined>();

  const ofBrief = (stream: Examined, brief: Markdown | undefined): Finding[] => {
    if (!brief) {
      const remedy = "Write its BRIEF.md, or move the folder out of the workstreams.";
      return [about(stream.place)("orphan-folder", "warning", "has no BRIEF.md, so no thread finds it.", remedy)];
    }
    withBrief.add(stream);
    const binding = { stream, threads: threadsOf(brief) };
    bindings.push(binding);
    return [...threadFindings(binding), ...briefFindings(root, stream, brief)];
  };
  const ofStatus = (stream: Examined, status: Markdown | undefined): Finding[] => {
    if (!status && !withBrief.has(stream)) return [];
    return [...statusFindings(stream, status), ...(status ? staleness.findings(stream, status) : [])];
  };
  const ofProject = (project: StreamProject): Checkup[] => {
    const place = pathFrom(root, project.folder) || ".";
    const streams = workstreamsOf(project).flatMap((stream) => {
      const below = stream.folder.slice(root.length + 1).replaceAll(path.sep, "/");
      return stream.archived ? [] : { ...stream, place: below };
    });
    return [
      ...streams.flatMap((stream) => [
        fileCheckup(stream, "BRIEF.md", ofBrief),
        fileCheckup(stream, "STATUS.md", ofStatus),
        fileCheckup(stream, "MEMORY.md", memoryFindings),
      ]),
      { path: place, examine: () => projectFindings(project, place) },
      {
        path: place,
        examine: () =>
          boardFindings(
            project,
            place,
            streams.filter((each) => withBrief.has(each)),
          ),
      },
    ];
  };
  return [
    ...projects.filter(({ archived }) => !archived).flatMap(ofProject),
    { path: null, examine: () => orphanProjects(root, projects) },
    { path: null, examine: () => duplicateThreads(bindings) },
  ];
}

function fileCheckup(
  stream: Examined,
  name: string,
  examine: (stream: Examined, file: Markdown | undefined) => Finding[],
): Checkup {
  const place = `${stream.place}/${name}`;
  return { path: place, examine: () => examine(stream, readMarkdown(stream.folder + path.sep + name, place)) };
}
