import * as z from "zod/mini";
import { strictest } from "../../project/tiers";
import { brief, shellWord } from "../../system/text";
import { commandOf } from "../../tasks/feature";
import { formatOf } from "../../tasks/format";
import { passedOverSchema, type Review, reviewSchema } from "../../tasks/receipt";
import type { Change } from "../change/change";
import { addedTests } from "../guard/test-cases";
import { KeptResults } from "../results";
import { isRejection } from "../review/answer";
import { type ReviewResult, review } from "../review/review";
import type { Policy, Submission } from "../submission";
import type { Evidence, Stop } from "../verdict";
import type { WorkSnapshot } from "../work/work";

const reviewResultSchema = z.object({ reviews: z.array(reviewSchema), passedOver: z.array(passedOverSchema) });

export async function reviewStep(
  submission: Submission & { feature: NonNullable<Submission["feature"]> },
  { change, copy }: WorkSnapshot,
  policy: Policy,
  evidence: Evidence,
): Promise<ReviewResult & { stop?: Stop }> {
  const { project, feature, terms, implementers, earlierRejections, timeouts, logFolder, progress } = submission;
  const { checks, findings, explanation, approval, redProof } = evidence;
  // Changed terms are reviewed under the old ones, unless a person has accepted them.
  const fixed = approval ? terms : submission.fixed;
  const tier = strictest([fixed.tier, terms.tier]);
  if (tier === "light" && !explanation)
    return { reviews: [], passedOver: [], stop: missingProof(submission, feature.id, change, policy) };

  const wanted = tier === "critical" && !approval ? policy.criticalVendors : 1;
  const requireIndependent = fixed.requireIndependent || terms.requireIndependent;
  const kept = new KeptResults(submission, "reviews", reviewResultSchema);
  // A review that went ahead of slow checks has not seen what the replay finds.
  const important = findings.filter(({ kind, severity }) => severity === "block" || kind === "replay");
  const shown = approval ? [] : [...new Set(important.map(({ kind }) => kind))];
  const key = [project.prefix, feature.id, change.hash("tree"), fixed.reviewers, terms, explanation, shown];
  const reviewResult = await review(
    {
      feature,
      criteria: terms.criteria,
      change,
      prefix: project.prefix,
      checks,
      findings,
      explanation,
      approval,
      redProof,
      earlierRejections,
    },
    {
      reviewers: fixed.reviewers,
      implementers,
      wanted,
      requireIndependent,
      copy,
      timeoutSeconds: timeouts.review,
      logFolder,
      progress,
    },
    kept.get(key),
  );
  if (reviewResult.reviews.length > 0) kept.put(key, reviewResult);

  const reasons = reviewResult.reviews.filter(isRejection).flatMap((each) => objections(each, terms.criteria));
  const remedy = "Fix what the reviewer names. Asking again with the same files gets the same answer.";
  if (reasons.length > 0)
    return { ...reviewResult, stop: { code: "review-rejected", outcome: "refused", step: "review", reasons, remedy } };
  return {
    ...reviewResult,
    stop: reviewResult.reviews.length < wanted ? tooFewAnswered(reviewResult, feature.id, submission) : undefined,
  };
}

/** With no reviewer, green checks that the feature added nothing to say nothing about it. */
function missingProof({ project, terms }: Submission, id: string, change: Change, policy: Policy): Stop | undefined {
  if (policy.lightNeeds === "nothing" || terms.criteria.some(commandOf)) return undefined;
  const testCounts = policy.lightNeeds === "command-or-test";
  const canRunTests = (terms.checks.test ?? terms.checks.e2e) !== undefined;
  if (testCounts && canRunTests && addedTests(change).length > 0) return undefined;
  const how = formatOf(project).howToAddCommand(id, project.list.name);
  const [reason, remedy] = testCounts
    ? [
        "Nothing shows that this light feature works: it has no `run:` criterion, and adds no test that runs.",
        `Add a test for it, or a criterion that foreman can run: ${how}.`,
      ]
    : [
        "Nothing shows that this light task is done: it has no `run:` criterion.",
        `Add a criterion that foreman can run: ${how}. Or take it off the light tier, so that it is reviewed.`,
      ];
  return { code: "no-proof", outcome: "unverified", step: "review", reasons: [reason], remedy };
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
      : "This is not a rejection. Fix the cause or wait, then run it again: the checks will not be repeated.";
  return {
    code: first || termsDiffer ? "needs-approval" : "no-reviewer",
    outcome: "unverified",
    step: "review",
    reasons: [
      first
        ? `${first.reviewer} approves, but a critical feature needs a second vendor or a person.`
        : "No reviewer answered.",
      ...passedOver.map(({ reviewer, why, detail }) => `${reviewer} (${why}): ${detail}`),
    ],
    remedy: termsDiffer && !first ? `${remedy} To have the new terms stand, ${byHand}.` : remedy,
  };
}

export function objections({ reviewer, criteria, vetoes }: Review, texts: readonly string[]): string[] {
  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ index, reason }) => {
      const text = brief(texts[index - 1] ?? "unnamed", 200);
      return `${reviewer}: criterion ${index} (${text}) is not met: ${reason || "no reason given"}`;
    });
  const vetoed = vetoes.map(
    ({ path, reason }) => `${reviewer} vetoes${path && ` ${path}`}: ${reason || "no reason given"}`,
  );
  return [...unmet, ...vetoed];
}
