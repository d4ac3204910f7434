import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, Failure, unlessMissing } from "./errors";
import { listFolder } from "./files";
import { isAlive, thisProcess } from "./owner";

const PATIENCE_MS = 60_000;
/** Locks are held for milliseconds or kept fresh, so one this old, whose owner cannot be asked after, is abandoned. */
const FOREIGN_STALE_MS = 20_000;
/** Beyond this, a live process with the owner's id is taken to have reused it. */
const STALE_MS = 600_000;
const HEARTBEAT_MS = 2000;
const POLL_MS = 200;

const held = new Set<string>();

/**
 * Runs a short, synchronous step while no other process does. It may be nested.
 *
 * A lock is a folder holding one file named for its owner, and is taken by renaming such a folder into place,
 * which fails unless the place is free or empty. Breaking a dead owner's lock removes that owner's file by name,
 * so two processes that break it at once can never remove each other's.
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

/** The lock of one file, which lies beside it. */
export function withFileLock<T>(file: string, step: () => T): T {
  return withLock(path.join(path.dirname(file), `.${path.basename(file)}.lock`), step);
}

/** The same lock, for work that takes minutes. Its holder keeps it fresh, and others wait for as long as that lasts. */
export async function withLongLock<T>(
  lock: string,
  work: () => Promise<T>,
  waiting: (pid: string, seconds: number) => void,
): Promise<T> {
  const owner = `${thisProcess()}-${randomUUID()}`;
  for (const since = Date.now(); !tryToTake(lock, `${lock}.${owner}`, owner); await sleep(POLL_MS)) {
    for (const holder of listFolder(lock)) {
      if (isStale(lock, holder)) release(lock, holder);
      else waiting(holder.split("-")[1] ?? "", Math.floor((Date.now() - since) / 1000));
    }
  }
  const refresh = (): void => unlessMissing(() => fs.utimesSync(path.join(lock, owner), new Date(), new Date()));
  const heartbeat = setInterval(refresh, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release(lock, owner);
  }
}

function acquire(lock: string, owner: string): void {
  const offer = `${lock}.${owner}`;
  const deadline = Date.now() + PATIENCE_MS;
  for (let round = 1; Date.now() < deadline; round++) {
    if (listFolder(lock).length === 0 && tryToTake(lock, offer, owner)) return;
    for (const holder of listFolder(lock)) if (isStale(lock, holder)) release(lock, holder);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * Math.min(5 * round, 60));
  }
  throw new Failure(
    "unavailable",
    `Another foreman has held ${lock} for a minute.`,
    "Try again. If no foreman is running, remove that folder.",
  );
}

function tryToTake(lock: string, offer: string, owner: string): boolean {
  fs.mkdirSync(offer, { recursive: true });
  try {
    fs.writeFileSync(path.join(offer, owner), "");
    // Windows does not rename over an empty folder.
    removeIfEmpty(lock);
    fs.renameSync(offer, lock);
    return true;
  } catch (error) {
    fs.rmSync(offer, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}

function isStale(lock: string, holder: string): boolean {
  const alive = isAlive(holder);
  if (alive === false) return true;
  const age = Date.now() - (unlessMissing(() => fs.statSync(path.join(lock, holder)).mtimeMs) ?? Date.now());
  return age > (alive ? STALE_MS : FOREIGN_STALE_MS);
}

function release(lock: string, owner: string): void {
  fs.rmSync(path.join(lock, owner), { force: true });
  removeIfEmpty(lock);
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "EEXIST"].includes(errorCode(error) ?? "")) throw error;
  }
}
