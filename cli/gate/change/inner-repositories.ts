import fs from "node:fs";
import path from "node:path";
import { type Project, requireRepository } from "../../project/project";
import { unlessMissing } from "../../system/errors";
import { subfolders } from "../../system/files";
import { gitList, tryGit } from "../../system/git";
import { readWorktreeState, type Work } from "../../tasks/worktree-state";
import { INSTALL_FOLDER, OUTPUT_FOLDER } from "../code-files";
import { isCache, pathOnDisk } from "./untracked";

const MAX_DEPTH = 2;
/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** What is not committed in a repository inside this one, from the outer top. What the checks left does not count. */
export function uncommittedIn(project: Project, folder: string): string[] {
  const { top } = requireRepository(project);
  if (!isRepository(top, folder)) return [];
  const status = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=none"];
  return gitList(path.join(top, folder), status).flatMap((line) => {
    const file = `${folder}/${line.slice(3)}`;
    return line.startsWith("??") && (isCache(file) || isByACheck(project, writtenAt(top, file))) ? [] : file;
  });
}

/** A repository that git here does not see, and in which somebody has edited or committed since the work began. */
export function unseenRepositoryWithWork(
  project: Project,
  work: Work | undefined,
  excluded: readonly string[],
): string | undefined {
  const { top } = requireRepository(project);
  const ignored = gitList(top, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const folders = ignored.flatMap((entry) => (entry.endsWith("/") ? entry.slice(0, -1) : []));
  const found = [...folders.flatMap((folder) => repositoriesIn(top, folder)), ...excluded];
  return found.find((folder) => {
    if (!isRepository(top, folder)) return false;
    const since = work ? Date.parse(work.since) - CLOCK_SLACK_MS : lastCommitTime(top);
    const isNew = (time: number): boolean => time >= since && !isByACheck(project, time);
    const moved = tryGit(path.join(top, folder), ["rev-parse", "--path-format=absolute", "--git-path", "logs/HEAD"]);
    const times = uncommittedIn(project, folder).map((file) => writtenAt(top, file));
    return [...times, (moved && fs.statSync(moved, { throwIfNoEntry: false })?.mtimeMs) || 0].some(isNew);
  });
}

function repositoriesIn(top: string, folder: string, depth = 0): string[] {
  if (isCache(folder) || [INSTALL_FOLDER, OUTPUT_FOLDER].some((kind) => kind.test(`${folder}/`))) return [];
  if (isRepository(top, folder)) return [folder];
  const inner = depth < MAX_DEPTH ? subfolders(path.join(top, folder)) : [];
  return inner.flatMap((name) => repositoriesIn(top, `${folder}/${name}`, depth + 1));
}

function isRepository(top: string, folder: string): boolean {
  return fs.existsSync(path.join(top, folder, ".git"));
}

/** Git keeps whole seconds, so this is the end of that second. */
function lastCommitTime(top: string): number {
  return 1000 * (1 + Number(tryGit(top, ["log", "-1", "--no-show-signature", "--format=%ct"]) ?? 0));
}

/** A deletion leaves no time, and counts as new. */
function writtenAt(top: string, file: string): number {
  return unlessMissing(() => fs.lstatSync(pathOnDisk(top, file)))?.ctimeMs ?? Date.now();
}

function isByACheck(project: Project, time: number): boolean {
  return readWorktreeState(project).checkTimes.some(([from, to]) => time >= from - CLOCK_SLACK_MS && time <= to);
}
