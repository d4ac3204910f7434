import { commitState } from "../../features/commit/state-commit";
import { surveyTree } from "../../features/gate-input/work";
import { next } from "../../features/next";
import { loadWorkspace } from "../../features/workspace";
import { park } from "../../features/worktrees/park";
import type { UsersDecision } from "../../features/worktrees/users-edits";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { shellWord, someOf } from "../../system/text";
import { requireFeature } from "../../tasks/feature";
import { readList } from "../../tasks/read-list";
import { readWorktreeState } from "../../tasks/worktree-state";
import { attemptTask } from "../attempts";
import { mustStop, type RunContext } from "../run";
import { FeatureRunner, type Workplace } from "./feature";
import { HeadWatch } from "./head-watch";
import { tryChecks, tryCommit } from "./preflight";

/** Whether an earlier run left a feature unfinished in the user's own tree. */
export function isUnfinishedInPlace(home: Project): boolean {
  return readWorktreeState(home).work?.byLoop === true;
}

export async function tryInPlace(home: Project, session: Session): Promise<void> {
  await tryCommit(home);
  if (!isUnfinishedInPlace(home)) requireCleanTree(home);
  const { claims } = loadWorkspace(home, session);
  const other = claims.inThisTree().find((claim) => !claims.isMine(claim));
  if (other)
    throw new Failure(
      "unavailable",
      `This tree holds another's claim on ${other.feature}.`,
      "Have it finished or released first.",
    );
  if (!isUnfinishedInPlace(home)) await tryChecks(home, session, "On the untouched tree");
}

export function requireCleanTree(home: Project): void {
  const { modified, untracked } = surveyTree(home);
  if (modified.length + untracked.length === 0) return;
  throw new Failure(
    "unavailable",
    `The tree has uncommitted changes of yours: ${someOf([...modified, ...untracked])}.`,
    "Commit, stash or ignore them first. A run in your own tree would take them for its own.",
  );
}

/** One worker, in the user's own tree. `onlyUnfinished`: it ends with the feature that an earlier run left there. */
export async function workInPlace(run: RunContext, session: Session, onlyUnfinished: boolean): Promise<void> {
  const { home: project, emit, queue } = run;
  const watch = new HeadWatch(project);
  try {
    if (isUnfinishedInPlace(project)) takeUpUnfinished(run, session, watch);
    while (!mustStop(run) && queue.hasRoom() && (!onlyUnfinished || isUnfinishedInPlace(project))) {
      if (!isUnfinishedInPlace(project)) {
        requireCleanTree(project);
        await commitState(project, "chore(foreman): update the feature list");
        watch.begin();
      }
      const claimedTask = await next(session, { id: queue.only, byLoop: true });
      if (claimedTask.kind !== "claimed") return;
      const feature = claimedTask.feature.id;
      queue.begin(feature);
      emit({ type: "claimed", worker: 1, feature, description: claimedTask.feature.description });
      const context = { worker: 1, session, project, feature };
      const place: Workplace = {
        followUser: async () => followUser(project, feature, watch),
        land: async (commit) => ({ commit }),
      };
      const ending = await attemptTask(run, context, new FeatureRunner(run, context, claimedTask, place));
      if (ending) queue.end(1, ending);
      else if (isUnfinishedInPlace(project)) return;
    }
  } finally {
    watch.end();
  }
}

/** Only `deprecate` needs handling here: the user's `block` and `fail` are treated like the implementer's. */
function followUser(project: Project, id: string, watch: HeadWatch): UsersDecision | undefined {
  watch.requireUnmoved();
  const { status } = requireFeature(readList(project).features, id);
  return status === "deprecated" ? { kind: "closed", status, parked: park(project, id) } : undefined;
}

function takeUpUnfinished({ home, emit, queue }: RunContext, session: Session, watch: HeadWatch): void {
  watch.resume();
  const held = loadWorkspace(home, session).claims.mine()?.feature;
  if (held !== undefined && held !== (queue.only ?? held))
    throw new Failure(
      "unavailable",
      `An earlier run left ${held} unfinished in this tree.`,
      `Finish it first: \`foreman run ${shellWord(held)}\`.`,
    );
  // A feature that was closed, or a run that was killed while giving one up, leaves work that no claim covers.
  const closed = held === undefined ? readWorktreeState(home).work?.released?.feature : undefined;
  const parked = closed && park(home, closed);
  if (parked) emit({ type: "warning", message: `What the last run left of ${closed} is parked on ${parked}.` });
}
