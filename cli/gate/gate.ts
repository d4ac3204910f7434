import { digest } from "../system/digest";
import { someOf } from "../system/text";
import type { Approval } from "../tasks/receipt";
import { refusalFor } from "./steps/guard";
import { isReviewShutOut, reviewStep } from "./steps/review";
import type { Policy, Submission } from "./submission";
import { blankEvidence, type Evidence, type Stop, type Verdict } from "./verdict";
import { changedMeanwhile, MAX_LEFT_OUT, type StepResult, type Work, type WorkSnapshot } from "./work/work";

/**
 * Judges a task's work. Cheap steps go first, each step can only refuse, and no status or receipt is written.
 * If the checks or the git hooks rewrite the files, the gate starts again, once for each of the two.
 */
export async function runGate(submission: Submission, work: Work, policy: Policy): Promise<Verdict> {
  const rewriters = new Set<string>();
  const newByProducts: string[] = [];
  for (;;) {
    const { evidence, stop, rewritten, by } = await work.withSnapshot(async (snapshot) => {
      const evidence = { ...blankEvidence(snapshot.contents.tree), ...snapshot.contents };
      return { evidence, ...(await runSteps(submission, snapshot, policy, evidence)) };
    });
    newByProducts.push(...evidence.newByProducts);
    if (!by || !rewritten?.length) return { ...evidence, newByProducts, stop };
    if (rewriters.has(by)) return { ...evidence, newByProducts, stop: keepsChanging(by, rewritten) };
    rewriters.add(by);
    submission.progress(`${someOf(rewritten)} changed under ${by}: going once more`);
  }
}

/** Runs the steps in order, up to the first that stops. Each adds what it saw to `evidence`. */
async function runSteps(
  submission: Submission,
  snapshot: WorkSnapshot,
  policy: Policy,
  evidence: Evidence,
): Promise<StepResult & { by?: string }> {
  const { feature, explanation, withoutReview, progress } = submission;
  const ends = ({ stop, rewritten }: StepResult): boolean => stop !== undefined || Boolean(rewritten?.length);
  const runChecks = async (quickOnly: boolean): Promise<StepResult & { by: string; putOff: string[] }> => {
    const { checks, unrunTests, newByProducts = [], putOff = [], ...result } = await snapshot.runChecks(quickOnly);
    evidence.checks = checks;
    evidence.unrunTests = unrunTests;
    evidence.newByProducts = evidence.newByProducts.concat(newByProducts);
    evidence.leftOut = [...new Set([...evidence.leftOut, ...newByProducts])].slice(0, MAX_LEFT_OUT);
    return { ...result, by: "the checks", putOff };
  };
  const review = async (subject: NonNullable<typeof feature>): Promise<Stop | undefined> => {
    // With nothing left to explain, an explanation would only be the implementer's account of its own work.
    const isBlocked = !evidence.approval && evidence.findings.some(({ severity }) => severity === "block");
    const hasDefects = (submission.lastRejection?.defects.length ?? 0) > 0;
    evidence.explanation = ((isBlocked || hasDefects) && explanation) || null;
    const terms = { ...submission.terms, tier: snapshot.tier };
    const { stop, ...result } = await reviewStep(
      { ...submission, feature: subject, terms },
      snapshot,
      policy,
      evidence,
    );
    Object.assign(evidence, result);
    const changed = stop ? [] : snapshot.changedSince();
    return changed.length > 0 ? changedMeanwhile(changed) : stop;
  };

  if (snapshot.obstacle) return { stop: snapshot.obstacle };

  evidence.approval = approvalOf(submission, evidence.tree);
  evidence.findings = snapshot.guard(evidence.approval !== null);
  const early = refusalFor("guard", evidence, submission, snapshot.secretRemedy) ?? snapshot.lacks();
  if (early) return { stop: early };

  // A review that cannot start goes first, so that no time is spent on the checks. A kept one still counts.
  const shutOut = feature && (await isReviewShutOut(submission, snapshot.tier)) && (await review(feature));
  if (shutOut) return { stop: shutOut };

  const hooks = await snapshot.tryHooks?.();
  if (hooks && ends(hooks)) return { ...hooks, by: "the git hooks" };

  const checked = await runChecks(feature !== undefined && !withoutReview);
  if (ends(checked) || !feature) return checked;
  if (checked.putOff.length > 0) {
    progress(`Slow last time, so put after the review: ${someOf(checked.putOff)}`);
    const objection = await review(feature);
    // The proof of a kind of work needs the results of the slow steps, so it is asked for again after them.
    const stop = submission.terms.kind && objection?.code === "no-proof" ? undefined : objection;
    const slow = stop ? { stop } : await runChecks(false);
    if (ends(slow)) return slow;
  }

  if (snapshot.replay) {
    const { findings, output, ...trials } = await snapshot.replay(evidence.checks);
    Object.assign(evidence, trials, { findings: [...evidence.findings, ...findings] });
    const refusal = refusalFor("replay", evidence, submission, snapshot.secretRemedy);
    if (refusal) return { stop: { ...refusal, ...output } };
  }

  return { stop: withoutReview ? undefined : await review(feature) };
}

export function approvalOf(
  { approval, approver, terms }: Pick<Submission, "approval" | "approver" | "terms">,
  tree: string,
): Approval | null {
  if (approver) return { by: approver, at: new Date().toISOString(), tree, terms: digest(terms) };
  return approval?.tree === tree && approval.terms === digest(terms) ? approval : null;
}

export function keepsChanging(culprit: string, files: readonly string[]): Stop {
  return {
    code: "files-changed",
    outcome: "refused",
    step: "snapshot",
    reasons: [`Judged files changed under ${culprit}, twice in a row: ${someOf(files)}`],
    remedy: "If they are generated, untrack and ignore them. If a formatter rewrites them, make its result stable.",
  };
}
