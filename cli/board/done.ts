import { lackOf } from "../features/verify/receipts";
import { approvalOf } from "../gate/gate";
import { blankEvidence, type Stop, type Verdict } from "../gate/verdict";
import { survey } from "../gate/work/folder-contents";
import { changedMeanwhile } from "../gate/work/work";
import type { Session } from "../project/session";
import { digest } from "../system/digest";
import { type Audited, type AuditOptions, admit, auditCase, fromRoot, unrecorded, whileUnmoved } from "./audit";
import { readAudits, readReceipt, voidReceipt, writeReceipt } from "./files/audits";
import { archive } from "./files/moves";
import { latestReport, type Report } from "./files/report";
import type { Actor } from "./files/rules";
import { caseOf, judgeTask, type TaskCase } from "./judge";
import { changedSince, logsFolderOf } from "./work-folder";

export interface Closed extends Audited {
  /** False where it was archived on a report written by hand. */
  verified: boolean;
}

/** Archives a task on a passing report for this attempt and these deliverables, running the gate if there is none. */
export async function done(session: Session, root: string, { id, explain }: AuditOptions): Promise<Closed> {
  const { task, actor } = admit(session, root, id, "archive");
  const subject = caseOf(session, root, task);
  const report = latestReport(task);
  const audited =
    onReceipt(subject, report) ??
    (await onWord(session, subject, report)) ??
    (await auditCase(session, subject, actor, explain));
  return audited.verdict.stop ? { ...audited, verified: false } : close(subject, actor, audited);
}

function onReceipt({ root, task, terms, delivered }: TaskCase, report: Report | undefined): Audited | undefined {
  const receipt = readReceipt(task);
  const isSameCase = receipt?.tree === delivered.hash && receipt.terms === digest(terms);
  if (!isSameCase || !report?.isCurrent || report.name !== receipt.report || report.result !== "passed")
    return undefined;
  // A supervisor's approval is asked for on closing.
  if (lackOf({ ...receipt, tier: receipt.tier === "light" ? "light" : "standard" })) return undefined;
  const { report: name, tree, files, leftOut, checks, findings, explanation, approval, reviews, passedOver } = receipt;
  const verdict = {
    ...blankEvidence(tree),
    files,
    leftOut,
    checks,
    findings,
    explanation,
    approval,
    reviews,
    passedOver,
  };
  return { ...unrecorded(task, verdict), report: fromRoot(root, task, name) };
}

/** A report written by hand stands in for the review alone, and never outvotes the gate's own refusal. */
async function onWord(session: Session, subject: TaskCase, report: Report | undefined): Promise<Audited | undefined> {
  const { root, task, audits, delivered } = subject;
  if (!report?.isCurrent || audits.reports.includes(report.name)) return undefined;
  const outcome = (verdict: Verdict): Audited => ({
    ...unrecorded(task, verdict),
    report: fromRoot(root, task, report.name),
  });
  if (changedSince(task, delivered, report.writtenMs)) return undefined;
  if (report.result === "returned") return outcome({ ...blankEvidence(delivered.hash), stop: returnedBy(report) });

  const isOwnWord = report.auditor
    ?.split(/[^\w-]+/)
    .some((name) => [name, `robot-${name}`].includes(task.assignee ?? ""));
  if (report.result !== "passed" || isOwnWord || audits.refused.includes(delivered.hash)) return undefined;
  // Whoever audits by hand keeps their screenshots beside the report.
  const needsScreenshot =
    subject.isInterface && !survey(logsFolderOf(task), "logs").files.some(({ isImage }) => isImage);
  const verdict = await judgeTask(session, subject, { withoutReview: true, needsScreenshot });
  return verdict.stop?.step === "guard" ? undefined : outcome(verdict);
}

function close({ root, task, terms, tier, work }: TaskCase, actor: Actor, audited: Audited): Closed {
  const { tree } = audited.verdict;
  return whileUnmoved(root, task, () => {
    const approval = approvalOf({ approval: readAudits(task).approval, approver: undefined, terms }, tree);
    const stop =
      survey(work, work.output).hash !== tree
        ? changedMeanwhile(["output/"])
        : tier === "critical" && !approval
          ? UNAPPROVED
          : undefined;
    const verdict = { ...audited.verdict, approval, stop };
    if (stop) return { ...audited, verdict, awaitsApproval: stop.code === "needs-approval", verified: false };

    const receipt = readReceipt(task);
    const isEarned = receipt?.tree === tree && fromRoot(root, task, receipt.report) === audited.report;
    voidReceipt(task);
    const name = isEarned ? fromRoot(root, task, writeReceipt(task, { ...receipt, approval })) : null;
    const archived = archive(root, task, actor, "verified");
    return { ...unrecorded(archived, verdict), report: audited.report, receipt: name, verified: isEarned };
  });
}

const UNAPPROVED: Stop = {
  code: "needs-approval",
  outcome: "refused",
  step: "record",
  reasons: ["It has passed the audit, but a critical task also needs a supervisor's approval of these deliverables."],
  remedy: "Ask a supervisor to read output/.",
};

function returnedBy({ name, auditor, remarks }: Report): Stop {
  return {
    code: "review-rejected",
    outcome: "refused",
    step: "review",
    reasons: [`${auditor ?? "An auditor"} returned it in ${name}.`, ...remarks],
    remedy: "Have it mended in a new attempt, or have an auditor run `foreman check` on it.",
  };
}
