/** An object of another tool's, whose keys we do not know beforehand. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `depends_on`, `dependsOn` and `Depends On` are one word. */
export function folded(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]|\.$/g, "");
}

/** The object's own spellings of the folded `names`, in the order of `names`. */
export function keysFor(fields: Fields, names: readonly string[]): string[] {
  const keys = Object.keys(fields).filter((key) => names.includes(folded(key)));
  return keys.sort((a, b) => names.indexOf(folded(a)) - names.indexOf(folded(b)));
}

/** The text of a string or a number, unless it is blank. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return typeof value !== "boolean" && textOf(value) === undefined;
}

/** The stem, or else the stem with a number. `counts` remembers how far each has got, since twins may be thousands. */
export function unusedName(stem: string, used: { has(name: string): boolean }, counts: Map<string, number>): string {
  let [name, twin] = [stem, counts.get(stem) ?? 1];
  while (used.has(name)) name = `${stem}-${++twin}`;
  counts.set(stem, twin);
  return name;
}

/** Any value on one line, or on its own lines if it is text that has them. */
export function spelled(value: unknown): string {
  if (isFields(value)) {
    const filled = Object.entries(value).filter(([, inner]) => !isEmpty(inner));
    return filled.map(([key, inner]) => `${key}: ${textOf(inner) ?? JSON.stringify(inner)}`).join("; ");
  }
  return textOf(value) ?? JSON.stringify(value);
}
