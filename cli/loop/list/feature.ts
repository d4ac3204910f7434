import path from "node:path";
import { commitState } from "../../features/commit/state-commit";
import { type DoneResult, done } from "../../features/done";
import { move } from "../../features/move";
import type { ClaimedTask } from "../../features/next";
import { parseNote } from "../../features/notes";
import { park } from "../../features/worktrees/park";
import { describeLoss, type UsersChange } from "../../features/worktrees/users-edits";
import { findBase } from "../../gate/change/base";
import { Change } from "../../gate/change/change";
import { takeSnapshot } from "../../gate/change/snapshot";
import { type Stop, stopFrom } from "../../gate/verdict";
import { logFolder, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { Failure } from "../../system/errors";
import { oneLine, someOf } from "../../system/text";
import { Claims } from "../../tasks/claims";
import { type Feature, isOpen, requireFeature } from "../../tasks/feature";
import { joinCalls } from "../../tasks/model-calls";
import { readList } from "../../tasks/read-list";
import { readTaskHistory, type TaskHistory, updateTaskHistory } from "../../tasks/task-history";
import { readWorktreeState, updateWorktreeState } from "../../tasks/worktree-state";
import { type Attempt, type AttemptResult, retryWhileReviewersFail, type TaskRunner } from "../attempts";
import { featurePrompt } from "../prompt";
import { protectTurn } from "../protect/protect";
import type { RunContext, WorkerContext } from "../run";
import { takeTurn, type WorkArea } from "../turn";

/** A commit that has passed, or why there is none. `undefined`: the run must stop, or another worker took over. */
type Judgement = { commit: string } | { stop: Stop } | undefined;

/** What differs between a worktree and the user's own tree. */
export interface Workplace {
  /** Finds out what the user has done to the feature in the meantime. Throws if the run must stop because of it. */
  applyUsersChanges(): Promise<UsersChange | undefined>;
  /** Puts a verified commit on the target branch. `progress` shows the steps. */
  land(commit: string, progress: (message: string) => void): Promise<Judgement>;
}

/** Builds one feature of a list, for which the worker holds the claim. */
export class FeatureRunner implements TaskRunner {
  readonly freeTurns = 2;
  /** Identifies the work that the gate refused last, so that the same work is not judged twice. */
  private refusedWork: string | undefined;
  /** A pass deletes the history. This copy restores these parts of it if the commit then cannot land. */
  private remembered: Pick<TaskHistory, "implementers" | "calls"> = { implementers: [] };

  constructor(
    private readonly run: RunContext,
    private readonly context: WorkerContext,
    private readonly claimed: ClaimedTask,
    private readonly place: Workplace,
  ) {}

  async attempt(attempt: Attempt): Promise<AttemptResult> {
    const { implementer, refusal, report } = attempt;
    const { run, context } = this;
    const { project, session, feature: id } = context;
    updateWorktreeState(project, ({ work }) => ({ work: work && { ...work, byLoop: true } }));
    if ((await this.applyUsersChanges())?.kind === "closed") return { kind: "interrupted" };

    report("implement", `${implementer.name} is working`);
    const prompt = featurePrompt({ ...this.claimed, feature: this.feature() }, refusal);
    this.remember(implementer.vendor);
    const remarks = await takeTurn(run, context, prompt, attempt, this.workArea());
    this.remember(implementer.vendor);
    const usersChange = await this.applyUsersChanges();
    if (usersChange?.kind === "closed") return { kind: "interrupted" };
    if (!isOpen(this.feature())) return this.closeAsImplementerAsked();
    new Claims(project, session).hold(id);
    if (!remarks) return { kind: "interrupted" };
    if (usersChange) {
      this.refusedWork = undefined;
      return usersChange;
    }

    const { work, stop } = this.quickCheck();
    if (stop) {
      this.countRefusal();
      return { kind: "stopped", stop, remarks, keepsRefusal: this.refusedWork !== undefined };
    }
    let judged = await this.judge((message) => report("gate", message));
    if (judged && "commit" in judged)
      judged = await this.place.land(judged.commit, (message) => report("land", message));
    if (!judged) return { kind: "interrupted" };
    if ("commit" in judged) return { kind: "ended", outcome: "verified", commit: judged.commit };
    this.refusedWork = judged.stop.outcome === "refused" ? work : undefined;
    return { kind: "stopped", stop: judged.stop, remarks };
  }

  async giveUp(outcome: "failed" | "blocked", reason: string): Promise<{ parked: string | null } | undefined> {
    return (await this.applyUsersChanges())?.kind === "closed"
      ? undefined
      : { parked: await this.close(outcome, reason) };
  }

  /** Adds the vendor, and this run's calls so far, to the feature's history. */
  private remember(vendor: string): void {
    const { project, feature: id } = this.context;
    this.remembered = updateTaskHistory(project, id, ({ implementers, calls }) => ({
      implementers: [...new Set([...this.remembered.implementers, ...implementers, vendor])],
      calls: joinCalls(this.remembered.calls, calls, this.run.budget.callsFor(id)),
    }));
  }

  /** For a refusal that the gate did not give, so that the receipt counts every attempt. */
  private countRefusal(): void {
    updateTaskHistory(this.context.project, this.context.feature, ({ refusals }) => ({ refusals: refusals + 1 }));
  }

  /** The implementer has run `block` or `fail`, which wrote the reason in the feature's last note. */
  private async closeAsImplementerAsked(): Promise<AttemptResult> {
    const { status, notes } = this.feature();
    const outcome = status === "blocked" ? "blocked" : "failed";
    const reason = parseNote(notes.split("\n").at(-1) ?? "").text;
    return { kind: "ended", outcome, reason, parked: await this.close(outcome, undefined) };
  }

  /** Parks the work, sets the status and commits that. Returns the branch that holds the work. */
  private async close(outcome: "failed" | "blocked", reason: string | undefined): Promise<string | null> {
    const { session, project, feature: id } = this.context;
    const parked = park(project, id);
    await move(session, { move: outcome === "failed" ? "fail" : "block", id, reason });
    await commitState(project, `mark ${oneLine(id).toLowerCase()} ${outcome}`);
    return parked;
  }

  private async applyUsersChanges(): Promise<UsersChange | undefined> {
    const usersChange = await this.place.applyUsersChanges();
    if (usersChange?.kind === "closed") {
      const kept = usersChange.parked ? ` The work so far is parked on ${usersChange.parked}.` : "";
      this.run.emit({ type: "warning", message: `${describeLoss(this.context.feature, usersChange.status)}.${kept}` });
    }
    return usersChange;
  }

  /** Quick reasons to refuse a turn without running the gate. `work` identifies the files and the explanation. */
  private quickCheck(): { work: string; stop?: Stop } {
    const { project, feature: id } = this.context;
    const repository = requireRepository(project);
    const state = readWorktreeState(project);
    const [base, snapshot] = [findBase(repository, state.work), takeSnapshot(project, state.work)];
    const change = new Change(repository, base.tree, snapshot.tree, stateFilter(project));
    const work = `${change.tree} ${readTaskHistory(project, id).explanation}`;
    const refuse = (code: Stop["code"], reason: string, remedy: string): { work: string; stop: Stop } => ({
      work,
      stop: { outcome: "refused", step: "snapshot", code, reasons: [reason], remedy },
    });
    // Only a feature that has passed before can be right with no change at all.
    if (work === this.refusedWork || (change.isEmpty && this.claimed.feature.status !== "needs_review"))
      return refuse("no-work", "The attempt changed nothing.", "Change the code, or run `foreman block -r '<why>'`.");
    const conflicted = change.files
      .filter((file) => change.addedLines(file).some(({ text }) => /^(<{7} HEAD|>{7} [0-9a-f]{7})/.test(text)))
      .map((file) => file.path);
    if (conflicted.length === 0) return { work };
    return refuse("merge-conflict", `Conflict markers are left in ${someOf(conflicted)}.`, "Resolve them.");
  }

  private async judge(progress: (message: string) => void): Promise<Judgement> {
    const { session, project, feature: id } = this.context;
    const { explanation: explain } = readTaskHistory(project, id);
    const gate = (): Promise<DoneResult> =>
      done(session.with({ progress }), { id, commit: true, explain }).catch((error) => {
        if (!(error instanceof Failure) || error.kind === "unavailable") throw error;
        // The implementer has left something that the gate cannot read, which is a refusal like any other.
        this.countRefusal();
        return { kind: "sent-back", feature: this.claimed.feature, stop: stopFrom(error, "refused") };
      });
    const result = await retryWhileReviewersFail(this.run, this.context, gate);
    if (result?.kind === "already")
      throw new Failure(
        "unavailable",
        `${id} was passed by another process.`,
        "Leave this tree to the loop, and run it again.",
      );
    if (result?.kind === "passed") return { commit: result.commit ?? "" };
    return result && { stop: result.kind === "sent-back" ? result.stop : result.verdict.stop };
  }

  private workArea(): WorkArea {
    const { project, feature: id } = this.context;
    const { gitDir, commonDir } = requireRepository(project);
    return {
      folder: project.root,
      logFolder: logFolder(project, id),
      writable: [...new Set([project.shared, path.join(gitDir, "foreman"), path.join(commonDir, "objects")])],
      protect: () => protectTurn(project, id, (message) => this.run.emit({ type: "warning", message })),
    };
  }

  private feature(): Feature {
    return requireFeature(readList(this.context.project).features, this.context.feature);
  }
}
