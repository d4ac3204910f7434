import { brief } from "../../system/text";

const BEGIN = "<!-- foreman:begin (this part is rewritten at each update) -->";
const END = "<!-- foreman:end -->";
/** It holds no second BEGIN, so if a person has deleted an END, what they wrote after it is still kept. */
const OUR_PART = /^<!-- foreman:begin\b(?:(?!^<!-- foreman:begin\b).)*?^<!-- foreman:end -->/ms;
const MAX_TITLE = 200;

/** A pull request's body with foreman's part replaced, or added at the end. Everything else stays as it is. */
export function bodyWith(present: string, text: string): string {
  const part = `${BEGIN}\n\n${text.trim().replaceAll("<!-- foreman:", "&lt;!-- foreman:")}\n\n${END}`;
  if (OUR_PART.test(present)) return present.replace(OUR_PART, () => part);
  return present.trim() ? `${present}\n\n${part}` : part;
}

/** `import --github` gives a feature the tag `github:<number>`. */
export function closingLines(tags: readonly string[]): string[] {
  return [...new Set(tags)].flatMap((tag) => /^github:(\d+)$/.exec(tag)?.[1] ?? []).map((issue) => `Closes #${issue}`);
}

export function titleOf([first = "Verified work", ...others]: readonly string[]): string {
  return brief(first, MAX_TITLE) + (others.length > 0 ? `, and ${others.length} more` : "");
}
