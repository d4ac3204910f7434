import fs from "node:fs";
import os from "node:os";
import { digest } from "./digest";
import { errorCode } from "./errors";

/** Names this process in a file, so that another can later tell whether it still runs. */
export function thisProcess(): string {
  return `${machine()}-${process.pid}`;
}

/** `undefined` where the process belongs to another machine or container, whose ids mean nothing here. */
export function isAlive(owner: string): boolean | undefined {
  const [where, pid] = owner.split("-");
  if (where !== machine() || !Number(pid)) return undefined;
  try {
    process.kill(Number(pid), 0);
    return !isZombie(Number(pid));
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function machine(): string {
  return digest([os.hostname(), fromProc(() => fs.readlinkSync("/proc/self/ns/pid"))]);
}

/** In a container with no init, killed processes are never reaped and still answer a signal. */
function isZombie(pid: number): boolean {
  return /\) Z /.test(fromProc(() => fs.readFileSync(`/proc/${pid}/stat`, "latin1")));
}

/** What Linux's /proc says, or nothing where there is none or the process has gone. */
export function fromProc(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

/** The real paths of the files that running programs hold open, as far as Linux's /proc shows them to this user. */
export function openFiles(): Set<string> {
  const namesIn = (folder: string): string[] => fromProc(() => fs.readdirSync(folder).join("/")).split("/");
  const folders = namesIn("/proc").flatMap((name) => (/^\d+$/.test(name) ? `/proc/${name}/fd` : []));
  return new Set(
    folders.flatMap((folder) => namesIn(folder).map((name) => fromProc(() => fs.readlinkSync(`${folder}/${name}`)))),
  );
}
