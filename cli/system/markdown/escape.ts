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

/** Backticks that can enclose a text: more than any run of them in it. */
export function fenceFor(text: string, shortest = 1): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}

export function codeSpan(text: string): string {
  const [fence, pad] = [fenceFor(text), text.includes("`") ? " " : ""];
  return `${fence}${pad}${text}${pad}${fence}`;
}
