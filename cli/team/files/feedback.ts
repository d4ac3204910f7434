import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { isUnset, itemText } from "../../system/markdown/values";

/** A bullet with all that is indented below it, or a paragraph. */
export interface Correction {
  /** On one line, without its bullet or a date at its start. */
  text: string;
  /** Its own date, or else that of a heading above it. */
  day: string | undefined;
  /** The headings above it, less the file's title and dates: a topic, or the agent that it is for. */
  topics: string[];
}

const DAY = /\d{4}-\d\d-\d\d/;
const LEADING_DAY = /^[[(*]*(\d{4}-\d\d-\d\d)(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?[\])*]*\s*[:：|—–-]?\**\s*/;

/** Oldest first. One with no date is taken to be as old as the last dated one above it. */
export function correctionsIn(file: Markdown): Correction[] {
  let latest = "";
  return inFileOrder(file)
    .map((correction) => {
      latest = correction.day ?? latest;
      return { correction, age: latest };
    })
    .sort((a, b) => Number(a.age > b.age) - Number(a.age < b.age))
    .map(({ correction }) => correction);
}

function inFileOrder(file: Markdown): Correction[] {
  const { sections } = file.outline;
  const title = sections[0]?.level === 1 && !DAY.test(sections[0].title) ? sections[0] : undefined;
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
    const goesOn = /^\s/.test(text) || !(afterBlank || BULLET.test(text) || LEADING_DAY.test(text) || text[0] === "|");
    if (headings.has(start) || /^\s*[-*_|:][-*_|: ]{2,}$/.test(text)) isOpen = false;
    else if (!isBlank && last && isOpen && goesOn) last.text += ` ${text.trim()}`;
    else if (!isBlank) {
      blocks.push({ start, text: text.trim() });
      isOpen = true;
    }
    afterBlank = isBlank;
  }
  return blocks.map(({ start, text }) => ({ start, text: text.replace(/\s+/g, " ") }));
}
