import path from "node:path";
import { pathFrom } from "../../system/paths";
import type { Project } from "../project";
import { ROBOTS } from "./ocws";
import { findTeamRoot, hasSouls, SHARED, souledFolders } from "./team";
import { findStreamsRoot } from "./workstreams";

const STREAM_PROJECT = "(?:[^/]+/)?projects/(?:[^/]+/){0,5}";
const SHELF = "(?:(?:active-|archived-)?workstreams(?:/archived)?|archive)/";
const STREAM_FILE = "(?:BRIEF|STATUS|MEMORY|DECISIONS|STAKEHOLDERS|RESOURCES|SESSIONS|HISTORY|note_[^/]*)\\.md";
/** All that `remember` and `team tidy` write in one home. */
const REMEMBERED = "(?:(?:memory/[^/]+/)?MEMORY|memory/(?:archive/(?:[\\d-]+/)*)?\\d{4}-\\d\\d-\\d\\d[^/]*)\\.md";
const PERSONAL = "(?:memory|private)/.+\\.md";

/** Where no agent has a soul, AGENTS.md and the rest of memory/ are the project's own work. */
function teamFiles(root: string): string[] {
  const remembered = [`${SHARED}/FEEDBACK-LOG\\.md`, `(?:${ROBOTS}/[^/]+/)?${REMEMBERED}`];
  if (!hasSouls(root)) return remembered;
  const homes = souledFolders(root).map((folder) => folder.replace(/[^\w/-]/g, "\\$&"));
  return [
    ...remembered,
    "(?:SOUL|IDENTITY|USER|AGENTS|HEARTBEAT|TOOLS)\\.md",
    `${SHARED}/.+\\.md`,
    PERSONAL,
    ...homes.map((home) => `${home}/(?:[^/]+\\.md|${PERSONAL})`),
  ];
}

/** A layout's own files, by their path from its root. None is code, so that none can hide among them. */
const LAYOUTS: readonly { findRoot: (folder: string) => string | undefined; files: (root: string) => string[] }[] = [
  {
    findRoot: findStreamsRoot,
    files: () => [
      "WORKSTREAMS\\.md",
      `${STREAM_PROJECT}(?:AGENTS|PROJECT|REGISTRY)\\.md`,
      `(?:${STREAM_PROJECT})?(?:tick|TICK)\\.md`,
      `(?:${STREAM_PROJECT})?${SHELF}(?:[^/]+/${STREAM_FILE}|(?:[^/]+/output/)?\\.gitkeep)`,
    ],
  },
  { findRoot: findTeamRoot, files: teamFiles },
];
/** The file that names a lock's owner, there for a moment. */
const LOCK = /(^|\/)\.[^/]+\.lock[^/]*\/[0-9a-f]+-\d+-\d+$/;

/** Tells the files that hold workstreams, a team and memory, by the path from the repository's top. They are state. */
export function memoryFilter(project: Project): (file: string) => boolean {
  const top = project.repository?.top ?? project.root;
  let found: { root: string; pattern: RegExp }[] | undefined;
  return (file) => {
    if (!file.endsWith(".md") && !file.endsWith(".gitkeep")) return file.includes(".lock") && LOCK.test(file);
    found ??= LAYOUTS.flatMap(({ findRoot, files }) => {
      const root = findRoot(project.root);
      return root === undefined ? [] : { root, pattern: new RegExp(`^(?:${files(root).join("|")})$`) };
    });
    return found.some(({ root, pattern }) => pattern.test(pathFrom(root, path.join(top, file))));
  };
}
