import { indentOf, readRows } from "../../system/markdown/checklist";
import { Markdown } from "../../system/markdown/markdown";
import { BULLET, type Line, labelKey } from "../../system/markdown/parse";
import { oneLine, plain } from "../../system/text";
import { asProse } from "../../tasks/plans/plan";
import { criterionOf } from "../../tasks/plans/unit";
import type { Fields } from "./fields";
import { type Item, readItem } from "./item";

// What the issue trackers have in common: an issue is a title, and Markdown in which its criteria are rows.

/** Code, which is kept; a comment that starts a line, which may never end; or a comment inside a paragraph. */
const CODE_OR_COMMENT =
  /(^ {0,3}```.*?(?:^ {0,3}```|$(?!.))|`[^`\n]+`)|^ {0,3}<!--.*?(?:-->|$(?!.))|<!--(?:(?!<!--|\n\n).)*?-->/gms;
const CRITERIA = "acceptance criteria";

/** Reads an issue's fields. Whatever its text says, it gives the gate no command to run. */
export function issueItem(fields: Fields): Item {
  const item = readItem(fields);
  const asText = (text: string): string => asProse(oneLine(text));
  return {
    ...item,
    description: oneLine(item.description),
    acceptance: [...new Set(item.acceptance.map(asText).filter(Boolean))],
    summary: asText(item.summary),
  };
}

/** Every check box, and the list under an "Acceptance Criteria" heading or label. */
export function criteriaIn(markdown: string): string[] {
  return entriesOf(markdown).flatMap(({ text, hasBox, isListed }) => (hasBox || isListed ? text : []));
}

/** The items of that list that have no box. */
export function unboxedCriteriaIn(markdown: string): string[] {
  return entriesOf(markdown).flatMap(({ text, isListed }) => (isListed ? text : []));
}

/** In a field that holds only criteria, plain lines count too. */
export function criteriaOfField(markdown: string): string[] {
  return entriesOf(markdown).map(({ text }) => text);
}

export function withoutComments(markdown: string): string {
  return markdown.replace(CODE_OR_COMMENT, "$1").trim();
}

interface Entry {
  text: string;
  hasBox?: boolean;
  /** An item with no box, in the list of criteria. */
  isListed?: boolean;
}

/** The items of lists, each with its indented lines, and the other lines of prose. */
function entriesOf(markdown: string): Entry[] {
  const file = new Markdown(withoutComments(plain(markdown).replaceAll("\u00a0", " ")));
  const { lines, sections } = file.outline;
  const boxes = new Map(readRows(file).map((row) => [row.line, criterionOf(row).text]));
  const headings = new Set(sections.map(({ heading }) => heading));
  const criteria = sections.filter(({ key }) => key === CRITERIA);
  const isUnderHeading = (line: Line): boolean =>
    criteria.some(({ start, end }) => start < line.start && line.start < end);
  const entries: Entry[] = [];
  let item: Entry | undefined;
  let isUnderLabel = false;
  for (const line of lines.filter(({ text }) => text.trim() !== "")) {
    const isItem = BULLET.test(line.text);
    const text = boxes.get(line) ?? line.text.replace(BULLET, "").trim();
    const hasBox = boxes.has(line);
    const isIndented = indentOf(line) > 1;
    if (item && !hasBox && isIndented) {
      // A box already has the lines under it.
      if (!item.hasBox) item.text += ` ${text}`;
      continue;
    }
    if (!isItem) isUnderLabel = labelKey(text) === CRITERIA;
    const entry = { text, hasBox, isListed: isItem && !hasBox && (isUnderLabel || isUnderHeading(line)) };
    if (!headings.has(line)) entries.push(entry);
    item = hasBox || (isItem && !isIndented) ? entry : undefined;
  }
  return entries;
}
