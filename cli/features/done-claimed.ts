import { requireAbleToCommit } from "../gate/commit/stage";
import { type Stop, stopFrom } from "../gate/verdict";
import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { clip, count, someOf } from "../system/text";
import { changeList } from "../tasks/change-list";
import { record } from "../tasks/log";
import { Receipts } from "../tasks/receipts";
import { judge } from "./check";
import { commitState } from "./commit/state-commit";
import { type DoneOptions, done } from "./done";
import { surveyTree } from "./work-in-progress";
import { openWorkspace, type Workspace } from "./workspace";

interface Unproven {
  id: string;
  reason: string;
}

export interface ClaimedResult {
  verified: string[];
  /** Now `needs_review`. */
  fell: Unproven[];
  /** Could not be verified, and are still only claimed. */
  left: Unproven[];
  commit: string | null;
  warnings: string[];
}

/** Puts every claimed feature through the gate as the code stands. Each is recorded as it ends, so it can be resumed. */
export async function doneClaimed(session: Session, options: DoneOptions): Promise<ClaimedResult> {
  const workspace = await openWorkspace(session);
  const { project, list, config } = workspace;
  const receipts = new Receipts(project);
  const ids = list.features
    .filter((feature) => feature.status === "passing" && !receipts.isVerified(feature, config.tier))
    .map(({ id }) => id);
  const warnings = requireSettledTree(workspace, options);
  const result: ClaimedResult = { verified: [], fell: [], left: [], commit: null, warnings };

  // The project's own checks are the same for all, so they run once: kept if green, and everyone's refusal if red.
  const shared = ids.length > 0 ? (await judge(workspace, session, undefined, options)).verdict.stop : undefined;
  if (shared && shared.step !== "checks")
    throw new Failure("refused", shared.reasons.join(" "), shared.remedy, shared.code);
  let halted = shared;
  for (const [at, id] of ids.entries()) {
    if (!halted) session.progress(`[${at + 1}/${ids.length}] ${id}`);
    const { stop, halts } = halted ? { stop: halted, halts: true } : await tryOne(session, id);
    if (halts) halted = stop;
    const reason = clip(stop?.reasons.join(" ") ?? "", 600);
    if (!stop) result.verified.push(id);
    else if (stop.outcome === "unverified") result.left.push({ id, reason: `${reason} ${stop.remedy}` });
    else result.fell.push(demote(session, project, id, reason));
  }
  if (options.commit)
    result.commit = (await commitState(project, "check the unverified features", options.message)) ?? null;
  return result;
}

function requireSettledTree({ project, claims }: Workspace, options: DoneOptions): string[] {
  if (options.id !== undefined) throw new Failure("invalid", "--claimed takes no id.", "Give one or the other.");
  if (options.commit) requireAbleToCommit(project);
  const [claim] = claims.inThisTree();
  if (claim)
    throw new Failure(
      "refused",
      `This tree holds a claim on ${claim.feature}.`,
      "Finish it, or run `foreman release`.",
    );
  const { modified, untracked } = surveyTree(project);
  if (modified.length > 0) {
    throw new Failure(
      "refused",
      `The receipts would be for code that is not committed: ${someOf(modified)}.`,
      "Commit or stash those changes first.",
    );
  }
  return untracked.length > 0
    ? [`${count(untracked.length, "untracked file")} took part but will not be committed: ${someOf(untracked)}.`]
    : [];
}

/** `halts`: no reviewer can be reached, so there is no use in trying the rest. */
async function tryOne(session: Session, id: string): Promise<{ stop?: Stop; halts?: boolean }> {
  try {
    const result = await done(session, { id, commit: false });
    if (result.kind !== "stopped") return {};
    const { stop, passedOver, reviews } = result.verdict;
    const unreachable =
      reviews.length === 0 && passedOver.length > 0 && passedOver.every(({ why }) => ["login", "limit"].includes(why));
    return { stop, halts: unreachable };
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === "unavailable") throw error;
    return { stop: stopFrom(error, "unverified") };
  }
}

function demote({ isImplementer }: Session, project: Project, id: string, reason: string): Unproven {
  withProjectLock(project, () => {
    changeList(
      project,
      (editor) => {
        editor.note(id, `Was claimed, but did not pass the gate: ${reason}`);
        editor.set(id, { status: "needs_review" });
      },
      { isImplementer },
    );
    record(project, "VERIFY", {
      feature: id,
      status: "needs_review",
      action: "needs_review",
      reason,
      summary: `${id} needs review`,
    });
  });
  return { id, reason };
}
