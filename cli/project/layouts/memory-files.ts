import path from "node:path";
import { pathFrom } from "../../system/paths";
import type { Project } from "../project";
import { findStreamsRoot } from "./workstreams";

const STREAM_PROJECT = "(?:[^/]+/)?projects/(?:[^/]+/){0,5}";
const SHELF = "(?:(?:active-|archived-)?workstreams(?:/archived)?|archive)/";
const STREAM_FILE = "(?:BRIEF|STATUS|MEMORY|DECISIONS|STAKEHOLDERS|RESOURCES|SESSIONS|HISTORY|note_[^/]*)\\.md";

/** A layout's own files, by their path from its root. None is code, so that none can hide among them. */
const LAYOUTS: readonly { findRoot: (folder: string) => string | undefined; files: readonly string[] }[] = [
  {
    findRoot: findStreamsRoot,
    files: [
      "WORKSTREAMS\\.md",
      `${STREAM_PROJECT}(?:AGENTS|PROJECT|REGISTRY)\\.md`,
      `(?:${STREAM_PROJECT})?(?:tick|TICK)\\.md`,
      `(?:${STREAM_PROJECT})?${SHELF}(?:[^/]+/${STREAM_FILE}|(?:[^/]+/output/)?\\.gitkeep)`,
    ],
  },
];
/** The file that names a lock's owner, there for a moment. */
const LOCK = /(^|\/)\.[^/]+\.lock[^/]*\/[0-9a-f]+-\d+-\d+$/;

/** Tells the files that hold workstreams and memory, by the path from the repository's top. They are state. */
export function memoryFilter(project: Project): (file: string) => boolean {
  const top = project.repository?.top ?? project.root;
  let found: { root: string; pattern: RegExp }[] | undefined;
  return (file) => {
    if (!file.endsWith(".md") && !file.endsWith(".gitkeep")) return file.includes(".lock") && LOCK.test(file);
    found ??= LAYOUTS.flatMap(({ findRoot, files }) => {
      const root = findRoot(project.root);
      return root === undefined ? [] : { root, pattern: new RegExp(`^(?:${files.join("|")})$`) };
    });
    return found.some(({ root, pattern }) => pattern.test(pathFrom(root, path.join(top, file))));
  };
}
