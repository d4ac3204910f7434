import { requireRepository } from "../project/project";
import { stateFilter } from "../project/state";
import { digest } from "../system/digest";
import { unlessFailure } from "../system/errors";
import { shellWord, someOf } from "../system/text";
import type { Approval } from "../tasks/receipt";
import { shortName } from "./by-products/names";
import { findBase } from "./change/base";
import { Change, differences } from "./change/change";
import { type Copy, withCopy } from "./change/copy";
import { obstacleIn } from "./change/obstacles";
import { type Snapshot, takeSnapshot } from "./change/snapshot";
import { judgedTier } from "./left-work";
import { ScratchRunner } from "./replay/scratch-runner";
import { checksStep, missingTests } from "./steps/checks";
import { guardStep, refusalFor } from "./steps/guard";
import { replayStep } from "./steps/replay";
import { reviewStep } from "./steps/review";
import type { Submission } from "./submission";
import { blankEvidence, type Stop, type Verdict } from "./verdict";

const MAX_LEFT_OUT = 200;

/** Judges the working tree. Cheap steps go first, each can only refuse, and no state is written. */
export function runGate(submission: Submission): Promise<Verdict> {
  return withCopy(requireRepository(submission.project), async (copy) => {
    const [culprits, byProducts]: [Set<string>, string[]] = [new Set(), []];
    for (;;) {
      const { verdict, rewrite } = await judge(submission, copy);
      for (const file of verdict.newByProducts) byProducts.push(file);
      if (!rewrite || culprits.has(rewrite.by)) {
        const stop = rewrite ? keepsChanging(rewrite.by, rewrite.files) : verdict.stop;
        return { ...verdict, newByProducts: byProducts, stop };
      }
      culprits.add(rewrite.by);
      submission.progress(`${someOf(rewrite.files)} changed under ${rewrite.by}: going once more`);
    }
  });
}

interface Pass {
  verdict: Verdict;
  /** Judged files changed, which voids the pass. */
  rewrite?: { by: string; files: string[] };
}

async function judge(submission: Submission, copy: Copy): Promise<Pass> {
  const { project, work, feature, explanation, withoutReview } = submission;
  const repository = requireRepository(project);
  let snapshot = takeSnapshot(project, work);
  const change = new Change(repository, findBase(repository, work).tree, snapshot.tree, stateFilter(project));
  const verdict = openVerdict(snapshot, change);
  const scratchRunner = new ScratchRunner(submission, change, snapshot, copy);
  const { tier, notices } = judgedTier(submission, change);
  const terms = { ...submission.terms, tier };
  const end = (stop?: Stop): Pass => ({ verdict: { ...verdict, stop } });
  const endIf = (by: string, { stop, rewritten }: { stop?: Stop; rewritten: string[] }): Pass | undefined =>
    rewritten.length > 0 ? { ...end(stop), rewrite: { by, files: rewritten } } : stop && end(stop);

  const runChecks = async (quickOnly: boolean): Promise<{ ended?: Pass; putOff: string[] }> => {
    const checked = await checksStep(submission, change, snapshot, scratchRunner, quickOnly);
    verdict.checks = checked.checks;
    verdict.unrunTests = checked.unrunTests;
    verdict.newByProducts = verdict.newByProducts.concat(checked.newByProducts);
    verdict.leftOut = [...new Set([...verdict.leftOut, ...checked.newByProducts])].slice(0, MAX_LEFT_OUT);
    if (checked.stop && snapshot.aside.length > 0) checked.stop.remedy += ` ${ranWithout(snapshot.aside)}`;
    return { ended: endIf("the checks", checked), putOff: checked.putOff };
  };
  const runReview = async (subject: NonNullable<typeof feature>): Promise<Stop | undefined> => {
    // With nothing left to explain, an explanation would only be the implementer's account of its own work.
    const isOpen = !verdict.approval && verdict.findings.some(({ severity }) => severity === "block");
    verdict.explanation = (isOpen && explanation) || null;
    const { stop, ...reviewResult } = await reviewStep({ ...submission, terms }, subject, change, verdict, copy);
    Object.assign(verdict, reviewResult);
    if (stop) return stop;
    snapshot = takeSnapshot(project, work);
    const moved = [
      ...differences(repository, change.tree, snapshot.tree).map(({ path }) => path),
      ...snapshot.doubts.map(({ file }) => file),
    ];
    return moved.length > 0 ? changedMeanwhile(moved) : undefined;
  };

  const obstacle = obstacleIn(submission, snapshot, change);
  if (obstacle) return end(obstacle);
  if (snapshot.aside.length > 0)
    submission.progress(`Left out, so the checks run in a copy without these changes: ${someOf(snapshot.aside)}`);
  verdict.approval = approvalOf(submission, snapshot.tree);
  verdict.findings = [...guardStep(submission, change, snapshot, verdict.approval !== null), ...notices];
  const early = refusalFor("guard", verdict, explanation) ?? missingTests(submission, change);
  if (early) return end(early);

  const hooks = await submission.tryHooks?.(snapshot.tree);
  const hooked = hooks && endIf("the git hooks", hooks);
  if (hooked) return hooked;

  if (feature) copy.anticipate(change);
  const quick = await runChecks(feature !== undefined && !withoutReview);
  if (quick.ended || !feature) return quick.ended ?? end();
  if (quick.putOff.length > 0) {
    submission.progress(`Slow last time, so put after the review: ${someOf(quick.putOff)}`);
    const stop = await runReview(feature);
    const ended = stop ? end(stop) : (await runChecks(false)).ended;
    if (ended) return ended;
  }

  // The review will ask this, which reads the whole tree, and a trial leaves us idle.
  if (!withoutReview && tier !== "light") setImmediate(() => unlessFailure(() => change.mentionKeys()));
  const { shown, findings, ...trials } = await replayStep(submission, change, verdict.checks, scratchRunner);
  Object.assign(verdict, trials, { findings: [...verdict.findings, ...findings] });
  const refusal = refusalFor("replay", verdict, explanation);
  if (refusal) return end({ ...refusal, tail: shown?.excerpt, log: shown?.log });
  return end(withoutReview ? undefined : await runReview(feature));
}

export function approvalOf(
  { approval, approver, terms }: Pick<Submission, "approval" | "approver" | "terms">,
  tree: string,
): Approval | null {
  if (approver) return { by: approver, at: new Date().toISOString(), tree, terms: digest(terms) };
  return approval?.tree === tree && approval.terms === digest(terms) ? approval : null;
}

function openVerdict({ tree, untracked, aside }: Snapshot, change: Change): Verdict {
  const gone = change.files.flatMap(({ before }) => (before ? [[before.path, null] as const] : []));
  const present = change.files.flatMap(({ after }) => (after ? [[after.path, after.id] as const] : []));
  return {
    ...blankEvidence(tree),
    files: Object.fromEntries<string | null>([...gone, ...present]),
    leftOut: [...aside, ...untracked.excluded, ...new Set(untracked["by-product"].map(shortName))].slice(
      0,
      MAX_LEFT_OUT,
    ),
  };
}

function ranWithout(files: readonly string[]): string {
  return `It ran in a copy without the changes to ${someOf(files)}. If the feature needs one, commit it too: --include ${shellWord(files[0] ?? "")}. To run the checks in your own tree, stash those changes.`;
}

export function changedMeanwhile(files: readonly string[]): Stop {
  return {
    code: "files-changed",
    outcome: "refused",
    step: "snapshot",
    reasons: [`Files changed while the gate ran: ${someOf(files)}`],
    remedy: "Run it again, and leave the files alone until it ends.",
  };
}

export function keepsChanging(culprit: string, files: readonly string[]): Stop {
  return {
    code: "files-changed",
    outcome: "refused",
    step: "snapshot",
    reasons: [`Judged files changed under ${culprit}, twice running: ${someOf(files)}`],
    remedy: "If they are generated, untrack and ignore them. If a formatter rewrites them, make it settle.",
  };
}
