import fs from "node:fs";
import path from "node:path";
import { findBase } from "../gate/change/base";
import { differences } from "../gate/change/change";
import { commitsSince, currentMarker, identitiesBeyond } from "../gate/change/history";
import { stashes } from "../gate/change/ownership";
import { contentHash, covers, isSandboxMount, untrackedClassifier } from "../gate/change/untracked";
import { type Project, requireRepository } from "../project/project";
import { setupFiles, stateFilter } from "../project/state";
import { writeFile } from "../system/files";
import { gitList, tryGit } from "../system/git";
import { CLAIM_EXPIRY_MS } from "../tasks/claims";
import { type Feature, streamsOf } from "../tasks/feature";
import { readTaskHistory } from "../tasks/task-history";
import {
  listAtClaimFile,
  readWorktreeState,
  updateWorktreeState,
  type WorkInProgress,
  type WorktreeState,
} from "../tasks/worktree-state";

/** A summary of `git status`, without foreman's own files. */
export interface Survey {
  head: string | null;
  /** The newest entry of HEAD's reflog. */
  marker: string | null;
  modified: string[];
  untracked: string[];
  /** Untracked files that the user has excluded. */
  excluded: string[];
}

export function surveyTree(project: Project): Survey {
  const repository = requireRepository(project);
  const isUsersFile = usersFileFilter(project);
  const flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z", "-uall"];
  const lines = gitList(repository.top, ["status", ...flags]);
  const matching = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const classify = untrackedClassifier(repository.top, { ...readWorktreeState(project), work: undefined });
  const others = matching(/^\? (.*?)\/?$/s).filter(
    (file) => isUsersFile(file) && !isSandboxMount(repository.top, file),
  );
  const classes = others.map(classify);
  return {
    head: matching(/^# branch\.oid ([0-9a-f]+)$/)[0] ?? null,
    marker: currentMarker(repository),
    modified: matching(/^(?:1(?: \S+){7}|u(?: \S+){9}) (.*)$/s).filter(isUsersFile),
    untracked: others.filter((_, at) => classes[at] === "work"),
    excluded: others.filter((_, at) => classes[at] === "excluded"),
  };
}

/**
 * Starts the record of this tree's work in progress, or continues the existing one. Returns whether an earlier claim
 * left work here. The work keeps its `byLoop` mark only if the loop is the one that continues it.
 */
export function beginWork(project: Project, feature: string, survey: Survey, byLoop: boolean): boolean {
  const { work, left } = readWorktreeState(project);
  const kept = workToContinue(work, feature);
  const begun =
    kept && !kept.released ? kept : { ...(kept ?? newWork(work, survey)), ...changesBeforeClaim(project, survey) };
  if (kept?.released?.dirty && !left.some(({ id }) => id === kept.released?.feature))
    recordLeftFiles(project, kept.released.feature, kept, survey);
  const present = left.length > 0 ? new Set(changedFiles(project, begun, survey)) : undefined;
  const treeState = updateWorktreeState(project, (known) => ({
    work: { ...begun, released: undefined, byLoop: byLoop ? begun.byLoop : undefined },
    left: present ? onlyFiles(known.left, present) : known.left,
  }));
  const listCopy = listAtClaimFile(project, begun);
  if (!fs.existsSync(listCopy)) {
    fs.rmSync(path.dirname(listCopy), { recursive: true, force: true });
    writeFile(listCopy, fs.readFileSync(project.list.file, "utf8"));
  }
  const isLeft = treeState.left.some(({ key }) => key !== project.prefix + feature);
  return isLeft || begun.carried.length > 0 || (begun.released !== undefined && leftAnything(begun.released));
}

/** Starts the work on a feature's branch after its checkout. All commits beyond the trunk count as part of it. */
export function adoptBranch(project: Project, trunk: string): void {
  const survey = surveyTree(project);
  const work: WorkInProgress = {
    ...newWork(undefined, survey),
    origin: tryGit(project.root, ["merge-base", trunk, "HEAD"]) ?? null,
    carried: identitiesBeyond(requireRepository(project), trunk),
    ...changesBeforeClaim(project, survey),
  };
  updateWorktreeState(project, () => ({ work }));
}

/** What is in the tree and the stash before a claim, and so is not its work. */
function changesBeforeClaim(
  project: Project,
  survey: Survey,
): Pick<WorkInProgress, "predating" | "edited" | "stashes"> {
  const repository = requireRepository(project);
  if (!survey.head) return { predating: [] };
  return {
    predating: [...survey.untracked, ...survey.excluded].map((file) => [file, contentHash(repository.top, file)]),
    edited: survey.modified,
    stashes: stashes(repository),
  };
}

/** Records which feature this tree is working on. If that changes, earlier `--include` choices are dropped. */
export function turnTo(project: Project, feature: Feature, agent: string | undefined): void {
  const task = { key: project.prefix + feature.id, id: feature.id, streams: streamsOf(feature), agent };
  updateWorktreeState(project, (known) => ({
    task,
    choices: known.task && known.task.key !== task.key ? exclusionsOnly(known.choices) : known.choices,
  }));
}

/** After a pass: forgets the task, and remembers the changed files that its commit left out. */
export function endTask(project: Project, leftOut: readonly string[]): void {
  const { top } = requireRepository(project);
  updateWorktreeState(project, ({ choices, left }) => ({
    task: undefined,
    choices: exclusionsOnly(choices),
    left: onlyFiles(left, new Set(leftOut)),
    leftOut: leftOut.map((file) => [file, contentHash(top, file)]),
  }));
}

function exclusionsOnly(choices: WorktreeState["choices"]): WorktreeState["choices"] {
  return choices.flatMap(({ path, include, current }) =>
    include ? [] : { path, include, current: current === undefined ? undefined : false },
  );
}

function onlyFiles(left: WorktreeState["left"], kept: ReadonlySet<string>): WorktreeState["left"] {
  return left
    .map((each) => ({ ...each, files: each.files.filter((file) => kept.has(file)) }))
    .filter(({ files }) => files.length > 0);
}

/** What differs from the work's base, committed or not. */
function changedFiles(project: Project, work: WorkInProgress, survey: Survey): string[] {
  return [...survey.modified, ...survey.untracked, ...survey.excluded, ...committedFiles(project, work, survey)];
}

function committedFiles(project: Project, work: WorkInProgress, { head }: Survey): string[] {
  if (!head || head === work.origin) return [];
  const repository = requireRepository(project);
  const files = differences(repository, findBase(repository, work).tree, head).map(({ path }) => path);
  return files.filter(usersFileFilter(project));
}

function usersFileFilter(project: Project): (file: string) => boolean {
  const [isState, setup] = [stateFilter(project), setupFiles(project)];
  return (file) => !isState(file) && !setup.includes(file);
}

/** Remembers a feature's unfinished files, so that another cannot commit them without asking or at a lower tier. */
function recordLeftFiles(project: Project, id: string, work: WorkInProgress, survey: Survey): void {
  const key = project.prefix + id;
  const tier = readTaskHistory(project, id).terms?.tier ?? "standard";
  const committed = committedFiles(project, work, survey);
  updateWorktreeState(project, ({ left, choices }) => {
    const [own, others] = [left.filter((each) => each.key === key), left.filter((each) => each.key !== key)];
    const older = new Set([...(work.edited ?? []), ...others.flatMap(({ files }) => files)]);
    const untouched = new Map(work.predating);
    const isOwn = (file: string): boolean =>
      choices.findLast((choice) => choice.current && choice.path !== "" && covers(choice.path, file))?.include ??
      (!older.has(file) && untouched.get(file) !== contentHash(requireRepository(project).top, file));
    const pending = [...survey.modified, ...survey.untracked].filter(isOwn);
    const files = [...new Set([...own.flatMap((each) => each.files), ...pending, ...committed])];
    return { left: files.length > 0 ? [...others, { key, id, tier, files }] : others };
  });
}

/** The work that the gate must judge. If the feature has no claim, no untracked file counts as older than the work. */
export function workToJudge(project: Project, feature: string): WorkInProgress | undefined {
  const { work } = readWorktreeState(project);
  return (
    workToContinue(work, feature) ?? (work?.released?.commits.length ? newWork(work, surveyTree(project)) : undefined)
  );
}

/**
 * `release` must not hide commits from the gate, so the record of the work continues after it. The record ends after a
 * day, or when the tree was clean at the release and another feature starts. Then the user's own commits in between are
 * not counted as that feature's work.
 */
function workToContinue(work: WorkInProgress | undefined, feature: string): WorkInProgress | undefined {
  if (!work?.released) return work;
  const isRecent = Date.now() - Date.parse(work.released.at) < CLAIM_EXPIRY_MS;
  return isRecent && (leftAnything(work.released) || work.released.feature === feature) ? work : undefined;
}

function newWork(earlier: WorkInProgress | undefined, { head, marker }: Survey): WorkInProgress {
  const carried = earlier?.released?.commits ?? [];
  return {
    since: new Date().toISOString(),
    origin: earlier && carried.length > 0 ? earlier.origin : head,
    watch: { head, marker },
    carried,
    predating: [],
  };
}

function leftAnything({ dirty, commits }: NonNullable<WorkInProgress["released"]>): boolean {
  return dirty || commits.length > 0;
}

/** The uncommitted files, except untracked ones that are not part of the work. */
export function pendingFiles(work: WorkInProgress | undefined, { modified, untracked }: Survey): string[] {
  const older = new Map(work?.predating);
  return [...modified, ...untracked.filter((file) => work && !older.has(file))];
}

/** Records what the last claim on this tree leaves behind. Returns whether there is anything. */
export function suspendWork(project: Project, feature: string, survey: Survey): boolean {
  const { work } = readWorktreeState(project);
  if (!work) return false;
  const gained = survey.head ? commitsSince(requireRepository(project), work, survey.head) : [];
  const commits = gained.filter(({ own }) => own).map(({ identity }) => identity);
  const dirty = pendingFiles(work, survey).length > 0;
  const released = { at: new Date().toISOString(), feature, dirty, commits };
  recordLeftFiles(project, feature, work, survey);
  updateWorktreeState(project, () => ({ work: { ...work, released } }));
  return leftAnything(released);
}
