import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";
import type { Read } from "../guard/commands/steps";
import { isTestFile } from "../test-files";

/** What is needed of one side of a change to read its commands. Paths are from the repository's top. */
export interface TreeFiles {
  paths: string[];
  tests: string[];
  read: Read;
}

const known = new WeakMap<Change, Partial<Record<"base" | "tree", TreeFiles>>>();

export function treeFiles(change: Change, side: "base" | "tree"): TreeFiles {
  const sides = known.get(change) ?? {};
  known.set(change, sides);
  sides[side] ??= load(change, side);
  return sides[side];
}

function load(change: Change, side: "base" | "tree"): TreeFiles {
  const ids = new Map(change.entries(side).map(({ path, id }) => [path, id]));
  const texts = new Map<string, string | undefined>();
  const read: Read = (file) => {
    const id = ids.get(file);
    if (id && !texts.has(id)) texts.set(id, readBlobs(change.repository, [id]).get(id)?.toString());
    return id && texts.get(id);
  };
  const paths = [...ids.keys()];
  return { paths, tests: paths.filter(isTestFile), read };
}
