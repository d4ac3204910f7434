import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, Failure, unlessErrorCode, unlessMissing, unlessSystemError } from "./errors";
import { IN_USE, listFolder, pause } from "./files";
import { isAlive, thisProcess } from "./owner";

const MAX_WAIT_MS = 60_000;
/** A lock is held for milliseconds, or has a heartbeat. So one of this age, from another machine, is abandoned. */
const FOREIGN_STALE_MS = 20_000;
/** After this long, a live process with the owner's id is assumed to be a new process that got the same id. */
const STALE_MS = 600_000;
const POLL_MS = 200;
const HEARTBEAT_MS = 1000;
/** Covers a late heartbeat, and the time that a killed process's children take to end. */
const HEARTBEAT_MARGIN_MS = 5000;
/** Windows gives these errors for a lock that another process is just removing. */
const BUSY = process.platform === "win32" ? IN_USE : [];

const held = new Set<string>();

/**
 * Runs a short, synchronous step while no other process does. It may be nested.
 *
 * A lock is a folder with one file in it, named after its owner. To take the lock, a process prepares such a folder and
 * renames it to the lock's path, which fails if the lock is held. A dead owner's lock is broken by removing
 * that owner's file by name, so two processes that break it at the same time never remove each other's.
 */
export function withLock<T>(lock: string, step: () => T): T {
  if (held.has(lock)) return step();
  const owner = `${thisProcess()}-${Date.now()}`;
  acquire(lock, owner);
  held.add(lock);
  try {
    return step();
  } finally {
    held.delete(lock);
    release(lock, owner);
  }
}

/** Locks one file. The lock is in the same folder as the file. */
export function withFileLock<T>(file: string, step: () => T): T {
  return withLock(path.join(path.dirname(file), `.${path.basename(file)}.lock`), step);
}

/** The same lock, for work that takes minutes. Others wait for as long as its heartbeat goes on. */
export async function withLongLock<T>(
  lock: string,
  work: () => Promise<T>,
  waiting: (pid: string, seconds: number) => void,
): Promise<T> {
  const owner = `${thisProcess()}-${randomUUID()}`;
  for (const since = Date.now(); !tryToTake(lock, owner); await sleep(POLL_MS)) {
    for (const holder of holdersOf(lock)) {
      if (isStale(lock, holder)) release(lock, holder);
      else waiting(holder.split("-")[1] ?? "", Math.floor((Date.now() - since) / 1000));
    }
  }
  const stopHeartbeat = startHeartbeat(path.join(lock, owner));
  try {
    return await work();
  } finally {
    stopHeartbeat();
    release(lock, owner);
  }
}

function acquire(lock: string, owner: string): void {
  const deadline = Date.now() + MAX_WAIT_MS;
  for (let round = 1; Date.now() < deadline; round++) {
    if (holdersOf(lock).length === 0 && tryToTake(lock, owner)) return;
    for (const holder of holdersOf(lock)) if (isStale(lock, holder)) release(lock, holder);
    pause(Math.random() * Math.min(5 * round, 60));
  }
  throw new Failure(
    "unavailable",
    `Another foreman has held ${lock} for a minute.`,
    "Try again. If no foreman is running, remove that folder.",
  );
}

function tryToTake(lock: string, owner: string): boolean {
  const candidate = `${lock}.${owner}`;
  fs.mkdirSync(candidate, { recursive: true });
  try {
    fs.writeFileSync(path.join(candidate, owner), "");
    // Windows does not rename over an empty folder.
    removeIfEmpty(lock);
    fs.renameSync(candidate, lock);
    return true;
  } catch (error) {
    fs.rmSync(candidate, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST", "EPERM", ...BUSY].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}

function holdersOf(lock: string): string[] {
  return unlessErrorCode(BUSY, () => listFolder(lock)) ?? [];
}

function isStale(lock: string, holder: string): boolean {
  const alive = isAlive(holder);
  if (alive === false) return true;
  const age = Date.now() - (unlessSystemError(() => fs.statSync(path.join(lock, holder)).mtimeMs) ?? Date.now());
  return age > (alive ? STALE_MS : FOREIGN_STALE_MS);
}

function release(lock: string, owner: string): void {
  fs.rmSync(path.join(lock, owner), { force: true, recursive: true, maxRetries: 3 });
  removeIfEmpty(lock);
}

function removeIfEmpty(folder: string): void {
  unlessErrorCode(["ENOENT", "ENOTEMPTY", "EEXIST", ...BUSY], () => fs.rmdirSync(folder));
}

/** Keeps a file's time current, so that a later process can tell when this one ended. Returns the function that stops. */
export function startHeartbeat(file: string): () => void {
  const beat = (): void => unlessMissing(() => fs.utimesSync(file, new Date(), new Date()));
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  beat();
  return () => clearInterval(timer);
}

/** Returns a test for whether a file was written after the process that kept this heartbeat had ended. */
export function writtenAfterHeartbeat(heartbeatFile: string): (file: string) => boolean {
  const timeOf = (file: string): number | undefined => unlessMissing(() => fs.lstatSync(file).mtimeMs);
  const ended = (timeOf(heartbeatFile) ?? Number.POSITIVE_INFINITY) + HEARTBEAT_MARGIN_MS;
  return (file) => (timeOf(file) ?? 0) > ended;
}
