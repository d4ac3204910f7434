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
export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth > MAX_DEPTH) return true;
  for (const key in value) if (isTooDeep((value as Record<string, unknown>)[key], depth + 1)) return true;
  return false;
}

export function tooDeep(name: string): Failure {
  return new Failure(
    "invalid",
    `${name} is nested too deeply: the limit is ${MAX_DEPTH} levels.`,
    "Flatten that value.",
  );
}
