import { backlogMd } from "./backlog-md";
import { beads } from "./beads";
import { jsonList } from "./json-list";
import { markdownPlan } from "./plans";
import type { Input, Source } from "./source";
import { tickBoard } from "./tick";

/** One kind of file or folder that `import` reads. */
export interface SourceFormat {
  /** Where to look if no file is named: paths from the project's root, in which `*` stands for any part of a name. */
  places: readonly string[];
  recognises(input: Input): boolean;
  /** Whether a file that it recognises holds no tasks, as a design document does. */
  isEmpty?(input: Input): boolean;
  /** It gives a `name` if its list can be reached by several paths, since items are recognised by that name. */
  read(input: Input): Omit<Source, "name" | "warnings"> & { name?: string };
}

/** The first that recognises a file or folder reads it. JSON takes any file, so it is last. */
export const FORMATS: readonly SourceFormat[] = [beads, backlogMd, tickBoard, markdownPlan, jsonList];
