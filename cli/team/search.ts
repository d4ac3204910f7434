import path from "node:path";
import { SHARED } from "../project/layouts/team";
import { foldersOf } from "../project/members";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { clip, isChinese } from "../system/text";
import { dayOfLog, markdownBelow, type Note, readNotes } from "./files/entries";
import { termsIn } from "./files/words";
import { memoryOwner, openMemory } from "./memory";

/** BM25's usual constants. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

export interface SearchOptions {
  direct?: boolean;
  limit?: number;
}

export interface Found {
  matches: Note[];
  total: number;
  direct: boolean;
}

export function search(session: Session, words: string, { direct = false, limit = 10 }: SearchOptions): Found {
  const wanted = [...new Set(termsIn(words))];
  if (wanted.length === 0)
    throw new Failure("invalid", `"${clip(words, 100)}" has no word to search for.`, "Give a name or a subject.");
  const team = openMemory(session);
  const member = memoryOwner(team, session);
  const own = (name: string): string[] => foldersOf(team.root, member).map((folder) => path.join(folder, name));
  const folders = [
    ...["memory", "private"].flatMap(own),
    ...[SHARED, "memory/shared"].map((name) => path.join(team.root, name)),
  ];
  const files = new Set([...own("MEMORY.md"), ...folders.flatMap(markdownBelow)]);
  const ranked = rank(readNotes(team, { member, direct }, [...files], session.progress), wanted);
  const matches = ranked.slice(0, limit).map((note) => ({ ...note, text: clip(note.text, 2200) }));
  return { matches, total: ranked.length, direct };
}

/** Sorts by the number of matching terms, then by BM25 score, then MEMORY.md before logs, then newest first. */
function rank(notes: readonly Note[], wanted: readonly string[]): Note[] {
  const counted = notes.map((note) => {
    // A note in memory/<subject>/ also matches that subject.
    const subject = /(?:^|\/)memory\/([^/]+)\/MEMORY\.md$/.exec(note.file)?.[1] ?? "";
    const terms = termsIn(`${note.text} ${subject}`);
    const timesOf = (term: string): number =>
      term.length === 1 && isChinese(term)
        ? (note.text + subject).split(term).length - 1
        : terms.filter((each) => each === term).length;
    return { note, length: terms.length, times: wanted.map(timesOf) };
  });
  const averageLength = counted.reduce((sum, { length }) => sum + length, 0) / counted.length;
  const rarity = wanted.map((_, at) => {
    const matching = counted.filter(({ times }) => times[at]).length;
    return Math.log(1 + (counted.length - matching + 0.5) / (matching + 0.5));
  });
  return counted
    .filter(({ times }) => times.some(Boolean))
    .map(({ note, length, times }) => {
      const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / averageLength);
      const score = times.reduce((sum, each, at) => sum + ((rarity[at] ?? 0) * each) / (each + damping), 0);
      return { note, score, hits: times.filter(Boolean).length, age: Date.parse(dayOfLog(note.file) ?? "9999") };
    })
    .sort((a, b) => b.hits - a.hits || b.score - a.score || b.age - a.age || b.note.line - a.note.line)
    .map(({ note }) => note);
}
