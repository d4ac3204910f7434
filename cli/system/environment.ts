import fs from "node:fs";
import path from "node:path";

/** What git sets for a hook. Inherited, they would aim every git command at the hook's own index or repository. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|REFLOG_ACTION)$/;

/** The caller's environment, without what would misdirect a child. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_LOCATION.test(name)));
  // Under this variable a nested `node --test` runs no file and exits 0.
  delete env.NODE_TEST_CONTEXT;
  // Gemini CLI blanks core.hooksPath this way, which would skip the user's hooks without a word.
  for (const [name, value] of Object.entries(env)) {
    if (/^GIT_CONFIG_KEY_\d+$/.test(name) && value?.toLowerCase() === "core.hookspath") env[name] = "foreman.unused";
  }
  return env;
}

/** Where a program is, found without starting it: some CLIs take seconds to print their version. */
export function findProgram(name: string, cwd: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const folders = /[\\/]/.test(name) ? [cwd] : searchPath.split(path.delimiter).filter(Boolean);
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
