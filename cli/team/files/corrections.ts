import fs from "node:fs";
import path from "node:path";
import { findMemoryRoot } from "../../project/layouts/memory-files";
import { FEEDBACK_LOG } from "../../project/layouts/team";
import { Failure } from "../../system/errors";
import { readMarkdown } from "../../system/markdown/file";
import type { Markdown, Section } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { isUnset, itemText } from "../../system/markdown/values";
import { brief, compareText } from "../../system/text";
import { hiddenFrom } from "./visibility";

const MAX_CHARACTERS = 6000;

const DAY = /\d{4}-\d\d-\d\d/;
const LEADING_DAY = /^[[(*]*(\d{4}-\d\d-\d\d)(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?[\])*]*\s*[:：|—–-]?\**\s*/;

/** A bullet with all that is indented below it, or a paragraph. */
export interface Correction {
  /** On one line, without its bullet or a date at its start. */
  text: string;
  /** Its own date, or else that of a heading above it. */
  day: string | undefined;
  /** The headings above it, without the file's title and dates: a topic, or the agent that it is for. */
  topics: string[];
}

/** The newest corrections that apply in a folder, oldest first. If the log cannot be read, one line says so. */
export function activeCorrections(folder: string): string[] {
  const root = findMemoryRoot(folder);
  if (!root || !fs.existsSync(path.join(root, FEEDBACK_LOG))) return [];
  const whyHidden = hiddenFrom({ root, members: [] }, { member: undefined, direct: false })(FEEDBACK_LOG);
  if (whyHidden) return [`(${FEEDBACK_LOG} is not loaded: it ${whyHidden}.)`];
  try {
    const log = readMarkdown(path.join(root, FEEDBACK_LOG), FEEDBACK_LOG);
    const all = (log ? correctionsIn(log) : []).map(({ topics, text }) => brief([...topics, text].join(": "), 2200));
    let room = MAX_CHARACTERS;
    const older = all.findLastIndex((text) => {
      room -= text.length;
      return room < 0;
    });
    return older < 0 ? all : [`(${older + 1} older ones are in ${FEEDBACK_LOG}.)`, ...all.slice(older + 1)];
  } catch (error) {
    if (error instanceof Failure) return [`(${error.message})`];
    throw error;
  }
}

/** Oldest first. A correction with no date is sorted with the last dated one above it. */
export function correctionsIn(file: Markdown): Correction[] {
  let latest = "";
  return inFileOrder(file)
    .map((correction) => {
      latest = correction.day ?? latest;
      return { correction, age: latest };
    })
    .sort((a, b) => compareText(a.age, b.age))
    .map(({ correction }) => correction);
}

/** The feedback log's own title: a first heading of level 1 that is not a date. */
export function titleOf(file: Markdown): Section | undefined {
  const [first] = file.outline.sections;
  return first?.level === 1 && !DAY.test(first.title) ? first : undefined;
}

function inFileOrder(file: Markdown): Correction[] {
  const { sections } = file.outline;
  const title = titleOf(file);
  const blocks = blocksIn(file);
  // A heading with nothing under it may be the whole entry: "### 2026-03-01: No emoji".
  const bare = sections.filter((each) => LEADING_DAY.test(each.title) && file.body(each).length === 0);
  return [...blocks, ...bare.map(({ start, title }) => ({ start, text: title }))]
    .sort((a, b) => a.start - b.start)
    .flatMap(({ start, text: whole }) => {
      const above = sections.filter((each) => each !== title && each.start < start && start < each.end);
      const titles = above.map((each) => each.title);
      const text = itemText(whole.replace(BULLET, "").replace(LEADING_DAY, "- "));
      const day = LEADING_DAY.exec(itemText(whole))?.[1] ?? DAY.exec(titles.toReversed().join(" "))?.[0];
      const topics = titles.map((each) => each.replace(LEADING_DAY, "")).filter(Boolean);
      return isUnset(text) && !/[[|]/.test(text) ? [] : { text, day, topics };
    });
}

function blocksIn(file: Markdown): { start: number; text: string }[] {
  const { lines, sections, fences, frontMatter } = file.outline;
  const headings = new Set(sections.map(({ start }) => start));
  const code = fences.map(({ start, end }) => ({ start, text: ` \`${file.text.slice(start, end).trim()}\`` }));
  const blocks: { start: number; text: string }[] = [];
  let isOpen = false;
  let afterBlank = false;
  for (const { start, text } of [...lines, ...code].sort((a, b) => a.start - b.start)) {
    if (frontMatter && start <= frontMatter.end) continue;
    const last = blocks.at(-1);
    const isBlank = text.trim() === "";
    const continues =
      /^\s/.test(text) || !(afterBlank || BULLET.test(text) || LEADING_DAY.test(text) || text[0] === "|");
    if (headings.has(start) || /^\s*[-*_|:][-*_|: ]{2,}$/.test(text)) isOpen = false;
    else if (!isBlank && last && isOpen && continues) last.text += ` ${text.trim()}`;
    else if (!isBlank) {
      blocks.push({ start, text: text.trim() });
      isOpen = true;
    }
    afterBlank = isBlank;
  }
  return blocks.map(({ start, text }) => ({ start, text: text.replace(/\s+/g, " ") }));
}
