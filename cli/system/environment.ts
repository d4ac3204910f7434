import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { unlessSystemError } from "./errors";

/** Variables that git sets for a hook. If a child inherited them, its git commands would use the hook's index or repository. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|REFLOG_ACTION)$/;

/** The caller's environment, without the variables that would make a child process misbehave. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_LOCATION.test(name)));
  // Under this variable a nested `node --test` runs no file and exits 0.
  delete env.NODE_TEST_CONTEXT;
  restoreHooks(env);
  return env;
}

/** A host may override core.hooksPath for its commands, which would silently skip the user's hooks. */
function restoreHooks(env: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(env)) {
    if (/^GIT_CONFIG_KEY_\d+$/.test(name) && value?.toLowerCase() === "core.hookspath") env[name] = "foreman.unused";
  }
  // `git -c` passes settings to child processes in this variable.
  env.GIT_CONFIG_PARAMETERS &&= env.GIT_CONFIG_PARAMETERS.replace(/'core\.hookspath(?=['=])/gi, "'foreman.unused");
  // Gemini CLI also hides the system's config, where an organisation may name its hooks.
  if (env.GEMINI_CLI && [os.devNull, "NUL"].includes(env.GIT_CONFIG_SYSTEM ?? "")) {
    delete env.GIT_CONFIG_SYSTEM;
    delete env.GIT_CONFIG_NOSYSTEM;
  }
}

/** Variables that say where programs are and how to print. None holds a secret. */
const HARMLESS =
  /^(PATH|PATHEXT|SYSTEMROOT|WINDIR|COMSPEC|TMPDIR|TEMP|TMP|LANG|LC_\w+|TZ|TERM|CI|NO_COLOR|NODE_PATH|NODE_ENV|PYTHON(PATH|HOME|DONTWRITEBYTECODE)|VIRTUAL_ENV|JAVA_HOME|GOROOT|GOMODCACHE|(DY)?LD_LIBRARY_PATH)$/i;
/** Where toolchains keep what they have installed: the variable, and its default below the home folder. */
const TOOL_HOMES = {
  ASDF_DATA_DIR: ".asdf",
  CARGO_HOME: ".cargo",
  COREPACK_HOME: ".cache/node/corepack",
  GOPATH: "go",
  MISE_DATA_DIR: ".local/share/mise",
  PYENV_ROOT: ".pyenv",
  PYTHONUSERBASE: ".local",
  RUSTUP_HOME: ".rustup",
  VOLTA_HOME: ".volta",
};

/** Changes to the environment that leave only harmless variables, with `home` as the home folder. Toolchains still work. */
export function withoutUsersVariables(home: string): NodeJS.ProcessEnv {
  const removed = Object.keys(process.env).flatMap((name) => (HARMLESS.test(name) ? [] : [[name, undefined]]));
  const tools = Object.entries(TOOL_HOMES)
    .map(([name, usual]) => [name, process.env[name] ?? path.join(os.homedir(), usual)] as const)
    .filter(([, folder]) => fs.existsSync(folder));
  return { ...Object.fromEntries([...removed, ...tools]), HOME: home, USERPROFILE: home };
}

/** Where a program is, found without starting it: some CLIs take seconds to print their version. */
export function findProgram(name: string, cwd: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const folders = /[\\/]/.test(name) ? [cwd] : searchPath.split(path.delimiter).filter(Boolean);
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))).find(isExecutable);
}

/** Like `findProgram`. Claude Code's editor extension and desktop app put no `claude` on PATH, but name their own. */
export function findAiProgram(name: string, cwd: string, searchPath?: string): string | undefined {
  const found = findProgram(name, cwd, searchPath);
  const running = name === "claude" && searchPath === undefined ? process.env.CLAUDE_CODE_EXECPATH : undefined;
  // Where Claude Code runs as a script, the variable may name the interpreter.
  if (found || !running || !path.isAbsolute(running) || /^(node|nodejs|bun)$/i.test(path.parse(running).name))
    return found;
  return isExecutable(running) ? running : undefined;
}

/** The command that installs an AI CLI. npm 12 runs no install script unless asked, and leaves these as stubs. */
export function installCommand(npmPackage: string): string {
  const needsScripts = ["@anthropic-ai/claude-code", "openclaw", "opencode-ai"].includes(npmPackage);
  return `npm install -g ${npmPackage}${needsScripts ? ` --allow-scripts=${npmPackage}` : ""}`;
}

function isExecutable(file: string): boolean {
  const stats = unlessSystemError(() => {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file);
  });
  return stats?.isFile() ?? false;
}

export const LEAVE_THE_SANDBOX =
  "Run this command outside the sandbox: ask for escalated permissions, or have the user run it in a terminal. Or start Codex with `--add-dir .git -c sandbox_workspace_write.network_access=true`.";

export function inCodexSandbox(): boolean {
  return (
    process.env.CODEX_SANDBOX_NETWORK_DISABLED === "1" ||
    Boolean(process.env.CODEX_SANDBOX ?? process.env.CODEX_THREAD_ID)
  );
}

export const LEAVE_CLAUDES_SANDBOX =
  'This ran inside Claude Code\'s sandbox. Ask the user to add "foreman *" to sandbox.excludedCommands in its settings, or to run this in a terminal.';

export function inClaudesSandbox(env: NodeJS.ProcessEnv = process.env): boolean {
  return env.SANDBOX_RUNTIME === "1";
}
