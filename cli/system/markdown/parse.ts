/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}

/** A line outside comments and code fences. `end` is before its line ending. */
export interface Line extends Span {
  text: string;
}

export interface Field {
  /** In the form that `labelKey` gives. */
  key: string;
  line: Line;
  /** Where the label is, and where the value is, without its quotes or backticks. */
  label: Span;
  span: Span;
  wrapping: "" | "`" | '"' | "'";
  /** The part of the value that is on the label's line. Empty for a YAML block (`|` or `>`). */
  value: string;
  /** The following lines that belong to the value: a block, a list, or the rest of a long value. */
  below: Line[];
  isBlock: boolean;
  inFrontMatter: boolean;
}

/** From a heading to the next heading of the same or a higher level. */
export interface Section extends Span {
  key: string;
  level: number;
  title: string;
  heading: Line;
}

/** A fenced code block, without its opening and closing lines. */
export interface Fence extends Span {
  language: string;
}

export interface Outline {
  lines: Line[];
  fields: Field[];
  sections: Section[];
  fences: Fence[];
  frontMatter: Span | undefined;
  /** What would close a fence or a comment that is still open at the end. */
  unclosed: string | undefined;
}

const MAX_LABEL = 80;
const NEVER_A_LABEL = "\"'>|#[";
const FENCE = /^[ \t]*(`{3,}(?!.*`)|~{3,})(.*)$/s;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t\u00a0]|$)/;
export const BULLET = /^[ \t]*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)/;
/** Text after a value in backticks that is a comment, and not part of the value. */
const REMARK = /^\s*($|[（(#—–]|-\s)/;

/** A cache, since a large workspace repeats a few labels thousands of times. */
const labelKeys = new Map<string, string>();

/** Normalises a label: ignores case, emphasis, a final colon or question mark, and space against `_` or `-`. */
export function labelKey(label: string): string {
  const known = labelKeys.get(label);
  if (known !== undefined) return known;
  const key = label
    .slice(0, 4 * MAX_LABEL)
    .toLowerCase()
    .replace(/[*`]/g, "")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .replace(/ ?[:：?？]$/, "")
    .replace(/(?<=\p{Script=Han}) | (?=\p{Script=Han})/gu, "");
  labelKeys.set(label, key);
  return key;
}

export function outline(text: string): Outline {
  const { lines, fences, unclosed } = visibleLines(text);
  const closing = lines[0]?.text === "---" ? lines.find((line, at) => at > 0 && line.text === "---") : undefined;
  const frontMatter = closing && { start: lines[1]?.start ?? 0, end: closing.start };
  const [fields, sections, open]: [Field[], Section[], Section[]] = [[], [], []];
  let owner: Field | undefined;
  let afterBlank = false;
  for (const line of lines) {
    const inFrontMatter = frontMatter !== undefined && line.start < frontMatter.end;
    const isBlank = line.text.trim() === "";
    if (owner && !isBlank && !continues(owner, line, afterBlank)) owner = undefined;
    afterBlank = isBlank;
    if (isBlank) continue;
    owner?.below.push(line);
    if (owner?.isBlock) continue;

    const level = !inFrontMatter && line.text.includes("#") && HEADING.exec(line.text)?.[1]?.length;
    if (level) {
      for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
        last.end = line.start;
        open.pop();
      }
      const title = withoutComment(line.text).trim().slice(level).trim();
      const section = { key: labelKey(title), level, title, heading: line, start: line.start, end: text.length };
      sections.push(section);
      open.push(section);
      continue;
    }
    const field = fieldOn(line, inFrontMatter);
    if (field) fields.push(field);
    owner ??= field;
  }
  return { lines, fields, sections, fences, frontMatter, unclosed };
}

/** The line ending of the first line. A lone CR counts only in a file with no LF. */
export function lineEnding(text: string): string {
  const at = text.indexOf("\n");
  if (at < 0) return text.includes("\r") ? "\r" : "\n";
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

function visibleLines(text: string): Pick<Outline, "lines" | "fences" | "unclosed"> {
  const [lines, fences]: [Line[], Fence[]] = [[], []];
  let unclosed: string | undefined;
  let fenceIndent = 0;
  const ending = lineEnding(text).slice(-1);
  const mayHideLines = /```|~~~|<!--/.test(text);
  for (let start = 0, next = 0; start < text.length; start = next) {
    next = text.indexOf(ending, start) + 1 || text.length + 1;
    const end = text[next - 2] === "\r" && ending === "\n" ? next - 2 : next - 1;
    const line = text.slice(start, Math.max(start, end));
    if (!mayHideLines) {
      lines.push({ start, end: start + line.length, text: line });
      continue;
    }
    const fenceLine = FENCE.exec(line);
    const marks = fenceLine?.[1];
    const info = fenceLine?.[2] ?? "";
    const fence = fences.at(-1);
    // A fence deep in a list item ends with the list.
    if (fence && unclosed !== "-->" && unclosed && fenceIndent > 3 && !marks && /^\S/.test(line))
      [fence.end, unclosed] = [start, undefined];
    if (unclosed === "-->" || (!unclosed && line.trimStart().startsWith("<!--"))) {
      unclosed = line.includes("-->") ? undefined : "-->";
    } else if (unclosed && fence) {
      const closes = marks?.startsWith(unclosed) && info.trim() === "" && indentOf(line) < fenceIndent + 4;
      if (closes) [fence.end, unclosed] = [start, undefined];
    } else if (marks) {
      fences.push({ language: info.trim().toLowerCase(), start: Math.min(next, text.length), end: text.length });
      [unclosed, fenceIndent] = [marks, indentOf(line)];
    } else lines.push({ start, end: start + line.length, text: line });
  }
  return { lines, fences, unclosed };
}

/** Whether a line belongs to the field above it. */
export function continues(field: Field, { text }: Line, afterBlank: boolean): boolean {
  const indent = indentOf(text);
  const own = indentOf(field.line.text);
  if (field.isBlock) return indent > own;
  const isEmpty = field.value === "";
  if (afterBlank && !(isEmpty && field.below.length === 0)) return false;
  if (indent > own) return !HEADING.test(text) && (isEmpty || BULLET.test(text) || !/^\s*[\w -]{1,40}:/.test(text));
  return isEmpty && BULLET.test(text) && !BULLET.test(field.line.text);
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

export function fieldOn(line: Line, inFrontMatter = false): Field | undefined {
  const { text } = line;
  const colon = text.search(/[:：]/);
  if (colon < 0) return undefined;
  const from = BULLET.exec(text)?.[0].length ?? indentOf(text);
  const isLabel = colon > from && colon < from + MAX_LABEL && !NEVER_A_LABEL.includes(text.charAt(from));
  if (!isLabel || text.startsWith("//", colon + 1)) return undefined;
  const head = text.slice(from, colon);
  const emphasis = head.startsWith("**") || head.startsWith("__") ? head.slice(0, 2) : "";
  const closedBefore = emphasis !== "" && head.length > 2 && head.endsWith(emphasis);
  const afterColon = colon + 1 + (!closedBefore && text.startsWith(emphasis, colon + 1) ? emphasis.length : 0);
  const rest = withoutComment(text.slice(afterColon));
  const whole = rest.trim();
  const start = line.start + afterColon + (whole ? indentOf(rest) : Math.min(rest.length, 1));
  const isBlock = whole.length < 3 && /^[|>][+-]?$/.test(whole);
  const { wrapping, length } = wrappingOf(whole);
  return {
    key: labelKey(head),
    line,
    label: { start: line.start + from + emphasis.length, end: line.start + colon - (closedBefore ? 2 : 0) },
    span: { start: start + wrapping.length, end: start + length - wrapping.length },
    wrapping,
    value: isBlock ? "" : inner(whole, wrapping, length),
    below: [],
    isBlock,
    inFrontMatter,
  };
}

/** A value without the quotes or backticks around it, or a remark after the backticks. */
export function unwrap(text: string): string {
  const { wrapping, length } = wrappingOf(text);
  return inner(text, wrapping, length);
}

function inner(text: string, wrapping: Field["wrapping"], length: number): string {
  const value = text.slice(wrapping.length, length - wrapping.length);
  if (wrapping === '"') return value.replace(/\\(["\\])/g, "$1");
  return wrapping === "'" ? value.replaceAll("''", "'") : value;
}

function wrappingOf(text: string): { wrapping: Field["wrapping"]; length: number } {
  const first = text[0];
  const closing = first === "`" ? text.indexOf("`", 1) : -1;
  if (
    first === "`" &&
    closing > 0 &&
    (closing + 1 === text.length || REMARK.test(text.slice(closing + 1, closing + 20)))
  )
    return { wrapping: first, length: closing + 1 };
  const isQuoted =
    (first === '"' || first === "'") &&
    text.length > 1 &&
    text.endsWith(first) &&
    !text
      .slice(1, -1)
      .replace(first === '"' ? /\\./g : /''/g, "")
      .includes(first);
  return { wrapping: isQuoted ? first : "", length: text.length };
}

function withoutComment(text: string): string {
  const at = text.indexOf("<!--");
  return at < 0 || !text.trimEnd().endsWith("-->") ? text : text.slice(0, at);
}
