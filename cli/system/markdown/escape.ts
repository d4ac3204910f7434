import { oneLine } from "../text";

/** A word that neither Markdown nor GitHub turns into anything: no link, mention, reference, emoji or HTML. */
const PLAIN_WORD = /^(?!.*(www\.|gh-\d))[\p{L}\p{M}\p{N}\p{Po}()%'"+=-]*$/iu;
const MARKUP = /[#*@&\\/]|:./;

/** Someone else's text as one line of Markdown that only reads as itself. Each word that could do more is set as code. */
export function asPlainMarkdown(text: string): string {
  const parts = oneLine(text).match(/`[^`]+`(?=[.,;:)]*( |$))[.,;:)]*|\S+/g) ?? [];
  return parts
    .map((part) => {
      const [, word = "", ending = ""] = /^(.+?)([.,;:]{0,3})$/s.exec(part) ?? [];
      if (/^`[^`]+`\)*$/.test(word) || (PLAIN_WORD.test(word) && !MARKUP.test(word))) return part;
      return codeSpan(word) + ending;
    })
    .join(" ");
}

/** The fence is longer than any run of backticks in the text. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return `${fence}${pad}${text}${pad}${fence}`;
}
