import type { Code, Failure } from "../system/errors";
import { maskStrings } from "../system/secrets";
import { someOf } from "../system/text";
import { commandOf } from "../tasks/feature";
import { joinCalls, reviewCalls } from "../tasks/model-calls";
import type {
  Approval,
  CheckResult,
  Finding,
  PassedOver,
  Receipt,
  Review,
  ReviewerTest,
  Trial,
  UnrunTests,
} from "../tasks/receipt";
import type { Terms } from "../tasks/terms";

/** Why the gate stopped. `unverified` is neither a pass nor a rejection. */
export interface Stop {
  code: Code;
  outcome: "refused" | "unverified";
  step: "snapshot" | "guard" | "checks" | "replay" | "review" | "record" | "land";
  reasons: string[];
  /** The end of the failing output, and the file that holds all of it. */
  tail?: string;
  log?: string;
  /** A reviewer's red tests, which must be green and in the suite. Their paths start at the repository's top. */
  tests?: ReviewerTest[];
  remedy: string;
}

/** A failure that came before the gate could judge anything. */
export function stopFrom({ code, message, remedy }: Failure, outcome: Stop["outcome"]): Stop {
  return { code, outcome, step: "snapshot", reasons: [message], remedy };
}

/** What the gate saw, as far as it got. */
export interface Evidence {
  tree: string;
  /** Git's id of each file that the change touched; `null` for one that it deleted. */
  files: Record<string, string | null>;
  leftOut: string[];
  /** Files that checks created in this run. */
  newByProducts: string[];
  findings: Finding[];
  explanation: string | null;
  approval: Approval | null;
  replay: Trial | null;
  redProof: Trial | null;
  checks: CheckResult[];
  /** Absent where the checks run all of the tests. */
  unrunTests?: UnrunTests[];
  reviews: Review[];
  passedOver: PassedOver[];
}

export function blankEvidence(tree: string): Evidence {
  return {
    tree,
    files: {},
    leftOut: [],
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

export interface Verdict extends Evidence {
  /** Absent when the work passes. */
  stop?: Stop;
}

export function describeUnrun(unrun: readonly UnrunTests[]): string {
  const kinds = unrun.map(({ language, path: file }) => (language === "other" ? file : `${language} (${file})`));
  return `No check runs these tests: ${someOf(kinds, 5)}.`;
}

/** A reviewer's test, for whoever must add it to the suite. */
export function describeTest({ path, content }: ReviewerTest): string {
  return `--- ${path}\n${content.trimEnd()}\n--- end of ${path}`;
}

export type Progress = (message: string) => void;

/** Fields that are later compared with the tree. Secrets are not masked in them, nor in the terms. */
const COMPARED = ["tree", "files", "leftOut", "path", "approval", "vendor", "feature"];

/** The receipt for a verdict that passed. */
export function receiptOf(
  feature: { id: string; description: string },
  terms: Terms,
  verdict: Verdict,
  { implementer, attempts, calls }: Pick<Receipt, "implementer" | "attempts" | "calls">,
): Receipt {
  const { tree, files, leftOut, checks, findings, explanation, approval, replay, redProof, reviews, passedOver } =
    maskStrings(verdict, COMPARED);
  const prose = reviews.length > 0 ? "reviewer" : "unjudged";
  return {
    version: 1,
    feature: feature.id,
    description: feature.description,
    verifiedAt: new Date().toISOString(),
    tier: terms.tier,
    criteria: terms.criteria.map((text) => ({ text, judgedBy: commandOf(text) ? "command" : prose })),
    tree,
    files,
    leftOut,
    checks,
    unrunTests: verdict.unrunTests,
    findings,
    explanation,
    approval,
    replay,
    redProof,
    implementer,
    independent: reviews.some((review) => review.independent) || (reviews[0]?.independent ?? null),
    reviews,
    passedOver,
    attempts,
    calls: joinCalls(calls, reviewCalls(verdict)),
  };
}
