import fs from "node:fs";
import path from "node:path";
import { type Project, withProjectLock } from "../project/project";
import { unlessMissing, unlessSystemError } from "../system/errors";
import { git, gitList, tryGit } from "../system/git";
import { maskStrings } from "../system/secrets";
import { asCode } from "../system/text";
import { branchLogName, branchLogsByDay, isBranchLog, sideBranch } from "./branch-logs";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 10;
/** How much of the log's end is read for recent entries, so that a huge log stays fast. */
const RECENT_BYTES = 1024 * 1024;

const TYPES = ["INIT", "STEP", "CHANGE", "REPLAN", "VERIFY"] as const;
/** In the order that agent-foreman writes them. */
const KEYS = ["goal", "feature", "status", "action", "reason", "tests", "note", "summary"] as const;
const BARE: readonly string[] = ["feature", "status", "action"];

/**
 * The grammar's only escape is `\"`, and old logs hold raw backslashes, so `\n` would be misread in `C:\new`.
 * What is not safe in a line is written as `\uXXXX`: control characters, a backslash that would start an escape,
 * and the `=` of a key, since other readers look for keys anywhere in the line.
 */
const UNSAFE = new RegExp(
  `[\\p{Cc}\\p{Cs}\\u2028-\\u202e\\u2066-\\u2069]|\\\\(?=["u]|$)|(?<=${KEYS.join("|")})=`,
  "gu",
);

interface LogQuery {
  limit: number;
  feature?: string;
  /** Read the whole log if necessary, not only its end. */
  thorough?: boolean;
}

type LogFields = Partial<Record<(typeof KEYS)[number], string>>;

export interface LogEntry extends LogFields {
  timestamp: string;
  type: (typeof TYPES)[number];
}

export function newEntry(type: LogEntry["type"], fields: LogFields): string {
  return formatEntry({ timestamp: new Date().toISOString(), type, ...maskStrings(fields, ["feature"]) });
}

export function record(project: Project, type: LogEntry["type"], fields: LogFields): void {
  appendLine(project, newEntry(type, fields));
}

export function appendLine(project: Project, line: string): void {
  withProjectLock(project, () => {
    const branch = loggingBranch(project);
    moveUncommitted(project, branch);
    append(fileFor(project, branch, line), line);
  });
}

/** Moves the uncommitted entries that came from another branch into this branch's log. */
export function adoptEntries(project: Project): void {
  withProjectLock(project, () => moveUncommitted(project, loggingBranch(project)));
}

/** Moves all uncommitted entries into ai/progress.log, so that a switch of branches has only that file to carry. */
export function gatherEntries(project: Project): void {
  withProjectLock(project, () => moveUncommitted(project, undefined));
}

/** The branch whose own log gets new entries. None on a trunk, or while git does not track ai/progress.log. */
function loggingBranch(project: Project): string | undefined {
  const branch = sideBranch(project);
  return branch && git(project.root, ["ls-files", "--", project.log.name]) ? branch : undefined;
}

function fileFor(project: Project, branch: string | undefined, line: string): string {
  const timestamp = branch && parseEntry(line)?.timestamp;
  return timestamp ? path.join(project.root, branchLogName(project, branch, timestamp)) : project.log.file;
}

/** An entry is added to its new file before it leaves the old one, so a crash loses nothing. */
function moveUncommitted(project: Project, branch: string | undefined): void {
  const { root, repository, log, branchLogs } = project;
  if (!repository || (!branch && !fs.existsSync(branchLogs.file))) return;
  const changed = gitList(root, ["ls-files", "-z", "--modified", "--others", "--", log.name, branchLogs.name]);
  for (const name of new Set(changed.filter((each) => (each === log.name ? branch : isBranchLog(each))))) {
    const file = path.join(root, name);
    const staged = tryGit(root, ["cat-file", "--filters", `:0:./${name}`]);
    // A file that is tracked but not staged is in a merge conflict.
    if (staged === undefined && git(root, ["ls-files", "--", name])) continue;
    const known = new Set(staged?.split(/[\r\n]/));
    const lines = [...linesFromEnd(file, RECENT_BYTES)].reverse();
    for (const line of lines.filter((each) => !known.has(each) && parseEntry(each))) {
      const destination = fileFor(project, branch, line);
      if (destination === file) continue;
      if (![...linesFromEnd(destination, RECENT_BYTES)].includes(line)) append(destination, line);
      removeLine(project, file, line);
    }
  }
}

function append(file: string, line: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const descriptor = fs.openSync(file, "a+");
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
}

/** Removes a recent line whose commit did not happen. The branch may have changed since, so every log is searched. */
export function retractLine(project: Project, line: string): void {
  withProjectLock(project, () => {
    for (const name of logNames(project)) removeLine(project, path.join(project.root, name), line);
  });
}

/** ai/progress.log and the logs of all branches, from the project's root. */
export function logNames(project: Project): string[] {
  return [project.log.name, ...[...branchLogsByDay(project)].flat()];
}

/** Keeps what others have appended since. A branch's log that is left empty is deleted. */
function removeLine(project: Project, file: string, line: string): void {
  const descriptor = unlessMissing(() => fs.openSync(file, "r+"));
  if (descriptor === undefined) return;
  try {
    const { size } = fs.fstatSync(descriptor);
    const start = Math.max(0, size - RECENT_BYTES);
    const tail = readRange(descriptor, start, size);
    const at = tail.lastIndexOf(line);
    if (at < 0) return;
    const rest = tail.subarray(tail.indexOf(NEWLINE, at) + 1 || tail.length);
    fs.writeSync(descriptor, rest, 0, rest.length, start + at);
    fs.ftruncateSync(descriptor, start + at + rest.length);
  } finally {
    fs.closeSync(descriptor);
  }
  if (file === project.log.file || fs.statSync(file).size > 0) return;
  fs.rmSync(file);
  unlessSystemError(() => fs.rmdirSync(path.dirname(file)));
}

/** The latest entries of all logs, oldest first. */
export function recentEntries(project: Project, { limit, feature, thorough }: LogQuery): LogEntry[] {
  const maxBytes = thorough ? Number.POSITIVE_INFINITY : RECENT_BYTES;
  const entries: LogEntry[] = [];
  for (const entry of newestFirst(entriesFromEnd(project.log.file, maxBytes), branchEntries(project, maxBytes))) {
    if (entries.length >= limit) break;
    if (feature === undefined || entry.feature === feature) entries.push(entry);
  }
  return entries.reverse();
}

/** Merges by time, and keeps the order within each of the two. */
function* newestFirst(ofTrunk: Iterable<LogEntry>, ofBranches: Generator<LogEntry>): Generator<LogEntry> {
  let other = ofBranches.next();
  for (const entry of ofTrunk) {
    for (; !other.done && timeOf(other.value) >= timeOf(entry); other = ofBranches.next()) yield other.value;
    yield entry;
  }
  for (; !other.done; other = ofBranches.next()) yield other.value;
}

function* branchEntries(project: Project, maxBytes: number): Generator<LogEntry> {
  let bytes = 0;
  for (const names of branchLogsByDay(project)) {
    const files = names.map((name) => path.join(project.root, name));
    yield* files.flatMap((file) => [...entriesFromEnd(file, maxBytes)]).sort((a, b) => timeOf(b) - timeOf(a));
    for (const file of files) bytes += unlessMissing(() => fs.statSync(file).size) ?? 0;
    if (bytes >= maxBytes) return;
  }
}

function* entriesFromEnd(file: string, maxBytes: number): Generator<LogEntry> {
  for (const line of linesFromEnd(file, maxBytes)) {
    const entry = parseEntry(line);
    if (entry) yield entry;
  }
}

function timeOf({ timestamp }: LogEntry): number {
  return Date.parse(timestamp);
}

export function formatEntry(entry: LogEntry): string {
  const fields = KEYS.flatMap((key) => {
    const text = entry[key]?.replace(UNSAFE, asCode);
    if (text === undefined) return [];
    if (BARE.includes(key) && text) return `${key}=${text.replace(/[\s"]/g, asCode)}`;
    return `${key}="${text.replaceAll('"', '\\"')}"`;
  });
  return [entry.timestamp, entry.type, ...fields].join(" ");
}

/** Reads either field order. Prose, and lines that other tools broke, are not entries. */
export function parseEntry(line: string): LogEntry | undefined {
  const [head = "", first = "", second = ""] = /^\s*(\S+)\s+(\S+)/.exec(line) ?? [];
  const type = TYPES.find((candidate) => candidate === first || candidate === second);
  const timestamp = type === first ? second : first;
  if (!type || !/^\d{4}-\d\d-\d\d/.test(timestamp)) return undefined;

  const entry: LogEntry = { timestamp, type };
  const keyPattern = /(?<=\s)(\w{1,12})=/g;
  keyPattern.lastIndex = head.length;
  for (let match = keyPattern.exec(line); match; match = keyPattern.exec(line)) {
    const { raw, end } = valueAt(line, keyPattern.lastIndex);
    const key = KEYS.find((candidate) => candidate === match[1]);
    if (key) entry[key] ??= raw.replace(/\\(?:"|u([0-9a-f]{4}))/g, (_, hex) => (hex ? fromCode(hex) : '"'));
    keyPattern.lastIndex = end;
  }
  return entry;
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

function fromCode(hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}

function valueAt(line: string, start: number): { raw: string; end: number } {
  const quoted = line[start] === '"';
  const terminator = quoted ? /(?<!\\)"|\r?$/g : /[\s"]|$/g;
  terminator.lastIndex = quoted ? start + 1 : start;
  const end = terminator.exec(line)?.index ?? line.length;
  return { raw: line.slice(quoted ? start + 1 : start, end), end };
}
