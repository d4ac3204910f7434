import type { Approval } from "../backlog/receipt";
import { requireRepository } from "../project/project";
import { stateFilter } from "../project/state";
import { digest } from "../system/digest";
import { shellWord, someOf } from "../system/text";
import { findBase } from "./change/base";
import { Change, differences } from "./change/change";
import { type Copy, withCopy } from "./change/copy";
import { type Snapshot, takeSnapshot } from "./change/snapshot";
import { checksStep } from "./steps/checks";
import { guardStep, refusalFor } from "./steps/guard";
import { replayStep } from "./steps/replay";
import { missingTests } from "./steps/required-tests";
import { reviewStep } from "./steps/review";
import type { Submission } from "./submission";
import type { Stop, Verdict } from "./verdict";

const MAX_LEFT_OUT = 200;

/** Judges the working tree. Cheap steps go first, each can only refuse, and no state is written. */
export function runGate(submission: Submission): Promise<Verdict> {
  return withCopy(requireRepository(submission.project), async (copy) => {
    const first = await judge(submission, copy);
    if (first.rewritten.length === 0) return first.verdict;
    submission.progress(`${someOf(first.rewritten)} changed under the checks: going once more`);
    const { verdict, rewritten } = await judge(submission, copy);
    verdict.newByProducts.unshift(...first.verdict.newByProducts);
    return rewritten.length === 0 ? verdict : { ...verdict, stop: keepsChanging("the checks", rewritten) };
  });
}

/** One pass. `rewritten` names judged files that the checks changed, which voids it. */
async function judge(submission: Submission, copy: Copy): Promise<{ verdict: Verdict; rewritten: string[] }> {
  const { project, work, feature, explanation } = submission;
  const repository = requireRepository(project);
  const snapshot = takeSnapshot(project, work);
  const change = new Change(repository, findBase(repository, work).tree, snapshot.tree, stateFilter(project));
  const verdict = openVerdict(snapshot, change);
  const stopAt = (stop: Stop | undefined, rewritten: string[] = []) => ({ verdict: { ...verdict, stop }, rewritten });
  if (snapshot.untracked.undecided.length > 0) return stopAt(askAbout(snapshot.untracked.undecided));

  verdict.approval = approvalOf(submission, snapshot.tree);
  verdict.findings = guardStep(submission, change, snapshot, verdict.approval !== null);
  const early = refusalFor("guard", verdict, explanation) ?? missingTests(submission, change);
  if (early) return stopAt(early);

  const hooks = await submission.rehearse?.(snapshot.tree);
  if (hooks && (hooks.stop || hooks.rewritten.length > 0)) return stopAt(hooks.stop, hooks.rewritten);

  const { rewritten, ...checked } = await checksStep(submission, change, snapshot);
  Object.assign(verdict, checked);
  verdict.leftOut = [...verdict.leftOut, ...checked.newByProducts].slice(0, MAX_LEFT_OUT);
  if (checked.stop || rewritten.length > 0 || !feature) return stopAt(checked.stop, rewritten);

  const { shown, findings, ...trials } = await replayStep(submission, change, snapshot, checked.checks, copy);
  Object.assign(verdict, trials, { findings: [...verdict.findings, ...findings] });
  const refusal = refusalFor("replay", verdict, explanation);
  if (refusal || submission.withoutReview)
    return stopAt(refusal && { ...refusal, tail: shown?.excerpt, log: shown?.log });

  // With nothing left to explain, an explanation would only be the implementer's account of its own work.
  const isOpen = !verdict.approval && verdict.findings.some(({ severity }) => severity === "block");
  verdict.explanation = (isOpen && explanation) || null;
  const reviewed = await reviewStep(submission, feature, change, verdict, copy);
  Object.assign(verdict, reviewed);
  if (reviewed.stop) return stopAt(reviewed.stop);

  const moved = differences(repository, snapshot.tree, takeSnapshot(project, work).tree);
  return stopAt(moved.length > 0 ? changedMeanwhile(moved.map(({ path }) => path)) : undefined);
}

function approvalOf({ approval, approver, terms }: Submission, tree: string): Approval | null {
  if (approver) return { by: approver, at: new Date().toISOString(), tree, terms: digest(terms) };
  return approval?.tree === tree && approval.terms === digest(terms) ? approval : null;
}

function openVerdict({ tree, untracked }: Snapshot, change: Change): Verdict {
  const gone = change.files.flatMap(({ before }) => (before ? [[before.path, null] as const] : []));
  const present = change.files.flatMap(({ after }) => (after ? [[after.path, after.id] as const] : []));
  return {
    tree,
    files: Object.fromEntries<string | null>([...gone, ...present]),
    leftOut: [...untracked.excluded, ...untracked["by-product"]].slice(0, MAX_LEFT_OUT),
    newByProducts: [],
    findings: [],
    explanation: null,
    approval: null,
    replay: null,
    redProof: null,
    checks: [],
    reviews: [],
    passedOver: [],
  };
}

function askAbout(files: readonly string[]): Stop {
  return {
    outcome: "refused",
    step: "snapshot",
    reasons: [`Untracked files were here before the claim, and have not changed: ${someOf(files, 20)}`],
    remedy: `Say whether they belong in the commit: --include PATH or --exclude PATH, for example \`--exclude ${shellWord(files[0] ?? "")}\`. A folder covers all in it, and the answer is remembered.`,
  };
}

function changedMeanwhile(files: readonly string[]): Stop {
  return {
    outcome: "refused",
    step: "snapshot",
    reasons: [`Files changed while the gate ran: ${someOf(files)}`],
    remedy: "Run it again, and leave the files alone until it ends.",
  };
}

export function keepsChanging(culprit: string, files: readonly string[]): Stop {
  return {
    outcome: "refused",
    step: "snapshot",
    reasons: [`Judged files changed under ${culprit}, twice running: ${someOf(files)}`],
    remedy: "If they are generated, untrack and ignore them. If a formatter rewrites them, make it settle.",
  };
}
