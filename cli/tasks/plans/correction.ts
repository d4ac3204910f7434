import { editDistance } from "../../system/text";

/** In a shorter title or word, or in a script such as Chinese, one letter too often changes the meaning. */
const SHORTEST_TITLE = 8;
const LONG_WORD = /^\p{Ll}{4,}$/u;
const AMOUNT = /^\d[\d.,]*$/;

export function wordsOf(title: string): string[] {
  return title
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(/[.,;:!]+$/, ""));
}

/** How one title was corrected into another: in the spelling of one word, or in one number. Otherwise `undefined`. */
export function correctionOf(before: readonly string[], now: readonly string[]): "spelling" | "number" | undefined {
  if (before.length !== now.length) return undefined;
  const at = before.findIndex((word, index) => word !== now[index]);
  if (at < 0) return "spelling";
  if (before.some((word, index) => index > at && word !== now[index])) return undefined;
  if (now.join(" ").length < SHORTEST_TITLE) return undefined;
  const [one = "", other = ""] = [before[at], now[at]];
  if (AMOUNT.test(one) && AMOUNT.test(other)) return "number";
  return LONG_WORD.test(one) && LONG_WORD.test(other) && isTypo(one, other) ? "spelling" : undefined;
}

/** One letter was added, left out or replaced, or two neighbours were swapped. */
function isTypo(one: string, other: string): boolean {
  const at = [...one].findIndex((letter, index) => letter !== other[index]);
  const swapped = one.slice(0, at) + one.charAt(at + 1) + one.charAt(at) + one.slice(at + 2);
  return swapped === other || editDistance(one, other) === 1;
}
