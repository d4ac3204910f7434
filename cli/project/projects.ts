// What is below the root of a workspace: its projects, in both formats, and its backlogs.
import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "../system/errors";
import { existsIn, subfolders } from "../system/files";
import { pathFrom } from "../system/paths";
import { findOcwsRoot, isArchivedProject, isNameFor, PROJECTS, ROBOTS, SYSTEM } from "./layouts/ocws";
import { ownsStreams, projectsUnder } from "./layouts/workstreams";
import { listProjectAt, type Project, tickProjectAt } from "./project";

/** A folder that holds threads, tasks and features. */
export interface ProjectFolder {
  /** On a board, `PRJ-001-slug`. Otherwise its path below `projects/`, or the name of a root that is one project. */
  name: string;
  folder: string;
  format: "board" | "workstreams";
  archived: boolean;
}

const MAX_DEPTH = 6;
/** How far the search goes into a repository or a package: far enough for `packages/<name>`. */
const MAX_DEPTH_IN_CODE = 2;
const SKIPPED = /^(\..*|node_modules|vendor|venv|archived?|archived-workstreams|(__)?fixtures(__)?|testdata)$/;

/** The projects of a root in both formats, archived ones too. */
export function projectsOf(root: string): ProjectFolder[] {
  return [...boardProjects(root), ...streamProjects(root)];
}

/** Those that `given` names. A project on a board also has its number and its slug, but a whole name comes first. */
export function projectsNamed<T extends ProjectFolder>(projects: readonly T[], given: string): T[] {
  const exact = projects.filter(({ name }) => name === given);
  return exact.length > 0 ? exact : projects.filter(({ name, format }) => format === "board" && isNameFor(given, name));
}

/**
 * A project that was started before the board has two folders: `projects/<slug>`, and `PRJ-001-<slug>` for its tasks.
 * Returns the one or two folders of a project, with the board's last.
 */
export function foldersOfProject<T extends ProjectFolder>(projects: readonly T[], project: T): [T, ...T[]] {
  const slugOf = ({ name, format }: T): string => (format === "board" ? name.replace(/^PRJ-\d+-/, "") : name);
  const other = projects.find(
    (each) => each.format !== project.format && each.archived === project.archived && slugOf(each) === slugOf(project),
  );
  if (!other) return [project];
  return project.format === "board" ? [other, project] : [project, other];
}

function boardProjects(root: string): ProjectFolder[] {
  if (!existsIn(root, PROJECTS) || findOcwsRoot(root) !== root) return [];
  return ["", "archive"].flatMap((subfolder) =>
    subfolders(path.join(root, PROJECTS, subfolder))
      .filter((name) => name.startsWith("PRJ-"))
      .map((name): ProjectFolder => {
        const folder = path.join(root, PROJECTS, subfolder, name);
        return { name, folder, format: "board", archived: subfolder !== "" || isArchivedProject(folder) };
      }),
  );
}

function streamProjects(root: string): ProjectFolder[] {
  const format = "workstreams" as const;
  const workspaces = existsIn(root, "projects") ? [""] : subfolders(root);
  const nested = workspaces.flatMap((workspace) => {
    const parent = path.join(root, workspace, "projects");
    return projectsUnder(parent).map((folder) => {
      const below = pathFrom(parent, folder);
      const name = path.posix.join(workspace, below.replace(/^archived\//, ""));
      return { name, folder, format, archived: below.startsWith("archived/") };
    });
  });
  return ownsStreams(root) ? [{ name: path.basename(root), folder: root, format, archived: false }, ...nested] : nested;
}

/**
 * The feature lists and tick.md files in a folder and below it. A folder that has both gives two. Archives, linked
 * worktrees, and the tasks and robots of a board are not searched, and links are not followed.
 */
export function backlogsBelow(root: string, depth = MAX_DEPTH): Project[] {
  const entries = unlessSystemError(() => fs.readdirSync(root, { withFileTypes: true })) ?? [];
  const names = entries.map(({ name }) => name);
  const isBoardProject = path.basename(path.dirname(root)) === PROJECTS;
  const isTop = depth === MAX_DEPTH;
  if (!isTop && ((isBoardProject && isArchivedProject(root)) || (names.includes(".git") && isLinkedWorktree(root))))
    return [];
  const list = names.includes("ai") ? listProjectAt(root) : undefined;
  const own = [
    list && fs.existsSync(list.list.file) ? list : undefined,
    names.some((name) => name.toLowerCase() === "tick.md") ? tickProjectAt(root) : undefined,
  ].flatMap((project) => project ?? []);
  const isCode = !isTop && (names.includes(".git") || names.includes("package.json"));
  const left = isCode ? Math.min(depth, MAX_DEPTH_IN_CODE) : depth;
  const skipped = [SYSTEM, ROBOTS, ...(isBoardProject ? ["tasks"] : []), ...(own.length > 0 ? ["ai"] : [])];
  const below = entries
    .filter((entry) => left > 0 && entry.isDirectory() && !SKIPPED.test(entry.name) && !skipped.includes(entry.name))
    .flatMap(({ name }) => backlogsBelow(path.join(root, name), left - 1));
  return [...own, ...below];
}

/** Its `.git` is a file, as a submodule's is, but points into `worktrees/`. */
function isLinkedWorktree(folder: string): boolean {
  const pointer = unlessSystemError(() => fs.readFileSync(path.join(folder, ".git"), "utf8"));
  return /[\\/]worktrees[\\/][^\\/]+\s*$/.test(pointer ?? "");
}
