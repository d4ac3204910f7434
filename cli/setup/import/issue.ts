import { BULLET, labelKey, outline } from "../../system/markdown/parse";
import { oneLine, plain } from "../../system/text";
import { commandOf } from "../../tasks/feature";
import type { Fields } from "./fields";
import { type Item, readItem } from "./item";

// What the issue trackers have in common: an issue is a title, and Markdown in which its criteria are rows.

const BOX = /^\[[^\]]?\]\*?(?:\s+|$)/u;
/** Code, which is kept; a comment that starts a line, which may never end; or a comment inside a paragraph. */
const CODE_OR_COMMENT =
  /(^ {0,3}```.*?(?:^ {0,3}```|$(?!.))|`[^`\n]+`)|^ {0,3}<!--.*?(?:-->|$(?!.))|<!--(?:(?!<!--|\n\n).)*?-->/gms;

/** Reads an issue's fields. Whatever its text says, it gives the gate no command to run. */
export function issueItem(fields: Fields): Item {
  const item = readItem(fields);
  return {
    ...item,
    description: oneLine(item.description),
    acceptance: [...new Set(item.acceptance.map(asText).filter(Boolean))],
    summary: asText(item.summary),
  };
}

function asText(criterion: string): string {
  const text = oneLine(criterion);
  return commandOf(text) === undefined ? text : `Text: ${text}`;
}

/** Every check box, and the list under an "Acceptance Criteria" heading or label. */
export function criteriaIn(markdown: string): string[] {
  return rowsOf(markdown).flatMap(({ text, hasBox, isItem, underCriteria }) =>
    hasBox || (isItem && underCriteria) ? text : [],
  );
}

/** In a field that holds only criteria, plain lines count too. */
export function criteriaOfField(markdown: string): string[] {
  return rowsOf(markdown).map(({ text }) => text);
}

export function withoutComments(markdown: string): string {
  return markdown.replace(CODE_OR_COMMENT, "$1").trim();
}

interface Row {
  text: string;
  isItem: boolean;
  hasBox: boolean;
  underCriteria: boolean;
}

/** The items of lists, each with its wrapped lines, and the other lines of prose. */
function rowsOf(markdown: string): Row[] {
  const { lines, sections } = outline(withoutComments(plain(markdown).replaceAll("\u00a0", " ")));
  const headings = new Set(sections.map(({ heading }) => heading));
  const criteria = sections.filter(({ key }) => key === "acceptance criteria");
  const rows: Row[] = [];
  let open: Row | undefined;
  let underLabel = false;
  for (const line of lines) {
    const bullet = BULLET.exec(line.text)?.[0];
    const rest = line.text.slice(bullet?.length).trim();
    const isItem = bullet !== undefined;
    if (rest === "" || headings.has(line)) {
      open = undefined;
      underLabel &&= rest === "";
    } else if (open && !isItem && /^\s/.test(line.text)) open.text += ` ${rest}`;
    else {
      if (!isItem) underLabel = labelKey(rest) === "acceptance criteria";
      const underCriteria = underLabel || criteria.some(({ start, end }) => start < line.start && line.start < end);
      const row = { text: rest.replace(BOX, ""), isItem, hasBox: isItem && BOX.test(rest), underCriteria };
      rows.push(row);
      open = isItem ? row : undefined;
    }
  }
  return rows;
}
