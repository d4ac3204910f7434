import { whatReceiptLacks } from "../features/verify/receipts";
import { approvalOf } from "../gate/gate";
import { blankEvidence, type Stop, type Verdict } from "../gate/verdict";
import { survey } from "../gate/work/folder-contents";
import { changedMeanwhile } from "../gate/work/work";
import type { Session } from "../project/session";
import { digest } from "../system/digest";
import { type Audited, type AuditOptions, auditCase, bareResult, ifUnchanged, pathInTask, requireMove } from "./audit";
import { readAudits, readReceipt, removeReceipt, writeReceipt } from "./files/audits";
import { archive } from "./files/moves";
import { latestReport, type Report } from "./files/report";
import type { Actor } from "./files/rules";
import { type BriefedCase, caseOf, judgeTask, NO_CONTEXT, type TaskCase, withCorrections } from "./judge";
import { changedSince, logsAsWorkFolder } from "./work-folder";

export interface Closed extends Audited {
  /** False if it was archived with only a report that was written by hand. */
  verified: boolean;
}

/** Archives a task that has a passing report for this attempt and these deliverables. With no report, runs the gate. */
export async function done(session: Session, root: string, { id, explain }: AuditOptions): Promise<Closed> {
  const { task, actor } = requireMove(session, root, id, "archive");
  const subject = await withCorrections(session, caseOf(session, root, task));
  const report = latestReport(task);
  const audited =
    fromReceipt(subject, report) ??
    (await fromManualReport(session, subject, report)) ??
    (await auditCase(session, subject, actor, explain));
  if (audited.verdict.stop) return { ...audited, verified: false };
  // A review takes minutes, and a correction that came meanwhile counts too.
  const isOutdated = (await withCorrections(session, subject)).context !== subject.context;
  return isOutdated ? done(session, root, { id, explain }) : archiveIfUnchanged(subject, actor, audited);
}

/** The result of an earlier audit, if the deliverables, the terms and the context are still the same. */
function fromReceipt(
  { root, task, terms, delivered, context }: BriefedCase,
  report: Report | undefined,
): Audited | undefined {
  const receipt = readReceipt(task);
  const isSameWork =
    receipt?.tree === delivered.hash && receipt.terms === digest(terms) && (receipt.context ?? NO_CONTEXT) === context;
  if (!isSameWork || !report?.isCurrent || report.name !== receipt.report || report.result !== "passed")
    return undefined;
  // `archiveIfUnchanged` checks the supervisor's approval, so a critical task is treated as a standard one here.
  if (whatReceiptLacks({ ...receipt, tier: receipt.tier === "light" ? "light" : "standard" })) return undefined;
  const { report: name, tree, files, leftOut, checks, findings, explanation, approval, reviews, passedOver } = receipt;
  const evidence = { files, leftOut, checks, findings, explanation, approval, reviews, passedOver };
  return { ...bareResult(task, { ...blankEvidence(tree), ...evidence }), report: pathInTask(root, task, name) };
}

/**
 * A report written by hand replaces only the review. It never overrides a refusal by the gate, and it is not checked
 * against later corrections.
 */
async function fromManualReport(
  session: Session,
  subject: BriefedCase,
  report: Report | undefined,
): Promise<Audited | undefined> {
  const { root, task, audits, delivered } = subject;
  if (!report?.isCurrent || audits.reports.includes(report.name)) return undefined;
  const outcome = (verdict: Verdict): Audited => ({
    ...bareResult(task, verdict),
    report: pathInTask(root, task, report.name),
  });
  if (changedSince(delivered, report.writtenMs)) return undefined;
  if (report.result === "returned") return outcome({ ...blankEvidence(delivered.hash), stop: returnedBy(report) });

  const isByAssignee = mentions(report.auditor ?? "", task.assignee ?? "");
  if (report.result !== "passed" || isByAssignee || audits.refused.includes(delivered.hash)) return undefined;
  // In an audit by hand, the screenshots are in logs/, with the report.
  const needsScreenshot =
    subject.isInterface && !survey(logsAsWorkFolder(task), "logs").files.some(({ isImage }) => isImage);
  const verdict = await judgeTask(session, subject, { withoutReview: true, needsScreenshot });
  return verdict.stop?.step === "guard" ? undefined : outcome(verdict);
}

function archiveIfUnchanged({ root, task, terms, tier, work }: TaskCase, actor: Actor, audited: Audited): Closed {
  const { tree } = audited.verdict;
  return ifUnchanged(root, task, () => {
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
    const hasReceipt = receipt?.tree === tree && pathInTask(root, task, receipt.report) === audited.report;
    if (!hasReceipt) removeReceipt(task);
    const name = hasReceipt ? pathInTask(root, task, writeReceipt(task, { ...receipt, approval })) : null;
    const archived = archive(root, task, actor, "verified");
    return { ...bareResult(archived, verdict), report: audited.report, receipt: name, verified: hasReceipt };
  });
}

const UNAPPROVED: Stop = {
  code: "needs-approval",
  outcome: "refused",
  step: "record",
  reasons: [
    "The task has passed the audit, but a critical task also needs a supervisor's approval of these deliverables.",
  ],
  remedy: "Ask a supervisor to read output/.",
};

function returnedBy({ name, auditor, remarks }: Report): Stop {
  return {
    code: "review-rejected",
    outcome: "refused",
    step: "review",
    reasons: [`${auditor ?? "An auditor"} returned the task in ${name}.`, ...remarks],
    remedy: "Assign the task again to have it fixed, or ask an auditor to run `foreman check` on the task.",
  };
}

/** Whether a text names a robot, with or without `robot-`. Chinese puts no spaces around a name. */
function mentions(text: string, robot: string): boolean {
  const isChineseName = /\p{Lo}/u.test(robot) && text.includes(robot.replace(/^robot-/, ""));
  return isChineseName || text.split(/[^\w-]+/).some((name) => name && [name, `robot-${name}`].includes(robot));
}
