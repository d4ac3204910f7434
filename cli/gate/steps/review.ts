import * as z from "zod/mini";
import { strictest, type Tier } from "../../project/tiers";
import { builtInOf, locateAgent } from "../../providers/agent";
import { cannotStartSandbox } from "../../providers/ask";
import { countVendors } from "../../providers/vendors";
import { inClaudesSandbox } from "../../system/environment";
import { shellWord } from "../../system/text";
import { passedOverSchema, type Review, reviewSchema } from "../../tasks/receipt";
import { missingProof } from "../kinds/proof";
import { KeptResults } from "../results";
import { isRejection } from "../review/answer";
import { isLate } from "../review/last-rejection";
import { describeObjections, redTestsOf } from "../review/objections";
import { isSettled, type ReviewResult, review } from "../review/review";
import type { Policy, Submission } from "../submission";
import { whereTestsGo } from "../test-places";
import type { Evidence, Stop } from "../verdict";
import type { WorkSnapshot } from "../work/work";
import { ADD_THE_TESTS } from "./guard";

const MAY_BE_SHUT_OUT =
  'Claude Code\'s sandbox may keep a reviewer from its model. "foreman *" in sandbox.excludedCommands lets it through';

const reviewResultSchema = z.object({ reviews: z.array(reviewSchema), passedOver: z.array(passedOverSchema) });

/**
 * Inside Claude Code's sandbox, whether a review is due and is certain to fail. Where it only may fail, because the
 * sandbox may or may not let a reviewer reach its model, this says so.
 */
export async function isReviewShutOut(submission: Submission, tier: Tier): Promise<boolean> {
  const { project, fixed, withoutReview, progress } = submission;
  if (!inClaudesSandbox() || withoutReview || strictest([fixed.tier, tier]) === "light") return false;
  const installed = fixed.reviewers.filter((agent) => locateAgent(agent, project.root));
  if (!installed.some(builtInOf)) return false;
  const failures = await Promise.all(installed.map((agent) => cannotStartSandbox(agent, project.root)));
  if (failures.every(Boolean)) return true;
  progress(MAY_BE_SHUT_OUT);
  return false;
}

export async function reviewStep(
  submission: Submission & { feature: NonNullable<Submission["feature"]> },
  { change, copy, evidenceBase, reviewerTests, editedFeatures }: WorkSnapshot,
  policy: Policy,
  evidence: Evidence,
): Promise<ReviewResult & { stop?: Stop }> {
  const { project, feature, terms, implementers, timeouts, logFolder, progress } = submission;
  const { goal, corrections, earlierRejections, lastRejection } = submission;
  const { checks, findings, explanation, approval, redProof } = evidence;
  // Changed terms are reviewed under the old ones, unless a person has accepted them.
  const fixed = approval ? terms : submission.fixed;
  const tier = strictest([fixed.tier, terms.tier]);
  if (tier === "light" && !explanation)
    return { reviews: [], passedOver: [], stop: missingProof(submission, feature.id, change, policy, evidence) };

  const wanted = tier === "critical" && !approval ? policy.criticalVendors : 1;
  const requireIndependent = fixed.requireIndependent || terms.requireIndependent;
  const kept = new KeptResults(submission, "reviews", reviewResultSchema);
  // A review that went ahead of slow checks has not seen what the replay finds.
  const important = findings.filter(({ kind, severity }) => severity === "block" || kind === "replay");
  const shown = approval ? [] : [...new Set(important.map(({ kind }) => kind))];
  const asked = [terms, corrections, explanation, shown, reviewerTests !== undefined];
  const key = [project.prefix, feature.id, change.hash("tree"), fixed.reviewers, asked];
  const ask = async (earlier?: readonly Review[]): Promise<ReviewResult> =>
    review(
      {
        feature,
        criteria: terms.criteria,
        kind: terms.kind,
        tier,
        goal,
        corrections,
        change,
        prefix: project.prefix,
        checks,
        evidenceBase,
        findings,
        explanation,
        approval,
        redProof,
        earlierRejections,
        editedFeatures: await editedFeatures?.(),
        tests: reviewerTests && { place: whereTestsGo(project.root, "") },
      },
      {
        reviewers: fixed.reviewers,
        implementers,
        wanted,
        requireIndependent,
        rules: {
          onlyNoteDefects: fixed.defects === "note" && terms.defects === "note",
          runTest: reviewerTests && ((test) => reviewerTests.run(test, checks)),
          isLate: lastRejection && ((defect) => isLate(defect, lastRejection, change)),
        },
        copy,
        timeoutSeconds: timeouts.review,
        logFolder,
        progress,
      },
      earlier,
    );
  const known = kept.get(key);
  const reviewResult = known && isSettled(known.reviews, wanted) ? known : await ask(known?.reviews);
  if (reviewResult.reviews.length > 0) kept.put(key, reviewResult);

  const rejections = reviewResult.reviews.filter(isRejection);
  if (rejections.length > 0) return { ...reviewResult, stop: rejectedBy(rejections, terms.criteria) };
  return {
    ...reviewResult,
    stop:
      countVendors(reviewResult.reviews) < wanted ? tooFewAnswered(reviewResult, feature.id, submission) : undefined,
  };
}

function rejectedBy(reviews: readonly Review[], criteria: readonly string[]): Stop {
  const tests = redTestsOf(reviews);
  const remedy = [
    "Fix what the reviewer names. Asking again with the same files gets the same answer.",
    tests.length > 0
      ? ADD_THE_TESTS
      : reviews.some(({ defects }) => defects.length > 0) && 'If a defect is not real, say why: --explain "why".',
  ];
  return {
    code: "review-rejected",
    outcome: "refused",
    step: "review",
    reasons: reviews.flatMap((each) => describeObjections(each, criteria)),
    ...(tests.length > 0 && { tests }),
    remedy: remedy.filter(Boolean).join(" "),
  };
}

function tooFewAnswered(
  { reviews: [first], passedOver }: ReviewResult,
  id: string,
  { fixed, terms }: Submission,
): Stop {
  const byHand = `ask a person to run \`foreman approve ${shellWord(id)}\``;
  const termsDiffer = JSON.stringify([fixed.reviewers, fixed.tier]) !== JSON.stringify([terms.reviewers, terms.tier]);
  const remedy = first
    ? `Install a second vendor's CLI, or ${byHand}.`
    : passedOver.every(({ why }) => why === "absent" || why === "same-vendor")
      ? "Install codex, gemini or claude and log in; `foreman agents` shows which are found. The work is kept."
      : "This is not a rejection. Fix the cause or wait, then run it again: checks that passed will not be repeated.";
  return {
    code: first || termsDiffer ? "needs-approval" : "no-reviewer",
    outcome: "unverified",
    step: "review",
    reasons: [
      first
        ? `${first.reviewer} approves, but the critical tier needs a second vendor or a person.`
        : "No reviewer answered.",
      ...passedOver.map(({ reviewer, why, detail }) => `${reviewer} (${why}): ${detail}`),
    ],
    remedy: termsDiffer && !first ? `${remedy} To have the new terms stand, ${byHand}.` : remedy,
  };
}
