import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanEnvironment } from "./environment";
import { unlessMissing } from "./errors";
import { launchOf } from "./launch";
import { endTree, JOB_TAGS, stopWatching, watchOver } from "./process-tree";
import { maskSecrets } from "./secrets";

/** How much of the end of each stream is kept in memory, and how much of all output on disk. */
const KEPT_BYTES = 8 * 1024 * 1024;
const LOGGED_BYTES = 64 * 1024 * 1024;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Job {
  /** A program and its arguments, or one line for sh. */
  command: readonly string[] | string;
  cwd: string;
  /** Added to the caller's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Written to stdin. With or without it, stdin is then closed. */
  input?: string;
  timeoutSeconds: number;
  /** Where stdout and stderr are written, interleaved. Its secrets are masked when the job ends. */
  logFile?: string;
}

export interface JobResult {
  /** `missing`: the program could not be started. */
  ended: "exited" | "timeout" | "missing";
  /** `null` where the process did not start, or a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Both streams, in order of arrival. */
  output: string;
  durationMs: number;
}

const running = new Set<() => Promise<void>>();
let stopping = false;

/** Runs a process with a timeout. However it ends, nothing that it started is left running. */
export async function runJob(job: Job): Promise<JobResult> {
  const { execa } = await import("execa");
  const tag = randomUUID();
  const tags = `${process.env[JOB_TAGS] ?? ""} ${tag}`.trim();
  const launch = launchOf(job.command, job.cwd, { ...cleanEnvironment(), ...job.env, [JOB_TAGS]: tags });
  if (typeof launch === "string") return notStarted(launch);
  const [program = "", ...args] = launch.words;
  const log = job.logFile === undefined ? undefined : new Log(job.logFile, { ...process.env, ...job.env });
  const started = Date.now();
  watchOver(tag);
  const child = execa(program, args, {
    cwd: job.cwd,
    env: launch.env,
    extendEnv: false,
    shell: launch.shell ?? false,
    ...(job.input === undefined ? { stdin: "ignore" } : { input: job.input }),
    detached: process.platform !== "win32",
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    stopWatching(tag);
    log?.close();
    return notStarted((await child).shortMessage ?? "");
  }

  const [stdout, stderr, output] = [new Tail(), new Tail(), new Tail()];
  const collectInto = (own: Tail) => (chunk: Buffer) => {
    for (const sink of [own, output, log]) sink?.add(chunk);
  };
  child.stdout.on("data", collectInto(stdout));
  child.stderr.on("data", collectInto(stderr));

  const end = (): Promise<void> => endTree(pid, tag, child.exitCode !== null);
  watchOver(tag, pid);
  running.add(end);
  // Waiting for the pipes to close would hang on a server that the job left in the background.
  const exitCode = await new Promise<number | null | "timeout">((resolve) => {
    const timer = setTimeout(resolve, Math.min(job.timeoutSeconds * 1000, LONGEST_TIMER_MS), "timeout");
    child.once("exit", (code) => {
      clearTimeout(timer);
      resolve(code);
    });
  });
  await end();
  stopWatching(tag);
  await Promise.race([child, sleep(1000, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  running.delete(end);
  log?.close();
  // An interrupted job has no result: the process is about to exit, and nothing may act on a killed check.
  if (stopping) await new Promise(() => {});
  return {
    ended: exitCode === "timeout" ? "timeout" : "exited",
    exitCode: exitCode === "timeout" ? null : exitCode,
    stdout: stdout.text(),
    stderr: stderr.text(),
    output: output.text(),
    durationMs: Date.now() - started,
  };
}

function notStarted(why: string): JobResult {
  return { ended: "missing", exitCode: null, stdout: "", stderr: `${why}\n`, output: `${why}\n`, durationMs: 0 };
}

/** Ends every running job. Call it only when this process is about to exit. */
export async function stopAllJobs(): Promise<void> {
  stopping = true;
  await Promise.all([...running].map((end) => end()));
}

class Tail {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
    while (this.size > KEPT_BYTES) this.size -= this.chunks.shift()?.length ?? this.size;
  }

  text(): string {
    return Buffer.concat(this.chunks).toString("utf8");
  }
}

class Log {
  private readonly descriptor: number;
  private size = 0;
  private writeError: unknown;

  constructor(
    private readonly file: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    this.descriptor = fs.openSync(file, "w", 0o600);
  }

  add(chunk: Buffer): void {
    if (this.size > LOGGED_BYTES || this.writeError) return;
    this.size += chunk.length;
    try {
      fs.writeFileSync(this.descriptor, chunk);
      if (this.size > LOGGED_BYTES) fs.writeFileSync(this.descriptor, "\n[foreman: the log stops here, at 64 MB]\n");
    } catch (error) {
      // An error thrown in a stream's listener would end this process and leave the job running.
      this.writeError = error;
    }
  }

  /** Masks the log as a whole, since a secret can span chunks and lines. */
  close(): void {
    fs.closeSync(this.descriptor);
    if (this.writeError) throw this.writeError;
    const text = unlessMissing(() => fs.readFileSync(this.file, "utf8")) ?? "";
    const masked = maskSecrets(text, this.env);
    if (masked !== text) fs.writeFileSync(this.file, masked);
  }
}
