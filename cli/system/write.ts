import fs from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { TextFile } from "./files";

/** Temporary file, fsync, rename: a reader sees the old content or the new, whenever the writer dies. */
export function writeFile(file: string, content: string | TextFile, mode?: number): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const text = typeof content === "string" ? content : (content.bom ? "\ufeff" : "") + content.text;
  writeFileAtomic.sync(file, text, mode === undefined ? {} : { mode });
}
