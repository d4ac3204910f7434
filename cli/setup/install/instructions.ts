import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { readText, writeFile } from "../../system/files";

/**
 * Works out an edit of an instructions file, and returns the step that writes it, or nothing where it changes nothing.
 * To `edit`, `undefined` is a file that does not exist.
 */
export function planEdit(file: string, edit: (text?: string) => string | undefined): (() => void) | undefined {
  const target = followLinks(file);
  const old = readText(target, path.basename(file));
  const text = edit(old?.text);
  if (text === old?.text) return undefined;
  return () => (text === undefined ? fs.rmSync(target) : writeFile(target, { text, bom: old?.bom ?? false }));
}

/** Also follows a link whose target does not exist yet, which a plain write would replace. */
function followLinks(file: string): string {
  const real = unlessMissing(() => fs.realpathSync(file));
  if (real) return real;
  if (!unlessMissing(() => fs.lstatSync(file))) return file;
  return followLinks(path.resolve(path.dirname(file), fs.readlinkSync(file)));
}
