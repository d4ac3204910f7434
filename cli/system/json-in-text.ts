/** Bounds the work spent on text that only looks like JSON. */
const MAX_RESCANNED = 4_000_000;
const MAX_OBJECTS = 500;

/** The outermost JSON objects in a model's answer, which may wrap them in prose or code fences. */
export function jsonObjectsIn(text: string): { value: Record<string, unknown>; source: string }[] {
  const found: { value: Record<string, unknown>; source: string }[] = [];
  const opening = /\{\s*"/g;
  let rescanned = 0;
  for (let match = opening.exec(text); match && rescanned < MAX_RESCANNED; match = opening.exec(text)) {
    const source = text.slice(match.index, endOfObject(text, match.index));
    try {
      found.push({ value: JSON.parse(source), source });
      opening.lastIndex = match.index + source.length;
    } catch {
      // Not JSON from here, though an object inside it may be.
      rescanned += source.length + 1000;
    }
  }
  return found.slice(-MAX_OBJECTS);
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
      else if (character === "\n") return at;
    } else if (character === '"') inString = true;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}
