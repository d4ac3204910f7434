import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "./errors";

/** Follows links and `..` as the system would, for a file that may not exist yet. */
export function realPath(file: string): string {
  const parent = path.dirname(file);
  if (parent === file) return file;
  return unlessSystemError(() => fs.realpathSync.native(file)) ?? path.join(realPath(parent), path.basename(file));
}

/** Whether a path, with its links followed, is a folder or lies inside it. The folder's own path must be real. */
export function staysWithin(folder: string, file: string): boolean {
  const real = realPath(path.resolve(folder, file));
  return real === folder || real.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** Whether a path is a folder or lies inside it, by their names alone. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder + path.sep);
}

/** A relative path with forward slashes, as files and messages hold it. */
export function pathFrom(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join("/");
}
