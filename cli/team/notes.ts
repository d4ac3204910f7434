import path from "node:path";
import { asFailure, Failure } from "../system/errors";
import { listFolder, subfolders } from "../system/files";
import { readMarkdown } from "../system/markdown/file";
import { pathFrom } from "../system/paths";
import { type Entry, entriesIn } from "./files/entries";

export interface Note extends Entry {
  /** From the team's root. */
  file: string;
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

/** One file that cannot be read does not hide the others. */
export function readNotes(root: string, files: readonly string[], warn: (message: string) => void): Note[] {
  return files.flatMap((each) => {
    const file = pathFrom(root, each);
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
