import { requirePerson } from "../features/check";
import { nextRejection } from "../gate/review/last-rejection";
import type { Verdict } from "../gate/verdict";
import { receiptOf } from "../gate/verdict";
import type { Session } from "../project/session";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { pathFrom } from "../system/paths";
import { brief, shellWord } from "../system/text";
import { commandOf } from "../tasks/feature";
import { joinCalls, reviewCalls } from "../tasks/model-calls";
import { awaitsApproval, removeReceipt, type TaskReceipt, updateAudits, writeReceipt } from "./files/audits";
import { sendEvent } from "./files/events";
import { requireTaskPlace } from "./files/find";
import { finishMove, withTask } from "./files/journal";
import { requireUnblocked } from "./files/moves";
import { rootOf } from "./files/place";
import { type NewReport, writeReport } from "./files/report";
import { outputPath } from "./files/result";
import { actorOf, noteWork } from "./files/robots";
import { type Actor, type Move, requireLegal } from "./files/rules";
import type { Task } from "./files/task";
import { type BriefedCase, caseOf, judgeTask, type TaskCase, withCorrections } from "./judge";

const MAX_REMEMBERED = 20;

export interface AuditOptions {
  id?: string;
  explain?: string;
}

export interface Audited {
  feature: { id: string; state: Task["state"]; assignee: string | null; output: string };
  verdict: Verdict;
  /** From the workspace's root. */
  report: string | null;
  receipt: string | null;
  awaitsApproval: boolean;
}

/** The audit: the gate on a task's output/. It writes a report, and does not change the task's state. */
export async function audit(session: Session, root: string, { id, explain }: AuditOptions): Promise<Audited> {
  const { task, actor } = requireMove(session, root, id, "audit");
  return auditCase(session, await withCorrections(session, caseOf(session, root, task)), actor, explain);
}

/** A supervisor accepts the present deliverables and terms, and also what the guard found in them. */
export async function approve(
  session: Session,
  root: string,
  options: { id: string; atTerminal: boolean },
): Promise<Audited> {
  const { task, actor } = requireMove(session, root, options.id, "approve");
  const approver = actor.name ?? requirePerson(root, options);
  const verdict = await judgeTask(session, await withCorrections(session, caseOf(session, root, task)), {
    approver,
    withoutReview: true,
  });
  const { approval, stop } = verdict;
  noteWork(root, actor, task.id);
  if (approval && !stop) ifUnchanged(root, task, () => updateAudits(task, () => ({ approval })));
  return bareResult(task, verdict);
}

/** The task and the actor, if the actor may make this move now. */
export function requireMove(
  session: Session,
  root: string,
  id: string | undefined,
  move: Move,
): { task: Task; actor: Actor } {
  if (id === undefined)
    throw new Failure(
      "invalid",
      "On a board, name the task.",
      "`foreman list --status done` shows the submitted ones.",
    );
  const [task, actor] = [finishMove(root, requireTaskPlace(root, id)), actorOf(root, session.agent)];
  requireLegal(move, task, actor);
  requireUnblocked(task);
  return { task, actor };
}

/** Runs the gate, and records a pass or a refusal. "Could not verify" records nothing. */
export async function auditCase(
  session: Session,
  subject: BriefedCase,
  actor: Actor,
  explain?: string,
): Promise<Audited> {
  const { root, task } = subject;
  const verdict = await judgeTask(session, subject, { explanation: explain?.trim() || undefined });
  const { stop } = verdict;
  if (stop?.outcome === "unverified") return bareResult(task, verdict);
  const isAuditor = actor.name && actor.roles.some((role) => role === "auditor" || role === "gatekeeper");
  const auditor = (isAuditor && actor.name) || "foreman";

  return ifUnchanged(root, task, () => {
    removeReceipt(task);
    noteWork(root, actor, task.id);
    const report = writeReport(task, reportOf(subject, verdict, auditor));
    const appended = (known: string[], more: string[]): string[] =>
      [...new Set([...known, ...more])].slice(-MAX_REMEMBERED);
    updateAudits(task, ({ reports, refused, rejections, lastRejection, calls }) => ({
      calls: joinCalls(calls, reviewCalls(verdict)),
      reports: [...reports, report],
      refused: appended(refused, stop ? [verdict.tree] : []),
      rejections: appended(rejections, stop?.step === "review" ? stop.reasons : []),
      lastRejection: nextRejection(lastRejection, verdict),
    }));
    const receipt = stop ? undefined : receiptFor(subject, verdict, { auditor, report });
    const name = receipt && writeReceipt(task, receipt);
    if (!stop) sendEvent(root, task, actor, "task.verified");
    else sendEvent(root, task, actor, "task.returned", { return_reason: brief(stop.reasons.join(" "), 600) });
    return {
      ...bareResult(task, verdict),
      report: pathInTask(root, task, report),
      receipt: name ? pathInTask(root, task, name) : null,
      awaitsApproval: receipt !== undefined && awaitsApproval(receipt),
    };
  });
}

/** No lock is held while the gate runs, so its result is recorded only if the task has not changed. */
export function ifUnchanged<T>(root: string, judged: Task, step: () => T): T {
  const hashOf = ({ state, attempt, assignee, criteria, tier, type }: Task): string =>
    digest([state, attempt, assignee, criteria, tier, type]);
  return withTask(root, judged, (task) => {
    if (hashOf(task) === hashOf(judged)) return step();
    throw new Failure(
      "refused",
      `${task.id} was moved or edited while the gate ran.`,
      `foreman show ${shellWord(task.id)}`,
    );
  });
}

/** A result with no report and no receipt. */
export function bareResult(task: Task, verdict: Verdict): Audited {
  const { id, state, assignee = null } = task;
  const feature = { id, state, assignee, output: outputPath(rootOf(task), task) };
  return { feature, verdict, report: null, receipt: null, awaitsApproval: false };
}

/** The path of a file in a task's folder, from the workspace's root. */
export function pathInTask(root: string, { folder }: Task, name: string): string {
  return `${pathFrom(root, folder)}/${name}`;
}

function receiptFor(
  { task, terms, tier, implementers, audits, context }: BriefedCase,
  verdict: Verdict,
  audited: Pick<TaskReceipt, "auditor" | "report">,
): TaskReceipt {
  const implementer = { agent: task.assignee ?? null, vendors: implementers };
  const history = { implementer, attempts: audits.refused.length + 1, calls: audits.calls };
  const receipt = receiptOf({ id: task.id, description: task.title }, { ...terms, tier }, verdict, history);
  return { ...receipt, ...audited, attempt: task.attempt ?? null, terms: digest(terms), context };
}

function reportOf({ terms, tier }: TaskCase, { stop, checks, reviews }: Verdict, auditor: string): NewReport {
  const items = terms.criteria.map((text, at) => {
    if (commandOf(text)) {
      const name = `criterion ${at + 1}`;
      if (!checks.some((check) => check.name === name)) return { text, met: undefined, evidence: "" };
      // The checks end at the first one that fails.
      const hasFailed =
        (stop?.code === "check-failed" || stop?.code === "tests-not-run") && checks.at(-1)?.name === name;
      const failure = hasFailed ? stop.reasons[0] : undefined;
      return { text, met: !failure, evidence: failure ?? "exit 0" };
    }
    const answers = reviews.flatMap(({ criteria }) => criteria.filter(({ index }) => index === at + 1));
    const evidence = answers.flatMap(({ evidence, reason }) => [
      ...evidence.map(({ path, line }) => (line ? `${path}:${line}` : path)),
      reason,
    ]);
    return {
      text,
      met: answers.length > 0 ? answers.every(({ met }) => met) : undefined,
      evidence: evidence.join("; "),
    };
  });
  return {
    passed: !stop,
    auditor,
    method: [`foreman's gate, ${tier} tier`, ...reviews.map(({ reviewer }) => `review by ${reviewer}`)].join("; "),
    items,
    remarks: [
      ...(stop ? stop.reasons : reviews.flatMap(({ summary }) => summary || [])),
      // The executor reads the report, and the remedy for a rejection is for the one who asked for the review.
      ...(stop && stop.code !== "review-rejected" ? [stop.remedy] : []),
      ...reviews.flatMap(({ concerns }) => concerns.map((concern) => `Concern: ${concern}`)),
    ],
  };
}
