import { type Project, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { gitList, tryGit } from "../../system/git";
import { runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import type { Target } from "../../tasks/worktree-state";
import { checkedOutAtHome, isAncestor, remoteGit, tipOf } from "./target";

const ROUNDS = 5;

/** Workers start from the remote's branch, so changes to ai/ that are committed only here are pushed first. */
export async function publishState(project: Project, target: Target): Promise<void> {
  const { top } = requireRepository(project);
  const { remote, branch } = target;
  if (!remote || !checkedOutAtHome(target)) return;
  let refusal = "";
  for (let round = 0; round < ROUNDS; round++) {
    const tip = await tipOf(project, target);
    if (isAncestor(project, "HEAD", tip)) return;
    const unpushed = gitList(top, ["diff", "--name-only", "-z", `${tip}...HEAD`]);
    if (unpushed.some((file) => !file.startsWith(`${project.prefix}ai/`))) {
      throw new Failure(
        "unavailable",
        `This branch has commits that ${remote}/${branch} lacks, and workers start from there.`,
        "Push them first.",
      );
    }
    const rebased = await runJob({
      command: ["git", "rebase", "--quiet", "--autostash", tip],
      cwd: top,
      timeoutSeconds: 600,
    });
    if (rebased.exitCode !== 0) {
      tryGit(top, ["rebase", "--abort"]);
      throw new Failure(
        "unavailable",
        `ai/ here conflicts with ${remote}/${branch}.`,
        "Run `git pull --rebase`, then `foreman doctor --fix`.",
      );
    }
    const job = await remoteGit(project, ["push", "--quiet", remote, `HEAD:refs/heads/${branch}`]);
    if (job.exitCode === 0) return;
    refusal = lastLines(job.output, 6);
  }
  throw new Failure(
    "unavailable",
    `The push to ${remote}/${branch} was refused: ${refusal}`,
    "If the branch is protected, land elsewhere with --branch NAME.",
  );
}
