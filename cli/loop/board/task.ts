import { type Audited, audit } from "../../board/audit";
import { done } from "../../board/done";
import { readReceipt } from "../../board/files/audits";
import { dispatchesOf, isForThisAttempt } from "../../board/files/dispatch";
import { finishMove } from "../../board/files/journal";
import { assign, start, submit } from "../../board/files/moves";
import { latestReport } from "../../board/files/report";
import { actorOf } from "../../board/files/robots";
import { RECORD, type Task } from "../../board/files/task";
import { fixedTerms, presentTerms } from "../../board/files/terms";
import { caseOf } from "../../board/judge";
import { changedTerms } from "../../gate/guard/terms";
import { Failure } from "../../system/errors";
import { clip, oneLine } from "../../system/text";
import { wordsOf } from "../brief";
import { mustStop, type RunContext, type WorkerContext } from "../context";
import type { Ending } from "../events";
import { untilAnswered } from "../judging";
import { takeTurn } from "../turn";
import { briefFor, workAreaOf } from "./work-area";

/** Takes one task as far as the caller may: an executor to its submission, the owner to the archive. */
export class TaskRun {
  private attempts = 0;
  private refusal: string | undefined;
  private readonly root: string;

  constructor(
    private readonly run: RunContext,
    private readonly context: WorkerContext,
    private task: Task,
  ) {
    this.root = run.home.root;
  }

  /** `undefined`: the run stopped first, and the task stays where it is. A rule's refusal ends this task alone. */
  async toEnd(): Promise<Ending | undefined> {
    try {
      return await this.work();
    } catch (error) {
      if (!(error instanceof Failure) || error.kind === "unavailable") throw error;
      return this.ending("blocked", `${error.message} ${error.remedy}`);
    }
  }

  private async work(): Promise<Ending | undefined> {
    const { run, context } = this;
    for (let isBuilt = this.awaitsJudgement(); !mustStop(run); isBuilt = false) {
      this.attempts++;
      if (!isBuilt && !(await this.build())) return undefined;
      if (this.task.state === "failed") return this.ending("failed", this.task.file.value(RECORD.conclusion));
      if (context.session.agent) return this.ending("submitted");

      const judged = await this.judge(isBuilt);
      if (!judged) return undefined;
      const { stop } = judged.verdict;
      if (!stop) return judged.receipt ? this.ending("verified") : this.ending("blocked", "It is only claimed.");
      if (stop.outcome !== "refused" || judged.awaitsApproval)
        return this.ending("blocked", `${stop.reasons.join(" ")} ${stop.remedy}`);
      run.emit({ type: "refused", ...this.about(), reasons: stop.reasons });
      if (this.attempts >= run.budget.caps.attempts)
        return this.ending("failed", `Attempt ${this.attempts}, the last, was returned: ${stop.reasons.join(" ")}`);
      this.refusal = wordsOf(stop);
    }
    return undefined;
  }

  private awaitsJudgement(): boolean {
    const report = latestReport(this.task);
    return this.task.state === "done" && !(report?.isCurrent && report.result === "returned");
  }

  /** One attempt, from its assignment to its submission. Returns whether the run goes on. */
  private async build(): Promise<boolean> {
    const { root, run, context } = this;
    if (["done", "failed"].includes(this.task.state)) this.requireSameTerms();
    if (!["assigned", "working"].includes(this.task.state))
      this.task = assign(root, this.task, actorOf(root, context.session.agent), this.task.assignee);
    const agent = this.task.assignee;
    const executor = actorOf(root, agent);
    if (this.task.state === "assigned") {
      const notice = dispatchesOf(root, this.task, [agent]).find((each) => isForThisAttempt(each, this.task));
      const started = notice?.tray === "inbox" && start(root, notice, executor);
      if (!started) throw new Failure("refused", "Its notice is no longer in the inbox.", "See `foreman doctor`.");
      this.task = started;
    }
    // Those of a task that was assigned by hand are fixed before the implementer can touch them.
    fixedTerms(this.task, presentTerms(root, this.task));

    this.step("implement", `${run.implementer.name} is working`);
    const asExecutor = { ...context, session: context.session.with({ agent }) };
    const brief = briefFor(this.task, this.refusal);
    const remarks = await takeTurn(run, asExecutor, brief, this.attempts, workAreaOf(root, this.task));
    if (!remarks) return false;
    const { attempt } = this.task;
    this.task = finishMove(root, this.task);
    if (this.task.attempt !== attempt)
      throw new Failure("refused", "Its attempt changed during the turn.", "Read its task.md.");
    const summary = [`${run.implementer.name} ended its turn.`, ...remarks].join(" ");
    if (!["done", "failed"].includes(this.task.state)) this.task = submit(root, this.task, executor, summary);
    return true;
  }

  /** A new attempt fixes the terms anew, which would make good whatever the implementer did to them. */
  private requireSameTerms(): void {
    const { fixed, terms, findings } = caseOf(this.context.session, this.root, this.task);
    if (changedTerms(fixed, terms).length + findings.length === 0) return;
    throw new Failure("refused", "Its terms changed during the attempt.", "Read its task.md, then assign it yourself.");
  }

  /** Nothing in logs/ is taken on trust once the implementer has had a turn there. */
  private async judge(wasFoundDone: boolean): Promise<Audited | undefined> {
    const { root, run, context } = this;
    const session = context.session.with({ progress: (message) => this.step("gate", message) });
    const options = { id: context.feature };
    if (!wasFoundDone || !readReceipt(this.task)) {
      const audited = await untilAnswered(run, context, async () => ({
        kind: "audit",
        ...(await audit(session, root, options)),
      }));
      if (!audited || audited.verdict.stop) return audited;
    }
    return done(session, root, options);
  }

  private step(step: "implement" | "gate", message: string): void {
    this.run.emit({ type: "step", ...this.about(), step, message });
  }

  private about(): { worker: number; feature: string; attempt: number } {
    return { worker: this.context.worker, feature: this.context.feature, attempt: this.attempts };
  }

  private ending(outcome: Ending["outcome"], why?: string): Ending {
    const reason = why ? clip(oneLine(why), 600) : null;
    return { feature: this.context.feature, outcome, attempts: this.attempts, commit: null, reason, parked: null };
  }
}
