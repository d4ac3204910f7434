import { type Audited, audit } from "../../board/audit";
import { done } from "../../board/done";
import { readReceipt, updateAudits } from "../../board/files/audits";
import { dispatchesOf, isForThisAttempt } from "../../board/files/dispatch";
import { finishMove, withTask } from "../../board/files/journal";
import { RECORD } from "../../board/files/labels";
import { assign, requireUnblocked, start, submit } from "../../board/files/moves";
import { latestReport } from "../../board/files/report";
import { actorOf } from "../../board/files/robots";
import type { Task } from "../../board/files/task";
import { currentTerms, readOrSaveTerms } from "../../board/files/terms";
import { caseOf } from "../../board/judge";
import { changedTerms } from "../../gate/terms";
import { Failure } from "../../system/errors";
import { joinCalls } from "../../tasks/model-calls";
import { type Attempt, type AttemptResult, retryWhileReviewersFail, type TaskRunner } from "../attempts";
import { mustStop, type RunContext, type WorkerContext } from "../run";
import { takeTurn } from "../turn";
import { taskPrompt, workAreaOf } from "./implementer";

/** Takes one task as far as the caller's role allows: an executor to its submission, the owner to the archive. */
export class BoardTaskRunner implements TaskRunner {
  readonly freeTurns = 0;
  private readonly root: string;

  constructor(
    private readonly run: RunContext,
    private readonly context: WorkerContext,
    private task: Task,
  ) {
    this.root = run.home.root;
  }

  /** A move that the board's rules refuse ends this task, not the run. */
  attempt(attempt: Attempt): Promise<AttemptResult> {
    return this.buildAndJudge(attempt).catch((error) => {
      if (!(error instanceof Failure) || error.kind === "unavailable") throw error;
      return { kind: "ended", outcome: "blocked", reason: `${error.message} ${error.remedy}` };
    });
  }

  /** The audit's report is on the board already, and the work stays in the task's folder. */
  async giveUp(): Promise<{ parked: null }> {
    return { parked: null };
  }

  private async buildAndJudge(attempt: Attempt): Promise<AttemptResult> {
    const isBuilt = attempt.number === 1 && this.awaitsJudgement();
    if (mustStop(this.run) || (!isBuilt && !(await this.build(attempt)))) return { kind: "interrupted" };
    if (this.task.state === "failed")
      return { kind: "ended", outcome: "failed", reason: this.task.file.value(RECORD.conclusion) };
    if (this.context.session.agent) return { kind: "ended", outcome: "submitted" };

    const judged = await this.judge(attempt, isBuilt);
    if (!judged) return { kind: "interrupted" };
    const { stop } = judged.verdict;
    if (stop && judged.awaitsApproval)
      return { kind: "ended", outcome: "blocked", reason: `${stop.reasons.join(" ")} ${stop.remedy}` };
    if (stop) return { kind: "stopped", stop, remarks: [] };
    if (judged.receipt) return { kind: "ended", outcome: "verified" };
    return { kind: "ended", outcome: "blocked", reason: "The task is unverified: it has no receipt." };
  }

  private awaitsJudgement(): boolean {
    const report = latestReport(this.task);
    return this.task.state === "done" && !(report?.isCurrent && report.result === "returned");
  }

  /** One attempt, from its assignment to its submission. Returns whether the run goes on. */
  private async build(turn: Attempt): Promise<boolean> {
    const { implementer, refusal, report } = turn;
    const { root, run, context } = this;
    if (["done", "failed"].includes(this.task.state)) this.requireSameTerms();
    if (!["assigned", "working"].includes(this.task.state))
      this.task = withTask(root, this.task, (task) => {
        requireUnblocked(task);
        return assign(root, task, actorOf(root, context.session.agent), task.assignee);
      });
    const agent = this.task.assignee;
    const executor = actorOf(root, agent);
    if (this.task.state === "assigned") {
      const notice = dispatchesOf(root, this.task, [agent]).find((each) => isForThisAttempt(each, this.task));
      const started = notice?.tray === "inbox" && start(root, notice, executor);
      if (!started)
        throw new Failure("refused", "The task's notice is no longer in the inbox.", "See `foreman doctor`.");
      this.task = started;
    }
    // A task that was assigned by hand has no saved terms yet. Save them before the implementer can edit them.
    readOrSaveTerms(this.task, currentTerms(root, this.task));

    report("implement", `${implementer.name} is working`);
    const asExecutor = { ...context, session: context.session.with({ agent }) };
    const prompt = taskPrompt(root, this.task, refusal);
    this.remember(implementer.vendor);
    const remarks = await takeTurn(run, asExecutor, prompt, turn, workAreaOf(root, this.task));
    this.remember(implementer.vendor);
    if (!remarks) return false;
    const { attempt } = this.task;
    this.task = finishMove(root, this.task);
    requireUnblocked(this.task);
    if (this.task.attempt !== attempt)
      throw new Failure(
        "refused",
        "The task was taken back, or its attempt changed, during the turn.",
        "Read its task.md.",
      );
    const summary = [`${implementer.name} ended its turn.`, ...remarks].join(" ");
    if (!["done", "failed"].includes(this.task.state)) this.task = submit(root, this.task, executor, summary);
    return true;
  }

  /** Adds the vendor, and this run's calls so far, to the task's history. */
  private remember(vendor: string): void {
    withTask(this.root, this.task, (task) =>
      updateAudits(task, ({ implementers = [], calls }) => ({
        implementers: [...new Set([...implementers, vendor])],
        calls: joinCalls(calls, this.run.budget.callsFor(this.context.feature)),
      })),
    );
  }

  /** A new attempt copies the terms again, which would accept any edit that the implementer made to them. */
  private requireSameTerms(): void {
    const { fixed, terms, findings } = caseOf(this.context.session, this.root, this.task);
    if (changedTerms(fixed, terms).length + findings.length === 0) return;
    throw new Failure(
      "refused",
      "The task's terms changed during the attempt.",
      "Read its task.md, then assign the task yourself.",
    );
  }

  /** After a turn, a receipt in logs/ could be forged, so the audit always runs. */
  private async judge({ report }: Attempt, wasFoundDone: boolean): Promise<Audited | undefined> {
    const { root, run, context } = this;
    const session = context.session.with({ progress: (message) => report("gate", message) });
    const options = { id: context.feature };
    if (!wasFoundDone || !readReceipt(this.task)) {
      const audited = await retryWhileReviewersFail(run, context, async () => ({
        kind: "audit",
        ...(await audit(session, root, options)),
      }));
      if (!audited || audited.verdict.stop) return audited;
    }
    return done(session, root, options);
  }
}
