import { isObject } from "../../system/objects";

/** An object from another tool, with keys that are not known in advance. */
export type Fields = Record<string, unknown>;

/** Makes `depends_on`, `dependsOn` and `Depends On` equal. */
export function normalizeKey(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]|\.$/g, "");
}

/** The object's own spellings of the normalised `names`, in the order of `names`. */
export function keysFor(fields: Fields, names: readonly string[]): string[] {
  const keys = Object.keys(fields).filter((key) => names.includes(normalizeKey(key)));
  return keys.sort((a, b) => names.indexOf(normalizeKey(a)) - names.indexOf(normalizeKey(b)));
}

/** The text of a string or a number, unless it is blank. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return typeof value !== "boolean" && textOf(value) === undefined;
}

/** The stem, with a number if it is taken. `counts` keeps each stem's last number, since there may be thousands. */
export function unusedName(stem: string, used: { has(name: string): boolean }, counts: Map<string, number>): string {
  let [name, number] = [stem, counts.get(stem) ?? 1];
  while (used.has(name)) name = `${stem}-${++number}`;
  counts.set(stem, number);
  return name;
}

/** Any value on one line, or on its own lines if it is text that has them. */
export function formatValue(value: unknown): string {
  if (isObject(value)) {
    const filled = Object.entries(value).filter(([, inner]) => !isEmpty(inner));
    return filled.map(([key, inner]) => `${key}: ${textOf(inner) ?? JSON.stringify(inner)}`).join("; ");
  }
  return textOf(value) ?? JSON.stringify(value);
}
