import { type Feature, isFinished, requireFeature } from "../backlog/feature";
import { readLedger, type Target } from "../backlog/ledger";
import { Order } from "../backlog/order";
import { isolateResults } from "../gate/results";
import { publishState } from "../operations/landing/publish";
import { checkedOutAtHome, targetOf, tipOf } from "../operations/landing/target";
import { commitState } from "../operations/record/state-commit";
import { featuresAt } from "../operations/submission/list-guard";
import { type Caller, loadWorkspace, openWorkspace } from "../operations/workspace";
import { type Project, requireMergeable, requireProject, requireRepository } from "../project/project";
import { Failure } from "../system/errors";
import { currentBranch, tryGit } from "../system/git";
import { someOf } from "../system/text";
import type { Emit, RunOptions, Summary } from "./events";
import { holdTree, preflight } from "./preflight";
import { restoreAfterCrash } from "./protect";
import { Queue } from "./queue";
import { openShift, requireNoLoopAbove, reviewersOf } from "./shift";
import { workAlone } from "./solo";
import { summaryOf } from "./summary";
import { Workers } from "./workers";

/** Builds features unattended, until all that was asked for is verified, nothing can be handed out, or a cap is met. */
export async function run(given: Caller, options: RunOptions, emit: Emit): Promise<Summary> {
  requireNoLoopAbove();
  const caller = { ...given, progress: (message: string) => emit({ type: "progress", message }) };
  const project = requireProject(caller.cwd);
  const letGo = await holdTree(project);
  try {
    const undone = options.dryRun ? [] : restoreAfterCrash(project);
    if (undone.length > 0)
      emit({ type: "warning", message: `Put back as before the turn that the last run died in: ${someOf(undone)}.` });
    const summary = await runHeld(caller, options, emit);
    emit({ type: "summary", ...summary });
    return summary;
  } finally {
    letGo();
  }
}

async function runHeld(caller: Caller, options: RunOptions, emit: Emit): Promise<Summary> {
  const workspace = await openWorkspace(caller);
  const { project: home, config, list } = workspace;
  const shift = openShift(home, config, options, emit);
  const { implementer } = shift;
  const queue = new Queue(shift, options.id);
  const wanted = (features: readonly Feature[]): Feature[] =>
    (options.id === undefined ? features : [requireFeature(features, options.id)]).filter(
      (feature) => !isFinished(feature),
    );
  const asked = wanted(list.features);
  const workers = options.parallel ?? 1;
  const inWorktrees = workers > 1 || options.remote !== undefined || options.branch !== undefined;
  if (inWorktrees) requireMergeable(home);
  const branch = options.branch ?? currentBranch(requireRepository(home)) ?? "HEAD";
  const landsOn = options.remote ? `${options.remote}/${branch}` : branch;
  emit({
    type: "start",
    implementer: implementer.name,
    reviewers: reviewersOf(shift).map(({ name }) => name),
    workers,
    features: asked.length,
    target: landsOn,
    caps: shift.budget.caps,
  });
  if (config.branch && options.branch === undefined) {
    const message = `The branch setting is for \`next\`: this run lands on ${landsOn}. For another branch, give --branch NAME.`;
    emit({ type: "warning", message });
  }

  // The gate is to record who really did the work, and to reuse no result that the implementer could have left.
  process.env.FOREMAN_IMPLEMENTER = implementer.name;
  isolateResults();
  let [target, error]: [Target?, Failure?] = [];
  try {
    if (asked.length > 0 || options.remote) await preflight(shift, caller, workspace, asked);
    if (!options.dryRun && !readLedger(home).work?.byLoop)
      await commitState(home, "chore(foreman): update the feature list");
    target = inWorktrees ? await prepareTarget(home, options) : undefined;
    if (!options.dryRun && (asked.length > 0 || target)) {
      await (target ? new Workers(shift, queue, target).run(workers) : workAlone(shift, queue, caller));
    }
  } catch (thrown) {
    if (!(thrown instanceof Failure) || (thrown.kind === "invalid" && shift.budget.spent.calls === 0)) throw thrown;
    error = thrown;
  }

  const features = error || options.dryRun ? list.features : await featuresAtEnd(caller, home, target);
  const verified = new Set(queue.endings.filter(({ outcome }) => outcome === "verified").map(({ feature }) => feature));
  const remaining = wanted(features).filter(({ id }) => !verified.has(id));
  const ids = new Set(remaining.map(({ id }) => id));
  const waiting = new Order(features, workspace.claims.taken()).waiting().filter(({ id }) => ids.has(id));
  return summaryOf(shift, queue, options, { error, remaining: remaining.length, waiting });
}

async function prepareTarget(home: Project, options: RunOptions): Promise<Target> {
  if (readLedger(home).work?.byLoop) {
    throw new Failure(
      "unavailable",
      "An earlier run left a feature unfinished in this tree.",
      "Finish it first with plain `foreman run --max-features 1`.",
    );
  }
  const target = targetOf(home, options);
  await (options.dryRun ? tipOf(home, target) : publishState(home, target));
  return target;
}

/** With a remote, the user's tree catches up with what has landed there, if it can do so by itself. */
async function featuresAtEnd(caller: Caller, home: Project, target: Target | undefined): Promise<Feature[]> {
  if (!target) return loadWorkspace(home, caller).list.features;
  const tip = await tipOf(home, target);
  if (target.remote && checkedOutAtHome(target)) tryGit(home.root, ["merge", "--quiet", "--ff-only", tip]);
  return featuresAt(requireRepository(home), tip, home);
}
