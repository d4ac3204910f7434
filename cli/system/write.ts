import fs from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Failure } from "./errors";
import type { TextFile } from "./files";
import { MAX_TEXT_BYTES } from "./limits";

/** Temporary file, fsync, rename: a reader sees the old content or the new, whenever the writer dies. */
export function writeFile(file: string, content: string | TextFile, mode?: number): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const text = typeof content === "string" ? content : (content.bom ? "\ufeff" : "") + content.text;
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) {
    throw new Failure("invalid", `${file} would be over the limit of 100 MB.`, "Move some of it elsewhere.");
  }
  // The library writes once and ignores the count, so on a disk that fills it would put half a file in place.
  writeFileAtomic.sync(file, "", { mode, tmpfileCreated: (temporary) => fs.writeFileSync(temporary, text) });
}
