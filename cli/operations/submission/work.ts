import fs from "node:fs";
import path from "node:path";
import { LAPSE_MS } from "../../backlog/claims";
import { readLedger, updateLedger, type Work } from "../../backlog/ledger";
import { commitsSince, currentMarker, identitiesBeyond } from "../../gate/change/history";
import { contentPrint, untrackedSorter } from "../../gate/change/untracked";
import { type Project, requireRepository } from "../../project/project";
import { setupFiles, stateFilter } from "../../project/state";
import { writeFile } from "../../system/files";
import { gitList, tryGit } from "../../system/git";

/** The working tree at a glance, without state and foreman's own files. */
export interface Survey {
  head: string | null;
  marker: string | null;
  modified: string[];
  untracked: string[];
}

export function surveyTree(project: Project): Survey {
  const repository = requireRepository(project);
  const [isState, setup] = [stateFilter(project), setupFiles(project)];
  const isUsers = (file: string): boolean => !isState(file) && !setup.includes(file);
  const lines = gitList(repository.top, [
    "status",
    "--porcelain=v2",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "-z",
    "-uall",
  ]);
  const matching = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const standingOf = untrackedSorter(repository.top, { ...readLedger(project), work: undefined });
  return {
    head: matching(/^# branch\.oid ([0-9a-f]+)$/)[0] ?? null,
    marker: currentMarker(repository),
    modified: matching(/^(?:1(?: \S+){7}|u(?: \S+){9}) (.*)$/s).filter(isUsers),
    untracked: matching(/^\? (.*?)\/?$/s).filter((file) => isUsers(file) && standingOf(file) === "work"),
  };
}

/**
 * Begins this tree's body of work, or goes on with one that is there. Returns whether an earlier claim left some.
 * The loop's work stays the loop's only if the loop goes on with it.
 */
export function beginWork(project: Project, feature: string, survey: Survey, byLoop: boolean): boolean {
  const { work } = readLedger(project);
  const begun = goesOn(work, feature) ?? { ...watchAfresh(work, survey), predating: predating(project, survey) };
  updateLedger(project, () => ({
    work: { ...begun, released: undefined, byLoop: byLoop ? begun.byLoop : undefined },
  }));
  const listCopy = listAtClaimFile(project, begun);
  if (!fs.existsSync(listCopy)) {
    fs.rmSync(path.dirname(listCopy), { recursive: true, force: true });
    writeFile(listCopy, fs.readFileSync(project.list.file, "utf8"));
  }
  return begun.carried.length > 0 || (begun.released !== undefined && leftAnything(begun.released));
}

/** Begins the work on a feature's branch, just checked out. All that the branch has beyond the trunk is part of it. */
export function adoptBranch(project: Project, trunk: string): void {
  const survey = surveyTree(project);
  const work: Work = {
    ...watchAfresh(undefined, survey),
    origin: tryGit(project.root, ["merge-base", trunk, "HEAD"]) ?? null,
    carried: identitiesBeyond(requireRepository(project), trunk),
    predating: predating(project, survey),
  };
  updateLedger(project, () => ({ work }));
}

function predating(project: Project, { head, untracked }: Survey): Work["predating"] {
  const { top } = requireRepository(project);
  return head ? untracked.map((file) => [file, contentPrint(top, file)]) : [];
}

/** The list as it stood when the work began, committed or not. */
export function listAtClaimFile(project: Project, work: Work): string {
  return path.join(project.local, "at-claim", `${Date.parse(work.since)}.json`);
}

/** The work to judge for a feature, claimed or not. With no claim, no untracked file can predate one. */
export function workToJudge(project: Project, feature: string): Work | undefined {
  const { work } = readLedger(project);
  return goesOn(work, feature) ?? (work?.released?.commits.length ? watchAfresh(work, surveyTree(project)) : undefined);
}

/**
 * A release hides nothing, so the watch on a tree's commits outlasts it. It ends after a day, or when the tree was
 * released clean and another feature is taken, so that what its owner does by hand is not laid on that feature.
 */
function goesOn(work: Work | undefined, feature: string): Work | undefined {
  if (!work?.released) return work;
  const isRecent = Date.now() - Date.parse(work.released.at) < LAPSE_MS;
  return isRecent && (leftAnything(work.released) || work.released.feature === feature) ? work : undefined;
}

function watchAfresh(earlier: Work | undefined, { head, marker }: Survey): Work {
  const carried = earlier?.released?.commits ?? [];
  return {
    since: new Date().toISOString(),
    origin: earlier && carried.length > 0 ? earlier.origin : head,
    watch: { head, marker },
    carried,
    predating: [],
  };
}

function leftAnything({ dirty, commits }: NonNullable<Work["released"]>): boolean {
  return dirty || commits.length > 0;
}

/** What is not committed, less the untracked files that are no part of the work. */
export function pendingFiles(work: Work | undefined, { modified, untracked }: Survey): string[] {
  const older = new Map(work?.predating);
  return [...modified, ...untracked.filter((file) => work && !older.has(file))];
}

/** Notes what the last claim on this tree leaves behind. Returns whether there is anything. */
export function suspendWork(project: Project, feature: string, survey: Survey): boolean {
  const { work } = readLedger(project);
  if (!work) return false;
  const gained = survey.head ? commitsSince(requireRepository(project), work, survey.head) : [];
  const commits = gained.filter(({ own }) => own).map(({ identity }) => identity);
  const dirty = pendingFiles(work, survey).length > 0;
  const released = { at: new Date().toISOString(), feature, dirty, commits };
  updateLedger(project, () => ({ work: { ...work, released } }));
  return leftAnything(released);
}
