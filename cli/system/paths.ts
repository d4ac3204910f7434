import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "./errors";

/** Follows links and `..` as the system would, for a file that may not exist yet. */
export function realPath(file: string): string {
  const parent = path.dirname(file);
  if (parent === file) return file;
  return unlessSystemError(() => fs.realpathSync.native(file)) ?? path.join(realPath(parent), path.basename(file));
}

/** Whether a path, after following links, is the folder or is inside it. `folder` must have no links in it. */
export function staysWithin(folder: string, file: string): boolean {
  const real = realPath(path.resolve(folder, file));
  return real === folder || real.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** Whether a path is the folder or is inside it. This compares the text only, and follows no links. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder + path.sep);
}

/** A relative path with forward slashes, for use in files and messages. */
export function pathFrom(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join("/");
}

/** Text in which the paths below a folder are relative, with forward slashes. The folder may be of any system. */
export function withoutFolder(text: string, folder: string): string {
  if (!isWindowsPath(folder)) return text.replaceAll(`${folder}/`, "");
  // Runners print C:\a\b, C:\\a\\b, c:/a/b and file:///C:/a/b.
  const parts = folder.split(/[\\/]+/).map((part) => part.replace(/[^\p{L}\p{N} ]/gu, "\\$&"));
  const below = new RegExp(`(?:file:///)?${parts.join("[\\\\/]{1,4}")}[\\\\/]+([^\\s:'"]*)`, "gi");
  return text.replace(below, (_, rest: string) => rest.replace(/\\+/g, "/"));
}

export function isWindowsPath(file: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(file);
}
