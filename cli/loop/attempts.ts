import { commitState } from "../features/commit/state-commit";
import { move } from "../features/move";
import type { ClaimedTask } from "../features/next";
import { park } from "../features/worktrees/park";
import { type UsersDecision, whyLost } from "../features/worktrees/users-edits";
import { findBase } from "../gate/change/base";
import { Change } from "../gate/change/change";
import { takeSnapshot } from "../gate/change/snapshot";
import type { Stop } from "../gate/verdict";
import { requireRepository } from "../project/project";
import { stateFilter } from "../project/state";
import { brief, clip, oneLine, someOf } from "../system/text";
import { Claims } from "../tasks/claims";
import { isOpen, requireFeature } from "../tasks/feature";
import { readList } from "../tasks/read-list";
import { readTaskHistory } from "../tasks/task-history";
import { readWorktreeState, updateWorktreeState } from "../tasks/worktree-state";
import { briefFor, wordsOf } from "./brief";
import type { RunContext, WorkerContext } from "./context";
import type { Ending } from "./events";
import { judgeWork } from "./judging";
import { takeTurn } from "./turn";

/** "Could not verify" costs no attempt, but the implementer hears of it only so often before a person must. */
const FREE_TURNS = 2;

/** What differs between a worktree and the user's own tree. */
export interface Workplace {
  /** Finds out what the user has done to the feature meanwhile. Throws where the run must stop for it. */
  followUser(): Promise<UsersDecision | undefined>;
  /** Gets a verified commit onto the target. Returns why it came back, if it did; `undefined` if it cannot land. */
  deliver(commit: string): Promise<{ commit: string } | { stop: Stop } | undefined>;
}

/** Works on one feature until it is verified or given up. `undefined`: the run stopped first, or the user closed it. */
export async function workOn(
  run: RunContext,
  context: WorkerContext,
  claimedTask: ClaimedTask,
  place: Workplace,
): Promise<Ending | undefined> {
  const { emit, budget, implementer } = run;
  const { worker, feature, project, session } = context;
  let [attempt, freeTurns] = [1, FREE_TURNS];
  let [refusal, reason, refusedAs]: (string | undefined)[] = [];
  const step = (name: "implement" | "gate" | "land") => (message: string) =>
    emit({ type: "step", worker, feature, step: name, attempt, message });
  const followUser = async (): Promise<UsersDecision | undefined> => {
    const decision = await place.followUser();
    if (decision?.kind === "closed") {
      const kept = decision.parked ? ` The work so far is parked on ${decision.parked}.` : "";
      emit({ type: "warning", message: `${whyLost(feature, decision.status)}.${kept}` });
    }
    return decision;
  };

  for (;;) {
    updateWorktreeState(project, ({ work }) => ({ work: work && { ...work, byLoop: true } }));
    if ((await followUser())?.kind === "closed") return undefined;
    if (attempt > budget.caps.attempts)
      return giveUp(context, attempt - 1, "fail", `Attempt ${attempt - 1}, the last, was refused: ${reason}`);
    step("implement")(`${implementer.name} is working`);
    const current = () => requireFeature(readList(project).features, feature);
    const remarks = await takeTurn(run, context, briefFor({ ...claimedTask, feature: current() }, refusal), attempt);
    const decision = await followUser();
    if (decision?.kind === "closed") return undefined;
    if (!isOpen(current())) return giveUp(context, attempt, current().status === "blocked" ? "block" : "fail");
    new Claims(project, session.agent).hold(feature);
    if (!remarks) return undefined;
    if (decision) {
      [refusal, refusedAs] = [wordsOf(decision.stop), undefined];
      continue;
    }

    const { print, complaint } = lookAtWork(context, claimedTask, refusedAs);
    session.progress = step("gate");
    let judged = complaint ? { stop: complaint } : await judgeWork(run, context);
    if (judged && "commit" in judged) {
      session.progress = step("land");
      judged = await place.deliver(judged.commit);
    }
    if (!judged) return undefined;
    if ("commit" in judged)
      return { feature, outcome: "verified", attempts: attempt, commit: judged.commit, reason: null, parked: null };

    const { stop } = judged;
    emit({ type: "refused", worker, feature, attempt, reasons: [...remarks, ...stop.reasons] });
    // A turn that did nothing must not crowd out the refusal that it was meant to answer.
    const earlier: (string | undefined)[] = complaint && refusedAs ? [refusal?.split(EARLIER).at(-1)] : [];
    refusal = [[...remarks, wordsOf(stop)].join("\n"), ...earlier].join(EARLIER);
    reason = complaint && refusedAs ? reason : [...remarks, ...stop.reasons].join(" ");
    refusedAs = complaint ? refusedAs : print;
    if (stop.outcome === "refused") attempt++;
    else if (freeTurns-- === 0 || stop.code === "needs-approval")
      return giveUp(context, attempt, "block", `Could not verify: ${reason} ${stop.remedy}`);
    else refusedAs = undefined;
  }
}

const EARLIER = "\n\nBefore that:\n";

/** What can be said against a turn without troubling the gate. */
function lookAtWork(
  { project, feature }: WorkerContext,
  claimedTask: ClaimedTask,
  refusedAs: string | undefined,
): { print: string; complaint?: Stop } {
  const repository = requireRepository(project);
  const { work } = readWorktreeState(project);
  const complain = (code: Stop["code"], reason: string, remedy: string): Stop => ({
    code,
    outcome: "refused",
    step: "snapshot",
    reasons: [reason],
    remedy,
  });
  const [base, snapshot] = [findBase(repository, work), takeSnapshot(project, work)];
  const change = new Change(repository, base.tree, snapshot.tree, stateFilter(project));
  const print = `${change.tree} ${readTaskHistory(project, feature).explanation}`;
  // Only a feature that once passed can be right with no change at all.
  if (print === refusedAs || (change.isEmpty && claimedTask.feature.status !== "needs_review")) {
    return {
      print,
      complaint: complain(
        "no-work",
        "The attempt changed nothing.",
        "Change the code, or run `foreman block -r '<why>'`.",
      ),
    };
  }
  const marked = change.files.filter((file) =>
    change.addedLines(file).some(({ text }) => /^(<{7} HEAD|>{7} [0-9a-f]{7})/.test(text)),
  );
  if (marked.length === 0) return { print };
  return {
    print,
    complaint: complain(
      "merge-conflict",
      `Conflict markers are left in ${someOf(marked.map((file) => file.path))}.`,
      "Resolve them.",
    ),
  };
}

/** Parks the work, records why (unless the implementer has), and commits that. */
async function giveUp(
  { session, project, feature }: WorkerContext,
  attempts: number,
  how: "fail" | "block",
  why?: string,
): Promise<Ending> {
  const lastNote = requireFeature(readList(project).features, feature).notes.split("\n").at(-1) ?? "";
  const reason = brief(why ?? lastNote.replace(/^\[[\d-]+\] (Blocked: |Failed: )?/, ""), 600);
  const parked = park(project, feature);
  await move(session, { move: how, id: feature, reason: why && reason });
  const outcome = how === "fail" ? "failed" : "blocked";
  await commitState(project, clip(`chore(foreman): mark ${oneLine(feature).toLowerCase()} ${outcome}`, 100));
  return { feature, outcome, attempts, commit: null, reason, parked };
}
