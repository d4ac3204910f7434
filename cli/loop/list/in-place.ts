import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { commitState } from "../../features/commit/state-commit";
import { loadList } from "../../features/loaded-list";
import { next } from "../../features/next";
import { surveyTree } from "../../features/work-in-progress";
import { park } from "../../features/worktrees/park";
import { isAncestor } from "../../features/worktrees/target";
import type { UsersChange } from "../../features/worktrees/users-edits";
import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure, succeeds } from "../../system/errors";
import { currentBranch, resolveCommit } from "../../system/git";
import { readJson, writeJson } from "../../system/json";
import { startHeartbeat, writtenAfterHeartbeat } from "../../system/lock";
import { readReflog } from "../../system/reflog";
import { shellWord, someOf } from "../../system/text";
import { requireFeature } from "../../tasks/feature";
import { readList } from "../../tasks/read-list";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { attemptTask } from "../attempts";
import { mustStop, type RunContext } from "../run";
import { FeatureRunner, type Workplace } from "./feature";
import { preflightChecks, preflightCommit } from "./preflight";

/** Whether an earlier run left a feature unfinished in the user's own tree. */
export function isUnfinishedInPlace(home: Project): boolean {
  return readWorktreeState(home).work?.byLoop === true;
}

/** If the user has released or closed such a feature, and used the tree since, there is nothing for a run to finish. */
export function leaveReleasedWork(home: Project): void {
  if (!isUnfinishedInPlace(home) || !readWorktreeState(home).work?.released) return;
  const watch = new HeadWatch(home);
  // When this fails, it has already handed the work to the user.
  succeeds(() => watch.resume());
  watch.end();
}

export async function preflightInPlace(home: Project, session: Session): Promise<void> {
  await preflightCommit(home);
  if (!isUnfinishedInPlace(home)) requireCleanTree(home);
  const { claims } = loadList(home, session);
  const other = claims.inThisTree().find((claim) => !claims.isMine(claim));
  if (other)
    throw new Failure(
      "unavailable",
      `This tree holds another agent's claim on ${other.feature}.`,
      "Finish or release that feature first.",
    );
  if (!isUnfinishedInPlace(home)) await preflightChecks(home, session, "On the untouched tree");
}

export function requireCleanTree(home: Project): void {
  const { modified, untracked } = surveyTree(home);
  if (modified.length + untracked.length === 0) return;
  throw new Failure(
    "unavailable",
    `The tree has uncommitted changes of yours: ${someOf([...modified, ...untracked])}.`,
    "First commit or stash them, or add them to .gitignore. A run in your own tree would treat them as its own work.",
  );
}

/** One worker, in the user's own tree. `onlyUnfinished`: it ends with the feature that an earlier run left there. */
export async function workInPlace(run: RunContext, session: Session, onlyUnfinished: boolean): Promise<void> {
  const { home: project, emit, queue } = run;
  const watch = new HeadWatch(project);
  try {
    if (isUnfinishedInPlace(project)) resumeUnfinished(run, session, watch);
    while (!mustStop(run) && queue.hasRoom() && (!onlyUnfinished || isUnfinishedInPlace(project))) {
      if (!isUnfinishedInPlace(project)) {
        requireCleanTree(project);
        await commitState(project);
        watch.begin();
      }
      const claimedTask = await next(session, { id: queue.only, byLoop: true });
      if (claimedTask.kind !== "claimed") return;
      const feature = claimedTask.feature.id;
      queue.begin(feature);
      emit({ type: "claimed", worker: 1, feature, description: claimedTask.feature.description });
      const context = { worker: 1, session, project, feature };
      const place: Workplace = {
        applyUsersChanges: async () => applyUsersChanges(project, feature, watch),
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
function applyUsersChanges(project: Project, id: string, watch: HeadWatch): UsersChange | undefined {
  watch.requireUnmoved();
  const { status } = requireFeature(readList(project).features, id);
  return status === "deprecated" ? { kind: "closed", status, parked: park(project, id) } : undefined;
}

function resumeUnfinished({ home, emit, queue }: RunContext, session: Session, watch: HeadWatch): void {
  watch.resume();
  const held = loadList(home, session).claims.mine()?.feature;
  if (held !== undefined && held !== (queue.only ?? held))
    throw new Failure(
      "unavailable",
      `An earlier run left ${held} unfinished in this tree.`,
      `Finish it first: \`foreman run ${shellWord(held)}\`.`,
    );
  // A feature that was closed, or a run that was killed while giving one up, leaves work with no claim.
  const closed = held === undefined ? readWorktreeState(home).work?.released?.feature : undefined;
  const parked = closed && park(home, closed);
  if (parked) emit({ type: "warning", message: `What the last run left of ${closed} is parked on ${parked}.` });
}

const positionSchema = z.object({
  version: z.literal(1),
  branch: z.optional(z.string()),
  head: z.optional(z.string()),
});
type Position = z.infer<typeof positionSchema>;

/** Stops a run in the user's own tree as soon as somebody else has used that tree, and leaves the work to them. */
class HeadWatch {
  private readonly file: string;
  private expected: Position | undefined;
  private stopHeartbeat = (): void => {};

  constructor(private readonly project: Project) {
    this.file = path.join(project.local, "in-place.json");
  }

  /** Before a feature is claimed. */
  begin(): void {
    if (this.expected && this.expected.branch !== this.position().branch) this.stop("The branch has changed");
    this.watch(this.position());
  }

  /** Before work that an earlier run left is resumed. */
  resume(): void {
    const { top } = requireRepository(this.project);
    const isNewer = writtenAfterHeartbeat(this.file);
    this.expected = readJson(this.file, positionSchema) ?? this.positionOfOldRun();
    this.requireUnmoved();
    const { modified, untracked } = surveyTree(this.project);
    const edited = [...modified, ...untracked].filter((file) => isNewer(path.join(top, file)));
    if (edited.length > 0) this.stop(`Files were written since the last run ended (${someOf(edited)})`);
    this.watch(this.expected);
  }

  requireUnmoved(): void {
    const { branch, head } = this.position();
    if (branch !== this.expected?.branch) this.stop(`The branch is now ${branch ?? "a detached HEAD"}`);
    if (head !== this.expected?.head) this.stop(`HEAD has moved to ${head?.slice(0, 7)}`);
  }

  end(): void {
    this.stopHeartbeat();
    if (!readWorktreeState(this.project).work?.byLoop) fs.rmSync(this.file, { force: true });
  }

  private watch(position: Position): void {
    this.expected = position;
    writeJson(this.file, position);
    this.stopHeartbeat();
    this.stopHeartbeat = startHeartbeat(this.file);
  }

  private position(): Position {
    const { project } = this;
    return { version: 1, branch: currentBranch(requireRepository(project)), head: resolveCommit(project.root) };
  }

  /** 0.10.8 recorded no position, and let an implementer commit. Such commits stay on the branch. */
  private positionOfOldRun(): Position {
    const { origin, since = "" } = readWorktreeState(this.project).work ?? {};
    const switched = readReflog(this.project.root, "HEAD").some(
      ({ message, time }) => message.startsWith("checkout: ") && time >= Math.floor(Date.parse(since) / 1000),
    );
    if (switched || (origin && !isAncestor(this.project, origin, "HEAD"))) this.stop("HEAD has moved");
    return this.position();
  }

  private stop(what: string): never {
    updateWorktreeState(this.project, ({ work }) => ({ work: work && { ...work, byLoop: undefined } }));
    throw new Failure(
      "unavailable",
      `${what}, and this run did not do that. The run has stopped, and has left the tree as it is.`,
      "What is uncommitted here is now yours. Finish the feature with `foreman done`, or remove its files and run `foreman release`. Then run again.",
    );
  }
}
