import path from "node:path";
import type { Team } from "../../project/members";
import { asFailure, Failure } from "../../system/errors";
import { listFolder, subfolders } from "../../system/files";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { inert, inline, itemText } from "../../system/markdown/values";
import { pathFrom } from "../../system/paths";
import { oneLine } from "../../system/text";
import { titleOf } from "./corrections";
import { hiddenFrom, type Viewer } from "./visibility";

const DATED = /^[*[]*\d{4}-\d\d-\d\d[*\]]*(?:[:：]\**\s*|\s+[-—–]\s+)/;
const SIGNATURE = /( \(via [^()]{1,80}\))+$/;
const GENERAL_HEADING = /^(log|entries|corrections|feedback|all agents|记录|反馈)$/; // "log", "feedback"
const HEADINGS = {
  lesson: { title: "Hard Lessons", matches: /\blessons\b|教训/ }, // "lessons"
  note: { title: "Notes", matches: /^\P{L}*(notes|笔记|备忘)$/u }, // "notes", "memo"
};

/** A list item with its continuation lines, or a line of prose. */
export interface Entry {
  text: string;
  line: number;
}

export interface Note extends Entry {
  /** From the team's root. */
  file: string;
}

export function entriesIn(file: Markdown): Entry[] {
  const { lines, sections } = file.outline;
  const headings = new Set(sections.map(({ heading }) => heading));
  const entries: Entry[] = [];
  const ending = file.eol.slice(-1);
  let [number, counted] = [1, 0];
  let item: Entry | undefined;
  for (const line of lines) {
    number += file.text.slice(counted, line.start).split(ending).length - 1;
    counted = line.start;
    const text = itemText(oneLine(line.text));
    if (headings.has(line) || !/[^\s|=_*-]/.test(line.text)) item = undefined;
    else if (item && /^\s/.test(line.text) && !BULLET.test(line.text)) item.text += ` ${text}`;
    else {
      entries.push({ text, line: number });
      item = BULLET.test(line.text) ? entries.at(-1) : undefined;
    }
  }
  return entries;
}

/** An entry's text without its date and author, for comparing. Symbols are kept: `> 3` is not `< 3`. */
export function normalizedText(entry: string): string {
  let text = inline(entry).replace(SIGNATURE, "");
  while (DATED.test(text)) text = text.replace(DATED, "");
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[.!。\s]{1,9}$/, "");
}

export function findRepeat(file: Markdown, text: string): Entry | undefined {
  const wanted = normalizedText(text);
  return entriesIn(file).find((entry) => normalizedText(entry.text) === wanted);
}

/** Adds a note at the end of a file. An empty file gets the title first. */
export function withNote(file: Markdown, title: string, text: string): Markdown {
  const titled = file.text === "" ? file.append([`# ${inline(title)}`]) : file;
  return appendItem(titled, inert(text));
}

/** Adds an entry under the notes or the lessons of MEMORY.md, and adds that heading if it is missing. */
export function withMemory(file: Markdown, heading: keyof typeof HEADINGS, text: string): Markdown {
  const { title, matches } = HEADINGS[heading];
  const titled = file.text === "" ? file.append(["# MEMORY.md"]) : file;
  const section = titled.section(matches);
  if (!section) return appendItem(titled.append([...gapAfter(titled), `## ${title}`]), inert(text));
  const next = titled.outline.sections.find(({ start }) => start > section.start);
  const own = titled.body(section).filter(({ start }) => start < (next?.start ?? section.end));
  const last = own.at(-1);
  const item = bulletOf(own) + inert(text);
  return last && /^\S/.test(last.text) && !BULLET.test(last.text)
    ? titled.insertAfter(last, ["", item])
    : titled.addLines(section, [item]);
}

/** Adds a dated correction at the end of the feedback log, but never under a heading for one topic or agent. */
export function withCorrection(file: Markdown, text: string, day: string, by: string | undefined): Markdown {
  const signed = by ? `${text} (via ${by.replace(/[()]/g, "").slice(0, 80)})` : text;
  const { sections } = file.outline;
  const title = titleOf(file);
  const above = sections.filter(
    (each) => each !== title && each.end === file.text.length && !GENERAL_HEADING.test(each.key),
  );
  const [outermost] = above;
  if (!outermost) return appendItem(file, `${day}: ${inline(signed)}`);
  if (above.every((each) => each.title === day)) return appendItem(file, inert(signed));
  return appendItem(file.append([...gapAfter(file), `${"#".repeat(outermost.level)} ${day}`]), inert(signed));
}

export function markdownIn(folder: string): string[] {
  return listFolder(folder).flatMap((name) => (/^[^.].*\.md$/i.test(name) ? path.join(folder, name) : []));
}

export function markdownBelow(folder: string): string[] {
  return [...markdownIn(folder), ...subfolders(folder).flatMap((name) => markdownBelow(path.join(folder, name)))];
}

/** The day in a daily log's name. */
export function dayOfLog(file: string): string | undefined {
  return /^\d{4}-\d\d-\d\d/.exec(path.basename(file))?.[0];
}

/** The entries of the files that a viewer may see. A file that cannot be read is skipped, with a warning. */
export function readNotes(team: Team, viewer: Viewer, files: string[], warn: (message: string) => void): Note[] {
  const whyHidden = hiddenFrom(team, viewer);
  return files.flatMap((each) => {
    if (whyHidden(each)) return [];
    const file = pathFrom(team.root, each);
    try {
      const content = readMarkdown(each, file);
      return content ? entriesIn(content).map((entry) => ({ file, ...entry })) : [];
    } catch (error) {
      const { message } = asFailure(error);
      warn(`Warning: ${error instanceof Failure ? message : `${file} cannot be read.`} It is left out.`);
      return [];
    }
  });
}

function appendItem(file: Markdown, item: string): Markdown {
  const lines = file.linesIn({ start: file.outline.sections.at(-1)?.start ?? 0, end: file.text.length });
  const isInList = BULLET.test(lines.findLast(({ text }) => /^\S/.test(text))?.text ?? "");
  return file.append([...(isInList ? [] : gapAfter(file)), bulletOf(lines) + item]);
}

/** The bullet or number for the next item of the last list in these lines. */
function bulletOf(lines: readonly { text: string }[]): string {
  const mark = lines.map(({ text }) => /^([-*+]|\d{1,8}[.)]) (?![-* ]*$)/.exec(text)?.[0]).findLast(Boolean) ?? "- ";
  return mark.replace(/\d+/, (number) => String(Number(number) + 1));
}

function gapAfter({ text, eol }: Markdown): string[] {
  return text === "" || text.endsWith(eol + eol) ? [] : [""];
}
