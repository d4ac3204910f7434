import type { Field, Labels, Line, Markdown } from "./markdown";
import { BULLET } from "./parse";
import { inert, inline, itemText, meansNone, quoted } from "./values";

/** The lines that continue a field, or else the prose under a heading. */
export function linesUnder(file: Markdown, labels: Labels): Line[] {
  const field = file.field(labels);
  const section = file.section(labels);
  return field?.below ?? (section ? file.prose(section) : []);
}

/** One entry for each line of a field, or under a heading. Placeholders and "none" are left out. */
export function entriesOf(file: Markdown, labels: Labels): string[] {
  return writtenEntries(file, labels).filter((entry) => !meansNone(entry));
}

/** What `Markdown.set` would replace, and a person may have written. */
export function writtenEntries(file: Markdown, labels: Labels): string[] {
  const below = linesUnder(file, labels).map(({ text }) => itemText(text));
  return [file.field(labels)?.value ?? "", ...below].filter((entry) => !isSafeToReplace(entry));
}

/**
 * Adds an entry to a field or under a heading, in place of a "none". A field's one value becomes a list's first item.
 * `box` is a check box to put before an item under a heading. It is left out if the items there have none.
 */
export function addEntry(file: Markdown, labels: Labels, text: string, box = ""): Markdown {
  const lines = linesUnder(file, labels);
  const field = file.field(labels);
  const section = file.section(labels);
  const item = lines.find((line) => BULLET.test(line.text));
  const lead = item && BULLET.exec(item.text)?.[0].replace(/\S$/, "$& ");
  const last = lines.at(-1);
  const isEmpty = writtenEntries(file, labels).length === 0;
  if (field) {
    if (isEmpty) return file.set(labels, text) ?? file;
    if (!last) return asList(file, field, [field.value, text]);
    return file.insertAfter(last, [(lead ?? `${/^\s*/.exec(last.text)?.[0]}- `) + itemOf(field, text)]);
  }
  if (!section) return file;
  const added = `${lead ?? "- "}${item && !/\[[ xX-]\] /.test(item.text) ? "" : box}${inert(text)}`;
  if (!last) return file.addLines(section, [added]);
  return isEmpty && lines.length === 1 ? file.splice(last, added) : file.insertAfter(last, [added]);
}

/** The same, but at the top of the list. Numbered items are numbered again. */
export function addFirstEntry(file: Markdown, labels: Labels, text: string, box: string): Markdown {
  const [first] = itemsUnder(file, labels);
  const added = addEntry(file, labels, text, box);
  const last = linesUnder(added, labels).at(-1);
  if (!first || !last || last.start <= first.start) return added;
  const lacksBox = markOf(first) !== undefined && markOf(last) === undefined;
  const line = lacksBox ? last.text.replace(BULLET, `$&${box}`) : last.text;
  const moved = added.removeLine(last).splice({ start: first.start, end: first.start }, line + added.eol);
  return itemsUnder(moved, labels).reduceRight(
    (each, item, at) =>
      each.splice(
        item,
        item.text.replace(/^(\s*)\d+/, (_, indent) => `${indent}${at + 1}`),
      ),
    moved,
  );
}

/** The items at a list's top level. */
export function itemsUnder(file: Markdown, labels: Labels): Line[] {
  const items = linesUnder(file, labels).filter(({ text }) => BULLET.test(text));
  return items.filter((line) => depthOf(line) <= depthOf(items[0]));
}

export function depthOf(line: Line | undefined): number {
  return line?.text.search(/\S/) ?? 0;
}

/** What is in an item's check box, if it has one. */
export function markOf({ text }: Line): string | undefined {
  return /^\[([ xX-])\] /.exec(text.replace(BULLET, ""))?.[1];
}

/** Stricter than `meansNone`, which treats `[urgent]` or `a | b` as a placeholder. A person may have written those. */
function isSafeToReplace(value: string): boolean {
  return meansNone(value) && !/[[|{]|xxx|yyyy/i.test(value);
}

function asList(file: Markdown, field: Field, entries: string[]): Markdown {
  const { line, span, wrapping } = field;
  const indent = /^\s*/.exec(line.text)?.[0];
  const start = line.start + file.text.slice(line.start, span.start - wrapping.length).trimEnd().length;
  const items = entries.map((entry) => `${indent}  - ${itemOf(field, entry)}`);
  return file.insertAfter(line, items).splice({ start, end: span.end + wrapping.length }, "");
}

function itemOf({ inFrontMatter }: Field, text: string): string {
  return inFrontMatter ? quoted(inline(text)) : inert(text);
}
