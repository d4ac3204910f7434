import { Failure } from "./errors";

export const MB = 1024 * 1024;
/** The largest file that is read into memory. */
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

/** Editing and printing are recursive, so a value that is nested too deeply would overflow the stack. */
export function isTooDeep(value: object, depth = 1): boolean {
  if (depth > MAX_DEPTH) return true;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) if (holdsTooDeep(value[at], depth)) return true;
  } else for (const key in value) if (holdsTooDeep((value as Record<string, unknown>)[key], depth)) return true;
  return false;
}

function holdsTooDeep(inner: unknown, depth: number): boolean {
  return typeof inner === "object" && inner !== null && isTooDeep(inner, depth + 1);
}
