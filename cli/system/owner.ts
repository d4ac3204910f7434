import fs from "node:fs";
import os from "node:os";
import { digest } from "./digest";
import { errorCode, unlessSystemError } from "./errors";

/** An id for this process to store in a file, so that another process can check whether it still runs. */
export function thisProcess(): string {
  return `${machine()}-${process.pid}`;
}

/** `undefined` where the process belongs to another machine or container, whose ids mean nothing here. */
export function isAlive(owner: string): boolean | undefined {
  const [where, pid] = owner.split("-");
  if (where !== machine() || !Number(pid)) return undefined;
  try {
    process.kill(Number(pid), 0);
    // In a container with no init process, a killed process stays as a zombie, and still accepts signals.
    return statOf(Number(pid)).state !== "Z";
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

function machine(): string {
  return digest([os.hostname(), unlessSystemError(() => fs.readlinkSync("/proc/self/ns/pid")) ?? ""]);
}

/** A file of Linux's /proc. Empty if there is no /proc, or the process has ended. */
export function readProc(pid: number | "self", name: string): string {
  return unlessSystemError(() => fs.readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
}

export function statOf(pid: number | "self"): { state?: string; parent: number; group: number; started: number } {
  const stat = readProc(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], parent: Number(fields[1]), group: Number(fields[2]), started: Number(fields[19]) };
}

/** The real paths of the files that running programs hold open, as far as Linux's /proc shows them to this user. */
export function openFiles(): Set<string> {
  const namesIn = (folder: string): string[] => unlessSystemError(() => fs.readdirSync(folder)) ?? [];
  const folders = namesIn("/proc").flatMap((name) => (/^\d+$/.test(name) ? `/proc/${name}/fd` : []));
  const links = folders.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`));
  return new Set(links.flatMap((link) => unlessSystemError(() => fs.readlinkSync(link)) ?? []));
}
