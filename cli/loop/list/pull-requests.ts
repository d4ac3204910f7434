import { recordTrunk } from "../../features/branches/trunk";
import { openPullRequest, type Proposal, requireBase, sidesOf } from "../../features/pulls/pull-request";
import { isAncestor } from "../../features/worktrees/target";
import { type Project, requireRepository } from "../../project/project";
import { Failure } from "../../system/errors";
import { currentBranch, git, gitList, resolveCommit, tryGit } from "../../system/git";
import { BRANCH_PREFIX, branchName, featureBranches } from "../../tasks/branches";
import { readList } from "../../tasks/read-list";
import { awaitingMerge, movePass } from "../../tasks/unmerged";
import type { RunOptions } from "../events";
import type { RunContext } from "../run";

// `run --pr`. Work starts from the trunk as in any run, but a pass goes to a branch of its own, and not to the trunk.

/** With --branch, the whole run has one request. */
export function hasRequestForEachFeature({ pr, branch }: RunOptions): boolean {
  return pr === true && branch === undefined;
}

/** Throws, before any model is paid, if no request could be opened. */
export async function preflightPullRequests(run: RunContext): Promise<void> {
  const { home, options, emit } = run;
  const repository = requireRepository(home);
  if (!options.branch && !currentBranch(repository))
    throw new Failure("invalid", "HEAD is on no branch for the pull requests to go into.", "Check out the trunk.");
  // The features' branches have no names yet, so their prefix stands for them.
  const { base } = await sidesOf(home, proposalFor(run, options.branch ?? BRANCH_PREFIX));
  const pushed = requireBase(home, base);
  if (options.branch && options.branch === currentBranch(repository)) return;
  const unpushed = gitList(repository.top, ["diff", "--name-only", "-z", `${pushed}...HEAD`]);
  if (unpushed.some((file) => !file.startsWith(`${home.prefix}ai/`))) {
    throw new Failure(
      "unavailable",
      `${base} has commits that GitHub lacks, and every pull request would publish them.`,
      "Push them first, or move them to another branch.",
    );
  }
  const isEdited = git(home.root, ["status", "--porcelain", "--", home.list.name]) !== "";
  if (options.branch || (unpushed.length === 0 && !isEdited)) return;
  const message = `GitHub lacks your latest changes in ai/, so each pull request will have them too. If you squash the requests, they can conflict: get ai/ into ${base} first.`;
  emit({ type: "warning", message });
}

/** Puts a worker's verified commit on a new branch for the feature, whose request is then due. */
export function keepForPullRequest(project: Project, trunk: string, feature: string, commit: string): void {
  const others = featureBranches(project).filter(({ ref }) => resolveCommit(project.root, ref) !== commit);
  let branch = branchName(project, feature);
  for (let round = 2; others.some(({ name }) => name === branch); round++) branch = branchName(project, feature, round);
  git(project.root, ["update-ref", "-m", "branch: verified by foreman run", `refs/heads/${branch}`, commit]);
  recordTrunk(project, branch, trunk);
  git(project.root, ["config", dueKey(branch), "true"]);
  movePass(project, feature, branch);
}

/** Opens the request of a feature that has just passed. If that fails, the run goes on, and tries again at its end. */
export async function proposeFeature(run: RunContext, project: Project, feature: string): Promise<void> {
  const [branch] = dueBranches(run, feature);
  const failure = branch && (await propose(run, project, { branch }));
  if (failure)
    run.emit({ type: "warning", message: `${failure.message} It will be tried again at the end of the run.` });
}

/** Opens the requests that this run or an earlier one still owes. With --branch, that is the one for the whole branch. */
export async function proposeTheRest(run: RunContext): Promise<Failure | undefined> {
  const { home, options, pullRequests } = run;
  if (options.branch === undefined) {
    const failures = [];
    const left = dueBranches(run, options.id).filter((branch) => !pullRequests.some((pull) => pull.branch === branch));
    for (const branch of left) failures.push(await propose(run, home, { branch }));
    return failures.find(Boolean);
  }
  const ref = `refs/heads/${options.branch}`;
  const proposal = proposalFor(run, options.branch);
  const hasWork = resolveCommit(home.root, ref) && !(proposal.base && isAncestor(home, ref, "HEAD"));
  return hasWork ? propose(run, home, proposal) : undefined;
}

/** The request goes into the branch that the run was started on, unless it is the request's own. */
function proposalFor({ home }: RunContext, branch: string): Proposal {
  const here = currentBranch(requireRepository(home));
  return { branch, base: here === branch ? undefined : here };
}

async function propose(run: RunContext, project: Project, proposal: Proposal): Promise<Failure | undefined> {
  try {
    const pullRequest = await openPullRequest(project, proposal);
    tryGit(project.root, ["config", "--unset", dueKey(proposal.branch)]);
    run.pullRequests.push(pullRequest);
    run.emit({ type: "pull-request", ...pullRequest });
    return undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = `The work is safe on ${proposal.branch}, but its pull request is not up to date. ${error.message}`;
    return new Failure("unavailable", message, error.remedy);
  }
}

/** A feature that is asked for by name gets its request even if it was verified without --pr. */
function dueBranches({ home }: RunContext, only: string | undefined): string[] {
  const features = readList(home).features.filter(({ id }) => only === undefined || id === only);
  return [...awaitingMerge(home, features).values()].filter((branch) =>
    only === undefined
      ? tryGit(home.root, ["config", dueKey(branch)])
      : resolveCommit(home.root, `refs/heads/${branch}`),
  );
}

/** Git deletes this setting together with the branch. */
function dueKey(branch: string): string {
  return `branch.${branch}.foremanRequestDue`;
}
