import * as z from "zod/mini";
import { TDD_MODES } from "../../../project/tiers";
import { type Feature, STATUSES } from "../../feature";

const strings = z.array(z.string());
const requirement = z.object({ required: z.prefault(z.boolean(), false), pattern: z.optional(z.string()) });

/** What foreman reads of agent-foreman's schema. Other keys are never parsed, and so survive every edit. */
export const featureSchema = z.object({
  id: z.string().check(z.minLength(1)),
  description: z.string(),
  module: z.prefault(z.string(), ""),
  priority: z.prefault(z.number(), 10),
  status: z.enum(STATUSES),
  acceptance: strings,
  dependsOn: z.prefault(strings, []),
  tags: z.prefault(strings, []),
  notes: z.prefault(z.string(), ""),
  version: z.prefault(z.number(), 1),
  testRequirements: z.optional(z.object({ unit: z.optional(requirement), e2e: z.optional(requirement) })),
  e2eTags: z.optional(strings),
  testPattern: z.optional(z.string()),
  affectedBy: z.optional(strings),
  tddGuidance: z.optional(z.unknown()),
});
export type StoredFeature = z.infer<typeof featureSchema> & Pick<Feature, "claimedBy">;

/** `relaxed` and `off` were once in agent-foreman's schema. */
const tddMode = z.pipe(
  z.transform((mode) => (mode === "relaxed" ? "recommended" : mode === "off" ? "disabled" : mode)),
  z.enum(TDD_MODES),
);

export const listSchema = z.object({
  features: z.array(featureSchema),
  metadata: z.object({
    projectGoal: z.prefault(z.string(), ""),
    updatedAt: z.optional(z.string()),
    tddMode: z.optional(tddMode),
  }),
});
export type FeatureList = Omit<z.infer<typeof listSchema>, "features"> & { features: StoredFeature[] };
