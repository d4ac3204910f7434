import fs from "node:fs";
import path from "node:path";
import { type Project, withProjectLock } from "../../project/project";
import { listFolder } from "../../system/files";
import { gitList, type Repository } from "../../system/git";
import { openFiles } from "../../system/owner";
import { shellWord, someOf } from "../../system/text";
import { readWorktreeState, updateWorktreeState, type WorktreeState } from "../../tasks/worktree-state";
import { covers, isCache, untrackedSorter } from "../change/untracked";
import type { Progress } from "../verdict";
import { DATA_FOLDER, isDatabase, isReport, isSqlite, mainFile, mayBeData } from "./names";
import { clearSetAsideFiles, hasSetAsideFiles, SetAsideFiles } from "./set-aside";

const MAX_COPIED_BYTES = 100 * 1024 * 1024;

/** The files that may be reports or data, by how git sees them. */
type Listing = Record<"tracked" | "untracked" | "ignored", string[]>;

/** The data files that were moved aside for a check, and those that stayed because a program may be using them. */
export type DataFiles = Record<"aside" | "live", readonly string[]>;
export const NO_DATA: DataFiles = { aside: [], live: [] };

/**
 * Runs a check without the reports and data that earlier runs left, and puts them back afterwards. So they cannot make
 * it fail or pass. The output of a build stays for later checks. A database that is in use is never
 * moved, as that would lose what is written to it meanwhile.
 */
export async function onCleanSlate<T>(
  project: Project,
  { isBuild, progress }: { isBuild: boolean; progress: Progress },
  run: (data: DataFiles) => Promise<T>,
): Promise<T> {
  const { repository } = project;
  if (!repository) return run(NO_DATA);
  const { top, gitDir } = repository;
  if (hasSetAsideFiles(repository) && withProjectLock(project, () => clearSetAsideFiles(repository, progress)))
    return run(NO_DATA);

  const treeState = readWorktreeState(project);
  const before = list(repository);
  const classify = untrackedSorter(top, treeState);
  const isData = (file: string): boolean => treeState.data.left.includes(file) || isDatabase(top, file);
  const leftovers = [
    ...before.untracked.filter((file) => classify(file) === "by-product" && (isData(file) || isReport(top, file))),
    ...before.ignored.filter((file) => isData(file) && isLeftover(top, treeState, file)),
  ].filter((file) => !treeState.data.built.includes(file));
  const judged = [...before.tracked, ...before.untracked.filter((file) => classify(file) === "work")];
  const databases = isBuild ? [] : judged.filter((file) => isDatabase(top, file) && isSmall(top, file));
  const open = heldOpen(top, [...leftovers.filter(isData), ...databases]);
  const isLive = (file: string): boolean => open.has(file) || mayBeLive(file, before.ignored.includes(file), treeState);
  // A database and its journals go together, or stay together.
  const stays = (main: string): boolean =>
    isLive(main) || (!leftovers.includes(main) && fs.existsSync(path.join(top, main)));
  const aside = leftovers.filter((file) => !stays(mainFile(file)));
  const dataAside = aside.filter(isData);
  const copied = databases.filter((file) => !open.has(mainFile(file)));

  const setAside = new SetAsideFiles(repository);
  const displaced = path.join(gitDir, "foreman", "displaced");
  const putBack = (): string[] => setAside.putBack(displaced, (file) => isReport(top, file));
  process.once("exit", putBack);
  try {
    for (const file of aside) setAside.take(file);
    for (const file of copied) setAside.takeOriginal(file);
    const result = await run({
      aside: dataAside,
      live: leftovers.filter((file) => file === mainFile(file) && isLive(file)),
    });
    recordDataFiles(project, repository, before, dataAside, isBuild);
    return result;
  } finally {
    process.off("exit", putBack);
    const rewritten = putBack().filter((file) => copied.includes(file));
    if (rewritten.length > 0) progress(rewrittenData(rewritten, displaced));
  }
}

/** The data files that earlier test runs left, and that are moved aside for each check. */
export function leftData(project: Project): string[] {
  const { data, choices } = readWorktreeState(project);
  return data.left.filter((file) => !data.built.includes(file) && !isChosen(choices, file));
}

/** What to add to a red check's remedy. */
export function dataRemedy({ aside, live }: DataFiles): string {
  const stayed = ` It ran with ${someOf(live)} in place, since a program may be using that. If an earlier test run left it, delete it.`;
  return (aside.length > 0 ? ` ${asideRemedy(aside)}` : "") + (live.length > 0 ? stayed : "");
}

function asideRemedy(files: readonly string[]): string {
  const file = shellWord(files[0] ?? "");
  return `It ran without ${someOf(files)}, which looks like data from an earlier run. If the check needs it, \`foreman check --include ${file}\` adds it to the commit, and \`--exclude ${file}\` leaves it in place.`;
}

function rewrittenData(files: readonly string[], displaced: string): string {
  return `The check rewrote ${someOf(files)}, which is under version control and was put back. The rewritten one is in ${displaced}. Give the tests a file of their own, or run \`git rm --cached ${shellWord(files[0] ?? "")}\` and ignore it.`;
}

/** An ignored database from before the claim is part of the user's set-up, which the checks may need. */
function isLeftover(top: string, { data, choices, work }: WorktreeState, file: string): boolean {
  if (isChosen(choices, file)) return false;
  if (data.left.includes(file)) return true;
  return work !== undefined && fs.statSync(path.join(top, file)).birthtimeMs > Date.parse(work.since);
}

function isChosen(choices: WorktreeState["choices"], file: string): boolean {
  return choices.some((choice) => choice.path !== "" && covers(choice.path, file));
}

/** Remembers the data files that the check made, and forgets those that are gone. */
function recordDataFiles(
  project: Project,
  repository: Repository,
  before: Listing,
  aside: string[],
  isBuild: boolean,
): void {
  const { top } = repository;
  const after = list(repository);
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

function list({ top }: Repository): Listing {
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

/** The databases among these files that a running program has open. An open journal file counts too. */
function heldOpen(top: string, files: readonly string[]): Set<string> {
  if (files.length === 0) return new Set();
  const open = new Set([...openFiles()].map(mainFile));
  return new Set(files.map(mainFile).filter((file) => open.has(path.join(top, file))));
}

/**
 * Whether a server might write to this untracked database, although none has it open now. Many servers open it for each
 * request, and would create a new file while this one is moved aside.
 */
function mayBeLive(file: string, isIgnored: boolean, { data, route, work }: WorktreeState): boolean {
  if (!isSqlite(file) || route?.disposable) return false;
  if (FOR_DEVELOPMENT.test(path.posix.basename(file))) return true;
  return isIgnored && !work?.byLoop && !data.left.includes(file) && !FOR_TESTS.test(file);
}
