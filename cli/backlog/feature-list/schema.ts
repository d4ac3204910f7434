import * as z from "zod";
import { TDD_MODES } from "../../project/tiers";
import { type Feature, STATUSES } from "../feature";

const strings = z.array(z.string());
const requirement = z.object({ required: z.boolean().default(false), pattern: z.string().optional() });

/** What foreman reads of agent-foreman's schema. Other keys are never parsed, and so survive every edit. */
export const featureSchema = z.object({
  id: z.string().min(1),
  description: z.string(),
  module: z.string().default(""),
  priority: z.number().default(10),
  status: z.enum(STATUSES),
  acceptance: strings,
  dependsOn: strings.default([]),
  tags: strings.default([]),
  notes: z.string().default(""),
  version: z.number().default(1),
  testRequirements: z.object({ unit: requirement.optional(), e2e: requirement.optional() }).optional(),
  e2eTags: strings.optional(),
  testPattern: z.string().optional(),
  affectedBy: strings.optional(),
  tddGuidance: z.unknown().optional(),
});
export type StoredFeature = z.infer<typeof featureSchema> & Pick<Feature, "claimedBy">;

/** `relaxed` and `off` were once in agent-foreman's schema. */
const tddMode = z.preprocess(
  (mode) => (mode === "relaxed" ? "recommended" : mode === "off" ? "disabled" : mode),
  z.enum(TDD_MODES),
);

export const listSchema = z.object({
  features: z.array(featureSchema),
  metadata: z.object({
    projectGoal: z.string().default(""),
    updatedAt: z.string().optional(),
    tddMode: tddMode.optional(),
  }),
});
export type FeatureList = Omit<z.infer<typeof listSchema>, "features"> & { features: StoredFeature[] };
