import fs from "node:fs";
import path from "node:path";
import { Claims } from "../backlog/claims";
import { readDossier } from "../backlog/dossier";
import type { Feature } from "../backlog/feature";
import { readList } from "../backlog/feature-list/read";
import type { Finding } from "../backlog/receipt";
import { Receipts } from "../backlog/receipts";
import { findBase } from "../gate/change/base";
import { takeSnapshot } from "../gate/change/snapshot";
import { guard as guardChange } from "../gate/guard/guard";
import { changedTerms, extendTerms } from "../gate/guard/terms";
import { readChecks } from "../project/capabilities";
import { readConfig } from "../project/config";
import { findProject, type Project, projectAt, requireRepository } from "../project/project";
import { Failure } from "../system/errors";
import { listFolder } from "../system/files";
import { emptyTree, findRepository, git, resolveCommit } from "../system/git";
import { featuresAt, LIST, listFindings } from "./list-guard";
import { changeBetween, committedFindings, configAt, forkPoint, guardTerms, requireCommit } from "./range";
import { termsOf } from "./terms";
import { workToJudge } from "./work";
import type { Caller } from "./workspace";

export interface GuardOptions {
  base?: string;
  head?: string;
}

export interface GuardResult {
  /** How many files the change touches. */
  files: number;
  findings: Finding[];
}

/** Reads a change for shortcuts, in any repository. It runs nothing, and writes only git objects. */
export function guard(caller: Caller, { base, head }: GuardOptions): GuardResult {
  const repository = findRepository(caller.cwd);
  if (!repository) throw new Failure("invalid", `${caller.cwd} is not in a git repository.`, "Run this in one.");
  const project = findProject(caller.cwd) ?? projectAt(repository.top);
  const from = base === undefined ? undefined : requireCommit(repository, base);
  return head === undefined
    ? guardWorkingTree(project, caller, from)
    : guardCommits(project, from, requireCommit(repository, head));
}

function guardCommits(project: Project, base: string | undefined, head: string): GuardResult {
  const repository = requireRepository(project);
  const from = base ? forkPoint(repository, base, head) : parentOf(project, head);
  const change = changeBetween(project, from, head);
  return { files: change.files.length, findings: committedFindings(project, change, configAt(project, base ?? from)) };
}

/** The commit's own text is read, since git shows a shallow clone's oldest commit as having no parent. */
function parentOf(project: Project, commit: string): string {
  const repository = requireRepository(project);
  const parent = /^tree \w+\nparent (\w+)/.exec(git(repository.top, ["cat-file", "commit", commit]))?.[1];
  return parent ? requireCommit(repository, parent) : emptyTree(repository.top);
}

function guardWorkingTree(project: Project, caller: Caller, base: string | undefined): GuardResult {
  const repository = requireRepository(project);
  const { prefix } = project;
  const claim = new Claims(project, caller.agent).mine();
  const { from, tree } = leavingNoFolder(path.join(repository.gitDir, "foreman"), () => ({
    from: base
      ? forkPoint(repository, base, resolveCommit(repository.top) ?? base)
      : findBase(repository, claim && workToJudge(project, claim.feature)).tree,
    tree: takeSnapshot(project, undefined).tree,
  }));
  const change = changeBetween(project, from, tree);
  const fixed = claim && readDossier(project, claim.feature).terms;
  const { exemptions, reviewers } = (!base && fixed) || guardTerms(configAt(project, base ?? from));

  const before = featuresAt(repository, from, prefix);
  const after = presentFeatures(project, before.length > 0);
  const [receipts, config] = [new Receipts(project), readConfig(project)];
  const feature = after.find(({ id }) => id === claim?.feature);
  const terms = feature && termsOf(feature, config, readChecks(project));
  const findings = [
    ...(fixed && terms ? changedTerms(extendTerms(fixed, terms), terms) : []),
    ...guardChange({ change, prefix, exemptions, reviewers }),
    ...listFindings(before, after, (each) => receipts.isVerified(each, config.tier), prefix + LIST),
  ];
  return { files: change.files.length, findings };
}

/** A file of the list's name may belong to something else, and is at fault only where the base had a real list. */
function presentFeatures(project: Project, wasList: boolean): Feature[] {
  try {
    return fs.existsSync(project.list.file) ? readList(project).features : [];
  } catch (error) {
    if (error instanceof Failure && !wasList) return [];
    throw error;
  }
}

/** Scratch indexes need a folder, which a repository that does not use foreman should not be left with. */
function leavingNoFolder<T>(folder: string, step: () => T): T {
  const existed = fs.existsSync(folder);
  try {
    return step();
  } finally {
    if (!existed && fs.existsSync(folder) && listFolder(folder).length === 0) fs.rmdirSync(folder);
  }
}
