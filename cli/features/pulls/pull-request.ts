import * as z from "zod/mini";
import { featureTrailer } from "../../gate/commit/message";
import { type Project, requireRepository } from "../../project/project";
import { isStateIgnored } from "../../project/state";
import { Failure } from "../../system/errors";
import { git, resolveCommit, tryGit } from "../../system/git";
import { addressOf, GitHubError, github, githubList, githubRemote } from "../../system/github";
import { shellWord } from "../../system/text";
import type { Feature } from "../../tasks/feature";
import { featuresAt } from "../../tasks/read-list";
import { isTrunk, recordedTrunk } from "../branches/trunk";
import { summaryMarkdown } from "../summary/markdown";
import { branchSummary } from "../summary/summary";
import { isAncestor } from "../worktrees/target";
import { pushBranch, pushRemoteOf } from "./push";
import { bodyWith, closingLines, titleOf } from "./text";

export interface PullRequest {
  number: number;
  url: string;
  branch: string;
  /** `merged` or `closed`: that had happened to this very commit, so nothing was pushed. */
  state: "opened" | "updated" | "merged" | "closed";
}

export interface Proposal {
  branch: string;
  /** By default, the trunk that the branch was made from, or else the repository's default branch. */
  base?: string;
  /** A feature that has to be verified by the branch's own commits. */
  feature?: Feature;
}

const repositorySchema = z.object({ default_branch: z.string(), owner: z.object({ login: z.string() }) });
const pullSchema = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  merged_at: z.nullish(z.string()),
  closed_at: z.nullish(z.string()),
  body: z.nullish(z.string()),
  head: z.object({ ref: z.string(), sha: z.string().check(z.regex(/^[0-9a-f]*$/)) }),
  base: z.object({ ref: z.string() }),
});
type Pull = z.infer<typeof pullSchema>;

/** Pushes a branch, and opens or updates its pull request. It can be interrupted at any point and run again. */
export async function openPullRequest(project: Project, proposal: Proposal): Promise<PullRequest> {
  const { root } = project;
  const { branch } = proposal;
  const { remote, head, base } = await sidesOf(project, proposal);
  const tip = git(root, ["rev-parse", "--verify", `refs/heads/${branch}`]);
  const result = ({ number, html_url }: Pull, state: PullRequest["state"]) => ({
    number,
    url: html_url,
    branch,
    state,
  });
  const pullsOfBranch = async (): Promise<Pull[]> =>
    (await githubList(root, { path: "pulls", query: { head, state: "all" } }, pullSchema)).filter(
      (pull) => pull.head.ref === branch,
    );

  const pulls = await pullsOfBranch();
  let open = pulls.find(isOpen);
  const ended = open ? undefined : pulls.find((pull) => isAncestor(project, tip, pull.head.sha));
  if (ended) return result(ended, ended.merged_at ? "merged" : "closed");
  const from = requireBase(project, open?.base.ref ?? base);
  if (!open) requireNewWork(project, pulls, from, tip);
  const { title, text } = await describe(project, proposal, from, tip);
  await pushBranch(project, remote, branch);

  if (!open) {
    try {
      const body = { title, head, base, body: bodyWith("", text) };
      return result(await github(root, { path: "pulls", method: "POST", body }, pullSchema), "opened");
    } catch (error) {
      // Somebody else may have opened it a moment ago.
      if (error instanceof GitHubError && error.status === 422) open = (await pullsOfBranch()).find(isOpen);
      if (!open) throw error;
    }
  }
  // The body is read again, since a push with hooks can take minutes.
  const path = `pulls/${open.number}`;
  const present = (await github(root, { path }, pullSchema)).body ?? "";
  const body = bodyWith(present, text);
  if (body !== present) await github(root, { path, method: "PATCH", body: { body } }, pullSchema);
  return result(open, "updated");
}

/** Asks GitHub where the request would go. Throws if gh cannot be used, or if the branch is a trunk. */
export async function sidesOf(
  project: Project,
  { branch, base }: Proposal,
): Promise<{ remote: string; head: string; base: string }> {
  const { root } = project;
  const remote = pushRemoteOf(project, branch);
  const repository = await github(root, { path: "" }, repositorySchema);
  const into = base ?? recordedTrunk(project, branch) ?? repository.default_branch;
  if (branch === into || branch === repository.default_branch || isTrunk(project, branch))
    throw neverTheTrunk(branch, "Put the work on another branch: git switch -c NAME");
  const isFork = remote !== githubRemote(root) || Boolean(process.env.GH_REPO);
  const owner = (isFork && addressOf(root, remote)?.owner) || repository.owner.login;
  return { remote, head: `${owner}:${branch}`, base: into };
}

export function neverTheTrunk(branch: string, remedy: string): Failure {
  return new Failure("invalid", `${branch} is a trunk, and --pr never pushes one.`, remedy);
}

/** The base branch on GitHub, as it was last fetched. Commits that are only on the local one are part of a request. */
export function requireBase({ root }: Project, base: string): string {
  const remote = githubRemote(root) ?? "origin";
  const commit = resolveCommit(root, `refs/remotes/${remote}/${base}`);
  if (commit) return commit;
  throw new Failure(
    "unavailable",
    `The pull request would go into ${base}, but this clone has no ${remote}/${base}.`,
    `Run \`git fetch ${shellWord(remote)}\`, or push ${base} if it is new. Then run the same command again.`,
  );
}

function isOpen({ state }: Pull): boolean {
  return state === "open";
}

/** A branch's name may be used again, but commits whose request has ended do not get a second one. */
function requireNewWork(project: Project, ended: readonly Pull[], from: string, tip: string): void {
  const dates = git(project.root, ["log", "--no-show-signature", "--format=%aI", `${from}..${tip}`]).split("\n");
  // After a rebase, or a commit made on GitHub, only the dates show that this is the same work.
  const hasThisWork = ({ head, closed_at }: Pull): boolean =>
    isAncestor(project, head.sha, tip) || dates.some((date) => Date.parse(date) <= Date.parse(closed_at ?? ""));
  const same = ended.find((pull) => hasThisWork(pull) && !isAncestor(project, pull.head.sha, from));
  if (!same) return;
  throw new Failure(
    "unavailable",
    `${same.head.ref} already had a pull request, which was ${same.merged_at ? "merged" : "closed"}: ${same.html_url}`,
    same.merged_at
      ? `Run \`git fetch\`, move any new commits to a new branch from ${same.base.ref}, and run the same command there.`
      : "Reopen it, then run the same command again.",
  );
}

async function describe(
  project: Project,
  { branch, feature }: Proposal,
  from: string,
  tip: string,
): Promise<{ title: string; text: string }> {
  const summary = await branchSummary(project, from, tip);
  const verified = featuresAt(requireRepository(project), tip, project).filter(
    ({ id, status }) => status === "passing" && summary.entries.some((entry) => !entry.isAdhoc && entry.id === id),
  );
  const subjectOf = (id: string): string | undefined =>
    tryGit(project.root, ["log", "-z", "--no-show-signature", "--format=%B", `${from}..${tip}`])
      ?.split("\0")
      .map((message) => message.split("\n"))
      .find((lines) => lines.includes(featureTrailer(id)))?.[0];
  const subjects = summary.entries.map(({ id, title, isAdhoc }) => (!isAdhoc && subjectOf(id)) || title);
  if (feature && !verified.some(({ id }) => id === feature.id)) {
    // With ai/ ignored, only the commit's trailer shows the pass.
    const subject = isStateIgnored(project) && subjectOf(feature.id);
    if (!subject) {
      throw new Failure(
        "unavailable",
        `No commit of ${branch} verifies ${feature.id}.`,
        "Commit the work together with ai/, or check out the branch that has it. If it is merged, nothing is left to do.",
      );
    }
    verified.push(feature);
    subjects.push(subject);
  }
  const closes = closingLines(verified.flatMap(({ tags }) => tags));
  return { title: titleOf(subjects), text: `${summaryMarkdown(summary)}\n${closes.join("\n")}` };
}
