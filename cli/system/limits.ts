import { Failure } from "./errors";

export const MB = 1024 * 1024;
/** Of a file that is read whole. */
export const MAX_TEXT_BYTES = 100 * MB;
export const MAX_DEPTH = 100;
const MAX_FEATURES = 50_000;

export function requireFewFeatures(amount: number, name: string): void {
  if (amount <= MAX_FEATURES) return;
  throw new Failure(
    "invalid",
    `${amount} features are too many for ${name}: the limit is ${MAX_FEATURES}.`,
    "Split the work among several projects.",
  );
}

/** Whatever edits or prints a value recurses into it. */
export function isTooDeep(value: object, depth = 1): boolean {
  if (depth > MAX_DEPTH) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof inner === "object" && inner !== null && isTooDeep(inner, depth + 1)) return true;
  }
  return false;
}
