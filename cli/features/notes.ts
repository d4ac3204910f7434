/** These are stored in notes and read back: keep them. */
export const REASON_LABELS = { block: "Blocked", fail: "Failed" } as const;

/** A line of the notes, without its date. `block` and `fail` store their reason as a note, after their label. */
export function parseNote(line: string): { text: string; isReason: boolean } {
  const note = line.replace(/^\[[\d-]+\] /, "").trim();
  const prefix = Object.values(REASON_LABELS)
    .map((label) => `${label}: `)
    .find((each) => note.startsWith(each));
  return { text: note.slice(prefix?.length), isReason: prefix !== undefined };
}
