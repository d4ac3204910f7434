import fs from "node:fs";
import path from "node:path";
import type { Stop } from "../../gate/verdict";
import { readConfig } from "../../project/config";
import { type Project, requireRepository } from "../../project/project";
import { Failure, unlessFailure } from "../../system/errors";
import { readText, writeFile } from "../../system/files";
import { git, gitList, tryGit } from "../../system/git";
import { type JobResult, runJob } from "../../system/process";
import { lastLines, someOf } from "../../system/text";
import { resolveConflict } from "../../tasks/formats/feature-list/conflict";
import { resolvePlanConflict } from "../commit/plan-ticks";
import { isAncestor } from "./target";

/**
 * The parent of this tree's own commits. That is `onto`, or a later commit of the target if a rebase was interrupted
 * before it was recorded. It is never older, or commits that the user has dropped from the target would come back.
 */
export function baseOfWork(project: Project, onto: string, tip: string): string {
  const shared = tryGit(project.root, ["merge-base", "HEAD", tip]);
  if (!shared || shared === onto) return onto;
  return isAncestor(project, onto, shared) || !isAncestor(project, onto, "HEAD") ? shared : onto;
}

/** Moves the commits after `base` onto `tip`. Unless the feature `passes`, this tree's side wins every conflict. */
export async function rebase(project: Project, base: string, tip: string, passes: boolean): Promise<Stop | undefined> {
  const { top } = requireRepository(project);
  const run = (...args: string[]): Promise<JobResult> =>
    runJob({
      command: ["git", "-c", "rebase.updateRefs=false", "rebase", ...args],
      cwd: top,
      env: { GIT_EDITOR: "true" },
      timeoutSeconds: readConfig(project).timeouts.check,
    });
  let job = await run("--quiet", "--merge", "--autostash", "--onto", tip, base);
  while (job.exitCode !== 0) {
    const conflicts = gitList(top, ["diff", "--name-only", "-z", "--diff-filter=U"]);
    const open = conflicts.filter(
      (file) => !resolveAndStage(project, file, passes) && !resolvePlanConflict(project, file),
    );
    if (conflicts.length > 0 && open.length === 0) {
      job = await run("--continue");
      continue;
    }
    abortRebase(project);
    if (open.length === 0)
      throw new Failure(
        "unavailable",
        `git rebase failed in ${top}: ${lastLines(job.output, 6)}`,
        "Fix what git reports, then try again.",
      );
    return {
      code: "merge-conflict",
      outcome: "refused",
      step: "land",
      reasons: [`This feature conflicts with work that has landed since, in ${someOf(open, 10)}.`],
      remedy: "Resolve the conflict markers, keeping what both sides meant.",
    };
  }
  return undefined;
}

export function abortRebase(project: Project): void {
  const { top, gitDir } = requireRepository(project);
  if (fs.existsSync(path.join(gitDir, "rebase-merge")))
    tryGit(top, ["rebase", "--abort"]) ?? git(top, ["rebase", "--quit"]);
}

/** The list is merged by feature and field, so that both sides' edits are kept. Returns whether it is resolved. */
function resolveAndStage(project: Project, file: string, passes: boolean): boolean {
  const { top } = requireRepository(project);
  const list = file === project.prefix + project.list.name ? readText(project.list.file) : undefined;
  const merged = list && unlessFailure(() => resolveConflict(project, list));
  if (merged) writeFile(project.list.file, merged);
  else if (passes || tryGit(top, ["checkout", "--theirs", "--", file]) === undefined) return false;
  git(top, ["add", "--force", "--", file]);
  return true;
}
