import { shellWord } from "../system/text";
import { gitBashPath } from "../system/windows";

/** Puts the `bin` folder on PATH. Without one, it defines `foreman` as a command that starts the bundle. */
export function lineToAdd(shell: "sh" | "git-bash" | "powershell", bundle: string, bin?: string): string {
  if (shell === "powershell") {
    const quote = (text: string): string => `'${text.replace(/['‘’]/g, "$&$&")}'`;
    return bin ? `$env:Path = ${quote(`${bin};`)} + $env:Path` : `function foreman { node ${quote(bundle)} @args }`;
  }
  const word = (file: string): string => shellWord(shell === "git-bash" ? gitBashPath(file) : file);
  return bin ? `export PATH=${word(bin)}:"$PATH"` : `alias foreman=${shellWord(`node ${word(bundle)}`)}`;
}
