import type { Feature } from "../../backlog/feature";
import { readList } from "../../backlog/feature-list/read";
import type { Project } from "../../project/project";
import { unlessFailure } from "../../system/errors";

/** `undefined` where the list cannot be read. */
export function featuresOf(project: Project): Feature[] | undefined {
  return unlessFailure(() => readList(project).features);
}
