import { isUtf8 } from "node:buffer";
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { errorCode, Failure, unlessErrorCode, unlessMissing } from "./errors";
import { MAX_TEXT_BYTES } from "./limits";

const BOM = "\ufeff";
/** A temporary file is named after its target, plus ten digits. */
const TEMPORARY = /\.\d{10}$/;
/** Only root may change a file's owner, and some file systems have no owners or modes. */
const NOT_ALLOWED = ["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"];
/** How Windows says that another process has a file open. */
export const IN_USE = ["EPERM", "EBUSY", "EACCES"];

/** A file's text without its byte order mark, which is remembered so that a write can put it back. */
export interface TextFile {
  text: string;
  bom: boolean;
}

/** Reads UTF-8 strictly, since a lossy decode would damage the file on the next write. */
export function readText(file: string, name = file): TextFile | undefined {
  return ifPresent(file, (stats) => {
    if (!stats.isFile()) throw new Failure("invalid", `${name} is not a file.`, "Move it out of the way.");
    if (stats.size > MAX_TEXT_BYTES) {
      throw new Failure("invalid", `${name} is over the limit of 100 MB.`, "Check that it is the right file.");
    }
    // Node reads text much faster than bytes. It marks a bad byte with U+FFFD, and only then are the bytes needed.
    const text = fs.readFileSync(file, { encoding: "utf8" });
    const isPlain = !text.includes("\ufffd") && !text.slice(0, 2).includes("\0");
    return isPlain ? withoutBom(text) : decodeText(fs.readFileSync(file), name);
  });
}

export function decodeText(bytes: Buffer, name: string): TextFile {
  // English text in UTF-16 is also valid UTF-8, with a NUL beside each letter.
  if (!isUtf8(bytes) || bytes.subarray(0, 2).includes(0)) {
    throw new Failure("invalid", `${name} is not UTF-8: ${encodingFault(bytes)}.`, "Save it again as UTF-8.");
  }
  return withoutBom(bytes.toString("utf8"));
}

function withoutBom(text: string): TextFile {
  return text.startsWith(BOM) ? { text: text.slice(1), bom: true } : { text, bom: false };
}

/** Names the cause, for a message about bytes that are not UTF-8. */
export function encodingFault(bytes: Buffer): string {
  if (bytes.includes(0)) return "it has NUL bytes, so it looks like UTF-16";
  const lines = bytes.toString("latin1").split("\n");
  return `line ${lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))) + 1} has bytes of another encoding`;
}

export function writeFile(file: string, content: string | TextFile, mode?: number): void {
  const text = typeof content === "string" ? content : (content.bom ? BOM : "") + content.text;
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) {
    throw new Failure("invalid", `${file} would be over the limit of 100 MB.`, "Move some of it elsewhere.");
  }
  replaceFile(file, text, mode);
}

/**
 * Writes atomically (temporary file, fsync, rename): a reader sees the old content or the new, even if the writer is
 * killed. A link stays a link, and the file keeps its mode and owner. The write-file-atomic package is not used because
 * it ignores a short write: on a full disk it would leave half a file.
 */
export function replaceFile(file: string, content: string | Buffer, mode?: number): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const before = fs.statSync(file, { throwIfNoEntry: false });
  const target = before ? fs.realpathSync.native(file) : file;
  const temporary = `${target}.${Math.floor((1 + Math.random()) * 1e9)}`;
  const wanted = mode ?? before?.mode;
  const descriptor = fs.openSync(temporary, "wx", wanted);
  try {
    try {
      fs.writeFileSync(descriptor, content);
      if (before) unlessErrorCode(NOT_ALLOWED, () => fs.fchownSync(descriptor, before.uid, before.gid));
      if (wanted !== undefined) unlessErrorCode(NOT_ALLOWED, () => fs.fchmodSync(descriptor, wanted));
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    rename(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Windows refuses to rename what a virus scanner, an indexer or a reader has open, so this tries for about five seconds
 * there. graceful-fs does that only for asynchronous calls.
 */
export function rename(from: string, to: string, platform = process.platform): void {
  for (let waitMs = 5; ; waitMs *= 2) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (platform !== "win32" || waitMs > 3000 || !IN_USE.includes(errorCode(error) ?? "")) throw error;
      pause(waitMs);
    }
  }
}

/** Blocks the whole process. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Removes the temporary files that killed writers left beside `file`. The caller holds the file's lock. */
export function removeLeftovers(file: string): void {
  const prefix = `${path.basename(file)}.`;
  for (const name of listFolder(path.dirname(file))) {
    if (name.startsWith(prefix) && TEMPORARY.test(name))
      fs.rmSync(path.join(path.dirname(file), name), { force: true });
  }
}

/** Whether this is the name of a temporary file that a killed write of a JSON file left behind. */
export function isLeftover(name: string): boolean {
  return TEMPORARY.test(name) && path.parse(name).name.endsWith(".json");
}

/** Whether a folder has a file or folder at this relative path. */
export function existsIn(folder: string, name: string): boolean {
  return fs.existsSync(path.join(folder, name));
}

/** Follows links. */
export function isFile(file: string): boolean {
  return ifPresent(file, (stats) => stats.isFile()) ?? false;
}

export function listFolder(folder: string): string[] {
  return ifPresent(folder, () => fs.readdirSync(folder)) ?? [];
}

/** Symbolic links are left out, so that a recursive search never leaves the folder. */
export function subfolders(folder: string): string[] {
  const entries = ifPresent(folder, () => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

/** Looks first, since the error for a missing path costs many times more. The path may still go before it is read. */
function ifPresent<T>(file: string, read: (stats: fs.Stats) => T): T | undefined {
  return unlessMissing(() => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats && read(stats);
  });
}

/** Runs `use` with a new temporary folder outside any project, and removes the folder afterwards. */
export async function withScratchFolder<T>(
  use: (folder: string) => Promise<T> | T,
  { large = false } = {},
): Promise<T> {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-")));
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.once("exit", remove);
  try {
    return await use(folder);
  } finally {
    process.off("exit", remove);
    if (large && listFolder(folder).length > 0 && process.platform !== "win32") removeInBackground(folder);
    else remove();
  }
}

/** Removing a copy of a large project takes as long as making it, and nobody needs to wait for that. */
function removeInBackground(folder: string): void {
  const renamed = `${folder}.gone`;
  fs.renameSync(folder, renamed);
  spawn("/bin/rm", ["-rf", renamed], { detached: true, stdio: "ignore" })
    .on("error", () => fs.rmSync(renamed, { recursive: true, force: true }))
    .unref();
}
