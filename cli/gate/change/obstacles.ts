import fs from "node:fs";
import path from "node:path";
import { type Project, requireRepository } from "../../project/project";
import { unlessMissing } from "../../system/errors";
import { subfolders } from "../../system/files";
import { commitTime, gitList, tryGit } from "../../system/git";
import { shellWord, someOf } from "../../system/text";
import { readWorktreeState, type WorkInProgress } from "../../tasks/worktree-state";
import { INSTALL_FOLDER, OUTPUT_FOLDER } from "../code-files";
import type { Submission } from "../submission";
import type { Stop } from "../verdict";
import type { GitSubmission } from "../work/git";
import type { Change } from "./change";
import type { Doubt } from "./ownership";
import type { Snapshot } from "./snapshot";
import { SUBMODULE } from "./trees";
import { isCache, pathOnDisk } from "./untracked";

/** Refuses a working tree if the commit would differ from what the checks see, or if a file may not be the task's. */
export function obstacleIn(submission: GitSubmission, snapshot: Snapshot, change: Change): Stop | undefined {
  return (
    stopForUncommittableFiles(snapshot) ??
    stopForSubmodules(submission, snapshot, change) ??
    stopForUnclearOwnership(snapshot) ??
    stopForUnseenRepository(submission, snapshot, change) ??
    (submission.work?.isAdhoc && change.files.length === 0 ? NO_CHANGE : undefined)
  );
}

const NO_CHANGE = refuse(
  "There is no change to judge.",
  "Edit the code first. To judge commits that are already made: foreman check --adhoc --base <branch>",
  "no-work",
);

function refuse(reason: string | string[], remedy: string, code: Stop["code"] = "cannot-commit"): Stop {
  return { code, outcome: "refused", step: "snapshot", reasons: [reason].flat(), remedy };
}

function stopForUncommittableFiles({ unmerged, nested, unreadable }: Snapshot): Stop | undefined {
  if (unmerged.length > 0) {
    return refuse(
      `Git has unresolved conflicts in: ${someOf(unmerged)}`,
      "Resolve each one, and mark it with `git add PATH`.",
      "merge-conflict",
    );
  }
  if (nested[0] !== undefined) {
    return refuse(
      `${nested[0]} is a git repository of its own, so its files can be neither judged nor committed.`,
      `Remove ${nested[0]}/.git to make them part of this project, or ignore the folder in .gitignore.`,
    );
  }
  if (unreadable.length === 0) return undefined;
  return refuse(
    `Git cannot add: ${someOf(unreadable)}`,
    "`git add --dry-run PATH` says why. Fix that, or leave the file out with --exclude PATH.",
  );
}

/** The checks use a submodule as it is on disk, even in a copy, so it must match the commit that is recorded for it. */
function stopForSubmodules({ project }: Submission, { aside }: Snapshot, change: Change): Stop | undefined {
  for (const { path } of change.entries("tree").filter(({ mode }) => mode === SUBMODULE)) {
    const name = shellWord(path);
    const files = uncommittedIn(project, path);
    if (files.length > 0) {
      return refuse(
        `The submodule ${path} has uncommitted work, which the checks would see and the commit would lack: ${someOf(files)}`,
        `If it is part of this work, commit it there (git -C ${name} add -A && git -C ${name} commit), and push that commit. If not: git -C ${name} stash -u`,
      );
    }
    if (aside.includes(path)) {
      return refuse(
        `The submodule ${path} is left out, but is not at the commit that HEAD names.`,
        `Run \`git submodule update ${name}\`, or commit it as it is with --include ${name}.`,
      );
    }
  }
  return undefined;
}

const QUESTIONS: Record<Doubt, string> = {
  left: "An earlier claim left this work, which is judged at the stricter tier of the two if you include it",
  older: "These files already had uncommitted edits before this work began, and are included or excluded as a whole",
  hidden: "These files were edited, but skip-worktree or assume-unchanged hides them, so include each by its name",
  displaced: "These changes seem to come from an older stash, an undone commit or a submodule that was not updated",
  foreign: "These files belong to others",
};

function stopForUnclearOwnership({ untracked, doubts }: Snapshot): Stop | undefined {
  const groups = [
    ["Untracked files were here before this work began, and have not changed", untracked.undecided] as const,
    ["These files in an excluded folder are new, and may be part of this work, so name each", untracked.mixed] as const,
    ...Object.entries(QUESTIONS).map(
      ([kind, question]) => [question, doubts.flatMap(({ file, doubt }) => (doubt === kind ? file : []))] as const,
    ),
  ].filter(([, files]) => files.length > 0);
  const first = groups[0]?.[1][0];
  if (first === undefined) return undefined;
  return refuse(
    groups.map(([question, files]) => `${question}: ${someOf(files, 20)}`),
    `Say whether they belong in the commit: --include PATH or --exclude PATH, for example \`--exclude ${shellWord(first)}\`. A folder covers the older files in it, and the answer is remembered.`,
    "unclear-ownership",
  );
}

function stopForUnseenRepository(
  { project, feature, work }: GitSubmission,
  snapshot: Snapshot,
  change: Change,
): Stop | undefined {
  const folder = feature && change.isEmpty && unseenRepositoryWithWork(project, work, snapshot.untracked.excluded);
  if (!folder) return undefined;
  const there = `-C ${shellWord(folder)}`;
  const remedy = work?.isAdhoc
    ? `Run this command in that repository (${there})`
    : `Keep this feature in a list of that repository (foreman init ${there})`;
  return refuse(
    `The only work is in ${folder}, a git repository that this one leaves out, so it can be neither judged nor committed.`,
    `${remedy}, or make it a submodule and commit the work there.`,
  );
}

const MAX_DEPTH = 2;
/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/**
 * The uncommitted files of a nested repository, as paths from the outer one's top. Files that checks wrote are left
 * out.
 */
function uncommittedIn(project: Project, folder: string): string[] {
  const { top } = requireRepository(project);
  if (!isRepository(top, folder)) return [];
  const status = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=none"];
  return gitList(path.join(top, folder), status).flatMap((line) => {
    const file = `${folder}/${line.slice(3)}`;
    return line.startsWith("??") && (isCache(file) || isByACheck(project, writtenAt(top, file))) ? [] : file;
  });
}

/** A repository that git here does not see, and in which somebody has edited or committed since the work began. */
function unseenRepositoryWithWork(
  project: Project,
  work: WorkInProgress | undefined,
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
  return commitTime(top) + 1000;
}

/** A deleted file has no time, so it counts as written now. */
function writtenAt(top: string, file: string): number {
  return unlessMissing(() => fs.lstatSync(pathOnDisk(top, file)))?.ctimeMs ?? Date.now();
}

function isByACheck(project: Project, time: number): boolean {
  return readWorktreeState(project).checkTimes.some(([from, to]) => time >= from - CLOCK_SLACK_MS && time <= to);
}
