import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { type Project, withProjectLock } from "../project/project";
import { type Agent, locateAgent, programOf } from "../providers/agent";
import { digest } from "../system/digest";
import { findProgram } from "../system/environment";
import { unlessFailure, unlessSystemError } from "../system/errors";
import { type Repository, tryGit } from "../system/git";
import { readJson, writeJson } from "../system/json";
import { pathFrom } from "../system/paths";
import { brief } from "../system/text";
import type { Finding } from "../tasks/receipt";
import { type TaskHistory, updateTaskHistory } from "../tasks/task-history";
import type { Terms } from "../tasks/terms";
import type { WorkInProgress } from "../tasks/worktree-state";
import { findBase } from "./change/base";
import { changedTerms } from "./terms";

// Reviewers that are named during a claim may stand in for the claim's own, where none of those is installed.
// A reviewer that was hidden before foreman ever saw it counts as not installed. So the receipt gets a notice.

/** Whether one of the reviewers is installed. Where each was found is remembered, so a shorter PATH does not hide it. */
export function hasReviewer(project: Project, reviewers: readonly Agent[]): boolean {
  return withProjectLock(project, () => {
    const before = knownPrograms(project);
    const found = reviewers.flatMap((agent) => locateAgent(agent, project.root) ?? []);
    const all = [...new Set([...before, ...found])];
    if (all.length > before.length) writeJson(programsFile(project), all);
    return reviewers.some((agent) => isInstalled(project, agent));
  });
}

/** Whether the reviewers that are named now may judge in place of the claim's. It writes nothing. */
export function mayStandIn(
  project: Project,
  { terms: fixed, noReviewer, standIns }: TaskHistory,
  { reviewers }: Terms,
  work: WorkInProgress | undefined,
): boolean {
  const { repository } = project;
  if (!repository || !fixed || !noReviewer || digest(fixed.reviewers) === digest(reviewers)) return false;
  if (standIns !== undefined && standIns !== digest(reviewers)) return false;
  if (fixed.reviewers.some((agent) => isInstalled(project, agent))) return false;
  const files = [...fixed.reviewers, ...reviewers].flatMap((agent) => filesNamedBy(agent, project.root, repository));
  const isNone = (...args: string[]): boolean => tryGit(repository.top, [...args, "--", ...files]) === "";
  return (
    files.length === 0 ||
    (isNone("diff", "--name-only", findBase(repository, work).tree) && isNone("ls-files", "--others"))
  );
}

/**
 * Decides on stand-ins for one run of the gate, and returns the reviewers that they replace. Once a reviewer has been
 * found installed, whether the claim's own or a stand-in, it is not replaced for free.
 */
export function admitStandIns(
  project: Project,
  id: string,
  history: TaskHistory,
  terms: Terms,
  work: WorkInProgress | undefined,
): Agent[] | undefined {
  if (!history.terms || !history.noReviewer) return undefined;
  if (hasReviewer(project, history.terms.reviewers)) updateTaskHistory(project, id, () => ({ noReviewer: undefined }));
  if (!mayStandIn(project, history, terms, work)) return undefined;
  if (hasReviewer(project, terms.reviewers))
    updateTaskHistory(project, id, () => ({ standIns: digest(terms.reviewers) }));
  return history.terms.reviewers;
}

/** Puts the replacement on the receipt. `verify --base` knows it by its message, which is that of the `block`. */
export function standInNotices(replaced: Agent[] | undefined, terms: Terms): Finding[] {
  if (!replaced) return [];
  const details = [
    "None of the earlier reviewers is installed.",
    ...terms.reviewers.map(({ name, config }) => brief(`${name} runs ${config.command?.join(" ") ?? name}`, 500)),
  ];
  const changed = changedTerms({ ...terms, reviewers: replaced }, terms);
  return changed.map((finding) => ({ ...finding, severity: "notice", details }));
}

function isInstalled(project: Project, agent: Agent): boolean {
  const isItsProgram = (file: string): boolean =>
    [path.basename(file), path.parse(file).name].includes(programOf(agent));
  return (
    locateAgent(agent, project.root) !== undefined ||
    knownPrograms(project).some((file) => isItsProgram(file) && findProgram(file, project.root))
  );
}

function knownPrograms(project: Project): string[] {
  return unlessFailure(() => readJson(programsFile(project), z.array(z.string()))) ?? [];
}

function programsFile(project: Project): string {
  return path.join(project.shared, "reviewer-programs.json");
}

/** The agent's program and every word of its command, as paths in the repository. Most name no file. */
function filesNamedBy(agent: Agent, root: string, { top }: Repository): string[] {
  const { command = [], args = [] } = agent.config;
  const words = [...command, ...args].flatMap((word) => [word, ...word.split(/[\s"'`=;&|<>()]+/)]);
  return [locateAgent(agent, root) ?? "", ...words]
    .map((word) => path.resolve(root, word))
    .map((file) => unlessSystemError(() => fs.realpathSync.native(file)) ?? file)
    .filter((file) => !unlessSystemError(() => fs.statSync(file))?.isDirectory())
    .map((file) => pathFrom(top, file))
    .filter((file) => !/^\.\.(\/|$)/.test(file));
}
