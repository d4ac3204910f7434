import { tryParseJson } from "../system/json";
import { isObject, valueAt } from "../system/objects";
import { plain } from "../system/text";
import type { Output, ProviderError } from "./provider";

// The CLIs' output formats have no version. Each field is read alone, so that an unexpected one does not hide the rest.

export function textAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" ? found : undefined;
}

export function numberAt(value: unknown, path: string): number | null {
  const found = valueAt(value, path);
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? found : null;
}

export function entriesAt(value: unknown, path: string): [string, unknown][] {
  const found = valueAt(value, path);
  return isObject(found) ? Object.entries(found) : [];
}

/** `null` where nothing was reported, which is not the same as zero. */
export function total(amounts: readonly (number | null)[]): number | null {
  return amounts.reduce((sum, amount) => (amount === null ? sum : (sum ?? 0) + amount), null);
}

/** The lines that hold JSON; a launcher or an update notice may print others. */
export function jsonLines(text: string): unknown[] {
  return text.split("\n").flatMap((line) => (/^[[{]/.test(line) ? (tryParseJson(line) ?? []) : []));
}

/** The last object that begins and ends at the left margin, as indented JSON does. */
export function lastJsonBlock(text: string): unknown {
  const start = `\n${text}`.lastIndexOf("\n{");
  if (start === -1) return undefined;
  const end = text.indexOf("\n}", start);
  return tryParseJson(text.slice(start, end === -1 ? undefined : end + 2));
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
