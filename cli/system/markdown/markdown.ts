import {
  BULLET,
  continues,
  type Field,
  type Line,
  labelKey,
  lineEnding,
  type Outline,
  outline,
  type Section,
  type Span,
} from "./parse";
import { asValue, inert, isHint, isUnset, itemText } from "./values";

export type { Field, Line, Section, Span };

/** The spellings of one label or heading. */
export type Labels = readonly string[];

/** A Markdown file read as fields and sections. An edit returns a new object, and changes no other byte. */
export class Markdown {
  private parsed: Outline | undefined;

  constructor(readonly text: string) {}

  get outline(): Outline {
    this.parsed ??= outline(this.text);
    return this.parsed;
  }

  get eol(): string {
    return lineEnding(this.text);
  }

  /** The first field with any of the labels. A pattern is matched against `Field.key`. */
  field(labels: Labels | RegExp, within?: Span): Field | undefined {
    return inside(this.outline.fields, within, ({ line }) => line.start).find(matcher(labels));
  }

  fields(labels: Labels | RegExp, within?: Span): Field[] {
    return inside(this.outline.fields, within, ({ line }) => line.start).filter(matcher(labels));
  }

  section(titles: Labels | RegExp, within?: Span): Section | undefined {
    return inside(this.outline.sections, within, ({ start }) => start).find(matcher(titles));
  }

  linesIn(span: Span): readonly Line[] {
    return inside(this.outline.lines, span, ({ start }) => start);
  }

  /** The lines under a heading, including its subsections, without blank lines and `---` rules. */
  body(section: Section): Line[] {
    const lines = this.linesIn({ start: section.start + 1, end: section.end });
    return lines.filter(({ text }) => !/^\s*(-{3,}\s*)?$/.test(text));
  }

  /** The lines of the field, or else of the section, with that name, without bullets or placeholders. */
  list(labels: Labels, within?: Span): string[] {
    const field = this.field(labels, within);
    const section = field ? undefined : this.section(labels, within);
    const lines = field?.below ?? (section ? this.body(section) : []);
    return [field?.value ?? "", ...lines.map(({ text }) => itemText(text))].filter((entry) => !isUnset(entry));
  }

  /** The same as one text; `undefined` where it is absent or unset. */
  value(labels: Labels, within?: Span): string | undefined {
    return this.list(labels, within).join("\n") || undefined;
  }

  /** The first line of a field in a form, such as USER.md, that is not a hint from the form's template. */
  filledIn(labels: Labels): string | undefined {
    return this.list(labels).find((entry) => !isHint(entry));
  }

  /** The cells of each row of the tables in a span, including header rows. */
  rows(within?: Span): { line: Line; cells: string[] }[] {
    return inside(this.outline.lines, within, ({ start }) => start)
      .filter(({ text }) => text.trimStart().startsWith("|") && /[^\s|:-]/.test(text))
      .map((line) => {
        const cells = line.text
          .trim()
          .replace(/^\||(?<!\\)\|$/g, "")
          .split(/(?<!\\)\|/);
        return { line, cells: cells.map((cell) => cell.trim()) };
      });
  }

  /**
   * Replaces every line of a field, or else the prose under a heading, so the caller must save those worth keeping.
   * `undefined` where there is neither.
   */
  set(labels: Labels, value: string, within?: Span): Markdown | undefined {
    const field = this.field(labels, within);
    const section = field ? undefined : this.section(labels, within);
    if (!field) return section && this.setBody(section, this.prose(section), value);
    if (field.below.length > 0 && field.value === "") return this.replaceLines(field.below, value);
    return field.below.reduceRight<Markdown>((file, line) => file.removeLine(line), this).setField(field, value);
  }

  /** The same for a value of one line, such as a state. The lines after it are someone's notes, and stay. */
  setFirstLine(labels: Labels, value: string): Markdown | undefined {
    const field = this.field(labels);
    if (field) return this.setField(field, value);
    const section = this.section(labels);
    return section && this.setBody(section, this.prose(section).slice(0, 1), value);
  }

  /** Sets the value on the label's own line. The lines below it stay. */
  setField(field: Field, value: string): Markdown {
    const { span, line } = field;
    const isBare = span.start === span.end && !field.wrapping;
    const before = isBare && !/[\s：]/.test(this.text[span.start - 1] ?? "") ? " " : "";
    const after = isBare && this.text.slice(span.end, line.end).startsWith("<") ? " " : "";
    return this.splice(span, before + asValue(value, field) + after);
  }

  /** The lines under a heading, before any field or deeper heading. */
  prose(section: Section): Line[] {
    const end = this.ownEnd(section);
    const isField = new Set(this.outline.fields.flatMap(({ line }) => (BULLET.test(line.text) ? [] : line)));
    const own = this.body(section).filter((line) => line.start < end);
    const firstField = own.findIndex((line, at) => at > 0 && isField.has(line));
    return firstField < 0 ? own : own.slice(0, firstField);
  }

  /** Adds a field after another, in the same style. It goes below any lines that would be read as its own value. */
  addField(after: Field, label: string, value: string): Markdown {
    const { line, span, wrapping } = after;
    const [linePrefix, separator] = [
      this.text.slice(line.start, after.label.start),
      this.text.slice(after.label.end, span.start),
    ];
    const gap = wrapping || /[\s：]$/.test(separator) ? "" : " ";
    const empty = { ...after, value: "", below: [], isBlock: false };
    let last = after.below.at(-1) ?? line;
    for (const next of this.linesIn({ start: last.start + 1, end: this.text.length })) {
      // Only an empty field reaches past a blank line.
      if (next.text.trim() === "" && value === "") continue;
      if (next.text.trim() === "" || !continues(empty, next, false)) break;
      last = next;
    }
    return this.insertAfter(last, [linePrefix + label + separator + gap + asValue(value, after) + wrapping]);
  }

  /** Adds lines at the end of a section, before any subsection. The caller must escape them. */
  addLines(section: Section, lines: readonly string[]): Markdown {
    const end = this.ownEnd(section);
    const last = this.body(section).findLast(({ start }) => start < end);
    const isSpaced = this.text.startsWith(this.eol.repeat(2), section.heading.end);
    return this.insertAfter(last ?? section.heading, !last && isSpaced ? ["", ...lines] : lines);
  }

  /** Adds lines at the end of the file. The caller must escape them. */
  append(lines: readonly string[]): Markdown {
    const { text, eol } = this;
    const all = [this.outline.unclosed ?? [], lines].flat();
    return new Markdown(`${text}${text === "" || text.endsWith(eol.slice(-1)) ? "" : eol}${all.join(eol)}${eol}`);
  }

  insertAfter({ end }: Line, lines: readonly string[]): Markdown {
    return this.splice({ start: end, end }, lines.map((line) => this.eol + line).join(""));
  }

  removeLine({ start, end }: Line): Markdown {
    return this.splice({ start, end: this.text.indexOf(this.eol.slice(-1), end) + 1 || this.text.length }, "");
  }

  splice({ start, end }: Span, text: string): Markdown {
    return new Markdown(this.text.slice(0, start) + text + this.text.slice(end));
  }

  private setBody(section: Section, old: readonly Line[], value: string): Markdown {
    return old.length > 0 ? this.replaceLines(old, value) : this.addLines(section, [inert(value)]);
  }

  /** Puts the value on the first line, which keeps its indent and bullet, and removes the other lines. */
  private replaceLines([first, ...rest]: readonly Line[], value: string): Markdown {
    if (!first) return this;
    const linePrefix = BULLET.exec(first.text)?.[0] ?? /^\s*/.exec(first.text)?.[0] ?? "";
    const box = /^\[[ xX-]\] /.test(first.text.slice(linePrefix.length)) ? "[ ] " : "";
    const start = rest.reduceRight<Markdown>((file, line) => file.removeLine(line), this);
    return start.splice(first, linePrefix.replace(/\S$/, "$& ") + box + inert(value));
  }

  private ownEnd(section: Section): number {
    return this.outline.sections.find(({ start }) => start > section.start)?.start ?? section.end;
  }
}

/** Each list of labels is normalised once, since a board asks for the same ones in every task. */
const matchers = new WeakMap<Labels, Matcher>();
type Matcher = (item: Field | Section) => boolean;

function matcher(labels: Labels | RegExp): Matcher {
  if (labels instanceof RegExp) return ({ key }) => labels.test(key);
  const known = matchers.get(labels);
  if (known) return known;
  const wanted = new Set(labels.map(labelKey));
  const matches: Matcher = ({ key }) => wanted.has(key);
  matchers.set(labels, matches);
  return matches;
}

/** The items that start within a span, found by binary search. They must be sorted by their start. */
function inside<T>(items: readonly T[], span: Span | undefined, startOf: (item: T) => number): readonly T[] {
  if (!span) return items;
  const firstFrom = (offset: number): number => {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (startOf(items[middle] as T) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return items.slice(firstFrom(span.start), firstFrom(span.end));
}
