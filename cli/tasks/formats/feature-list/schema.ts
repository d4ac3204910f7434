import * as z from "zod/mini";
import { TDD_MODES } from "../../../project/tiers";
import { Failure } from "../../../system/errors";
import { parseJson, validate } from "../../../system/json";
import { requireFewFeatures } from "../../../system/limits";
import { isObject } from "../../../system/objects";
import { type Feature, featureSchema } from "../../feature";

export const IMPORT_IT = "If it is another tool's list, `foreman import` converts it and keeps a backup.";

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
  if (isObject(value) && Array.isArray(value.features)) requireFewFeatures(value.features.length, name);
  if (isOwnList(value)) return withIdsApart(validate(value, listSchema, name));
  throw new Failure(
    "invalid",
    `${name} is not a feature list in foreman's format.`,
    `${IMPORT_IT} If it belongs to something else, move it, or run \`foreman init\` in another folder.`,
  );
}

/** A dependency such as "a b" is two, unless a feature has that very id. */
function withIdsApart(list: FeatureList): FeatureList {
  const isWhole = (on: string): boolean => !/\S\s+\S/.test(on) || list.features.some(({ id }) => id === on);
  for (const feature of list.features) {
    if (!feature.dependsOn.every(isWhole))
      feature.dependsOn = feature.dependsOn.flatMap((on) => (isWhole(on) ? on : on.split(/[\s,]+/).filter(Boolean)));
  }
  return list;
}

/**
 * Whether this is meant as foreman's list, even if it has a mistake. Other tools keep their own lists under the same
 * name, and so do unrelated projects, for a model's input columns.
 */
export function isOwnList(value: unknown): value is { features: unknown[] } {
  if (!isObject(value) || !Array.isArray(value.features)) return false;
  const hasMetadata = isObject(value.metadata);
  const isOwn = (entry: unknown): boolean =>
    isObject(entry) &&
    ((hasMetadata && "status" in entry && "acceptance" in entry) || ("origin" in entry && "version" in entry));
  return value.features.length === 0 || value.features.some(isOwn);
}
