import * as z from "zod/mini";
import { TIERS } from "../project/tiers";
import { recordOf } from "../system/json";

export const checkResultSchema = z.object({
  /** `typecheck`, `lint`, `build`, `test`, `e2e`, or `criterion N`. */
  name: z.string(),
  command: z.string(),
  durationMs: z.number(),
  /** `null` where the output holds no count that foreman can read. */
  tests: z.nullable(z.object({ runner: z.string(), passed: z.number(), failed: z.number(), skipped: z.number() })),
  /** The command replaced the full one, and ran only what the change affects. */
  affected: z.optional(z.boolean()),
  /** Tests that failed and then passed, and tests that failed as the config says they do. */
  flaky: z.optional(z.array(z.string())),
  knownFailures: z.optional(z.array(z.string())),
  /** What the check left in `$FOREMAN_EVIDENCE`. `path` starts at the repository's git folder. */
  evidence: z.optional(
    z.array(z.object({ name: z.string(), path: z.string(), bytes: z.number(), sha256: z.string() })),
  ),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** Tests that no check runs, and one of their files. */
const unrunTestsSchema = z.object({ language: z.string(), path: z.string() });
export type UnrunTests = z.infer<typeof unrunTestsSchema>;

const findingSchema = z.object({
  kind: z.string(),
  severity: z.enum(["block", "notice"]),
  path: z.string(),
  line: z.optional(z.number()),
  message: z.string(),
  /** Every case that the message only counts, one in each line. The reviewer gets them all. */
  details: z.optional(z.array(z.string())),
});
export type Finding = z.infer<typeof findingSchema>;

/** The result of running some tests in the scratch copy, such as the old tests on the new code. */
const trialSchema = z.object({ result: z.enum(["red", "green", "unknown", "skipped"]), detail: z.string() });
export type Trial = z.infer<typeof trialSchema>;

/** A test file that a reviewer wrote to prove an objection. */
export const reviewerTestSchema = z.object({ path: z.string(), content: z.string() });
export type ReviewerTest = z.infer<typeof reviewerTestSchema>;

/** `testRun` says what happened when foreman ran the reviewer's test. Only a red test is kept. */
const proof = { test: z.optional(z.nullable(reviewerTestSchema)), testRun: z.optional(trialSchema) };

/** A security hole, a loss of data, a crash or a wrong result that a change introduces. */
const defectSchema = z.object({
  path: z.string(),
  line: z.nullable(z.number()),
  kind: z.string(),
  input: z.string(),
  expected: z.string(),
  got: z.string(),
  ...proof,
});
export type Defect = z.infer<typeof defectSchema>;

export const reviewSchema = z.object({
  reviewer: z.string(),
  vendor: z.string(),
  model: z.nullable(z.string()),
  /** `null` where the implementer's vendor is unknown. */
  independent: z.nullable(z.boolean()),
  /** `files`: the change was too large for the prompt, and was handed over whole as files. */
  delivery: z.enum(["prompt", "files"]),
  criteria: z.array(
    z.object({
      index: z.number(),
      met: z.boolean(),
      evidence: z.array(z.object({ path: z.string(), line: z.nullable(z.number()) })),
      reason: z.string(),
      ...proof,
    }),
  ),
  vetoes: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** Only those that refuse the work. The others have become concerns. */
  defects: z.prefault(z.array(defectSchema), []),
  concerns: z.prefault(z.array(z.string()), []),
  /** Verified features whose criteria are no longer true after this change. */
  contradicts: z.prefault(z.array(z.object({ feature: z.string(), reason: z.string() })), []),
  summary: z.string(),
  durationMs: z.number(),
  tokens: z.nullable(z.number()),
  costUsd: z.nullable(z.number()),
});
export type Review = z.infer<typeof reviewSchema>;

export const passedOverSchema = z.object({ reviewer: z.string(), why: z.string(), detail: z.string() });
export type PassedOver = z.infer<typeof passedOverSchema>;

/** What the next review of a task must know about its last rejection. */
export const rejectionSchema = z.object({
  /** The rejected change, as in a receipt. */
  files: recordOf(z.nullable(z.string())),
  defects: z.array(defectSchema),
  /** The red tests of all its rejections so far. */
  tests: z.array(reviewerTestSchema),
});
export type Rejection = z.infer<typeof rejectionSchema>;

/** A person's approval, given at a terminal for one judged tree and one set of terms. */
export const approvalSchema = z.object({ by: z.string(), at: z.string(), tree: z.string(), terms: z.string() });
export type Approval = z.infer<typeof approvalSchema>;

/** One turn of an implementer, or one review. `null`: the CLI did not report it. */
export const modelCallSchema = z.object({
  id: z.string(),
  role: z.enum(["implementer", "reviewer"]),
  agent: z.string(),
  tokens: z.nullable(z.number()),
  costUsd: z.nullable(z.number()),
});
export type ModelCall = z.infer<typeof modelCallSchema>;

/** Why a feature is passing. */
export const receiptSchema = z.object({
  version: z.literal(1),
  feature: z.string(),
  description: z.string(),
  verifiedAt: z.string(),
  tier: z.enum(TIERS),
  criteria: z.array(z.object({ text: z.string(), judgedBy: z.enum(["command", "reviewer", "unjudged"]) })),
  /** Git's ids of the judged tree, and of each file that the change touched (`null`: deleted). */
  tree: z.string(),
  files: recordOf(z.nullable(z.string())),
  /** Untracked files that were on disk but neither judged nor committed. */
  leftOut: z.array(z.string()),
  checks: z.array(checkResultSchema),
  /** Present where `allowUnrunTests` let it pass. */
  unrunTests: z.optional(z.array(unrunTestsSchema)),
  findings: z.array(findingSchema),
  explanation: z.nullable(z.string()),
  approval: z.prefault(z.nullable(approvalSchema), null),
  /** The base's tests against the new code, which should pass, and the new tests against the base's code. */
  replay: z.prefault(z.nullable(trialSchema), null),
  redProof: z.prefault(z.nullable(trialSchema), null),
  implementer: z.object({ agent: z.nullable(z.string()), vendors: z.array(z.string()) }),
  /** Whether another vendor reviewed it; `null` where none reviewed, or the implementer is unknown. */
  independent: z.nullable(z.boolean()),
  /** Set if AGENT_FOREMAN_AGENTS, and not the config, chose the reviewers. */
  reviewerOrder: z.optional(z.object({ names: z.array(z.string()), source: z.string() })),
  reviews: z.array(reviewSchema),
  passedOver: z.array(passedOverSchema),
  /** Refused attempts before this one, plus one. */
  attempts: z.number(),
  /** The turns that `foreman run` gave it, and all its reviews, also those that rejected it. */
  calls: z.optional(z.array(modelCallSchema)),
});
export type Receipt = z.infer<typeof receiptSchema>;
