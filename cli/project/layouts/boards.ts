import { boardIn } from "./tick";

/** The storage formats beside our own list. Each gives the name of its file in a folder that has one. */
const FINDERS = {
  tick: boardIn,
} satisfies Record<string, (folder: string) => string | undefined>;

export type BoardFormat = keyof typeof FINDERS;

export function findBoard(folder: string): { format: BoardFormat; name: string } | undefined {
  for (const format of Object.keys(FINDERS) as BoardFormat[]) {
    const name = FINDERS[format](folder);
    if (name !== undefined) return { format, name };
  }
  return undefined;
}
