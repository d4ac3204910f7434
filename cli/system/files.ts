import { isUtf8 } from "node:buffer";
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Failure, unlessMissing } from "./errors";
import { MAX_TEXT_BYTES } from "./limits";

export { writeFile } from "./write";

const BOM = "\ufeff";
/** A temporary file is named after its target, plus ten digits. */
const TEMPORARY = /\.\d{10}$/;

/** A file's text without its byte order mark, which is remembered so that a write can put it back. */
export interface TextFile {
  text: string;
  bom: boolean;
}

/** Reads UTF-8 strictly, since a lossy decode would spoil the file on the next write. */
export function readText(file: string, name = file): TextFile | undefined {
  // Another process may remove it at any point of this.
  return unlessMissing(() => readPresentText(file, name));
}

function readPresentText(file: string, name: string): TextFile {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new Failure("invalid", `${name} is not a file.`, "Move it out of the way.");
  if (stats.size > MAX_TEXT_BYTES) {
    throw new Failure("invalid", `${name} is over the limit of 100 MB.`, "Check that it is the right file.");
  }
  return decodeText(fs.readFileSync(file), name);
}

export function decodeText(bytes: Buffer, name: string): TextFile {
  if (!isUtf8(bytes) || bytes.subarray(0, 2).includes(0)) {
    throw new Failure("invalid", `${name} is not UTF-8: ${encodingFault(bytes)}.`, "Save it again as UTF-8.");
  }
  const text = bytes.toString("utf8");
  return text.startsWith(BOM) ? { text: text.slice(1), bom: true } : { text, bom: false };
}

/** Names the cause, for a message about bytes that are not UTF-8. */
export function encodingFault(bytes: Buffer): string {
  if (/^(fffe|feff|00..|..00)$/.test(bytes.toString("hex", 0, 2))) return "it looks like UTF-16";
  const lines = bytes.toString("latin1").split("\n");
  return `line ${lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))) + 1} has bytes of another encoding`;
}

/** Removes the temporary files that killed writers left beside `file`. The caller holds the file's lock. */
export function removeLeftovers(file: string): void {
  const prefix = `${path.basename(file)}.`;
  for (const name of listFolder(path.dirname(file))) {
    if (name.startsWith(prefix) && TEMPORARY.test(name))
      fs.rmSync(path.join(path.dirname(file), name), { force: true });
  }
}

export function isLeftover(name: string): boolean {
  return TEMPORARY.test(name) && path.parse(name).name.endsWith(".json");
}

export function listFolder(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

/** Links are left out, so that a walk stays where it began. */
export function subfolders(folder: string): string[] {
  const entries = unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

/** Lends a fresh folder outside any project, and removes it afterwards. */
export async function withScratchFolder<T>(
  use: (folder: string) => Promise<T> | T,
  { large = false } = {},
): Promise<T> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "foreman-")));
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
  const doomed = `${folder}.gone`;
  fs.renameSync(folder, doomed);
  spawn("/bin/rm", ["-rf", doomed], { detached: true, stdio: "ignore" })
    .on("error", () => fs.rmSync(doomed, { recursive: true, force: true }))
    .unref();
}
