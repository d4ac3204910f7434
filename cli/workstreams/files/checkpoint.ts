import fs from "node:fs";
import path from "node:path";
import { userToday } from "../../project/zone";
import { addEntry, addFirstEntry, depthOf, entriesOf, linesUnder, writtenEntries } from "../../system/markdown/list";
import type { Line, Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { asValue, inert, inline, itemText } from "../../system/markdown/values";
import { clip } from "../../system/text";
import { editStreamFile, readStreamFile, withStreamLock } from "./files";
import type { Workstream } from "./find";
import { datedLikeFirst, isNewestFirst, keepNewestFirst } from "./order";
import { KEPT_STEPS, languageOf, type Slot, WRITTEN, withSlot, wordsOf } from "./status";
import { isList, withFirstStep, withoutFinished } from "./steps";

/** Where entries go when STATUS.md has no more room for them. */
const HISTORY = "HISTORY.md";
const MAX_ENTRIES = { done: KEPT_STEPS, notes: 2 };
const TIMESTAMP = /^\d{4}-\d\d-\d\d([T ][\d:.]+ ?(Z|UTC|[+-][\d:]+)?)?$/;
const TITLES = {
  en: { history: "# History", decisions: "# Decisions" },
  zh: { history: "# 历史记录", decisions: "# 决策记录" },
};

const MAX_TITLE = 60;

export interface StatusUpdate {
  phase?: string;
  next?: string;
  did?: string[];
  /** These are added to the existing blockers, unless `unblock` clears those first. */
  blockers?: string[];
  unblock?: boolean;
  notes?: string[];
  decisions?: string[];
}

/** Records a workstream's status, and returns its new STATUS.md. */
export function checkpoint(stream: Workstream, change: StatusUpdate): Markdown {
  const day = userToday(stream.folder);
  return withStreamLock(stream, () =>
    editStreamFile(stream, "STATUS.md", (before) => {
      const { status, removed } = applyUpdate(before, change, day);
      const titles = TITLES[languageOf(status)];
      const titled = (file: Markdown, title: string): Markdown => (file.text ? file : file.append([title]));
      const { decisions = [] } = change;
      // Read it first, so that nothing is written if it is broken. Write STATUS.md last, so that a crash loses nothing.
      if (decisions.length > 0) readStreamFile(stream, "DECISIONS.md");
      if (removed.length > 0) {
        const lines = removed.map((entry) => `- ${day} ${entry}`);
        editStreamFile(stream, HISTORY, (file) => titled(file, titles.history).append(lines));
      }
      if (decisions.length > 0) {
        editStreamFile(stream, "DECISIONS.md", (file) =>
          decisions.reduce((each, text) => withDecision(each, text, day), titled(file, titles.decisions)),
        );
      }
      // Notes newer than STATUS.md count as unread, so its time is updated even if its text is the same.
      if (status.text === before.text) fs.utimesSync(path.join(stream.folder, "STATUS.md"), new Date(), new Date());
      return status;
    }),
  );
}

/** A STATUS.md after a change, and the entries that were removed from it and go to HISTORY.md. */
export function applyUpdate(
  before: Markdown,
  change: StatusUpdate,
  day: string,
): { status: Markdown; removed: string[] } {
  let status = before;
  const removed: string[] = [];
  const toHistory = (slot: Slot, entries: string[]): void => {
    removed.push(...entries.map((entry) => `(${slot}) ${inert(entry)}`));
  };
  /** A value of several lines always goes to the history. */
  const set = (slot: Slot, value: string, isWorthKeeping: (old: string) => boolean = () => false): void => {
    status = withSlot(status, slot);
    const labels = WRITTEN[slot];
    const length = linesUnder(status, labels).length + (status.field(labels)?.value ? 1 : 0);
    toHistory(slot, length > 1 ? writtenEntries(status, labels) : entriesOf(status, labels).filter(isWorthKeeping));
    status = status.set(labels, value) ?? status;
  };
  const add = (slot: Slot, entries: string[] = [], atTop = false): void => {
    for (const entry of entries) {
      const text = atTop ? datedLikeFirst(status, WRITTEN[slot], entry, day) : entry;
      if (entriesOf(status, WRITTEN[slot]).includes(inline(text))) continue;
      const box = slot === "done" ? "[x] " : "";
      status = (atTop ? addFirstEntry : addEntry)(withSlot(status, slot), WRITTEN[slot], text, box);
    }
  };
  /** A list that someone made longer by hand keeps that length. Unchecked items and items with children stay. */
  const addWithinLimit = (slot: keyof typeof MAX_ENTRIES, entries: string[] = []): void => {
    const limit = Math.max(MAX_ENTRIES[slot], removableItems(status, slot).length);
    const atTop = isNewestFirst(status, WRITTEN[slot], day);
    add(slot, entries, atTop);
    const items = removableItems(status, slot);
    const oldest = atTop ? items.slice(limit) : items.slice(0, -limit);
    const texts = oldest.map(({ text }) => itemText(text));
    toHistory(slot, atTop ? texts.toReversed() : texts);
    status = oldest.reduceRight((file, line) => file.removeLine(line), status);
    if (atTop) status = keepNewestFirst(status, WRITTEN[slot], day);
  };

  const { phase, next, did = [] } = change;
  if (phase !== undefined) set("phase", phase);
  const steps = withoutFinished(status, did);
  if (next !== undefined && !isList(status)) set("next", next);
  else status = next === undefined ? steps.status : withFirstStep(steps.status, next);
  if (change.unblock) set("blockers", wordsOf(status).none, () => true);
  add("blockers", change.blockers);
  set("updated", day, (old) => !TIMESTAMP.test(old));
  addWithinLimit("done", [...steps.ticked, ...did]);
  addWithinLimit("notes", change.notes);
  return { status, removed };
}

/** Appends a decision in the form that the earlier ones have. */
export function withDecision(file: Markdown, decision: string, day: string): Markdown {
  const text = inline(decision);
  const value = asValue(text);
  const numbers = file.outline.sections.flatMap(({ title }) => /^D(\d+)\b/.exec(title)?.[1] ?? []).map(Number);
  if (numbers.length > 0) return file.append(["", `## D${Math.max(...numbers) + 1} — ${text}`, `- date: ${day}`]);
  if (file.field(["Decision"])?.line.text.startsWith("**"))
    return file.append(["", `**Date:** ${day}`, `**Decision:** ${value}`]);
  if (file.outline.lines.some((line) => /^- \d{4}-\d\d-\d\d /.test(line.text)))
    return file.append([`- ${day} - ${text}`]);
  return file.append(["", `## ${day} — ${clip(text, MAX_TITLE)}`, `- decision: ${value}`, "- status: active"]);
}

function removableItems(status: Markdown, slot: Slot): Line[] {
  const lines = linesUnder(status, WRITTEN[slot]);
  const top = depthOf(lines[0]);
  return lines.filter((line, at) => {
    const isAlone = depthOf(line) === top && depthOf(lines[at + 1]) <= top;
    return isAlone && BULLET.test(line.text) && !/^\[[ -]\]/.test(line.text.replace(BULLET, ""));
  });
}
