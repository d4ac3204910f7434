import type { Project } from "../../project/project";
import { Failure } from "../../system/errors";
import { git, tryGit } from "../../system/git";
import { lastLines, shellWord } from "../../system/text";
import { remoteGit } from "../worktrees/target";

/** The remote that a branch is pushed to: by git's settings, or else `origin`. */
export function pushRemoteOf({ root }: Project, branch: string): string {
  const remotes = git(root, ["remote"]).split("\n").filter(Boolean);
  const wanted = [`branch.${branch}.pushRemote`, "remote.pushDefault"].map((key) => tryGit(root, ["config", key]));
  const remote = [...wanted, "origin", ...remotes].find((name) => name && remotes.includes(name));
  if (remote) return remote;
  throw new Failure(
    "unavailable",
    "This repository has no remote to push to.",
    "Add it with `git remote add origin URL`, then run the same command again.",
  );
}

/** Both sides are named in full, so no setting of git can make this a forced push, or a push of another branch. */
export async function pushBranch(project: Project, remote: string, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const track = tryGit(project.root, ["config", `branch.${branch}.merge`]) === undefined ? ["--set-upstream"] : [];
  const job = await remoteGit(project, ["push", "--quiet", "--no-follow-tags", ...track, remote, `${ref}:${ref}`]);
  if (job.exitCode === 0) return;
  if (/\[rejected\].*\((fetch first|non-fast-forward)\)/.test(job.stderr)) {
    throw new Failure(
      "unavailable",
      `${remote}/${branch} has commits that ${branch} lacks, and foreman never forces a push.`,
      `On ${branch}, run \`git pull --no-rebase ${shellWord(remote)} ${shellWord(branch)}\`, or push it yourself if you have rebased it. Then run the same command again.`,
    );
  }
  throw new Failure(
    "unavailable",
    `${branch} could not be pushed to ${remote}: ${lastLines(job.output, 6) || "git did not answer in time"}`,
    "Fix what git reports, then run the same command again.",
  );
}
