import { STATUSES } from "../feature";
import type { StoredFeature } from "./schema";

/**
 * What the schema makes of a feature that has the usual fields and none of the rare ones, at a fraction of its cost:
 * every command reads the whole list. `undefined` leaves the feature to the schema.
 */
export function usualFeature(item: unknown): StoredFeature | undefined {
  if (typeof item !== "object" || item === null) return undefined;
  const given = item as StoredFeature;
  const { id, description, module, priority, status, acceptance, dependsOn, tags, notes, version } = given;
  const isUsual =
    typeof id === "string" &&
    id !== "" &&
    typeof description === "string" &&
    typeof module === "string" &&
    typeof priority === "number" &&
    STATUSES.includes(status) &&
    areStrings(acceptance) &&
    areStrings(dependsOn) &&
    areStrings(tags) &&
    typeof notes === "string" &&
    typeof version === "number" &&
    given.testRequirements === undefined &&
    given.e2eTags === undefined &&
    given.testPattern === undefined &&
    given.affectedBy === undefined &&
    given.tddGuidance === undefined;
  return isUsual
    ? { id, description, module, priority, status, acceptance, dependsOn, tags, notes, version }
    : undefined;
}

function areStrings(value: unknown): boolean {
  return Array.isArray(value) && value.every(isString);
}

function isString(value: unknown): boolean {
  return typeof value === "string";
}
