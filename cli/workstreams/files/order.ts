import { itemsUnder } from "../../system/markdown/list";
import type { Labels, Line, Markdown } from "../../system/markdown/markdown";
import { itemText } from "../../system/markdown/values";
import { DATE } from "./status";

// The order of a list in STATUS.md. The newest item is last, unless the dates or a comment say that it is first.

const COMMENT = "<!-- newest first -->";
const AT_START = new RegExp(`^[*_[(]*${DATE.source}`);
const AT_END = new RegExp(`[(（]${DATE.source}日?[)）]$`);

export function isNewestFirst(status: Markdown, labels: Labels, today: string): boolean {
  if (titleOf(status, labels)?.text.includes(COMMENT)) return true;
  const items = itemsUnder(status, labels);
  // A date in the future, or in only a few items, is about something other than when the step was done.
  const days = items.flatMap(({ text }) => dayOf(itemText(text)) ?? []).filter((day) => day <= Date.parse(today));
  if (days.length * 2 <= items.length) return false;
  // Each pair of neighbours has a vote, so that one item out of place changes nothing.
  return days.reduce((votes, day, at) => votes + Math.sign(day - (days[at + 1] ?? day)), 0) > 0;
}

/** Says in a comment that the newest item is first, once the dates no longer show it, as after a busy day. */
export function keepNewestFirst(status: Markdown, labels: Labels, today: string): Markdown {
  const title = titleOf(status, labels);
  return !title || isNewestFirst(status, labels, today)
    ? status
    : status.splice(title, `${title.text.trimEnd()} ${COMMENT}`);
}

/** A new item's text, which starts with the day if the list's first item starts with a date. */
export function datedLikeFirst(status: Markdown, labels: Labels, text: string, day: string): string {
  const first = itemText(itemsUnder(status, labels)[0]?.text ?? "");
  return AT_START.test(first) && !AT_START.test(text) ? `${day} ${text}` : text;
}

function titleOf(status: Markdown, labels: Labels): Line | undefined {
  return status.field(labels)?.line ?? status.section(labels)?.heading;
}

function dayOf(text: string): number | undefined {
  const [, year, month, day] = AT_START.exec(text) ?? AT_END.exec(text) ?? [];
  return year ? Date.UTC(Number(year), Number(month) - 1, Number(day)) : undefined;
}
