import os from "node:os";
import path from "node:path";
import type { Session } from "../../project/session";
import { findAiProgram, installCommand } from "../../system/environment";
import { Failure } from "../../system/errors";
import { runJob } from "../../system/process";
import { lastLines, shellWord } from "../../system/text";
import type { Files, InstallOutcome } from "./folder";
import type { Part } from "./source";

export interface Host {
  title: string;
  takes: Part;
  /** Where our files go. */
  folder: () => string;
  /** The project's file that this host reads at the start. None where a hook does that job. */
  instructions?: string;
  /** What the user types in the host to begin. */
  prompt: string;
  install: (session: Session, files: Files, force: boolean) => Promise<InstallOutcome>;
  uninstall: (session: Session, force: boolean) => Promise<InstallOutcome> | InstallOutcome;
}

export interface Program {
  name: string;
  npmPackage: string;
}

/** The folder that a variable names, or else one under the user's home. */
export function home(variable: string, ...fallback: string[]): string {
  const named = process.env[variable]?.replace(/^~(?=$|[\\/])/, () => os.homedir());
  return named ? path.resolve(named) : path.join(os.homedir(), ...fallback);
}

/** Runs one of a host's own commands, and returns its stdout. */
export async function runHost(session: Session, { name, npmPackage }: Program, ...args: string[]): Promise<string> {
  const program = findAiProgram(name, session.cwd);
  if (!program) {
    throw new Failure(
      "unavailable",
      `${name} is not on the PATH, and this needs its commands.`,
      `Install it with \`${installCommand(npmPackage)}\`, then try again.`,
    );
  }
  const line = [name, ...args].map(shellWord).join(" ");
  session.progress(line);
  // Run outside the project, so that its settings for the host do not affect an install for the user.
  const job = await runJob({ command: [program, ...args], cwd: os.homedir(), timeoutSeconds: 300 });
  if (job.exitCode === 0) return job.stdout;
  const cause = job.ended === "timeout" ? "no answer in 5 minutes" : lastLines(job.output, 6) || `exit ${job.exitCode}`;
  throw new Failure("unavailable", `\`${line}\` failed: ${cause}`, `Fix what ${name} reports, then try again.`);
}
