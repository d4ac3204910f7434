import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { findBase } from "../gate/change/base";
import { takeSnapshot } from "../gate/change/snapshot";
import { guard as guardChange } from "../gate/guard/guard";
import { hiddenSource } from "../gate/guard/hidden-source";
import { mayStandIn } from "../gate/stand-ins";
import { listFindingsOf } from "../gate/steps/backlog";
import { changedTerms, extendTerms, settingsOf, termsOf } from "../gate/terms";
import { type Project, requireRepository } from "../project/project";
import type { Session } from "../project/session";
import { succeeds } from "../system/errors";
import { listFolder } from "../system/files";
import { emptyTree, git, resolveCommit } from "../system/git";
import { Claims } from "../tasks/claims";
import { readList } from "../tasks/read-list";
import type { Finding } from "../tasks/receipt";
import { readTaskHistory } from "../tasks/task-history";
import { loadList } from "./loaded-list";
import {
  changeBetween,
  committedFindings,
  configAt,
  forkPoint,
  guardTerms,
  listAt,
  requireCommit,
} from "./verify/commits";
import { workToJudge } from "./work-in-progress";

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
export function guard(session: Session, { base, head }: GuardOptions): GuardResult {
  const project = session.projectOrRepository();
  const repository = requireRepository(project);
  const from = base === undefined ? undefined : requireCommit(repository, base);
  return head === undefined
    ? guardWorkingTree(project, session, from)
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

function guardWorkingTree(project: Project, session: Session, base: string | undefined): GuardResult {
  const repository = requireRepository(project);
  const { prefix } = project;
  const claim = new Claims(project, session).mine();
  const work = claim && workToJudge(project, claim.feature);
  const { from, snapshot } = leavingNoFolder(path.join(repository.gitDir, "foreman"), () => ({
    from: base ? forkPoint(repository, base, resolveCommit(repository.top) ?? base) : findBase(repository, work).tree,
    snapshot: takeSnapshot(project, undefined, { withHidden: true }),
  }));
  const change = changeBetween(project, from, snapshot.tree);
  const history = claim && readTaskHistory(project, claim.feature);
  const fixed = history?.terms;
  const { exemptions, reviewers } = (!base && fixed) || guardTerms(configAt(project, base ?? from));
  const isExempt = picomatch(
    exemptions.map((glob) => prefix + glob),
    { dot: true },
  );
  const hidden = hiddenSource(project, change, work, snapshot.untracked.excluded);

  // Another tool may own a file named ai/feature_list.json, so it is loaded only if it is known to be a feature list.
  const loaded = claim || listAt(project, from) || holdsList(project) ? loadList(project, session) : undefined;
  const feature = loaded?.list.features.find(({ id }) => id === claim?.feature);
  const terms = loaded && feature && termsOf(feature, settingsOf(loaded));
  const standIns = history && terms && mayStandIn(project, history, terms, work) && { reviewers: terms.reviewers };
  const findings = [
    ...(fixed && terms ? changedTerms({ ...extendTerms(fixed, terms), ...standIns }, terms, project.list.name) : []),
    ...(loaded ? listFindingsOf(loaded, base ? undefined : work, change) : []),
    ...guardChange({ change, prefix, exemptions, reviewers }),
    ...hidden.filter((finding) => !isExempt(finding.path)),
  ];
  return { files: change.files.length, findings };
}

function holdsList(project: Project): boolean {
  return succeeds(() => readList(project));
}

/** Runs a step that creates .git/foreman, and then removes that folder if it is new and empty. */
function leavingNoFolder<T>(folder: string, step: () => T): T {
  const existed = fs.existsSync(folder);
  try {
    return step();
  } finally {
    if (!existed && fs.existsSync(folder) && listFolder(folder).length === 0) fs.rmdirSync(folder);
  }
}
