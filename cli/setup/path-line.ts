import fs from "node:fs";
import path from "node:path";
import { entryFile } from "../system/bundle";
import { findProgram } from "../system/environment";
import { shellWord } from "../system/text";
import { gitBashPath } from "../system/windows";

/** The shell line that makes this foreman available in the user's terminal; `null` if one is already on the PATH. */
export function pathLine(): string | null {
  const bundle = entryFile();
  const bin = path.resolve(bundle, "../../../../bin");
  const found = findProgram("foreman", ".");
  // Claude Code puts a plugin's bin folder on the PATH of its own shell only.
  if (found && !(process.env.CLAUDECODE && path.dirname(found) === bin)) return null;
  const shell = process.platform !== "win32" ? "sh" : process.env.MSYSTEM ? "git-bash" : "powershell";
  return lineToAdd(shell, bundle, fs.existsSync(path.join(bin, "foreman")) ? bin : undefined);
}

/** Puts the `bin` folder on PATH. Without one, it defines `foreman` as a command that starts the bundle. */
export function lineToAdd(shell: "sh" | "git-bash" | "powershell", bundle: string, bin?: string): string {
  if (shell === "powershell") {
    const quote = (text: string): string => `'${text.replace(/['‘’]/g, "$&$&")}'`;
    return bin ? `$env:Path = ${quote(`${bin};`)} + $env:Path` : `function foreman { node ${quote(bundle)} @args }`;
  }
  const word = (file: string): string => shellWord(shell === "git-bash" ? gitBashPath(file) : file);
  return bin ? `export PATH=${word(bin)}:"$PATH"` : `alias foreman=${shellWord(`node ${word(bundle)}`)}`;
}
