import type { Feature } from "../../backlog/feature";
import { readList } from "../../backlog/feature-list/read";
import type { Project } from "../../project/project";
import { Failure } from "../../system/errors";

/** `undefined` where the list cannot be read. */
export function featuresOf(project: Project): Feature[] | undefined {
  try {
    return readList(project).features;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
