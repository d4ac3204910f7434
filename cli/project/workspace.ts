// What boards, workstreams and teams share: finding a thing by its name, and reading and writing inside the workspace.
import fs from "node:fs";
import path from "node:path";
import { asFailure, Failure, unlessMissing } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { withFileLock } from "../system/lock";
import { pathFrom, realPath, staysWithin } from "../system/paths";
import { closest, fill, oneLine, shellWord, someOf } from "../system/text";

/** The only one of `matches`. With none, the error suggests a similar name from `all`, or else gives the hint. */
export function requireOne<T extends { id: string }>(
  matches: readonly T[],
  { what, given, all, hint }: { what: string; given: string; all: readonly T[]; hint: string },
): T {
  const [first, second] = matches;
  if (first && !second) return first;
  if (first) {
    const ids = matches.map(({ id }) => id);
    throw new Failure("invalid", `${given} is ambiguous: ${someOf(ids, 10)}.`, "Give one of those.");
  }
  const names = all.flatMap(({ id }) => [id, path.posix.basename(id)]);
  const near = closest(given, names);
  throw new Failure("invalid", `There is no ${what} "${given}".`, near ? `Did you mean ${shellWord(near)}?` : hint);
}

/** Refuses a path that leads out of a folder, by `..` or through a link. */
export function requireWithin(folder: string, file: string): void {
  if (staysWithin(realPath(folder), file)) return;
  const message = `${pathFrom(folder, path.resolve(folder, file))} leads out of ${folder}.`;
  throw new Failure("invalid", message, "Use a path inside that folder, with no link to another place.");
}

/** Writes each template whose file is missing from `folder`. Returns the paths that it wrote, from the root. */
export function writeMissing(
  root: string,
  folder: string,
  templates: Record<string, string>,
  values: Record<string, string> = {},
): string[] {
  const isMissing = (file: string): boolean => !unlessMissing(() => fs.lstatSync(file));
  const missing = Object.entries(templates)
    .map(([name, template]) => ({ file: path.join(folder, name), template }))
    .filter(({ file }) => isMissing(file));
  for (const { file } of missing) requireWithin(root, file);
  for (const { file, template } of missing)
    withFileLock(file, () => isMissing(file) && writeFile(file, fill(template, values)));
  return missing.map(({ file }) => pathFrom(root, file));
}

/** Reads files for `context`. A file that is unreadable or not allowed is skipped and added to `problems`. */
export abstract class ContextFiles {
  readonly problems = new Set<string>();

  /** What to call a file in the text. */
  abstract name(file: string): string;

  /** Why a file may not be shown, as the rest of a sentence that starts with its name. */
  protected abstract whyHidden(file: string): string | undefined;

  read(file: string): string | undefined {
    return this.ifAllowed(file, () => readText(file, this.name(file))?.text);
  }

  protected ifAllowed<T>(file: string, read: () => T): T | undefined {
    try {
      const reason = this.whyHidden(file);
      if (!reason) return read();
      if (fs.existsSync(file)) this.problems.add(`Not loaded: ${this.name(file)} ${reason}.`);
    } catch (error) {
      this.problems.add(`Not loaded: ${oneLine(asFailure(error).message)}`);
    }
    return undefined;
  }
}
