import path from "node:path";
import { whyShellCannotRun } from "../../system/launch";
import { shellWord } from "../../system/text";
import type { Change } from "../change/change";
import { type Step, stepsOf } from "../guard/commands/steps";
import { toolOf } from "../guard/commands/tools";
import { isTestFile } from "../test-files";
import { fileWords } from "./file-words";
import { below, type TestRun, testRunOf } from "./test-run";
import { type TreeFiles, treeFiles } from "./tree-files";

const MAX_FILES = 200;
/** Steps that only inspect or report, beside the linters and type checkers among the guard's tools. */
const INSPECTS =
  /^(true|echo|prettier|black|isort|ruff format|biome format|stylelint|markdownlint\S*|gofmt|knip|publint|attw|codecov|coveralls|report|check-coverage|coverage (report|xml|html|json|combine))( |$)/;
const IN_EVERY_PACKAGE = /^(npm|pnpm|yarn) (?:(?:-r|--recursive|--no-bail) )*(?:run )?([\w:-]+)(?: --workspaces.*)?$/;

export interface Narrowing {
  /** Whose scripts are read. */
  side?: "base" | "tree";
  /** Gives up on a file that the command itself would not run. */
  inSuiteOnly?: boolean;
  withoutBuild?: boolean;
}

/**
 * A command that runs these test files alone, as the suite's command would, but with no lint and no coverage.
 * `undefined` where the command cannot be read well enough. Paths are from the repository's top.
 */
export function narrowedCommand(
  command: string,
  files: readonly string[],
  change: Change,
  prefix: string,
  { side = "tree", inSuiteOnly = false, withoutBuild = false }: Narrowing = {},
): string | undefined {
  const isPlainTest = (file: string): boolean => isTestFile(file) && file.startsWith(prefix);
  if (files.length === 0 || files.length > MAX_FILES || !files.every(isPlainTest)) return undefined;
  if (fileWords(files) === undefined) return undefined;
  const tree = treeFiles(change, side);
  const steps = stepsOf(command, prefix || ".", tree.read)
    .flatMap((step) => inPackagesOf(files, step, tree))
    .filter((step) => !onlyInspects(step) && !(withoutBuild && builds(step)))
    .map((step) => ({ step, run: testRunOf(step, [...tree.tests, ...files], tree.read) }));
  const takesAny = !inSuiteOnly && steps.filter(({ run }) => run).length === 1;

  const left = new Set(files);
  const narrowed = steps.flatMap(({ step, run }): Step | [] => {
    if (!run || !step.written || run.namesTests) return step;
    const own = files.flatMap((file) => {
      const name = below(step.folder, file);
      if (name === undefined || !(run.selects(name) || (takesAny && !run.hasOtherPaths))) return [];
      left.delete(file);
      return name;
    });
    if (own.length === 0) return run.hasOtherPaths ? step : [];
    return { ...step, written: { ...step.written, words: wordsFor(run, own) } };
  });
  return left.size === 0 ? commandLine(narrowed, prefix) : undefined;
}

/** The whole suite without the lint that its command includes. `undefined` if there is none, or its scripts changed. */
export function withoutLint(command: string, change: Change, prefix: string): string | undefined {
  const on = (side: "base" | "tree"): string | undefined => {
    const steps = stepsOf(command, prefix || ".", treeFiles(change, side).read);
    // A type checker stays, since it may be what runs tests of types.
    const kept = steps.filter((step) => !onlyInspects(step) || toolOf(step.words).tool?.job === "typecheck");
    return kept.length < steps.length ? commandLine(kept, prefix) : undefined;
  };
  const now = on("tree");
  return now && now === on("base") ? now : undefined;
}

function onlyInspects(step: Step): boolean {
  const { tool, line } = toolOf(step.words);
  return INSPECTS.test(line) || (tool !== undefined && tool.job !== "test" && !builds(step));
}

function builds({ words }: Step): boolean {
  const { tool, start } = toolOf(words);
  return tool?.job === "build" || (/^(tsc|tsgo)$/.test(start) && !words.includes("--noEmit"));
}

/** Turns a step such as `pnpm -r test` into the steps of the packages that hold the files. */
function inPackagesOf(files: readonly string[], step: Step, { paths, read }: TreeFiles): Step[] {
  const [, manager, script] = IN_EVERY_PACKAGE.exec(step.words.join(" ")) ?? [];
  if (!step.written || !step.words.some((word) => /^(-r|--recursive|--workspaces)$/.test(word)) || !script)
    return [step];
  const packages = paths
    .flatMap((file) => (path.posix.basename(file) === "package.json" ? path.posix.dirname(file) : []))
    .sort((a, b) => b.length - a.length);
  const owners = new Set(files.flatMap((file) => packages.find((folder) => below(folder, file)) ?? []));
  const command = [...step.written.launchers, manager, "run", script].join(" ");
  return [...owners].flatMap((folder) => stepsOf(command, folder, read));
}

function wordsFor({ runner, program, options, settingsIn }: TestRun, files: readonly string[]): string[] {
  const kept = options.filter(({ text }) => !runner.coverage?.test(text)).map(({ written }) => written);
  const names = runner.takes === "packages" ? files.map((file) => `./${path.posix.dirname(file)}`) : files;
  const before = runner.beforeFiles?.([...kept, settingsIn(".")].join("\n")) ?? [];
  return [...program, ...kept, ...before, fileWords([...new Set(names)]) ?? ""];
}

/** Joins steps into a command that starts in the project's folder. */
function commandLine(steps: readonly Step[], prefix: string): string | undefined {
  const parts: string[] = [];
  let current = prefix;
  for (const { words, written, folder } of steps) {
    if (!written) return undefined;
    if (words[0] === "cd") continue;
    const way = path.posix.relative(`/${current}`, `/${folder}`);
    if (way) parts.push(`cd ${shellWord(`./${way}`)}`);
    current = folder;
    const searchPath = written.inScript ? [packagePath(folder)] : [];
    parts.push([...searchPath, ...written.launchers, ...written.words].join(" "));
  }
  const line = parts.join(" && ");
  return whyShellCannotRun(line) ? undefined : line;
}

/** A package's script finds the programs that are installed in its folder, or in one above. */
function packagePath(folder: string): string {
  const depth = folder.split("/").filter((name) => name && name !== ".").length;
  const folders = Array.from({ length: depth + 2 }, (_, up) => `$PWD/${"../".repeat(up)}node_modules/.bin`);
  return `PATH="${folders.join(":")}:$PATH"`;
}
