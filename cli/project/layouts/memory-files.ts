import fs from "node:fs";
import path from "node:path";
import { findRepository, gitList, resolveCommit, tryGit } from "../../system/git";
import { pathFrom, staysWithin } from "../../system/paths";
import { findProject, type Project } from "../project";
import { PROJECTS, ROBOTS } from "./ocws";
import { agentFolders, FEEDBACK_LOG, findTeamRoot, hasAgents, SHARED } from "./team";
import { findStreamsRoot } from "./workstreams";

const STREAM_PROJECT = "(?:[^/]+/)?projects/(?:[^/]+/){0,5}";
const BOARD_PROJECT = `${PROJECTS}/[^/]+/`;
const STREAMS_FOLDER = "(?:(?:active-|archived-)?workstreams(?:/archived)?|archive)/";
const STREAM_FILE = "(?:BRIEF|STATUS|MEMORY|DECISIONS|STAKEHOLDERS|RESOURCES|SESSIONS|HISTORY|note_[^/]*)\\.md";
const HOME = `(?:${ROBOTS}/[^/]+/)?`;
const PERSONAL = "(?:memory|private)/.+\\.md";
const SOUL_FILES = ["SOUL.md", "agents/*/SOUL.md"];

const GROUPS: readonly Group[] = [
  {
    findRoot: findStreamsRoot,
    files: () => [
      "WORKSTREAMS\\.md",
      `${STREAM_PROJECT}(?:PROJECT|REGISTRY)\\.md`,
      `(?:${STREAM_PROJECT})?(?:tick|TICK)\\.md`,
      `(?:${STREAM_PROJECT}|${BOARD_PROJECT})?${STREAMS_FOLDER}(?:[^/]+/${STREAM_FILE}|(?:[^/]+/output/)?\\.gitkeep)`,
    ],
  },
  {
    findRoot: findStreamsRoot,
    files: () => [`${STREAM_PROJECT}AGENTS\\.md`],
    markers: ["WORKSTREAMS.md", "**/PROJECT.md", "**/*workstreams/**"],
  },
  // What `remember` stores permanently. A MEMORY.md is private, so no reviewer sees it, however old it is.
  { findRoot: findTeamRoot, files: () => [`${SHARED}/FEEDBACK-LOG\\.md`, `${HOME}(?:memory/[^/]+/)?MEMORY\\.md`] },
  {
    findRoot: findTeamRoot,
    files: () => [`${HOME}memory/(?:archive/(?:[\\d-]+/)*)?\\d{4}-\\d\\d-\\d\\d[^/]*\\.md`],
    markers: [...SOUL_FILES, FEEDBACK_LOG, "USER.md", `${ROBOTS}/**`],
  },
  { findRoot: findTeamRoot, files: teamFiles, markers: SOUL_FILES },
];

/** The temporary file that names a lock's owner. */
const LOCK = /(^|\/)\.[^/]+\.lock[^/]*\/[0-9a-f]+-\d+-\d+$/;

/**
 * Some of a layout's files, by their path from its root. No pattern matches source code, which would then skip review.
 */
interface Group {
  findRoot: (folder: string) => string | undefined;
  files: (root: string) => string[];
  /** For file names that any project may use: globs of the files that mark the layout. See `trackedBefore`. */
  markers?: string[];
}

type Filter = (file: string) => boolean;

/**
 * Matches the files of workstreams, a team and memory, which are state and not work. Paths start at the repository's
 * top.
 */
export function memoryFilter(project: Project): Filter {
  let filters: Filter[] | undefined;
  return (file) => {
    if (!file.endsWith(".md") && !file.endsWith(".gitkeep")) return file.includes(".lock") && LOCK.test(file);
    filters ??= GROUPS.flatMap((group) => groupFilter(project, group) ?? []);
    return filters.some((matches) => matches(file));
  };
}

/**
 * Where memory is kept for a folder: in its team, or else in its project. A linked worktree is temporary and lacks
 * what is not committed, so it shares the memory of the main one.
 */
export function findMemoryRoot(folder: string): string | undefined {
  const root = findTeamRoot(folder) ?? findProject(folder)?.root;
  const repository = root === undefined ? undefined : findRepository(root);
  if (!root || !repository || repository.gitDir === repository.commonDir) return root;
  const main = path.join(path.dirname(repository.commonDir), path.relative(repository.top, root));
  return path.basename(repository.commonDir) === ".git" && fs.existsSync(main) ? (findTeamRoot(main) ?? main) : root;
}

/** If no agent has a SOUL.md, AGENTS.md and the rest of memory/ are the project's own work. */
function teamFiles(root: string): string[] {
  if (!hasAgents(root)) return [];
  const homes = agentFolders(root).map((folder) => folder.replace(/[^\w/-]/g, "\\$&"));
  return [
    "(?:SOUL|IDENTITY|USER|AGENTS|HEARTBEAT|TOOLS)\\.md",
    `${SHARED}/.+\\.md`,
    PERSONAL,
    ...homes.map((home) => `${home}/(?:[^/]+\\.md|${PERSONAL})`),
  ];
}

function groupFilter(project: Project, { findRoot, files, markers }: Group): Filter | undefined {
  const root = findRoot(project.root);
  if (root === undefined) return undefined;
  const top = project.repository?.top ?? project.root;
  const pattern = new RegExp(`^(?:${files(root).join("|")})$`);
  let older: Set<string> | undefined;
  return (file) => {
    if (!pattern.test(pathFrom(root, path.join(top, file)))) return false;
    older ??= new Set(markers && project.repository ? trackedBefore(top, root, markers) : []);
    return !older.has(file);
  };
}

/**
 * The files that git tracked before the first marker file was committed. They stay work; otherwise a change could
 * hide an edit of AGENTS.md from the reviewer by adding a SOUL.md.
 */
function trackedBefore(top: string, root: string, markers: readonly string[]): string[] {
  const globs = markers.map((marker) => `:(glob)${marker}`);
  const log = ["--no-literal-pathspecs", "log", "--format=%H", "--topo-order", "--", ...globs];
  const first = tryGit(staysWithin(top, root) ? root : top, log)
    ?.split("\n")
    .at(-1);
  const before = resolveCommit(top, first ? `${first}^` : "HEAD");
  return [
    ...(before ? gitList(top, ["ls-tree", "-r", "-z", "--name-only", before]) : []),
    ...(first ? [] : gitList(top, ["ls-files", "-z"])),
  ];
}
