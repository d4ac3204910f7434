import { requireAbleToCommit } from "../gate/commit/stage";
import { type Stop, stopFrom } from "../gate/verdict";
import { type Project, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { clip, count, someOf } from "../system/text";
import { changeList } from "../tasks/change-list";
import { record } from "../tasks/log";
import { readTaskHistory, updateTaskHistory } from "../tasks/task-history";
import { judge } from "./check";
import { tickAudited } from "./commit/plan-ticks";
import { commitState } from "./commit/state-commit";
import { type DoneOptions, done } from "./done";
import { handTicks } from "./hand-ticks";
import { type LoadedList, openList, unverifiedIds } from "./loaded-list";
import { surveyTree } from "./work-in-progress";

interface NotPassed {
  id: string;
  reason: string;
}

export interface UnverifiedResult {
  verified: string[];
  /** The gate refused these, and they are now `needs_review`. */
  fell: NotPassed[];
  /** The gate could not decide on these, and they are still unverified. */
  left: NotPassed[];
  /** Why no feature was judged by itself: one of the project's own checks did not pass. */
  checks?: Stop;
  commit: string | null;
  warnings: string[];
}

/**
 * `done --claimed`: runs the gate on every unverified feature, and on each whose boxes in a plan were all ticked by
 * hand. It can be resumed: each result is saved at once.
 */
export async function doneUnverified(session: Session, options: DoneOptions): Promise<UnverifiedResult> {
  const loaded = await openList(session);
  const { project, list } = loaded;
  const ticked = handTicks(project, list.features).flatMap(({ feature, awaitsAudit }) =>
    awaitsAudit ? feature.id : [],
  );
  const unjudged = list.features.flatMap(({ id, status }) =>
    status === "needs_review" && readTaskHistory(project, id).awaitsAudit ? id : [],
  );
  const ids = [...unverifiedIds(project, list.features), ...ticked, ...unjudged];
  const warnings = requireCleanTree(loaded, options);
  const result: UnverifiedResult = { verified: [], fell: [], left: [], commit: null, warnings };

  // The project's own checks run once. If they pass, the result is cached. If they fail, every feature is refused.
  const shared = ids.length > 0 ? (await judge(loaded, session, undefined, options)).verdict.stop : undefined;
  if (shared && shared.step !== "checks")
    throw new Failure("refused", shared.reasons.join(" "), shared.remedy, shared.code);
  result.checks = shared;
  let halted = shared;
  for (const [at, id] of ids.entries()) {
    if (!halted) session.progress(`[${at + 1}/${ids.length}] ${id}`);
    updateTaskHistory(project, id, () => ({ awaitsAudit: true }));
    const { stop, halts } = halted ? { stop: halted, halts: true } : await runGateOn(session, id);
    if (halts) halted = stop;
    const reason = clip(stop?.reasons.join(" ") ?? "", 600);
    if (!stop) result.verified.push(id);
    else if (stop.outcome === "unverified") result.left.push({ id, reason: `${reason} ${stop.remedy}` });
    else {
      if (!shared) updateTaskHistory(project, id, () => ({ awaitsAudit: undefined }));
      result.fell.push(markRefused(session, project, id, reason));
    }
  }
  const plans = tickAudited(project, result.verified, session.progress);
  if (options.commit)
    result.commit = (await commitState(project, "check the unverified features", options.message, plans)) ?? null;
  return result;
}

/** Returns a warning if there are untracked files. */
function requireCleanTree({ project, claims }: LoadedList, options: DoneOptions): string[] {
  if (options.id !== undefined)
    throw new Failure("invalid", "Give a feature id or --claimed, not both.", "Leave one out.");
  if (options.commit) requireAbleToCommit(project);
  const [claim] = claims.inThisTree();
  if (claim)
    throw new Failure(
      "refused",
      `This tree holds a claim on ${claim.feature}.`,
      "Finish that feature, or run `foreman release`.",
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
    ? [
        `${count(untracked.length, "untracked file")} took part in the checks, but will not be committed: ${someOf(untracked)}.`,
      ]
    : [];
}

/** `halts`: no reviewer can be reached, so the other features are not tried. */
async function runGateOn(session: Session, id: string): Promise<{ stop?: Stop; halts?: boolean }> {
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

function markRefused({ isImplementer }: Session, project: Project, id: string, reason: string): NotPassed {
  withProjectLock(project, () => {
    changeList(
      project,
      (editor) => {
        editor.note(id, `Was marked passing, but did not pass the gate: ${reason}`);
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
