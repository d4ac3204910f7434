import * as z from "zod";
import { commandOf } from "../../backlog/feature";
import { passedOverSchema, type Review, reviewSchema } from "../../backlog/receipt";
import { clip, oneLine } from "../../system/text";
import type { Change } from "../change/change";
import { KeptResults } from "../results";
import { isRejection } from "../review/answer";
import { type Hearing, review } from "../review/review";
import type { Submission } from "../submission";
import { isTestFile } from "../test-files";
import type { Evidence, Stop } from "../verdict";

const hearingSchema = z.object({ reviews: z.array(reviewSchema), passedOver: z.array(passedOverSchema) });

export async function reviewStep(
  submission: Submission,
  change: Change,
  evidence: Evidence,
): Promise<Hearing & { stop?: Stop }> {
  const { project, feature, fixed, terms, implementers, earlierRejections, timeouts, logFolder, progress } = submission;
  const { checks, findings, explanation } = evidence;
  if (!feature) return { reviews: [], passedOver: [] };
  if (terms.tier === "light" && !explanation) {
    return { reviews: [], passedOver: [], stop: provesSomething(submission, change) ? undefined : NOTHING_PROVEN };
  }

  const kept = new KeptResults(project, "reviews", hearingSchema);
  const key = [project.prefix, feature.id, change.tree, fixed, terms, explanation];
  const hearing =
    kept.get(key) ??
    (await review(
      {
        feature,
        criteria: terms.criteria,
        change,
        prefix: project.prefix,
        checks,
        findings,
        explanation,
        earlierRejections,
      },
      // Reviewers are always those of the terms that were fixed.
      { reviewers: fixed.reviewers, implementers, timeoutSeconds: timeouts.review, logFolder, progress },
    ));
  if (hearing.reviews.length === 0) return { ...hearing, stop: nobodyAnswered(hearing) };
  kept.put(key, hearing);

  const reasons = hearing.reviews.filter(isRejection).flatMap((each) => objections(each, terms.criteria));
  const remedy = "Mend what the reviewer names. Asking again with the same files gets the same answer.";
  return { ...hearing, stop: reasons.length > 0 ? { outcome: "refused", step: "review", reasons, remedy } : undefined };
}

/** With no reviewer, green checks that the feature added nothing to say nothing about it. */
function provesSomething({ terms }: Submission, change: Change): boolean {
  if (terms.criteria.some(commandOf)) return true;
  const declaresTest = /#\[(\w+::)*test\b|@Test\b|\b(test|it)(\.\w+)*\s*\(|\b(def test|func Test)/;
  const hasNewTest = change.files.some((file) =>
    change
      .addedLines(file)
      .some(({ text }) => (isTestFile(file.path) ? !file.before || declaresTest.test(text) : text.includes("#[test]"))),
  );
  return hasNewTest && (terms.checks.test ?? terms.checks.e2e) !== undefined;
}

const NOTHING_PROVEN: Stop = {
  outcome: "unverified",
  step: "review",
  reasons: ["Nothing shows that this light feature works: it has no `run:` criterion, and adds no test that runs."],
  remedy: "Add a test for it, or a criterion that foreman can run: `foreman edit <id> --run <command>`.",
};

function nobodyAnswered({ passedOver }: Hearing): Stop {
  const absent = passedOver.every(({ why }) => why === "absent");
  return {
    outcome: "unverified",
    step: "review",
    reasons: [
      "No reviewer answered.",
      ...passedOver.map(({ reviewer, why, detail }) => `${reviewer} (${why}): ${detail}`),
    ],
    remedy: absent
      ? "Install codex, gemini or claude and log in; `foreman agents` shows which are found. The work is kept."
      : "This is not a rejection. Mend the cause or wait, then run it again: the checks will not be repeated.",
  };
}

function objections({ reviewer, criteria, vetoes }: Review, texts: readonly string[]): string[] {
  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ index, reason }) => {
      const text = clip(oneLine(texts[index - 1] ?? "unnamed"), 200);
      return `${reviewer}: criterion ${index} (${text}) is not met: ${reason || "no reason given"}`;
    });
  return [
    ...unmet,
    ...vetoes.map(({ path, reason }) => `${reviewer} vetoes${path && ` ${path}`}: ${reason || "no reason given"}`),
  ];
}
