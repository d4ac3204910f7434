import { clip, plain } from "../../../system/text";

const MAX_TEXT = 4000;

/** Markup of our own. Whatever else goes into a page is text. */
export class Html {
  constructor(readonly markup: string) {}
}

/** `false`, `null` and `undefined` are left out, so a part can be conditional. */
export type Part = Html | string | number | false | null | undefined | readonly Part[];

/** Escapes every value, for an element's content or a quoted attribute. The template's own indentation is dropped. */
export function html(template: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(template.map((markup, at) => markup.replace(/\n\s+/g, "\n") + markupOf(parts[at])).join(""));
}

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (typeof part === "number") return String(part);
  if (typeof part !== "string") return part ? part.map(markupOf).join("") : "";
  return clip(plain(part), MAX_TEXT).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
