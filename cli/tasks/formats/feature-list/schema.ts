import * as z from "zod/mini";
import { TDD_MODES } from "../../../project/tiers";
import { Failure } from "../../../system/errors";
import { parseJson, validate } from "../../../system/json";
import { requireFewFeatures } from "../../../system/limits";
import { type Feature, featureSchema } from "../../feature";

/** `relaxed` and `off` were once in agent-foreman's schema. */
const tddMode = z.pipe(
  z.transform((mode) => (mode === "relaxed" ? "recommended" : mode === "off" ? "disabled" : mode)),
  z.enum(TDD_MODES),
);

const listSchema = z.object({
  features: z.array(featureSchema),
  metadata: z.object({
    projectGoal: z.prefault(z.string(), ""),
    updatedAt: z.optional(z.string()),
    tddMode: z.optional(tddMode),
  }),
});

export type StoredFeature = Feature & { version: number };

export type FeatureList = Omit<z.infer<typeof listSchema>, "features"> & { features: StoredFeature[] };

export function parseList(text: string, name: string): FeatureList {
  const value = parseJson(text, name);
  if (looksLikeList(value)) {
    requireFewFeatures(value.features.length, name);
    return validate(value, listSchema, name);
  }
  throw new Failure(
    "invalid",
    `${name} is not a feature list: its top level has no "features" array of objects.`,
    "If it belongs to something else, move it, or run `foreman init` in another folder.",
  );
}

/** Unrelated projects keep a file of the same name, such as a list of a model's input columns. */
function looksLikeList(value: unknown): value is { features: unknown[] } {
  if (typeof value !== "object" || value === null || !("features" in value)) return false;
  return Array.isArray(value.features) && (value.features.length === 0 || typeof value.features[0] === "object");
}
