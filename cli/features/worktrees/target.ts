import { type Project, projectAt, requireRepository, treeName } from "../../project/project";
import { digest } from "../../system/digest";
import { Failure } from "../../system/errors";
import { currentBranch, git, gitList, headOf, resolveCommit, tryGit } from "../../system/git";
import { type JobResult, runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import type { Target } from "../../tasks/worktree-state";

const REMOTE_SECONDS = 600;
export const CLAIM_REFS = "refs/foreman/claims";

/** The target is the branch, local or remote, that finished work is added to. By default it is this tree's branch. */
export function targetOf(project: Project, { remote, branch }: { remote?: string; branch?: string }): Target {
  const repository = requireRepository(project);
  const name = branch ?? currentBranch(repository);
  if (name === undefined)
    throw new Failure("invalid", "HEAD is on no branch to land on.", "Check out a branch, or name one with --branch.");
  if (name.startsWith("-") || tryGit(project.root, ["check-ref-format", `refs/heads/${name}`]) === undefined) {
    throw new Failure("invalid", `"${name}" cannot be a branch's name.`, "Give --branch another name.");
  }
  if (remote !== undefined && !git(project.root, ["remote"]).split("\n").includes(remote)) {
    throw new Failure("invalid", `There is no remote "${remote}".`, "`git remote` lists them.");
  }
  if (!resolveCommit(project.root))
    throw new Failure("unavailable", "The repository has no commit yet.", "Make the first commit.");
  return { branch: name, remote: remote ?? null, home: project.root };
}

/** The target's newest commit. For a remote, this also fetches its claims. A new branch starts from the user's HEAD. */
export async function tipOf(project: Project, { branch, remote, home, runStart }: Target): Promise<string> {
  if (remote) {
    const seen = seenRefs(project);
    // With a pattern, a branch that is not there yet is no error.
    const specs = [`+refs/heads/${branch}*:${seen}/heads/${branch}*`, `+${CLAIM_REFS}/*:${seen}/claims/*`];
    const flags = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--refmap="];
    // With this setting, git would ask every submodule's remote each time, and not only for a commit that is missing.
    if (tryGit(project.root, ["config", "--bool", "submodule.recurse"]) === "true")
      flags.push("--recurse-submodules=on-demand");
    const job = await remoteGit(project, ["fetch", ...flags, remote, ...specs]);
    if (job.exitCode !== 0) throw remoteDown(remote, job);
  }
  const ref = `${remote ? seenRefs(project) : "refs"}/heads/${branch}`;
  return resolveCommit(project.root, ref) ?? runStart ?? headOf(home);
}

/**
 * Where this tree stores the refs that it fetched. Each tree has its own, so that two fetches do not lock each other.
 */
export function seenRefs(project: Project): string {
  return `refs/foreman/seen/${digest(treeName(project.repository))}`;
}

export function remoteGit(project: Project, args: readonly string[]): Promise<JobResult> {
  return runJob({
    command: ["git", ...args],
    cwd: project.root,
    env: { GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" },
    timeoutSeconds: REMOTE_SECONDS,
  });
}

export class RemoteDown extends Failure {}

export function remoteDown(remote: string, job: JobResult): Failure {
  return new RemoteDown(
    "unavailable",
    `${remote} cannot be reached: ${lastLines(job.output, 3)}`,
    "Check the network and your access, then try again. No work is lost.",
  );
}

/** The home project, if the target branch is what it has checked out. */
export function checkedOutAtHome({ branch, home }: Target): Project | undefined {
  const project = projectAt(home);
  return project.repository && currentBranch(project.repository) === branch ? project : undefined;
}

export function isAncestor(project: Project, older: string, newer: string): boolean {
  return tryGit(project.root, ["merge-base", "--is-ancestor", older, newer]) !== undefined;
}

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
