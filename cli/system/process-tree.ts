import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { unlessErrorCode } from "./errors";
import { listFolder } from "./files";
import { readProc, statOf } from "./owner";

/** The variable that marks every descendant of a job, even one that detaches. Nested jobs each add their own tag. */
export const JOB_TAGS = "FOREMAN_JOBS";
const GRACE_MS = 2000;
/** Only Linux has this kind of /proc, and even there it may not be mounted. */
const HAS_PROC = fs.existsSync("/proc/self/environ");

/** Ends a process that we started and all that it started: with SIGTERM, then SIGKILL. */
export async function endTree(leader: number, tag: string, hasExited: boolean): Promise<void> {
  if (process.platform === "win32") {
    // taskkill finds a tree only through a live leader, and a dead one's id may be another program's by now.
    if (hasExited) return;
    const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    spawnSync(taskkill, ["/pid", String(leader), "/t", "/f"], { stdio: "ignore" });
    signal(leader, "SIGKILL");
    return;
  }
  // The AI CLIs start their commands in new process groups, so the leader's group is not enough.
  const children = descendants(leader, tag);
  const remaining = (): number[] =>
    HAS_PROC ? descendants(leader, tag) : [-leader, ...children].filter((pid) => signal(pid, 0));
  for (const pid of [-leader, ...children]) signal(pid, "SIGTERM");
  const deadline = Date.now() + GRACE_MS;
  let left = HAS_PROC ? children : remaining();
  while (left.length > 0 && Date.now() < deadline) {
    await sleep(25);
    left = remaining();
  }
  for (const pid of left) signal(pid, "SIGKILL");
}

interface Row {
  pid: number;
  parent: number;
  ours: boolean;
}

function descendants(leader: number, tag: string): number[] {
  const rows = HAS_PROC ? rowsFromProc(leader, tag) : rowsFromPs(leader);
  const found = new Set(rows.filter((row) => row.ours).map((row) => row.pid));
  for (const pid of found) for (const row of rows) if (row.parent === pid) found.add(row.pid);
  return [...found];
}

/** A process that started before this one cannot be its descendant, so it is skipped. */
function rowsFromProc(leader: number, tag: string): Row[] {
  const ownStart = statOf("self").started;
  return listFolder("/proc")
    .filter((pid) => /^\d+$/.test(pid))
    .map(Number)
    .flatMap((pid) => {
      const { state, parent, group, started } = statOf(pid);
      if (!state || state === "Z" || started < ownStart) return [];
      return { pid, parent, ours: group === leader || readProc(pid, "environ").includes(tag) };
    });
}

/** Without /proc, a process that has left both the group and its parent cannot be found. */
function rowsFromPs(leader: number): Row[] {
  const table = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" }).stdout ?? "";
  return [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)/gm)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    ours: Number(group) === leader,
  }));
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  return unlessErrorCode(["ESRCH", "EPERM"], () => process.kill(pid, name)) ?? false;
}

/**
 * The watcher's script. Each line on its stdin lists the running jobs: by process group, as a negative number, and by
 * the tag in their environment. When foreman dies the pipe closes, and the script ends the jobs on the last line.
 */
const WATCHER_SCRIPT = `names=
while read -r line; do names=$line; done
signal() {
  for name in $names; do
    case $name in
      -*) kill -s "$1" -- "$name" && sent=1 ;;
      *) for file in $(grep -lsF "$name" /proc/[0-9]*/environ); do file=\${file%/*}; kill -s "$1" "\${file##*/}" && sent=1; done ;;
    esac
  done
}
sent=
signal TERM
test -z "$sent" || { sleep 2; signal KILL; }`;

const jobs = new Map<string, number | undefined>();
let watcher: Writable | undefined;

/**
 * Makes a small shell script end the job if foreman gets SIGKILL, when no handler of ours can run. Call it before the
 * job starts, so that it is covered from the start, and again with its process id, for systems without /proc.
 */
export function watchOver(tag: string, leader?: number): void {
  jobs.set(tag, leader);
  updateWatcher();
}

export function stopWatching(tag: string): void {
  jobs.delete(tag);
  updateWatcher();
}

function updateWatcher(): void {
  if (process.platform === "win32") return;
  if (!watcher?.writable) watcher = startWatcher();
  const names = [...jobs].flatMap(([tag, leader]) => (leader === undefined ? [tag] : [tag, -leader]));
  watcher?.write(`${names.join(" ")}\n`);
}

/** If it cannot be started, jobs still run. */
function startWatcher(): Writable | undefined {
  const shell = spawn("/bin/sh", ["-c", WATCHER_SCRIPT], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.on("error", () => {}).unref();
  return shell.stdin?.on("error", () => {});
}
