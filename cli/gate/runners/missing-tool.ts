import type { JobResult } from "../../system/process";
import { bareLines } from "./streams";

const TAIL_CHARACTERS = 64_000;

/** What package managers and make add after the failure of the command that they ran. */
const TRAILING_LINE =
  /^(npm (error|ERR!|warn|notice)|\[?(ELIFECYCLE|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|WARN)\b|Exit status \d|spawn ENOENT$|Failed$|\/\S*:$|error Command failed|info Visit |error: script ".*" exited|make(\[\d+\])?: (\*\*\*|Leaving)|help: )/;
const RELAYED_127 = /\bError 127$|\bELIFECYCLE\b|\bERR_PNPM_|\bexit(?:ed with)? code 127\b/m;

/** The messages of dash, bash, zsh and make. These need exit code 127 as well. */
const SHELL = [
  /^\S+: (?:(?:line )?\d+: )?(?:exec: )?(\S+): (?:command not found|not found|No such file or directory)$/i,
  /^zsh:(?:\d+:)? command not found: (\S+)$/,
];

const PYTHON_TOOLS = "pytest|mypy|ruff|pyright|flake8|pylint|black|tox|nox|coverage|build|nose2";

/** The last line that a launcher prints when the tool is not installed. */
const LAUNCHERS = [
  new RegExp(`^\\S*python[\\d.]*(?:\\.exe)?: No module named (${PYTHON_TOOLS})$`),
  /^error: no such command: `(\S+)`$/,
  /^error: 'cargo-(\w+)(?:\.exe)?' is not installed for the toolchain/,
  /^error Command "(\S+)" not found\./,
  /\bERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\b.* Command "(\S+)" not found$/,
  /^× Command "(\S+)" not found$/,
  /^Command not found: (\S+)$/,
  /^(?:\S*\/)?env: ['‘]?([\w.-]+)['’]?: No such file or directory$/,
];

/** Messages of several lines. They are specific enough to count anywhere near the end of the output. */
const NOTICES = [
  /^npm (?:error|ERR!) npx canceled due to missing packages and no YES option: \["(@?[^"@]+)/m,
  /^npm (?:error|ERR!) code ENOTCACHED\nnpm (?:error|ERR!) request to \S*\/([^\s/]+) failed/m,
  /^error: Failed to spawn: `(\S+)`\n.*No such file or directory/m,
  /^pyenv: (\S+): command not found$/m,
  /^(?:Error: |ERROR: )?(?:The )?(JAVA_HOME) (?:is not set|is not defined|environment variable is not defined)/m,
  /^'(\S+)' is not recognized as an internal or external command,$/m,
];

/** Names the tool, where a check failed only because its own program is not installed. */
export function missingTool(result: JobResult): string | undefined {
  if (result.ended === "missing") return /\bspawn (.{1,300}) E[A-Z]+$/m.exec(result.output)?.[1] ?? "its program";
  if (result.ended !== "exited" || result.exitCode === 0) return undefined;
  const lines = bareLines(result.output.slice(-TAIL_CHARACTERS));

  // A runner ends with its summary, so the last line is never a test's own output.
  const last = lines.findLast((line) => !TRAILING_LINE.test(line)) ?? "";
  const from127 = result.exitCode === 127 || RELAYED_127.test(lines.slice(-8).join("\n"));
  const program = from127 ? capture(SHELL, last) : undefined;
  if (program) return isOwnFile(program) ? undefined : program;
  const tool = capture(LAUNCHERS, last) ?? capture(LAUNCHERS, lines.at(-1) ?? "");
  return tool ?? capture(NOTICES, afterLastSummary(lines).slice(-10).join("\n"));
}

function capture(patterns: readonly RegExp[], text: string): string | undefined {
  return patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
}

/** A missing `./bin/app` is unfinished work, and installing a tool would not fix it. */
function isOwnFile(program: string): boolean {
  return /^[^/].*\//.test(program) && !/(^|\/)(node_modules|\.?venv|vendor)\//.test(program);
}

function afterLastSummary(lines: readonly string[]): string[] {
  return lines.slice(
    lines.findLastIndex((line) =>
      /\b(pass(ed|ing)?|fail(ing)?) \d|\d (passed|failed|passing|failing|fail)\b|^FAIL/.test(line),
    ) + 1,
  );
}
