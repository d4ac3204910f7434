import { reviewerFiles } from "../../gate/guard/guard";
import { isRejection } from "../../gate/review/answer";
import { describeObjections } from "../../gate/review/objections";
import { type ReviewResult, review } from "../../gate/review/review";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { strictest } from "../../project/tiers";
import { countVendors } from "../../providers/vendors";
import { withScratchFolder } from "../../system/files";
import { commandOf, type Feature, tierOf } from "../../tasks/feature";
import { featuresAt } from "../../tasks/read-list";
import type { CheckResult, Finding, Receipt } from "../../tasks/receipt";
import type { BranchSummary } from "../summary/summary";
import { guardTerms } from "./commits";
import { accountOf, type Explanation, receiptsAt } from "./explanations";
import type { Fault } from "./fault";
import type { Range } from "./range";

export interface RepeatReview extends ReviewResult {
  /** `null` where only the range's explanations were reviewed. */
  feature: string | null;
}

interface Request {
  project: Project;
  range: Range;
  branch: BranchSummary;
  passing: readonly Feature[];
  held: readonly Receipt[];
  checks: readonly CheckResult[];
  goal: string | undefined;
  session: Session;
}

interface ReviewSubject {
  feature: Pick<Feature, "id" | "description" | "acceptance">;
  receipt?: Receipt;
  /** How many vendors must approve. */
  wanted: number;
}

const EXPLANATIONS_ALONE: ReviewSubject = {
  feature: {
    id: "range",
    description: "Commits that finish no feature, but that explain findings of the gate.",
    acceptance: ["Every `block` finding is justified by the author's explanation"],
  },
  wanted: 1,
};

/** Has the base's reviewers judge what became passing in the range, and the range's explanations. */
export async function reviewAgain(request: Request): Promise<{ reviewed: RepeatReview[]; faults: Fault[] }> {
  const { project, range, checks, goal, session } = request;
  const { change, report, baseConfig: config } = range;
  const added = new Set(change.files.filter(({ before, path }) => before?.path !== path).map(({ path }) => path));
  const reviewers = guardTerms(config).reviewers.filter(
    (agent) => !reviewerFiles([agent], project.prefix).some((file) => added.has(file)),
  );
  const findings = report.findings.filter(
    ({ severity, explanations }) => severity !== "block" || explanations.length > 0,
  );
  const waived = waivedWithNoReceipt(request.branch);
  const explanations = [...findings.flatMap((finding) => finding.explanations), ...waived.explanations];
  const subjects = becamePassing(request);
  if (subjects.length === 0 && explanations.length > 0) subjects.push(EXPLANATIONS_ALONE);
  const corrections = await session.corrections(project.root);

  const result: { reviewed: RepeatReview[]; faults: Fault[] } = { reviewed: [], faults: [] };
  for (const subject of subjects) {
    const { feature, receipt, wanted } = subject;
    // Findings that came of running tests are on the receipt alone.
    const ofReceipt = receipt?.findings.filter(({ message }) => !findings.some((each) => each.message === message));
    const own = receipt ? accountOf(receipt).map(({ explanation }) => explanation) : [];
    const reviewResult = await withScratchFolder((logFolder) =>
      review(
        {
          feature,
          criteria: feature.acceptance,
          tier: wanted > 1 ? "critical" : "standard",
          goal,
          corrections,
          change,
          prefix: project.prefix,
          checks,
          findings: [...findings, ...waived.findings, ...(ofReceipt ?? [])],
          explanation: [...new Set([...explanations, ...own].map(quote))].join("\n\n") || null,
          earlierRejections: [],
        },
        {
          reviewers,
          implementers: receipt?.implementer.vendors ?? [],
          wanted,
          requireIndependent: config.review.requireIndependent,
          rules: { onlyNoteDefects: config.review.defects === "note" },
          timeoutSeconds: config.timeouts.review,
          logFolder,
          progress: session.progress,
        },
      ),
    );
    result.reviewed.push({ feature: subject === EXPLANATIONS_ALONE ? null : feature.id, ...reviewResult });
    result.faults.push(...faultsOf(subject, reviewResult));
  }
  return result;
}

/**
 * What the gate let through in ad hoc commits, and in passes that were reopened. The guard alone cannot find all of it
 * again, because some findings come of running tests.
 */
function waivedWithNoReceipt({ entries, earlierPasses }: BranchSummary): {
  findings: Finding[];
  explanations: Explanation[];
} {
  const waivers = [...earlierPasses, ...entries.filter(({ isAdhoc }) => isAdhoc)].flatMap(({ waived, isAdhoc }) =>
    waived ? { ...waived, isAdhoc } : [],
  );
  return {
    findings: waivers.flatMap(({ source, findings }) =>
      findings.map((message): Finding => ({ kind: "waived", severity: "block", path: source, message })),
    ),
    explanations: waivers.map(({ isAdhoc, source, why }) => ({
      by: isAdhoc ? "trailer" : "receipt",
      source,
      text: why,
    })),
  };
}

/** A feature is held to the stricter of its tiers at the base and now, and a new one to the base's default at least. */
function becamePassing({ project, range, passing, held }: Request): ReviewSubject[] {
  const { base, from } = range.report;
  const [atBase, atFork] = [base, from].map(
    (side) => new Map(featuresAt(range.change.repository, side, project).map((each) => [each.id, each])),
  );
  const old = new Set(receiptsAt(project, from).map((receipt) => JSON.stringify(receipt)));
  return passing.flatMap((feature) => {
    const receipt = held.find((each) => each.feature === feature.id);
    const before = atFork?.get(feature.id);
    const stood = receipt ? old.has(JSON.stringify(receipt)) : `${before?.acceptance}` === `${feature.acceptance}`;
    if (before?.status === "passing" && stood) return [];
    const tier = strictest([
      tierOf(atBase?.get(feature.id) ?? { tags: [] }, range.baseConfig.tier),
      tierOf(feature, range.settings.config.tier),
    ]);
    const provedByChecks = tier === "light" && feature.acceptance.some(commandOf);
    if (provedByChecks && !(receipt && accountOf(receipt).length > 0)) return [];
    return { feature, receipt, wanted: tier === "critical" ? 2 : 1 };
  });
}

function quote({ by, source, text }: Explanation): string {
  if (by === "trailer") return `Commit ${source.slice(0, 7)}: ${text}`;
  return `The receipt of ${source}${by === "approval" ? " gives no reason, and says unconfirmed" : ""}: ${text}`;
}

function faultsOf(subject: ReviewSubject, { reviews, passedOver }: ReviewResult): Fault[] {
  const { feature, wanted } = subject;
  const [features, name] = subject === EXPLANATIONS_ALONE ? [[], "The range"] : [[feature.id], feature.id];
  const reasons = reviews.filter(isRejection).flatMap((each) => describeObjections(each, feature.acceptance));
  if (reasons.length > 0) {
    const message = `${name} is rejected on review: ${reasons.join("; ")}`;
    return [{ kind: "rejected", features, message, remedy: "Fix what the reviewer names." }];
  }
  const vendors = countVendors(reviews);
  if (vendors >= wanted) return [];
  const silent = passedOver.map(({ reviewer, why, detail }) => `; ${reviewer} (${why}): ${detail}`).join("");
  const message = `${name} ${vendors === 0 ? "was reviewed by nobody" : "is critical, and lacks a second vendor's review"}${silent}`;
  const remedy = "Install the reviewers that the base's ai/foreman.json names, and give them their keys.";
  return [{ kind: "not-reviewed", features, message, remedy }];
}
