import { oneLine } from "../text";
import { BULLET, type Field, fieldOn, unwrap } from "./parse";

const UNSET = /^(|null|~|-|—|–|tbd|\(define\)|\[[^\]]*\]|\{\{.*\}\}|yyyy-.*)$/i;
const SAMPLE_NAME = /^\S*-xxx(-\S*)?$/i;
/** A template's list of options, such as `low | medium | high`. */
const OPTIONS = /^[^|]{1,30}( \| [^|]{1,30})+$/;
/** "None", in English or Chinese. */
const NONE = /^\(?(none|无)\)?[.。]?$/i;
const MAX_PLACEHOLDER = 200;

/** Whether a value is empty, or still a template's placeholder. */
export function isUnset(value: string): boolean {
  if (value.length > MAX_PLACEHOLDER) return false;
  const text = value.trim();
  return (
    UNSET.test(text) || (/-xxx/i.test(text) && SAMPLE_NAME.test(text)) || (text.includes("|") && OPTIONS.test(text))
  );
}

/** Whether all of a value is in brackets, as a template's `_(pick something you like)_` or `<your name>` is. */
export function isHint(value: string): boolean {
  return /^[_*]*(\((?:[^()]|\([^()]*\))*\)|（[^（）]*）|<[^<>]*>|\[[^\]]*\]|\{\{.*\}\})[_*]*$/.test(value.trim());
}

/** Whether a list of blockers or dependencies is unset or says "none". */
export function meansNone(value: string): boolean {
  return isUnset(value) || NONE.test(value.trim());
}

/** A line's text without its bullet, check box, and surrounding quotes or backticks. */
export function itemText(line: string): string {
  return unwrap(
    line
      .replace(BULLET, "")
      .replace(/^\[[ xX-]\] +/, "")
      .trim(),
  );
}

/** Any text as one line, with `<!--` escaped so that it cannot start a comment. */
export function inline(text: string): string {
  return oneLine(text).replaceAll("<!--", "<\\!--");
}

/** Escapes text for a line of its own or a list item. It is quoted if it would be read as a field, heading or fence. */
export function inert(text: string): string {
  const line = inline(text);
  const isMarkup = /^(#|```|~~~|---|===|[|>]|\[[ xX-]\])/.test(line) || BULLET.test(line) || unwrap(line) !== line;
  return isMarkup || fieldOn({ start: 0, end: line.length, text: line }) ? quoted(line) : line;
}

/** Escapes text for use as a field's value, inside its quotes or backticks. */
export function asValue(text: string, { wrapping = "", inFrontMatter = false }: Partial<Field> = {}): string {
  const line = inline(text);
  if (wrapping === "`") return line.replaceAll("`", "'");
  if (wrapping === "'") return line.replaceAll("'", "''");
  if (wrapping === '"') return quoted(line).slice(1, -1);
  const misleadsYaml = inFrontMatter && /^[^\p{L}]|:( |$)| #/u.test(line) && !/^\d{4}-\d\d-\d\d\S*$/.test(line);
  return misleadsYaml || unwrap(line) !== line || /^([|>][+-]?$|\*\*|__|\/\/)/.test(line) ? quoted(line) : line;
}

export function quoted(line: string): string {
  return `"${line.replace(/["\\]/g, "\\$&")}"`;
}
