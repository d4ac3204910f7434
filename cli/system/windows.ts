// What differs on Windows, as pure rules, so that they can be tested on any system.
import path from "node:path";

/** cmd.exe takes 8,191 characters, including its own name and flags. npx and npm pass their arguments through it. */
export const LONGEST_CMD_LINE = 8000;

/** Where Git's Unix programs may be, given `git --exec-path`, such as C:/Git/mingw64/libexec/git-core. */
export function gitToolsFolder(execPath: string): string | undefined {
  return /^([a-z]:|[\\/]{2})/i.test(execPath) ? path.win32.join(execPath, "../../../usr/bin") : undefined;
}

/** Puts a folder ahead of Windows' own, whose `bash`, `find` and `sort` are other programs. A venv stays first. */
export function beforeSystemFolders(searchPath: string, folder: string, systemRoot = "C:\\Windows"): string {
  const folders = searchPath.split(";").filter(Boolean);
  const at = folders.findIndex((each) => !/^(\.\.|[a-z]:|\\)/i.test(path.win32.relative(systemRoot, each)));
  return folders.toSpliced(at < 0 ? folders.length : at, 0, folder).join(";");
}

/** Names that differ only in case are one variable, and the last one wins. The search path is always named PATH. */
export function withoutDuplicateNames(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const entries = Object.entries(env).map(([name, value]) => [/^path$/i.test(name) ? "PATH" : name, value] as const);
  return Object.fromEntries(new Map(entries.map((entry) => [entry[0].toUpperCase(), entry])).values());
}

/** Commands of cmd.exe itself that sh lacks or reads otherwise. Some pass without running the rest of the line. */
const CMD_BUILT_IN =
  /^(assoc|break|call|cls|color|copy|date|del|dir|endlocal|erase|for|ftype|goto|if|mkdir|md|move|path|pause|prompt|rem|set|setlocal|shift|start|time|title|type|ver|verify|vol)$/i;
const PLAIN_IN_QUOTES = /(?<=^| )([\w-]+=)?"[^"$`%!\\\r\n]*"(?= |$)/g;

/**
 * What cmd.exe would not read as sh does. The two agree only on programs with plain or double-quoted arguments,
 * joined by `&&`.
 */
export function misreadByCmd(line: string): string | undefined {
  if (line.length > LONGEST_CMD_LINE) return "a command of this length";
  for (const command of line.trim().replace(PLAIN_IN_QUOTES, "$1+").split("&&")) {
    const odd = /[^\p{L}\p{M}\p{N} _@+=:,./-]/u.exec(command)?.[0];
    if (odd) return `its ${JSON.stringify(odd)}`;
    const [program = ""] = command.trim().split(" ");
    if (!/^\w[\w.-]*$/.test(program) || CMD_BUILT_IN.test(program.split(".")[0] ?? ""))
      return `its ${JSON.stringify(program)}`;
  }
  return undefined;
}

/** The command that one of npm's .cmd files runs. `undefined` for any other batch file. */
export function npmShimCommand(file: string, text: string, node: string): string[] | undefined {
  const [, usesProgram, flags = "", target] =
    /(?:^|& ("%_prog%") ([\w =-]*))"%dp0%\\([^"%]+)" +%\*\s*$/m.exec(text) ?? [];
  if (!target) return undefined;
  const full = path.win32.join(file, "..", target);
  if (!usesProgram) return /\.exe$/i.test(full) ? [full] : undefined;
  return text.includes('SET "_prog=node"') ? [node, ...flags.split(" ").filter(Boolean), full] : undefined;
}

/** A batch file that runs a command with its own arguments added. Code page 65001 is UTF-8. */
export function batchFileFor(command: readonly string[]): string {
  const line = command.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
  return `${/[^ -~]/.test(line) ? "@chcp 65001 >nul\r\n" : ""}@${line} %*\r\n`;
}

/** C:\Users\me as Git Bash writes it: /c/Users/me. */
export function gitBashPath(file: string): string {
  return file.replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`).replaceAll("\\", "/");
}
