import { spawn } from "node:child_process";
import type { Writable } from "node:stream";

/**
 * Each line names the running jobs: by process group, as a negative number, and by the tag in their environment. The
 * pipe closes with us, and those named last are ended.
 */
const SCRIPT = `names=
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
 * Has a small shell end a job if foreman is killed outright, when no handler of ours can run. Call it before the job
 * starts, so that no moment is unwatched, and again with the leader, for systems without /proc.
 */
export function watchOver(tag: string, leader?: number): void {
  jobs.set(tag, leader);
  report();
}

export function stopWatching(tag: string): void {
  jobs.delete(tag);
  report();
}

function report(): void {
  if (process.platform === "win32") return;
  if (!watcher?.writable) watcher = startWatcher();
  const names = [...jobs].flatMap(([tag, leader]) => (leader === undefined ? [tag] : [tag, -leader]));
  watcher?.write(`${names.join(" ")}\n`);
}

/** It is a second line of defence: jobs run without it. */
function startWatcher(): Writable | undefined {
  const shell = spawn("/bin/sh", ["-c", SCRIPT], { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
  shell.on("error", () => {}).unref();
  return shell.stdin?.on("error", () => {});
}
