import type { Row } from "../../system/markdown/checklist";
import type { Markdown, Section } from "../../system/markdown/markdown";
import { BULLET, type Span } from "../../system/markdown/parse";
import { groupBy } from "../../system/objects";
import { oneLine } from "../../system/text";

/** A Markdown plan: its path from the project's root, its text, and its check boxes. */
export interface Plan {
  name: string;
  file: Markdown;
  rows: Row[];
}

/** How one tool writes its plans. */
export interface PlanFormat {
  /** Where the tool keeps them. `*` stands for any part of a name. */
  places: string[];
  recognises(plan: Plan): boolean;
  units(plan: Plan): Unit[];
  /** The requirements and scenarios that each unit points to. `beside` reads the files at a place in its folder. */
  related?(units: readonly Unit[], beside: (place: string) => Markdown[]): string[][];
}

/** A part of a plan that is worth one review, and so becomes one feature. */
export interface Unit {
  /** Its number or name in the plan, if it has one. */
  id?: string;
  title: string;
  /** The headings that it is under. They tell apart rows that have the same text and no id. */
  heading?: string;
  criteria: Criterion[];
  notes?: string[];
  priority?: number;
  /** The ids of other units. */
  dependsOn?: string[];
}

export interface Criterion {
  text: string;
  /** Whether a number at its start, such as `2.1`, counts the plan's rows. If not, it is an amount, as in "1.5 s". */
  isNumbered?: boolean;
  /** The boxes that are ticked when it is met. */
  rows: Row[];
}

export function rowsOf({ criteria }: Unit): Row[] {
  return criteria.flatMap(({ rows }) => rows);
}

export function isTicked(unit: Unit): boolean {
  const rows = rowsOf(unit);
  return rows.length > 0 && rows.every((row) => row.isTicked);
}

export function hasOpenRow(unit: Unit): boolean {
  return rowsOf(unit).some((row) => !row.isTicked);
}

/** A row with its details. */
export function criterionOf(row: Row, text = row.text): Criterion {
  const details = row.details.length > 0 ? ` (${row.details.join("; ")})` : "";
  return { text: oneLine(text + details), rows: [row] };
}

export function rootOf(row: Row): Row {
  return row.parent ? rootOf(row.parent) : row;
}

export function isWithin({ start, end }: Span, { line }: Row): boolean {
  return start < line.start && line.start < end;
}

/** The rows by their outermost heading that matches, or else by their outermost heading below the file's title. */
export function rowsByHeading({ file, rows }: Plan, pattern: RegExp): [Section | undefined, Row[]][] {
  const headingOf = (row: Row): Section | undefined => {
    const around = file.outline.sections.filter((section) => isWithin(section, row));
    return (
      around.find(({ title }) => pattern.test(unstyled(title))) ?? around.find(({ level }) => level > 1) ?? around[0]
    );
  };
  return [...groupBy(rows, headingOf)];
}

/** Without bold marks. */
export function unstyled(text: string): string {
  return oneLine(text.replaceAll("**", ""));
}

/** Each field with one of these labels, as one line. */
export function labelled(file: Markdown, labels: RegExp, within?: Span): string[] {
  return file
    .fields(labels, within)
    .map(({ line, below }) => unstyled([line, ...below].map(({ text }) => text.replace(BULLET, "")).join(" ")));
}

/** The items of the numbered lists in a section, each with its number and its indented lines. */
export function numberedItems(file: Markdown, section: Section): { number: string; text: string }[] {
  const items: { number: string; text: string }[] = [];
  let last: (typeof items)[number] | undefined;
  for (const line of file.body(section)) {
    const [, number, text = ""] = /^ ?(?:[-*] )?(?:\d+\.(?=\d))?(\d+)[.)]?\s+(.*)/s.exec(line.text) ?? [];
    if (number) {
      last = { number, text: unstyled(text) };
      items.push(last);
    } else if (last && /^\s|^\p{Ll}/u.test(line.text)) last.text += ` ${unstyled(line.text)}`;
    else last = undefined;
  }
  return items;
}
