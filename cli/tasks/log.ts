import fs from "node:fs";
import path from "node:path";
import { type Project, withProjectLock } from "../project/project";
import { unlessMissing } from "../system/errors";
import { maskStrings } from "../system/secrets";
import { formatEntry, type LogEntry, type LogFields, parseEntry } from "./log-line";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 10;
/** How far back a glance at recent entries reads, so that a huge log of prose slows nothing. */
const GLANCE_BYTES = 1024 * 1024;

export function newEntry(type: LogEntry["type"], fields: LogFields): string {
  return formatEntry({ timestamp: new Date().toISOString(), type, ...maskStrings(fields, ["feature"]) });
}

export function record(project: Project, type: LogEntry["type"], fields: LogFields): void {
  appendLine(project, newEntry(type, fields));
}

export function appendLine(project: Project, line: string): void {
  withProjectLock(project, () => {
    fs.mkdirSync(path.dirname(project.log.file), { recursive: true });
    const descriptor = fs.openSync(project.log.file, "a+");
    const { size } = fs.fstatSync(descriptor);
    try {
      const ending = readRange(descriptor, Math.max(0, size - 2), size).toString("latin1");
      const eol = ending === "\r\n" ? "\r\n" : "\n";
      fs.writeFileSync(descriptor, `${size === 0 || ending.endsWith("\n") ? "" : eol}${line}${eol}`);
      fs.fsyncSync(descriptor);
    } catch (error) {
      // A full disk must not leave half a line.
      fs.ftruncateSync(descriptor, size);
      throw error;
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Takes back a recent line whose commit did not happen, keeping what others have appended since. */
export function retractLine(project: Project, line: string): void {
  withProjectLock(project, () => {
    const descriptor = unlessMissing(() => fs.openSync(project.log.file, "r+"));
    if (descriptor === undefined) return;
    try {
      const { size } = fs.fstatSync(descriptor);
      const start = Math.max(0, size - GLANCE_BYTES);
      const tail = readRange(descriptor, start, size);
      const at = tail.lastIndexOf(line);
      if (at < 0) return;
      const rest = tail.subarray(tail.indexOf(NEWLINE, at) + 1 || tail.length);
      fs.writeSync(descriptor, rest, 0, rest.length, start + at);
      fs.ftruncateSync(descriptor, start + at + rest.length);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

export interface LogQuery {
  limit: number;
  feature?: string;
  /** Read the whole log if need be, not only its end. */
  thorough?: boolean;
}

/** The latest entries, oldest first. */
export function recentEntries(project: Project, { limit, feature, thorough }: LogQuery): LogEntry[] {
  const entries: LogEntry[] = [];
  for (const line of linesFromEnd(project.log.file, thorough ? Number.POSITIVE_INFINITY : GLANCE_BYTES)) {
    if (entries.length >= limit) break;
    const entry = parseEntry(line);
    if (entry && (feature === undefined || entry.feature === feature)) entries.push(entry);
  }
  return entries.reverse();
}

function* linesFromEnd(file: string, maxBytes: number): Generator<string> {
  const descriptor = unlessMissing(() => fs.openSync(file, "r"));
  if (descriptor === undefined) return;
  try {
    const { size } = fs.fstatSync(descriptor);
    let partial: Buffer[] = [];
    for (let end = size; end > 0 && size - end < maxBytes; end -= CHUNK_BYTES) {
      const chunk = readRange(descriptor, Math.max(0, end - CHUNK_BYTES), end);
      const firstWhole = end <= CHUNK_BYTES ? 0 : chunk.indexOf(NEWLINE);
      if (firstWhole < 0) {
        partial.unshift(chunk);
        continue;
      }
      yield* Buffer.concat([chunk.subarray(firstWhole), ...partial])
        .toString("utf8")
        .split(/[\r\n]/)
        .reverse();
      partial = [chunk.subarray(0, firstWhole)];
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const buffer = Buffer.alloc(end - start);
  return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, buffer.length, start));
}
