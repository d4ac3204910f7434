import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { currentBranch, git, headOf, resolveCommit, tryGit } from "../../system/git";
import { someOf } from "../../system/text";
import { type Branch, branchName, featureBranches, firstRound } from "../../tasks/branches";
import { isOpen } from "../../tasks/feature";
import { readWorktreeState } from "../../tasks/worktree-state";
import { adoptBranch, pendingFiles, surveyTree } from "../gate-input/work";
import { type NextOptions, type NextResult, next, type OnBranch } from "../next";
import { openWorkspace, type Workspace } from "../workspace";
import { orderFrom, statusOn } from "./outlook";
import { reportBrokenSwitch, switchTo } from "./switch";
import { recordTrunk, type Trunk, trunkOf } from "./trunk";

interface Destination {
  name: string;
  commit: string;
}

/** `next`, on the feature's own branch. The feature is chosen first, so the tree stays as it is when there is none. */
export async function nextOnBranch(session: Session, options: NextOptions): Promise<NextResult> {
  const workspace = await openWorkspace(session);
  const { project, list, claims } = workspace;
  reportBrokenSwitch(project);
  const trunk = requireTrunk(workspace);
  const here = currentBranch(requireRepository(project));
  const listIsEdited = git(project.root, ["status", "--porcelain", "--", project.list.name]) !== "";
  const on = (name: string, result: NextResult): NextResult => {
    const branch: OnBranch = { name, trunk: trunk.name, takesListEdits: listIsEdited && name !== here };
    return result.kind === "claimed" ? { ...result, branch } : result;
  };

  const ownFeature = list.features.find(
    (feature) => isOpen(feature) && here && firstRound(here) === branchName(project, feature.id),
  );
  const isBack = ownFeature && ownFeature.id === (options.id ?? claims.mine()?.feature);
  const order = isBack ? undefined : orderFrom(workspace, trunk);
  const chosen = await next(session, { id: options.id, dryRun: true, order });
  if (chosen.kind !== "claimed") return chosen;
  const { id } = chosen.feature;
  const head = headOf(project.root);
  // Work that was begun on the trunk moves to its branch as it stands.
  const start = chosen.resumed && here === trunk.name ? head : trunk.tip;
  const { name, commit } =
    here && id === ownFeature?.id ? { name: here, commit: head } : destinationOf(project, id, start);
  const leavesWork = name !== here && (commit !== head || here !== trunk.name);
  if (name !== here) requireTreeToItself(workspace);
  if (leavesWork) requireNothingPending(project, here);
  if (options.dryRun) return on(name, chosen);

  if (name !== here) await switchTo(workspace, name, commit);
  recordTrunk(project, name, trunk);
  if (leavesWork || !readWorktreeState(project).work) adoptBranch(project, trunk.tip);
  return on(name, await next(session, { ...options, id }));
}

function requireTrunk(workspace: Workspace): Trunk {
  const trunk = trunkOf(workspace);
  if (trunk) return trunk;
  throw new Failure(
    "unavailable",
    "There is no branch with a commit for the feature's branch to start from.",
    "Check out the main branch and commit ai/ there, or work here with --no-branch.",
  );
}

/** The feature's unfinished branch, here or on a remote, and otherwise a new one. */
function destinationOf(project: Project, id: string, start: string): Destination {
  const branches = featureBranches(project);
  const isSpent = (branch: Branch): boolean => statusOn(project, branch, id) === "passing";
  for (let round = 1; ; round++) {
    const name = branchName(project, id, round);
    const existing = branches.filter((branch) => branch.name === name);
    if (existing.some(isSpent)) continue;
    const tip = existing[0] && resolveCommit(project.root, existing[0].ref);
    const hasWork = tip && tryGit(project.root, ["merge-base", "--is-ancestor", tip, start]) === undefined;
    return { name, commit: hasWork ? tip : start };
  }
}

function requireTreeToItself({ claims }: Workspace): void {
  const others = claims.inThisTree().filter((claim) => !claims.isMine(claim));
  if (others.length === 0) return;
  throw new Failure(
    "refused",
    `This tree also holds a claim on ${someOf(others.map(({ feature }) => feature))}, so its branch cannot be changed.`,
    "Give each agent its own `git worktree`, or release that claim.",
  );
}

function requireNothingPending(project: Project, here = "HEAD"): void {
  const pending = pendingFiles(readWorktreeState(project).work, surveyTree(project));
  if (pending.length === 0) return;
  throw new Failure(
    "refused",
    `${here} has uncommitted changes, which would follow you to another branch: ${someOf(pending, 3)}.`,
    "Commit or stash them, and run this again.",
  );
}
