import { indentOf, readRows } from "../../../system/markdown/checklist";
import type { Line, Markdown, Section, Span } from "../../../system/markdown/markdown";
import { inline } from "../../../system/markdown/values";
import { isChinese } from "../../../system/text";

export type RowState = "todo" | "doing" | "waiting" | "done";

export interface ChecklistRow {
  line: Line;
  box: Span;
  /** What is indented under it. */
  below: Line[];
  /** Without its box, or the workstream's path. */
  title: string;
  state: RowState;
  /** The name of the workstream that it points to. */
  stream: string | undefined;
}

const STATES: Record<RowState, { mark: string; en: string; zh: string; heading: RegExp }> = {
  todo: { mark: " ", en: "To do", zh: "待办", heading: /^\P{L}*(to ?do|backlog|待办)/u },
  doing: { mark: "-", en: "In progress", zh: "进行中", heading: /^\P{L}*(in progress|doing|进行中)/u },
  waiting: { mark: " ", en: "Waiting", zh: "等待中", heading: /^\P{L}*(waiting|blocked|paused|等待)/u },
  done: { mark: "x", en: "Done", zh: "已完成", heading: /^\P{L}*(done|completed|已完成)/u },
};
/** A link to a workstream, such as (`workstreams/menu`). If a title has several, the last one counts. */
const POINTER = /^(.*)[(（]`(?:active-)?workstreams\/([^`/]+)\/?`[)）](.*)$/;

/** The tasks. Lines that are indented right under a row belong to it. `[ ]` takes its state from its heading. */
export function checklistRows(file: Markdown): ChecklistRow[] {
  const headed = file.outline.sections.flatMap((section) => {
    const state = stateOf(section);
    return state ? { ...section, state } : [];
  });
  const { lines } = file.outline;
  const rows = new Map(readRows(file).map((row) => [row.line, row]));
  let end = 0;
  return lines.flatMap((line, at) => {
    const row = rows.get(line);
    if (!row || at < end || /^\s*>/.test(line.text)) return [];
    const [, before = row.text, stream, after = ""] = POINTER.exec(row.text) ?? [];
    const under = headed.findLast(({ start, end }) => start < line.start && line.start < end)?.state ?? "todo";
    const state = row.isTicked ? "done" : row.mark === "" ? under : row.mark === "-" ? "doing" : "todo";
    const isBelow = (next?: Line): boolean =>
      next !== undefined && /^\s+\S/.test(next.text) && indentOf(next) > indentOf(line);
    for (end = at + 1; isBelow(lines[end]); ) end++;
    const title = (before.trimEnd() + after).trim();
    return { line, box: row.box, below: lines.slice(at + 1, end), title, state, stream };
  });
}

/** The other dialects of tick.md give each task a heading, and may hold check boxes below it. */
export function isChecklist(file: Markdown): boolean {
  const { sections, frontMatter } = file.outline;
  const hasTasks = sections.some(({ title }) => /^[A-Z]+-\d+/.test(title));
  if (hasTasks || (frontMatter && file.field(["next_id", "schema_version"], frontMatter))) return false;
  return hasStateHeadings(file) || checklistRows(file).length > 0;
}

/** `folder` is the workstream's path from the project. */
export function addRow(file: Markdown, title: string, folder: string): Markdown {
  return addUnderHeading(file, "todo", [`- [ ] ${inline(title)} (\`${folder}\`)`]);
}

/** A row that points to no workstream, with items under it. The caller must escape both. */
export function addRowLines(file: Markdown, title: string, items: readonly string[]): Markdown {
  const lines = [`- [ ] ${title}`, ...items.map((item) => `  ${item}`)];
  const last = hasStateHeadings(file) ? undefined : checklistRows(file).at(-1);
  return last ? file.insertAfter(last.below.at(-1) ?? last.line, lines) : addUnderHeading(file, "todo", lines);
}

export function hasStateHeadings(file: Markdown): boolean {
  return file.outline.sections.some(stateOf);
}

/** Gives a row its state's mark, and puts it last under that state's heading, with what is indented below it. */
export function moveRow(file: Markdown, row: ChecklistRow, state: RowState): Markdown {
  if (row.state === state) return file;
  const later = file.outline.lines.filter(({ start }) => start > row.line.start);
  const { below } = row;
  const above = file.outline.lines.findLast(({ start }) => start < row.line.start);
  const gap = above?.text === "" && !later[below.length]?.text ? [above] : [];
  const rest = [...gap, row.line, ...below].reduceRight((each, line) => each.removeLine(line), file);
  const marked = row.line.text.replace(/\[.*?\]/, `[${STATES[state].mark}]`);
  // An indented row would become part of the row above its new place.
  const indent = marked.length - marked.trimStart().length;
  const moved = [marked, ...below.map(({ text }) => text)].map((text) => text.replace(RegExp(`^\\s{0,${indent}}`), ""));
  return addUnderHeading(rest, state, moved);
}

function addUnderHeading(file: Markdown, state: RowState, lines: string[]): Markdown {
  const section = file.section(STATES[state].heading);
  if (section) return file.addLines(section, lines);
  const like = file.outline.sections.find(stateOf) ?? file.outline.sections[0];
  const title = STATES[state][isChinese(like?.title ?? "") ? "zh" : "en"];
  return file.append(["", `${"#".repeat(Math.max(2, like?.level ?? 2))} ${title}`, ...lines]);
}

function stateOf({ key }: Section): RowState | undefined {
  return (Object.keys(STATES) as RowState[]).find((state) => STATES[state].heading.test(key));
}
