import path from "node:path";
import { pathFrom } from "../../system/paths";
import type { Project } from "../project";
import { findStreamsRoot } from "./workstreams";

/** A layout's own files, by their path from its root. Only Markdown, so that no code can hide among them. */
const LAYOUTS: readonly { findRoot: (folder: string) => string | undefined; files: RegExp }[] = [
  {
    findRoot: findStreamsRoot,
    files:
      /^(?:(?:[^/]+\/)?projects\/(?:[^/]+\/){0,5})?(?:tick|TICK|REGISTRY|(?:(?:active-|archived-)?workstreams(?:\/archived)?|archive)\/[^/]+\/(?:BRIEF|STATUS|MEMORY|DECISIONS|STAKEHOLDERS|RESOURCES|SESSIONS|HISTORY|note_[^/]*))\.md$/,
  },
];
/** The file that names a lock's owner, there for a moment. */
const LOCK = /(^|\/)\.[^/]+\.lock[^/]*\/[0-9a-f]+-\d+-\d+$/;

/** Tells the files that hold workstreams and memory, by the path from the repository's top. They are state. */
export function memoryFilter(project: Project): (file: string) => boolean {
  const top = project.repository?.top ?? project.root;
  let found: { root: string; files: RegExp }[] | undefined;
  return (file) => {
    if (!file.endsWith(".md")) return file.includes(".lock") && LOCK.test(file);
    found ??= LAYOUTS.flatMap(({ findRoot, files }) => {
      const root = findRoot(project.root);
      return root === undefined ? [] : { root, files };
    });
    return found.some(({ root, files }) => files.test(pathFrom(root, path.join(top, file))));
  };
}
