import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { digest } from "../../system/digest";
import { unlessMissing } from "../../system/errors";

const NEVER_ENTERED = [".git", "node_modules", ".DS_Store", ".gitkeep"];
const MAX_SHOWN_BYTES = 20 * 1024 * 1024;

/** A body of work that is files in a folder, which need not be in git. */
export interface WorkFolder {
  /** Where paths start, and where `run:` criteria run. */
  root: string;
  /** The subfolder that is judged; empty for all. */
  output: string;
  /** A subfolder that the reviewer may read beside it. */
  input?: string;
  /** Files or folders outside a subfolder that count as part of it, under the name given. */
  elsewhere?: readonly { partOf: string; name: string; place: string }[];
  /** What is neither judged nor shown, such as the author's own account. A folder comes with no bytes. */
  isWithheld: (name: string, bytes?: Buffer) => boolean;
  /** Texts that must reach no reviewer and no output. */
  secrets: readonly string[];
}

export interface FoundFile {
  path: string;
  /** Where it is on disk. */
  place: string;
  /** Git's id of the content. */
  id: string;
  isEmpty: boolean;
  isImage: boolean;
  holdsSecret: boolean;
}

/** A file from outside the work's folder, which the reviewer may read. */
export interface Reference extends FoundFile {
  bytes: Buffer;
}

export interface Survey {
  files: FoundFile[];
  /** Links, which are never followed, and what was withheld. */
  leftOut: string[];
  /** A hash of the files' names and content. */
  hash: string;
}

/** Reads a subfolder once. `keep` is given the very bytes that each id stands for. */
export function survey(work: WorkFolder, subfolder: string, keep?: (id: string, bytes: Buffer) => void): Survey {
  const [files, leftOut]: [FoundFile[], string[]] = [[], []];
  const { elsewhere = [] } = work;
  const visit = (name: string, place: string): void => {
    const stats = unlessMissing(() => fs.lstatSync(place));
    if (!stats) return;
    if (stats.isDirectory() && !work.isWithheld(name)) {
      for (const child of fs.readdirSync(place).sort()) {
        const inner = path.join(place, child);
        if (!NEVER_ENTERED.includes(child) && !elsewhere.some((each) => each.place === inner))
          visit(path.posix.join(name, child), inner);
      }
      return;
    }
    const bytes = stats.isFile() && (stats.size > MAX_SHOWN_BYTES ? standIn(place) : fs.readFileSync(place));
    if (!bytes || work.isWithheld(name, bytes)) return void leftOut.push(name);
    const id = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    keep?.(id, bytes);
    files.push({
      path: name,
      place,
      id,
      isEmpty: !/\S/.test(bytes.toString("latin1")),
      isImage: isImage(bytes),
      holdsSecret: work.secrets.some((secret) => bytes.includes(secret)),
    });
  };
  visit(subfolder, path.join(work.root, subfolder));
  for (const { partOf, name, place } of elsewhere) if (partOf === subfolder) visit(name, place);
  return { files, leftOut, hash: digest(files.map((file) => [file.path, file.id])) };
}

/** The paths at which a survey differs from files that were judged, each with its id. */
export function differing(judged: Readonly<Record<string, string | null>>, now: Survey): string[] {
  const present = idsOf(now);
  return Object.keys({ ...judged, ...present }).filter((name) => judged[name] !== present[name]);
}

export function idsOf({ files }: Survey): Record<string, string> {
  return Object.fromEntries(files.map((file) => [file.path, file.id]));
}

/** PNG, JPEG, GIF or WebP, by the first bytes. */
export function isImage(bytes: Buffer): boolean {
  return /^(89504e470d0a1a0a|ffd8ff|47494638|52494646.{8}57454250)/.test(bytes.toString("hex", 0, 12));
}

/** A video or an archive is a deliverable like any other, though no reviewer could read it. */
function standIn(file: string): Buffer {
  const [hash, chunk, descriptor] = [createHash("sha256"), Buffer.alloc(1024 * 1024), fs.openSync(file, "r")];
  try {
    for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size));
  } finally {
    fs.closeSync(descriptor);
  }
  return Buffer.from(`This file is over 20 MB, and is not shown. Its SHA-256 is ${hash.digest("hex")}.\n`);
}
