import fs from "node:fs";
import path from "node:path";
import { type Project, withProjectLock } from "../../project/project";
import { listFolder } from "../../system/files";
import { gitList, type Repository } from "../../system/git";
import { openFiles } from "../../system/owner";
import { shellWord, someOf } from "../../system/text";
import { readWorktreeState, updateWorktreeState, type WorktreeState } from "../../tasks/worktree-state";
import { covers, isCache, untrackedClassifier } from "../change/untracked";
import type { Progress } from "../verdict";
import { DATA_FOLDER, isDatabase, isReport, isSqlite, mainFileOf, mayBeData } from "./names";
import { clearSetAsideFiles, hasSetAsideFiles, SetAsideFiles } from "./set-aside";

const MAX_COPIED_BYTES = 100 * 1024 * 1024;

/** The files that may be reports or data, by how git sees them. */
type Candidates = Record<"tracked" | "untracked" | "ignored", string[]>;

/**
 * The data files that were moved `aside` for a check, and the `live` ones, which stayed since a program may use them.
 */
export type DataFiles = Record<"aside" | "live", readonly string[]>;
export const NO_DATA: DataFiles = { aside: [], live: [] };

/**
 * Runs a check so that files from earlier runs cannot make it fail or pass:
 *
 * - Test reports and data that earlier runs left ("leftovers") are moved aside, and put back afterwards.
 * - A database that is part of the commit is replaced by a copy, so that the check cannot change the original.
 * - Data that the build made stays, since later checks need it.
 * - A database that is in use is never moved, as that would lose what is written to it meanwhile.
 */
export async function onCleanSlate<T>(
  project: Project,
  { isBuild, progress }: { isBuild: boolean; progress: Progress },
  run: (data: DataFiles) => Promise<T>,
): Promise<T> {
  const { repository } = project;
  if (!repository) return run(NO_DATA);
  const { top, gitDir } = repository;
  // If another running check has files set aside, the tree is left as that check arranged it.
  if (hasSetAsideFiles(repository) && withProjectLock(project, () => clearSetAsideFiles(repository, progress)))
    return run(NO_DATA);

  const treeState = readWorktreeState(project);
  const { left: leftByTests, built: madeByBuild } = treeState.data;
  const before = listCandidates(repository);
  const classify = untrackedClassifier(top, treeState);
  const isData = (file: string): boolean => leftByTests.includes(file) || isDatabase(top, file);
  const leftovers = [
    ...before.untracked.filter((file) => classify(file) === "by-product" && (isData(file) || isReport(top, file))),
    ...before.ignored.filter((file) => isData(file) && isIgnoredLeftover(top, treeState, file)),
  ].filter((file) => !madeByBuild.includes(file));
  const filesToCommit = [...before.tracked, ...before.untracked.filter((file) => classify(file) === "work")];
  const databases = isBuild ? [] : filesToCommit.filter((file) => isDatabase(top, file) && isSmall(top, file));
  const open = openDatabases(top, [...leftovers.filter(isData), ...databases]);
  const isLive = (file: string): boolean => open.has(file) || mayBeLive(file, before.ignored.includes(file), treeState);
  // A SQLite database and its side files (-wal, -shm, -journal) are moved together, or stay together.
  const stays = (main: string): boolean =>
    isLive(main) || (!leftovers.includes(main) && fs.existsSync(path.join(top, main)));
  const aside = leftovers.filter((file) => !stays(mainFileOf(file)));
  const dataAside = aside.filter(isData);
  const copied = databases.filter((file) => !open.has(mainFileOf(file)));

  const setAside = new SetAsideFiles(repository);
  const displacedFolder = path.join(gitDir, "foreman", "displaced");
  const putBack = (): string[] => setAside.putBack(displacedFolder, (file) => isReport(top, file));
  process.once("exit", putBack);
  try {
    for (const file of aside) setAside.take(file);
    for (const file of copied) setAside.takeAndLeaveCopy(file);
    const result = await run({
      aside: dataAside,
      live: leftovers.filter((file) => file === mainFileOf(file) && isLive(file)),
    });
    recordDataFiles(project, repository, before, dataAside, isBuild);
    return result;
  } finally {
    process.off("exit", putBack);
    const rewritten = putBack().filter((file) => copied.includes(file));
    if (rewritten.length > 0) progress(rewrittenWarning(rewritten, displacedFolder));
  }
}

/** The data files that earlier test runs left, and that are moved aside for each check. */
export function dataLeftByTests(project: Project): string[] {
  const { data, choices } = readWorktreeState(project);
  return data.left.filter((file) => !data.built.includes(file) && !isIncludedOrExcluded(choices, file));
}

/** What to add to a red check's remedy. */
export function dataRemedy({ aside, live }: DataFiles): string {
  const stayed = ` The check ran with ${someOf(live)} in place, since a program may be using that data. If the data is from an earlier test run, delete it.`;
  return (aside.length > 0 ? ` ${asideRemedy(aside)}` : "") + (live.length > 0 ? stayed : "");
}

function asideRemedy(files: readonly string[]): string {
  const file = shellWord(files[0] ?? "");
  return `The check ran without ${someOf(files)}, which looks like data from an earlier run. If the check needs that data, \`foreman check --include ${file}\` adds the file to the commit, and \`--exclude ${file}\` keeps the file in place but out of the commit.`;
}

function rewrittenWarning(files: readonly string[], displacedFolder: string): string {
  return `The check rewrote ${someOf(files)}, which is under version control. Foreman restored the original, and saved the check's version in ${displacedFolder}. Give the tests a file of their own, or run \`git rm --cached ${shellWord(files[0] ?? "")}\` and add the file to .gitignore.`;
}

/**
 * Whether a data file that git ignores was left by a test, or was created after the claim. An older one is part of the
 * user's set-up, which the checks may need.
 */
function isIgnoredLeftover(top: string, { data, choices, work: inProgress }: WorktreeState, file: string): boolean {
  if (isIncludedOrExcluded(choices, file)) return false;
  if (data.left.includes(file)) return true;
  return inProgress !== undefined && fs.statSync(path.join(top, file)).birthtimeMs > Date.parse(inProgress.since);
}

/** Whether the user named this file, or a folder above it, in `--include` or `--exclude`. */
function isIncludedOrExcluded(choices: WorktreeState["choices"], file: string): boolean {
  return choices.some((choice) => choice.path !== "" && covers(choice.path, file));
}

/** Remembers the data files that the check made, and forgets those that are gone. */
function recordDataFiles(
  project: Project,
  repository: Repository,
  before: Candidates,
  aside: string[],
  isBuild: boolean,
): void {
  const { top } = repository;
  const after = listCandidates(repository);
  const known = new Set([...before.untracked, ...before.ignored]);
  const made = [...after.untracked, ...after.ignored].filter(
    (file) => (aside.includes(file) || !known.has(file)) && mayBeData(top, file) && !isReport(top, file),
  );
  const { left, built } = readWorktreeState(project).data;
  // Most checks leave no data, and `verify` may be running where nothing can be written.
  if ([made, aside, left, built].every((files) => files.length === 0)) return;
  const merged = (old: string[], added: string[]): string[] => [
    ...new Set([...old.filter((file) => known.has(file)), ...added]),
  ];
  updateWorktreeState(project, ({ data }) => ({
    data: {
      left: merged(data.left, isBuild ? [] : [...aside, ...made]),
      built: merged(data.built, isBuild ? made : []),
    },
  }));
}

function listCandidates({ top }: Repository): Candidates {
  const files = (...flags: string[]): string[] => gitList(top, ["ls-files", "-z", "--exclude-standard", ...flags]);
  const isCandidate = (file: string): boolean =>
    !isCache(file) &&
    (mayBeData(top, file) || isReport(top, file)) &&
    fs.lstatSync(path.join(top, file), { throwIfNoEntry: false })?.isFile() === true;
  const seen = files("-t", "--cached", "--others");
  const tagged = (tag: string): string[] => seen.filter((entry) => entry[0] === tag).map((entry) => entry.slice(2));
  const ignored = files("--others", "--ignored", "--directory").flatMap((entry) =>
    DATA_FOLDER.test(entry) ? listFolder(path.join(top, entry)).map((name) => entry + name) : entry,
  );
  return {
    // `ls-files -t` marks a tracked file with H, and an untracked one with ?.
    tracked: tagged("H").filter((file) => isDatabase(top, file) && isCandidate(file)),
    untracked: tagged("?").filter(isCandidate),
    ignored: [...new Set(ignored)].filter(isCandidate),
  };
}

function isSmall(top: string, file: string): boolean {
  return fs.statSync(path.join(top, file)).size <= MAX_COPIED_BYTES;
}

const FOR_DEVELOPMENT = /(^|[._-])(dev|development|local)[._-]/i;
const FOR_TESTS = /(^|[/._-])(test(s|ing)?|e2e)[/._-]/i;

/** The databases among these files that a running program has open. An open side file counts too. */
function openDatabases(top: string, files: readonly string[]): Set<string> {
  if (files.length === 0) return new Set();
  const open = new Set([...openFiles()].map(mainFileOf));
  return new Set(files.map(mainFileOf).filter((file) => open.has(path.join(top, file))));
}

/**
 * Whether a server might write to this untracked database, although none has it open now. Many servers open it for each
 * request, and would create a new file while this one is moved aside.
 */
function mayBeLive(file: string, isIgnored: boolean, { data, route, work: inProgress }: WorktreeState): boolean {
  // The user runs no server in a worktree that foreman made.
  if (!isSqlite(file) || route?.disposable) return false;
  if (FOR_DEVELOPMENT.test(path.posix.basename(file))) return true;
  return isIgnored && !inProgress?.byLoop && !data.left.includes(file) && !FOR_TESTS.test(file);
}
