import fs from "node:fs";
import path from "node:path";
import { errorCode, Failure } from "./errors";
import type { TextFile } from "./files";
import { MAX_TEXT_BYTES } from "./limits";

export function writeFile(file: string, content: string | TextFile, mode?: number): void {
  const text = typeof content === "string" ? content : (content.bom ? "\ufeff" : "") + content.text;
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) {
    throw new Failure("invalid", `${file} would be over the limit of 100 MB.`, "Move some of it elsewhere.");
  }
  replaceFile(file, text, mode);
}

/**
 * Temporary file, fsync, rename: a reader sees the old content or the new, whenever the writer dies. A link stays a
 * link, and the file keeps its mode and owner. write-file-atomic will not do: it ignores a short write, so on a disk
 * that fills it puts half a file in place.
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
      if (before) whereAllowed(() => fs.fchownSync(descriptor, before.uid, before.gid));
      if (wanted !== undefined) whereAllowed(() => fs.fchmodSync(descriptor, wanted));
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Only root may change a file's owner, and some file systems have no owners or modes. */
function whereAllowed(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(errorCode(error) ?? "")) throw error;
  }
}
