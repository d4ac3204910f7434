import { hasReviewer } from "../gate/stand-ins";
import { settingsOf, termsOf } from "../gate/terms";
import { type TestPlace, whereTestsGo } from "../gate/test-places";
import type { CheckCommands } from "../project/capabilities";
import { withProjectLock, worksOutsideGit } from "../project/project";
import type { Session } from "../project/session";
import type { TddMode, Tier } from "../project/tiers";
import { implementerVendors } from "../providers/agent";
import { Failure } from "../system/errors";
import { shellWord } from "../system/text";
import { writeClaimToBacklog } from "../tasks/change-list";
import { type Feature, isFinished, isOpen, requireFeature, tierOf } from "../tasks/feature";
import { keepLastGood } from "../tasks/formats/feature-list/last-good";
import { type GraphProblem, graphProblems } from "../tasks/graph";
import type { Order, Waiting } from "../tasks/order";
import { Receipts } from "../tasks/receipts";
import { type Stats, statsOf } from "../tasks/stats";
import { readTaskHistory, type TaskHistory, updateTaskHistory } from "../tasks/task-history";
import { readWorktreeState } from "../tasks/worktree-state";
import { requireOutsideSandbox } from "./admit";
import { type LoadedList, loadList, openList, openProject, orderOf } from "./loaded-list";
import { tierWarnings } from "./tier-warnings";
import { beginWork, type Survey, surveyTree, suspendWork, turnTo } from "./work-in-progress";

export interface ClaimedTask {
  kind: "claimed";
  feature: Feature;
  tier: Tier;
  resumed: boolean;
  dryRun?: boolean;
  /** The feature that the caller held before, and gave up for this one. */
  gaveUp: string | undefined;
  goal: string;
  checks: CheckCommands;
  tdd: TddMode;
  tests: TestPlace | undefined;
  lastRefusal: TaskHistory["lastRefusal"];
  /** From the feedback log, oldest first. */
  corrections: string[];
  /** What was in the tree already when the claim was made. */
  changes: { modified: string[]; untracked: string[]; carriedOver: boolean };
  /** Other features that are in progress in this tree. */
  sharedWith: string[];
  /** Why its tier cannot be met here. */
  tierWarnings: string[];
  branch?: OnBranch;
}

export interface OnBranch {
  name: string;
  trunk: string;
  /** Uncommitted edits of the list were moved to this branch. */
  takesListEdits: boolean;
}

export type NextResult = (
  | ClaimedTask
  | { kind: "complete"; warning?: string }
  | { kind: "waiting"; waiting: Waiting[] }
) & {
  root: string;
  stats: Stats;
  problems: GraphProblem[];
};

export interface NextOptions {
  id?: string;
  /** Says what would be claimed, and claims nothing. */
  dryRun?: boolean;
  /** Runs the checks on the tree first. */
  check?: boolean;
  /** More features that are not available, each with its holder. */
  taken?: () => ReadonlyMap<string, string>;
  /** For a dry run: use this order, and not the one from this tree's list. */
  order?: Order;
  /** The caller is the unattended loop. */
  byLoop?: boolean;
}

/** Resumes the caller's claim, or else claims the best feature that can be worked on. */
export async function next(session: Session, options: NextOptions): Promise<NextResult> {
  const { id, dryRun, check, taken } = options;
  const project = await openProject(session);
  requireOutsideSandbox(session, project);
  if (check) await reportChecks(session);
  const survey = worksOutsideGit(project) ? undefined : surveyTree(project);
  const corrections = await session.corrections(project.root);
  const rows = project.format === "json" ? undefined : await import("./open-rows");
  return withProjectLock(project, () => {
    const loaded = loadList(project, session);
    const { list, claims } = loaded;
    const receipts = new Receipts(project);
    const common = {
      root: project.root,
      stats: statsOf(list.features, receipts),
      problems: graphProblems(list.features),
    };
    const order = options.order ?? orderOf(loaded, taken?.());
    const mine = claims.mine()?.feature;
    const held = order.features.find(
      (feature) => feature.id === mine && isOpen(feature) && !(feature.claimedBy && claims.taken().has(mine)),
    );

    if (session.isImplementer && (!held || (id ?? held.id) !== held.id)) {
      throw new Failure("refused", "The loop hands out the features.", "Finish your feature, then exit.");
    }
    const feature = id === undefined ? (held ?? order.best()) : requireUnfinished(order.features, id);
    if (!feature) {
      if (order.features.every(isFinished))
        return { ...common, kind: "complete", warning: rows?.openRowsWarning(project, list.features) };
      return { ...common, kind: "waiting", waiting: order.waiting() };
    }
    const obstacle = feature === held ? undefined : order.obstacle(feature);
    if (obstacle) return { ...common, kind: "waiting", waiting: [obstacle] };

    const claimedTask = { ...describeClaimedTask(loaded, feature, survey, held), corrections };
    if (dryRun) return { ...common, ...claimedTask, dryRun };
    claimedTask.changes.carriedOver = claim(loaded, feature, survey, options.byLoop || session.isImplementer);
    receipts.deleteUnlessPassing(list.features);
    keepLastGood(project);
    return { ...common, ...claimedTask };
  });
}

function requireUnfinished(features: readonly Feature[], id: string): Feature {
  const feature = requireFeature(features, id);
  if (!isFinished(feature)) return feature;
  throw new Failure("refused", `${id} is ${feature.status}.`, `To work on it again: foreman reopen ${shellWord(id)}`);
}

async function reportChecks(session: Session): Promise<void> {
  const { judge } = await import("./check");
  const { stop } = (await judge(await openList(session), session, undefined, {})).verdict;
  session.progress(stop ? `Warning: ${stop.reasons.join(" ")}` : "The checks are green");
}

/** Returns whether an earlier claim left work in the tree. */
function claim(loaded: LoadedList, feature: Feature, survey: Survey | undefined, byLoop: boolean): boolean {
  const { session, project, config, claims } = loaded;
  const before = claims.mine()?.feature;
  writeClaimToBacklog(project, "claim", feature.id, session);
  if (before !== undefined && before !== feature.id && !claims.taken().has(before))
    writeClaimToBacklog(project, "release", before, session);
  updateTaskHistory(project, feature.id, (history) => {
    const terms = history.terms ?? termsOf(feature, settingsOf(loaded));
    const hadReviewer = history.terms !== undefined && !history.noReviewer;
    return {
      terms,
      noReviewer: hasReviewer(project, terms.reviewers) || hadReviewer ? undefined : true,
      implementers: [...new Set([...history.implementers, ...implementerVendors(config.agents, session.implementer)])],
    };
  });
  if (survey) {
    // If the previous claim was given up or has expired, suspend its work as `release` does.
    const { work, task } = readWorktreeState(project);
    const isOver = (id: string): boolean => id === before || !claims.inThisTree().some((each) => each.feature === id);
    if (work && !work.released && task?.key === project.prefix + task?.id && task.id !== feature.id && isOver(task.id))
      suspendWork(project, task.id, survey);
    turnTo(project, feature, claims.agent);
  }
  const carriedOver = survey !== undefined && beginWork(project, feature.id, survey, byLoop);
  claims.hold(feature.id);
  return carriedOver;
}

function describeClaimedTask(
  loaded: LoadedList,
  feature: Feature,
  survey: Survey | undefined,
  held: Feature | undefined,
): Omit<ClaimedTask, "corrections"> {
  const { project, config, list, claims } = loaded;
  const settings = settingsOf(loaded);
  const required = feature.testRequirements?.unit?.pattern ?? feature.testPattern;
  const resumed = feature === held;
  return {
    kind: "claimed",
    feature,
    tier: tierOf(feature, config.tier),
    resumed,
    gaveUp: resumed ? undefined : held?.id,
    goal: list.metadata.projectGoal,
    checks: settings.checks,
    tdd: settings.tdd,
    tests: required ? { pattern: required } : survey && whereTestsGo(project.root, feature.module),
    lastRefusal: readTaskHistory(project, feature.id).lastRefusal,
    changes: { modified: survey?.modified ?? [], untracked: survey?.untracked ?? [], carriedOver: false },
    tierWarnings: tierWarnings(project, feature.id, termsOf(feature, settings), true),
    sharedWith: claims
      .inThisTree()
      .filter((other) => !claims.isMine(other))
      .map((other) => other.feature),
  };
}
