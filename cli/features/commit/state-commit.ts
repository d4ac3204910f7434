import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ScratchIndex } from "../../gate/change/trees";
import { ensureCommitHooks, HookRunner } from "../../gate/commit/hooks";
import { requireAbleToCommit } from "../../gate/commit/stage";
import { readConfig } from "../../project/config";
import { type Project, requireRepository, withProjectLock } from "../../project/project";
import { isStateIgnored, setupFiles, stateFilter } from "../../project/state";
import { Failure } from "../../system/errors";
import { git, gitList, resolveCommit } from "../../system/git";
import type { JobResult } from "../../system/process";
import { clip, lastLines } from "../../system/text";
import { isBranchLog } from "../../tasks/branch-logs";
import { adoptEntries } from "../../tasks/log";

/**
 * Commits the pending changes in ai/ and in the files `also`, and nothing else. Returns the commit, or `undefined`
 * if there were none. Foreman's own message is reworded if a hook refuses it. The user's message never is.
 */
export async function commitState(
  project: Project,
  summary = "update the feature list",
  usersMessage?: string,
  also: readonly string[] = [],
): Promise<string | undefined> {
  const repository = requireRepository(project);
  const { top } = repository;
  adoptEntries(project);
  const state = [project.list, project.log, project.receipts].map(({ name }) => project.prefix + name);
  const ours = [...state, ...setupFiles(project), ...also];
  const status = (...paths: string[]): string[] =>
    gitList(top, ["status", "--porcelain", "-z", "--no-renames", "--ignored", "-uall", "--", ...paths]);
  const logs = fs.existsSync(project.branchLogs.file) ? status(project.prefix + project.branchLogs.name) : [];
  const listed = [...status(...ours), ...logs.filter((line) => isBranchLog(line.slice(3 + project.prefix.length)))];
  const isIgnored = listed.some((line) => line.startsWith("!!")) && isStateIgnored(project);
  const pending = listed.filter((line) => !(isIgnored && line.startsWith(`${project.prefix}ai/`, 3)));
  if (pending.length === 0) return undefined;
  requireAbleToCommit(project);

  const files = pending.map((line) => line.slice(3));
  const index = new ScratchIndex(repository).copyUsersIndex();
  try {
    const head = resolveCommit(top);
    index.run(["read-tree", ...(head ? ["--reset", "-i", head] : ["--empty"])]);
    index.update(["--add", "--replace", "--remove"], files);
    const changes = index.list(["diff", "--cached", "--name-only", "-z"]).length > 0;
    const message = usersMessage ?? clip(`chore(foreman): ${summary}`, 100);
    if (changes) await commitIndex(project, index, message, usersMessage === undefined);
    // Update the user's index, for these files only.
    git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input: files.join("\0") });
    return changes ? resolveCommit(top) : undefined;
  } finally {
    index.dispose();
  }
}

async function commitIndex(project: Project, index: ScratchIndex, message: string, isOurs: boolean): Promise<void> {
  const repository = requireRepository(project);
  const runner = new HookRunner(repository, index, { timeoutSeconds: readConfig(project).timeouts.check });
  const mayReword = isOurs && ensureCommitHooks(project).has("commit-msg");
  const found = mayReword ? await runner.findSubject(message, { mayReword }) : { subject: message };
  const job = "refusal" in found ? found.refusal : await commitWithState(project, index, runner, found.subject);
  if (job.exitCode === 0) return;
  throw new Failure(
    "unavailable",
    `ai/ could not be committed: ${lastLines(job.output, 8)}`,
    "Fix what git or its hook reports, and commit ai/.",
  );
}

/**
 * Commits an index that contains foreman's JSON files, which a hook may reformat. If a hook does so and refuses, the
 * commit is tried again with the new format. If it does so and stages nothing, the files are reset to the commit.
 */
export async function commitWithState(
  project: Project,
  index: ScratchIndex,
  runner: HookRunner,
  message: string,
): Promise<JobResult> {
  let job = await runner.commit(message);
  const reformatted = job.exitCode !== 0 && job.ended === "exited" ? reformattedState(project, index) : [];
  if (reformatted.length > 0) {
    index.update([], reformatted);
    job = await runner.commit(message);
  }
  if (job.exitCode !== 0) return job;
  withProjectLock(project, () => {
    const unstaged = reformattedState(project, index);
    if (unstaged.length > 0) index.run(["checkout-index", "--force", "--", ...unstaged]);
  });
  return job;
}

/** Foreman's JSON files that differ between the disk and the index only in their formatting. */
function reformattedState(project: Project, index: ScratchIndex): string[] {
  const { top } = requireRepository(project);
  const hasSameData = (file: string): boolean => {
    const staged = index.run(["cat-file", "blob", `:0:${file}`]);
    try {
      return isDeepStrictEqual(JSON.parse(staged), JSON.parse(fs.readFileSync(path.join(top, file), "utf8")));
    } catch {
      return false;
    }
  };
  const paths = [`${project.prefix}ai/`, project.prefix + project.list.name];
  const modified = index.list(["ls-files", "-z", "--modified", "--", ...paths]);
  const [isState, setup] = [stateFilter(project), setupFiles(project)];
  return modified.filter((file) => (isState(file) || setup.includes(file)) && hasSameData(file));
}
