import { Markdown } from "../system/markdown/markdown";
import { faultsOf } from "./faults";
import { readIn } from "./files/files";
import type { StreamProject, Workstream } from "./files/find";
import { STATUS } from "./files/labels";

export interface Example {
  brief: Markdown;
  status: Markdown;
}

/** The project's own workstreams, then those of the rest of the workspace. */
export function nearestFirst(streams: readonly Workstream[], project?: StreamProject): Workstream[] {
  const isOwn = (stream: Workstream): number => Number(stream.project.folder === project?.folder);
  return streams.toSorted((a, b) => isOwn(b) - isOwn(a));
}

/** The first workstream that shows how they are written here. With none, its files are empty. */
export function exampleAmong(streams: readonly Workstream[]): Example {
  for (const stream of streams) {
    let example: Example | undefined;
    faultsOf(() => {
      example = { brief: readIn(stream, "BRIEF.md"), status: readIn(stream, "STATUS.md") };
    });
    if (example?.status.field(STATUS.phase) ?? example?.status.section(STATUS.phase)) return example;
  }
  return { brief: new Markdown(""), status: new Markdown("") };
}
