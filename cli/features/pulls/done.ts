import { type Project, projectAt, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { type Code, Failure } from "../../system/errors";
import { currentBranch, resolveCommit, tryGit } from "../../system/git";
import { oneLine, plain } from "../../system/text";
import { branchName, withoutRoundSuffix } from "../../tasks/branches";
import { type Feature, requireFeature } from "../../tasks/feature";
import { awaitingMerge, lastPassOn } from "../../tasks/unmerged";
import { readWorktreeState } from "../../tasks/worktree-state";
import { type AdhocOptions, type AdhocResult, doneAdhoc } from "../adhoc/adhoc";
import { doneOrAttach } from "../attach";
import { isTrunk } from "../branches/trunk";
import type { DoneOptions } from "../done";
import { type LoadedList, openList } from "../loaded-list";
import type { Finished } from "../routed";
import { neverTheTrunk, openPullRequest, type Proposal, type PullRequest } from "./pull-request";

// `done --pr`. The gate and the commit come first and need no GitHub, so a failure after them is part of the result.

export type Proposed = { pullRequest: PullRequest } | { pullRequest: null; error: string; code: Code; remedy: string };

/** `proposed` is set if the work has passed, now or earlier. */
export type WithProposal<T> = T & { proposed?: Proposed };

export async function doneAndPropose(session: Session, options: DoneOptions): Promise<WithProposal<Finished>> {
  if (session.isImplementer) return doneOrAttach(session, options);
  const loaded = await openList(session);
  const { project, list, claims } = loaded;
  const id = options.id ?? claims.mine()?.feature ?? lastPassed(loaded)?.id;
  const feature = id === undefined ? undefined : requireFeature(list.features, id);
  const elsewhere = feature && awaitingMerge(project, [feature]).get(feature.id);
  if (elsewhere && resolveCommit(project.root, `refs/heads/${elsewhere}`) && claims.mine()?.feature !== id)
    return { kind: "already", feature, proposed: await propose(session, project, { branch: elsewhere, feature }) };

  const canMove = feature !== undefined && claims.mine()?.feature === feature.id;
  const branch = requireOwnBranch(project, canMove ? "foreman next --branch" : "git switch -c NAME");
  const result = await doneOrAttach(session, { ...options, id });
  if (result.kind !== "passed" && result.kind !== "already") return result;
  return { ...result, proposed: await propose(session, project, { branch, feature: result.feature }) };
}

export async function doneAdhocAndPropose(
  session: Session,
  options: AdhocOptions & { message: string },
): Promise<WithProposal<AdhocResult>> {
  const project = session.findProject() ?? projectAt(requireRepository(projectAt(session.cwd)).top);
  const branch = requireOwnBranch(project, "git switch -c NAME");
  const result = await doneAdhoc(session, options);
  const isRepeat = result.verdict.stop?.code === "no-work" && hasAdhocCommit(project, options.message);
  if (!result.commit && !isRepeat) return result;
  const verdict = { ...result.verdict, stop: undefined };
  return { ...result, verdict, proposed: await propose(session, project, { branch }) };
}

/** A pass ends the claim, but the same command has to work a second time. */
function lastPassed({ project, list }: LoadedList): Feature | undefined {
  const here = currentBranch(requireRepository(project)) ?? "";
  const passing = list.features.filter(({ status }) => status === "passing");
  const last = lastPassOn(project, here);
  return (
    passing.find(({ id }) => branchName(project, id) === withoutRoundSuffix(here)) ??
    passing.find(({ id }) => id === last)
  );
}

/** Whether the gate has already committed a change with this subject on this branch. */
function hasAdhocCommit({ root }: Project, message: string): boolean {
  const format = "--format=%s%n%(trailers:key=Foreman-Gate,unfold)";
  const log = tryGit(root, ["log", "-z", "-50", "--first-parent", "--no-show-signature", format]) ?? "";
  const subject = oneLine(
    plain(message)
      .trim()
      .split(/\n\s*\n/)[0] ?? "",
  );
  return log.split("\0").some((entry) => {
    const [first = "", gate] = entry.split("\n");
    return Boolean(gate) && oneLine(first).includes(subject);
  });
}

/** Asked before the gate runs, so that nothing is committed where it could not be proposed. */
function requireOwnBranch(project: Project, howToLeave: string): string {
  const branch = currentBranch(requireRepository(project));
  const remedy = `Move the work to a branch of its own with \`${howToLeave}\`, then run the same command again.`;
  if (readWorktreeState(project).route) {
    throw new Failure(
      "invalid",
      "This tree was set up by --worktree or --remote, so `done` lands the work itself.",
      "Leave out --pr. For pull requests, run `foreman next --branch` in a `git worktree` of your own.",
    );
  }
  if (branch === undefined) throw new Failure("invalid", "HEAD is on no branch that could be pushed.", remedy);
  if (isTrunk(project, branch)) throw neverTheTrunk(branch, remedy);
  return branch;
}

async function propose(session: Session, project: Project, proposal: Proposal): Promise<Proposed> {
  session.progress(`Pushing ${proposal.branch} for its pull request`);
  try {
    return { pullRequest: await openPullRequest(project, proposal) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { pullRequest: null, error: error.message, code: "unavailable", remedy: error.remedy };
  }
}
