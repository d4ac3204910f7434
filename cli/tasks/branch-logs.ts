import path from "node:path";
import type { Project } from "../project/project";
import { BRANCH_LOG } from "../project/state";
import { digest } from "../system/digest";
import { listFolder } from "../system/files";
import { currentBranch, git, tryGit } from "../system/git";
import { groupBy } from "../system/objects";
import { slug } from "../system/text";
import { branchName } from "./branches";
import { readWorktreeState } from "./worktree-state";

// A server merges without `merge=union`, so two branches must not append to one file. Each has its own log for each day.

const USUAL_TRUNKS = ["main", "master", "trunk", "develop"];

/** The branch that this tree's commits go to, unless that is a trunk or the repository has none. */
export function sideBranch(project: Project): string | undefined {
  const { repository, root } = project;
  const route = repository && readWorktreeState(project).route;
  if (route?.target.byPullRequest && route.feature) return branchName(project, route.feature);
  const branch = repository && (route?.target.branch ?? currentBranch(repository));
  if (!branch || USUAL_TRUNKS.includes(branch)) return undefined;
  const refs = [...USUAL_TRUNKS.map((name) => `refs/heads/${name}`), "refs/remotes/*/HEAD"];
  const format = "--format=%(if)%(symref)%(then)%(symref:lstrip=3)%(else)%(refname:lstrip=2)%(end)";
  const recorded = tryGit(root, ["config", "--get-regexp", "^branch\\..*\\.foremantrunk$"]) ?? "";
  const trunks = `${git(root, ["for-each-ref", format, ...refs])}\n${recorded.replace(/^\S+ /gm, "")}`.match(/.+/g);
  return trunks && !trunks.includes(branch) ? branch : undefined;
}

/**
 * The log for a branch's entries of one day, from the project's root. It is called progress.log too, so that the rules
 * in ai/.gitignore and ai/.gitattributes apply to it.
 */
export function branchLogName({ branchLogs }: Project, branch: string, timestamp: string): string {
  const [month, day] = [timestamp.slice(0, 7), timestamp.slice(8, 10)];
  return `${branchLogs.name}/${month}/${day}.${slug(branch)}.${digest(branch).slice(0, 6)}/progress.log`;
}

export function isBranchLog(name: string): boolean {
  return BRANCH_LOG.test(name.replace(/^ai\//, ""));
}

/** The branches' logs, a day at a time, newest first. A month's folder is listed only when it is reached. */
export function* branchLogsByDay({ branchLogs }: Project): Generator<string[]> {
  const newestFirst = (folder: string, pattern: RegExp): string[] =>
    listFolder(folder)
      .filter((name) => pattern.test(name))
      .sort()
      .reverse();
  for (const month of newestFirst(branchLogs.file, /^\d{4}-\d\d$/)) {
    const folders = newestFirst(path.join(branchLogs.file, month), /^\d\d\..+\.[0-9a-f]{6}$/);
    for (const ofDay of groupBy(folders, (name) => name.slice(0, 2)).values())
      yield ofDay.map((name) => `${branchLogs.name}/${month}/${name}/progress.log`);
  }
}
