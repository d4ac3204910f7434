import { requireRepository } from "../project/project";
import { stateFilter } from "../project/state";
import { shellWord, someOf } from "../system/text";
import { findBase } from "./change/base";
import { Change, differences } from "./change/change";
import { type Snapshot, takeSnapshot } from "./change/snapshot";
import { checksStep } from "./steps/checks";
import { guardStep } from "./steps/guard";
import { reviewStep } from "./steps/review";
import type { Submission } from "./submission";
import type { Stop, Verdict } from "./verdict";

const MAX_LEFT_OUT = 200;

/** Judges the working tree. Cheap steps go first, each can only refuse, and no state is written. */
export async function runGate(submission: Submission): Promise<Verdict> {
  const first = await judge(submission);
  if (first.rewritten.length === 0) return first.verdict;
  submission.progress(`${someOf(first.rewritten)} changed under the checks: going once more`);
  const { verdict, rewritten } = await judge(submission);
  verdict.newByProducts.unshift(...first.verdict.newByProducts);
  return rewritten.length === 0 ? verdict : { ...verdict, stop: keepsChanging("the checks", rewritten) };
}

/** One pass. `rewritten` names judged files that the checks changed, which voids it. */
async function judge(submission: Submission): Promise<{ verdict: Verdict; rewritten: string[] }> {
  const { project, work } = submission;
  const repository = requireRepository(project);
  const snapshot = takeSnapshot(project, work);
  const change = new Change(repository, findBase(repository, work).tree, snapshot.tree, stateFilter(project));
  const verdict = openVerdict(snapshot, change);
  const stopAt = (stop: Stop | undefined, rewritten: string[] = []) => ({ verdict: { ...verdict, stop }, rewritten });
  if (snapshot.untracked.undecided.length > 0) return stopAt(askAbout(snapshot.untracked.undecided));

  const guarded = guardStep(submission, change);
  Object.assign(verdict, guarded);
  if (guarded.stop) return stopAt(guarded.stop);

  const { rewritten, ...checked } = await checksStep(submission, change, snapshot);
  Object.assign(verdict, checked);
  verdict.leftOut = [...verdict.leftOut, ...checked.newByProducts].slice(0, MAX_LEFT_OUT);
  if (checked.stop || rewritten.length > 0) return stopAt(checked.stop, rewritten);

  const reviewed = await reviewStep(submission, change, verdict);
  Object.assign(verdict, reviewed);
  if (reviewed.stop || reviewed.reviews.length === 0) return stopAt(reviewed.stop);

  const moved = differences(repository, snapshot.tree, takeSnapshot(project, work).tree);
  return stopAt(moved.length > 0 ? changedMeanwhile(moved.map(({ path }) => path)) : undefined);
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
    reasons: [`Files changed while the review ran: ${someOf(files)}`],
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
