import * as z from "zod/mini";
import { TIERS, type Tier } from "../project/tiers";
import { Failure } from "../system/errors";
import { codeSpan } from "../system/markdown/escape";
import { clip, closest, oneLine, shellWord } from "../system/text";

export const STATUSES = ["failing", "passing", "blocked", "needs_review", "failed", "deprecated"] as const;
export type Status = (typeof STATUSES)[number];
/** `passing` is split in two. "claimed" is the stored name for unverified: passing with no receipt. */
type DetailedStatus = Exclude<Status, "passing"> | "verified" | "claimed";
/** The values of `list --status`. */
export const STATUS_FILTERS: readonly string[] = [...STATUSES, "verified", "claimed", "awaiting-merge"];

const MAX_ID_LENGTH = 90;

const strings = z.array(z.string());
const requirementSchema = z.object({ required: z.prefault(z.boolean(), false), pattern: z.optional(z.string()) });
export type TestRequirement = z.infer<typeof requirementSchema>;

/** The fields that foreman reads from agent-foreman's format. Other keys are not parsed, and no edit touches them. */
export const featureSchema = z.object({
  id: z.string().check(z.minLength(1)),
  description: z.string(),
  module: z.prefault(z.string(), ""),
  /** Lower goes first. */
  priority: z.prefault(z.number(), 10),
  status: z.enum(STATUSES),
  acceptance: strings,
  dependsOn: z.prefault(strings, []),
  tags: z.prefault(strings, []),
  notes: z.prefault(z.string(), ""),
  version: z.prefault(z.number(), 1),
  testRequirements: z.optional(z.object({ unit: z.optional(requirementSchema), e2e: z.optional(requirementSchema) })),
  e2eTags: z.optional(strings),
  /** In older lists of agent-foreman: a glob for the feature's tests, and globs for the files that it depends on. */
  testPattern: z.optional(z.string()),
  affectedBy: z.optional(strings),
  tddGuidance: z.optional(z.unknown()),
});

/** A unit of work, in any storage format. */
export interface Feature extends Omit<z.infer<typeof featureSchema>, "version"> {
  /** Who is working on it, in a format that stores claims. */
  claimedBy?: string;
}

/** The holder of a task that is marked as in progress, with no name beside it. */
export const UNNAMED = "someone who marked it in progress";
/** The name that is written in a backlog for a caller with no `--as`. */
export const ANONYMOUS = "foreman";

/** Boards put an `@` before some names and not others. */
export function sameName(a: string, b: string): boolean {
  return a.replace(/^@/, "") === b.replace(/^@/, "");
}

/** Is it waiting for someone to build it? */
export function isOpen(feature: Feature): boolean {
  return feature.status === "failing" || feature.status === "needs_review";
}

export function isFinished(feature: Feature): boolean {
  return feature.status === "passing" || feature.status === "deprecated";
}

export function detailedStatusOf({ status, verified }: { status: Status; verified: boolean }): DetailedStatus {
  if (status !== "passing") return status;
  return verified ? "verified" : "claimed";
}

/** If a feature has several tier tags, the strictest applies. */
export function tierOf(feature: Pick<Feature, "tags">, fallback: Tier): Tier {
  return TIERS.findLast((tier) => feature.tags.includes(`tier:${tier}`)) ?? fallback;
}

export function withTier(tags: readonly string[], tier: Tier): string[] {
  return [...tags.filter((tag) => !tag.startsWith("tier:")), `tier:${tier}`];
}

/** The command of an executable criterion; `undefined` for prose. Text after the closing backtick makes it prose. */
export function commandOf(criterion: string): string | undefined {
  const [, fence = "", command = ""] = /^run: ?(`+)([^`].*)\1$/s.exec(criterion.trim()) ?? [];
  return command.trim() && !command.includes(fence) ? command.trim() : undefined;
}

export function runCriterion(command: string): string {
  return `run: ${codeSpan(command.trim())}`;
}

/** Why a new feature cannot have this id. The length keeps the `Feature:` trailer within commitlint's limit. */
export function idFault(id: string): string | undefined {
  if (id === oneLine(id) && id !== "" && !id.startsWith("-") && id.length <= MAX_ID_LENGTH) return undefined;
  return `${JSON.stringify(clip(id, 120))} cannot be an id, which is one line of up to ${MAX_ID_LENGTH} characters that starts with no dash`;
}

export function requireFeature<T extends Feature>(features: readonly T[], id: string): T {
  const [feature, duplicate] = features.filter((candidate) => candidate.id === id);
  if (duplicate) {
    throw new Failure("invalid", `The id "${id}" is a duplicate: two features have it.`, "Rename one in the list.");
  }
  if (feature) return feature;
  const near = closest(
    id,
    features.map((candidate) => candidate.id),
  );
  const remedy = near ? `Did you mean ${shellWord(near)}?` : "Run `foreman list` to see the ids.";
  throw new Failure("invalid", `There is no feature "${id}".`, remedy);
}

const STREAM_TAG = "stream:";

/** The tag that makes a feature part of a workstream. */
export function streamTag(id: string): string {
  return STREAM_TAG + id;
}

export function streamsOf({ tags }: Pick<Feature, "tags">): string[] {
  return tags.flatMap((tag) => (tag.startsWith(STREAM_TAG) ? tag.slice(STREAM_TAG.length) : []));
}
