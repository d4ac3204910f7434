import * as v from "valibot";
import { TIERS } from "../project/tiers";
import { recordOf } from "../system/json";

export const checkResultSchema = v.object({
  /** `typecheck`, `lint`, `build`, `test`, `e2e`, or `criterion N`. */
  name: v.string(),
  command: v.string(),
  durationMs: v.number(),
  /** `null` where the output holds no count that foreman can read. */
  tests: v.nullable(v.object({ runner: v.string(), passed: v.number(), failed: v.number(), skipped: v.number() })),
  /** The command stood in for the full one, and ran only what the change affects. */
  affected: v.optional(v.boolean()),
  /** Tests that failed and then passed, and tests that failed as the config says they do. */
  flaky: v.optional(v.array(v.string())),
  knownFailures: v.optional(v.array(v.string())),
  /** What the check left in `$FOREMAN_EVIDENCE`. `path` starts at the repository's git folder. */
  evidence: v.optional(
    v.array(v.object({ name: v.string(), path: v.string(), bytes: v.number(), sha256: v.string() })),
  ),
});
export type CheckResult = v.InferOutput<typeof checkResultSchema>;

/** Tests that no check runs, and one of their files. */
const unrunTestsSchema = v.object({ language: v.string(), path: v.string() });
export type UnrunTests = v.InferOutput<typeof unrunTestsSchema>;

const findingSchema = v.object({
  kind: v.string(),
  severity: v.picklist(["block", "notice"]),
  path: v.string(),
  line: v.optional(v.number()),
  message: v.string(),
});
export type Finding = v.InferOutput<typeof findingSchema>;

export const reviewSchema = v.object({
  reviewer: v.string(),
  vendor: v.string(),
  model: v.nullable(v.string()),
  /** `null` where the implementer's vendor is unknown. */
  independent: v.nullable(v.boolean()),
  /** `files`: the change was too large for the prompt, and was handed over whole as files. */
  delivery: v.picklist(["prompt", "files"]),
  criteria: v.array(
    v.object({
      index: v.number(),
      met: v.boolean(),
      evidence: v.array(v.object({ path: v.string(), line: v.nullable(v.number()) })),
      reason: v.string(),
    }),
  ),
  vetoes: v.array(v.object({ path: v.string(), reason: v.string() })),
  summary: v.string(),
  durationMs: v.number(),
  tokens: v.nullable(v.number()),
  costUsd: v.nullable(v.number()),
});
export type Review = v.InferOutput<typeof reviewSchema>;

export const passedOverSchema = v.object({ reviewer: v.string(), why: v.string(), detail: v.string() });
export type PassedOver = v.InferOutput<typeof passedOverSchema>;

/** What came of running tests against code that they were not written for. */
const trialSchema = v.object({ result: v.picklist(["red", "green", "unknown", "skipped"]), detail: v.string() });
export type Trial = v.InferOutput<typeof trialSchema>;

/** A person's word, given at a terminal for one judged tree and one set of terms. */
export const approvalSchema = v.object({ by: v.string(), at: v.string(), tree: v.string(), terms: v.string() });
export type Approval = v.InferOutput<typeof approvalSchema>;

/** Why a feature is passing. */
export const receiptSchema = v.object({
  version: v.literal(1),
  feature: v.string(),
  description: v.string(),
  verifiedAt: v.string(),
  tier: v.picklist(TIERS),
  criteria: v.array(v.object({ text: v.string(), judgedBy: v.picklist(["command", "reviewer", "unjudged"]) })),
  /** Git's ids of the judged tree, and of each file that the change touched (`null`: deleted). */
  tree: v.string(),
  files: recordOf(v.nullable(v.string())),
  /** Untracked files that were on disk but neither judged nor committed. */
  leftOut: v.array(v.string()),
  checks: v.array(checkResultSchema),
  /** Present where `allowUnrunTests` let it pass. */
  unrunTests: v.optional(v.array(unrunTestsSchema)),
  findings: v.array(findingSchema),
  explanation: v.nullable(v.string()),
  approval: v.optional(v.nullable(approvalSchema), null),
  /** The base's tests against the new code, which ought to be green, and the new tests against the base's code. */
  replay: v.optional(v.nullable(trialSchema), null),
  redProof: v.optional(v.nullable(trialSchema), null),
  implementer: v.object({ agent: v.nullable(v.string()), vendors: v.array(v.string()) }),
  /** Whether another vendor reviewed it; `null` where none reviewed, or the implementer is unknown. */
  independent: v.nullable(v.boolean()),
  /** Set where a variable of agent-foreman's, and not the config, chose the reviewers. */
  reviewerOrder: v.optional(v.object({ names: v.array(v.string()), source: v.string() })),
  reviews: v.array(reviewSchema),
  passedOver: v.array(passedOverSchema),
  /** Refused attempts before this one, plus one. */
  attempts: v.number(),
});
export type Receipt = v.InferOutput<typeof receiptSchema>;
