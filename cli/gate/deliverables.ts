import fs from "node:fs";
import path from "node:path";
import { type Project, projectAt } from "../project/project";
import { withScratchFolder } from "../system/files";
import { commandOf } from "../tasks/feature";
import type { Finding } from "../tasks/receipt";
import { withCopy } from "./change/copy";
import { type CheckRun, checksOf, runCheck } from "./checks";
import { lendFiles, type Staged, stage } from "./folder/staging";
import { approvalOf, changedMeanwhile } from "./gate";
import { guard, reviewerFiles } from "./guard/guard";
import { refusalFor } from "./steps/guard";
import { type ReviewCase, reviewStep } from "./steps/review";
import type { Submission } from "./submission";
import { changedTerms, extendTerms } from "./terms";
import { blankEvidence, type Stop, type Verdict } from "./verdict";
import { differing, idsOf, isImage, survey, type WorkFolder } from "./work/folder-contents";

/** A task's terms, and the folder that claims to meet them. */
export interface Delivery
  extends Omit<ReviewCase, "project">,
    Pick<Submission, "explanation" | "approval" | "approver" | "withoutReview"> {
  feature: NonNullable<Submission["feature"]>;
  work: WorkFolder;
  /** The folder whose ai/foreman.json names the reviewers. */
  home: string;
  /** The file that holds the criteria, for findings to name. */
  termsFile: string;
  /** What the caller has found for itself. */
  findings?: readonly Finding[];
  needsScreenshot?: boolean;
  /** Set where a light task needs a `run:` criterion: says how to add one. */
  howToAddCommand?: string;
  /** Where reviews are kept, so that asking again rolls no dice. */
  keptIn: string;
}

/**
 * The gate's steps on a folder of deliverables. `run:` criteria run in the real folder, since they may need what lies
 * around it, and the review in a copy. The verdict's `tree` is the survey's print.
 */
export function judgeDeliverables(delivery: Delivery): Promise<Verdict> {
  return withScratchFolder(async (scratch) => {
    const staged = stage(delivery.work, scratch);
    const verdict: Verdict = {
      ...blankEvidence(staged.print),
      files: idsOf(staged),
      leftOut: staged.leftOut.slice(0, 200),
      approval: approvalOf(delivery, staged.print),
    };
    const stop = await judge({ ...delivery, fixed: extendTerms(delivery.fixed, delivery.terms) }, staged, verdict);
    return { ...verdict, stop };
  });
}

async function judge(delivery: Delivery, staged: Staged, verdict: Verdict): Promise<Stop | undefined> {
  const { work, fixed, terms, explanation } = delivery;
  verdict.findings = findingsIn(delivery, staged, verdict.approval !== null);
  const refusal = refusalFor("guard", verdict, explanation);
  if (refusal)
    return verdict.findings.some(({ kind }) => kind === "secret") ? { ...refusal, remedy: NO_SECRETS } : refusal;

  if (staged.files.every(({ isEmpty }) => isEmpty)) return nothingDelivered(work, staged);

  for (const check of checksOf(terms)) {
    const { result, stop } = await runInFolder(delivery, check);
    verdict.checks.push(result);
    if (stop) return stop;
  }
  const stop = movedSince(work, staged) ?? lacksScreenshot(delivery, staged, verdict);
  if (stop || delivery.withoutReview) return stop;

  const isOpen = !verdict.approval && verdict.findings.some(({ severity }) => severity === "block");
  verdict.explanation = (isOpen && explanation) || null;
  if (fixed.tier === "light" && terms.tier === "light" && !isOpen) return nothingProven(delivery);
  const { change } = staged;
  lendFiles(staged, delivery.home, reviewerFiles([...fixed.reviewers, ...terms.reviewers], ""));
  const { stop: objection, ...reviewResult } = await withCopy(change.repository, (copy) =>
    reviewStep({ ...delivery, project: projectOf(delivery) }, delivery.feature, change, verdict, copy),
  );
  Object.assign(verdict, reviewResult);
  return movedSince(work, staged) ?? objection;
}

const NO_SECRETS = "A deliverable holds no secret: take it out, and say where it is kept.";

function findingsIn(delivery: Delivery, { change, files }: Staged, approved: boolean): Finding[] {
  const { fixed, terms, termsFile, explanation, findings = [] } = delivery;
  const { exemptions } = explanation || approved ? terms : fixed;
  const leaks = files.filter(({ holdsSecret }) => holdsSecret);
  return [
    ...changedTerms(fixed, terms, termsFile),
    ...findings,
    ...leaks.map(({ path }): Finding => ({ kind: "secret", severity: "block", path, message: "holds a password" })),
    // Nothing here is committed, so size is no fault.
    ...guard({ change, prefix: "", exemptions, reviewers: [] }).filter(({ kind }) => kind !== "huge-file"),
  ];
}

/** Runs one criterion in the work's own folder. What it prints is shown without the secrets. */
export async function runInFolder(
  delivery: Pick<Delivery, "work" | "home" | "keptIn" | "timeouts" | "logFolder" | "progress">,
  check: Parameters<typeof runCheck>[0],
): Promise<Pick<CheckRun, "result" | "stop">> {
  const { work, timeouts, logFolder, progress } = delivery;
  const { result, stop } = await runCheck(check, {
    cwd: work.root,
    copyOf: projectOf(delivery),
    timeoutSeconds: timeouts.check,
    logFolder,
    evidence: { folder: path.join(logFolder, "evidence"), base: work.root },
    progress,
  });
  const tail = work.secrets.reduce((text, secret) => text?.replaceAll(secret, "[secret]"), stop?.tail);
  return { result, stop: stop && { ...stop, tail } };
}

function projectOf({ home, keptIn }: Pick<Delivery, "home" | "keptIn">): Project {
  return { ...projectAt(home), prefix: "", shared: keptIn };
}

function nothingDelivered({ output }: WorkFolder, { leftOut }: Staged): Stop {
  const aside = leftOut.length > 0 ? ` Links and accounts of the work do not count: ${leftOut[0]}.` : "";
  const reasons = [`${output ? `${output}/` : "The folder"} is empty.${aside}`];
  return { code: "no-work", outcome: "refused", step: "snapshot", reasons, remedy: "Put the deliverables there." };
}

/** A folder has no base, so only a command can show that a task with no review was done. */
function nothingProven({ terms, howToAddCommand }: Delivery): Stop | undefined {
  if (howToAddCommand === undefined || terms.criteria.some(commandOf)) return undefined;
  return {
    code: "no-proof",
    outcome: "unverified",
    step: "review",
    reasons: ["Nothing shows that this light task is done: it has no `run:` criterion."],
    remedy: `Add a criterion that foreman can run: ${howToAddCommand}. Or take it off the light tier, so that it is reviewed.`,
  };
}

function movedSince(work: WorkFolder, before: Staged): Stop | undefined {
  const moved = differing(idsOf(before), survey(work, work.output));
  return moved.length > 0 ? changedMeanwhile(moved) : undefined;
}

function lacksScreenshot(
  { work, needsScreenshot }: Delivery,
  { files }: Staged,
  { checks }: Verdict,
): Stop | undefined {
  if (!needsScreenshot || files.some((file) => file.isImage)) return undefined;
  const left = checks.flatMap(({ evidence = [] }) => evidence);
  if (left.some((file) => isImage(fs.readFileSync(path.join(work.root, file.path))))) return undefined;
  return {
    code: "no-screenshot",
    outcome: "refused",
    step: "checks",
    reasons: ["A user interface must be seen working in a browser, and there is no screenshot."],
    remedy: "Put screenshots among the deliverables, or have a `run:` criterion leave them in $FOREMAN_EVIDENCE.",
  };
}
