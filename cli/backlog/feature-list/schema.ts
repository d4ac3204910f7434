import * as v from "valibot";
import { TDD_MODES } from "../../project/tiers";
import { type Feature, STATUSES } from "../feature";

const strings = v.array(v.string());
const requirement = v.object({ required: v.optional(v.boolean(), false), pattern: v.optional(v.string()) });

/** What foreman reads of agent-foreman's schema. Other keys are never parsed, and so survive every edit. */
export const featureSchema = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  description: v.string(),
  module: v.optional(v.string(), ""),
  priority: v.optional(v.number(), 10),
  status: v.picklist(STATUSES),
  acceptance: strings,
  dependsOn: v.optional(strings, []),
  tags: v.optional(strings, []),
  notes: v.optional(v.string(), ""),
  version: v.optional(v.number(), 1),
  testRequirements: v.optional(v.object({ unit: v.optional(requirement), e2e: v.optional(requirement) })),
  e2eTags: v.optional(strings),
  testPattern: v.optional(v.string()),
  affectedBy: v.optional(strings),
  tddGuidance: v.optional(v.unknown()),
});
export type StoredFeature = v.InferOutput<typeof featureSchema> & Pick<Feature, "claimedBy">;

/** `relaxed` and `off` were once in agent-foreman's schema. */
const tddMode = v.pipe(
  v.unknown(),
  v.transform((mode) => (mode === "relaxed" ? "recommended" : mode === "off" ? "disabled" : mode)),
  v.picklist(TDD_MODES),
);

export const listSchema = v.object({
  features: v.array(featureSchema),
  metadata: v.object({
    projectGoal: v.optional(v.string(), ""),
    updatedAt: v.optional(v.string()),
    tddMode: v.optional(tddMode),
  }),
});
export type FeatureList = Omit<v.InferOutput<typeof listSchema>, "features"> & { features: StoredFeature[] };
