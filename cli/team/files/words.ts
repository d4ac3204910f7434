const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}";
const RUNS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const STOP_WORDS = new Set("a an and are as at be for in is it of on or s t that the this to was with".split(" "));

/** The search terms of a text. Text with no spaces, such as Chinese, is split into pairs of characters. */
export function termsIn(text: string): string[] {
  return [...text.normalize("NFKC").toLowerCase().matchAll(RUNS)].flatMap(([run, unspaced]) => {
    if (!unspaced) return STOP_WORDS.has(run) ? [] : stem(run);
    const characters = [...run];
    return characters.length === 1 ? run : characters.slice(1).map((each, at) => characters[at] + each);
  });
}

/** A simple stemmer: `posts`, `posted` and `posting` all become `post`. */
function stem(word: string): string {
  const bare = word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return bare
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..[^s])s$/, "")
    .replace(/(?<=...)(ing|ed|e)$/, "");
}

/** From 0 for nothing in common to 1 for the same terms. */
export function similarity(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let common = 0;
  for (const term of one) if (other.has(term)) common++;
  return (2 * common) / (one.size + other.size || 1);
}
