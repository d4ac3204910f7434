import fs from "node:fs";
import path from "node:path";
import { findProgram } from "./environment";
import { unlessFailure } from "./errors";
import { tryGit } from "./git";
import { beforeSystemFolders, gitToolsFolder, misreadByCmd, npmShimCommand, withoutDuplicateNames } from "./windows";

/** What to start for a job. With `shell`, `words` holds one line for the system's own shell. */
interface Launch {
  words: readonly string[];
  env: NodeJS.ProcessEnv;
  shell?: boolean;
}

export const INSTALL_GIT_BASH = "Install Git for Windows, which includes sh and bash, and put its git first on PATH.";

/**
 * What Git's sh runs. The line comes in a variable, since that sh changes the backslashes in its arguments. It ends
 * its own process group, since `taskkill` cannot find what a finished process has left running.
 */
export const RUN_LINE = `trap 'trap "" TERM; kill -- -$$ 2>/dev/null || :' EXIT; eval "unset FOREMAN_LINE; $FOREMAN_LINE"`;

/** How to start a program, or a line for sh, on this system. A string says why it cannot be started. */
export function launchOf(command: readonly string[] | string, cwd: string, given: NodeJS.ProcessEnv): Launch | string {
  if (process.platform !== "win32")
    return typeof command === "string" ? { words: [command], env: given, shell: true } : { words: command, env: given };
  const env = withoutDuplicateNames(given);
  if (typeof command === "string") {
    if (gitTools()) return inGitShell("sh", ["-c", RUN_LINE], cwd, { ...env, FOREMAN_LINE: command });
    const obstacle = whyShellCannotRun(command);
    return obstacle ? `${obstacle.reason}. ${obstacle.remedy}` : { words: [command.trim()], env, shell: true };
  }
  const [name = "", ...args] = command;
  if (name === "sh" || name === "bash") return inGitShell(name, args, cwd, env);
  // Left to execa, a missing program would go to cmd.exe, and look like one that failed.
  const file = findProgram(name, cwd, env.PATH);
  if (!file) return `spawn ${name} ENOENT`;
  // Going round cmd.exe avoids its limit on length, and its quoting.
  const direct = /\.cmd$/i.test(file) && npmShimCommand(file, fs.readFileSync(file, "utf8"), process.execPath);
  return { words: [...(direct || [file]), ...args], env };
}

/** Why this system has no shell that reads the line as sh does. */
export function whyShellCannotRun(line: string): { reason: string; remedy: string } | undefined {
  const misread = process.platform === "win32" && !gitTools() && misreadByCmd(line);
  if (!misread) return undefined;
  return {
    reason: `Git's sh was not found, and cmd.exe would misread ${misread}`,
    remedy: `${INSTALL_GIT_BASH} Or move the command into a script, and run that.`,
  };
}

function inGitShell(name: string, args: readonly string[], cwd: string, env: NodeJS.ProcessEnv): Launch | string {
  const tools = gitTools();
  const shell = tools && findProgram(name, cwd, tools);
  if (!shell) return `spawn ${name} ENOENT`;
  const PATH = beforeSystemFolders(env.PATH ?? "", tools, process.env.SystemRoot);
  // A venv has no python3 here. That name would start another Python, or the Microsoft Store.
  const python = findProgram("python", cwd, PATH);
  const lacksPython3 = python && !findProgram("python3", cwd, path.dirname(python));
  const alias = lacksPython3 ? { "BASH_FUNC_python3%%": '() { python "$@"; }' } : {};
  return { words: [shell, ...args], env: { ...env, ...alias, PATH } };
}

/** The folder of Git's sh. It is never looked up on PATH, where `bash` may be WSL's, which is another machine. */
function gitTools(): string | undefined {
  const folder = gitToolsFolder(unlessFailure(() => tryGit(".", ["--exec-path"], { about: [] })) ?? "");
  return folder && fs.existsSync(path.join(folder, "sh.exe")) ? folder : undefined;
}
