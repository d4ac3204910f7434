import { plain } from "../system/text";
import type { Output, ProviderError } from "./provider";

/** A value inside parsed JSON. These formats have no version, so one unexpected field must not make the others unreadable. */
export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = dig(value, ...keys);
  return typeof found === "string" ? found : undefined;
}

export function numberAt(value: unknown, ...keys: string[]): number | null {
  const found = dig(value, ...keys);
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? found : null;
}

export function entriesAt(value: unknown, ...keys: string[]): [string, unknown][] {
  const found = dig(value, ...keys);
  return isObject(found) ? Object.entries(found) : [];
}

/** `null` where nothing was reported, which is not the same as zero. */
export function total(amounts: readonly (number | null)[]): number | null {
  return amounts.reduce((sum, amount) => (amount === null ? sum : (sum ?? 0) + amount), null);
}

/** The lines that hold JSON; a launcher or an update notice may print others. */
export function jsonLines(text: string): unknown[] {
  return text.split("\n").flatMap((line) => (/^[[{]/.test(line) ? (parsed(line) ?? []) : []));
}

/** The last object that begins and ends at the left margin, as indented JSON does. */
export function lastJsonBlock(text: string): unknown {
  const start = `\n${text}`.lastIndexOf("\n{");
  if (start === -1) return undefined;
  const end = text.indexOf("\n}", start);
  return parsed(text.slice(start, end === -1 ? undefined : end + 2));
}

export function whyFromStatus(status: number | null): ProviderError["why"] | undefined {
  if (status === 401 || status === 403) return "login";
  return status === 402 || status === 429 ? "limit" : undefined;
}

/** For a program that failed without a structured error. Its stderr is quoted, but never classified. */
export function exitError({ exitCode, stderr }: Output): ProviderError | undefined {
  if (exitCode === 0) return undefined;
  const lines = plain(stderr.slice(-8000))
    .split("\n")
    .filter((line) => line.trim());
  const cause = lines.findLast((line) => /^\s*\w*error\b/i.test(line)) ?? lines.at(-1);
  const ending = exitCode === null ? "Ended by a signal" : `Exit ${exitCode}`;
  return { why: "down", message: cause ? `${ending}: ${cause}` : ending };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
