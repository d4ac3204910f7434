import path from "node:path";
import picomatch from "picomatch";
import { pathMatcher } from "../guard/commands/selection";
import type { Read, Step } from "../guard/commands/steps";
import { toolOf } from "../guard/commands/tools";

/** A test runner that can be told which files to run. Its options are matched as `--flag=value`. */
interface Runner {
  /** Matches the start of the command. */
  command: RegExp;
  /** Its arguments are parts of paths, or Go packages. Otherwise they are files, folders and globs. */
  takes?: "filters" | "packages";
  /** The files that it takes for tests when it searches a folder. */
  finds: RegExp;
  /** Without this option, it does not search subfolders. */
  recursive?: string;
  /** Where it searches when the command names no path, if not everywhere. */
  defaultPaths?: (settings: string) => string[];
  /** The files that hold its settings. */
  settings?: string[];
  /** Settings with which its search may miss a file that it would run if it were named. */
  hiding?: RegExp;
  /** Options that select tests by name. */
  byName: RegExp;
  /** Options that measure coverage. A threshold would fail on a part of the suite. */
  coverage?: RegExp;
  /** What goes before the files, chiefly to turn off the coverage that its settings ask for. */
  beforeFiles?: (settings: string) => string[];
}

const SCRIPT_TESTS = /(?<!\.test-d)\.[cm]?[jt]sx?$/;

const RUNNERS: readonly Runner[] = [
  {
    command: /^(node|tsx)$/,
    finds: /(^|\/)(test\/.*|test(-[^/]+)?|[^/]+[._-]test)\.[cm]?[jt]s$/,
    byName: /^--test-name-pattern=/,
    coverage: /^--(experimental-test-coverage|test-coverage-)/,
  },
  {
    command: /^vitest/,
    takes: "filters",
    finds: SCRIPT_TESTS,
    byName: /^(-t|--testNamePattern)=/,
    coverage: /^--coverage/,
    beforeFiles: () => ["--coverage.enabled=false"],
  },
  {
    command: /^(jest|react-scripts)/,
    takes: "filters",
    finds: SCRIPT_TESTS,
    byName: /^(-t|--testNamePattern)=/,
    coverage: /^--(coverage|collectCoverage)(=|$)/,
    beforeFiles: () => ["--coverage=false", "--runTestsByPath"],
  },
  // It reads a path as a regular expression, so a name with brackets would not match itself.
  { command: /^playwright/, takes: "filters", finds: /^[^()[\]$+]*\.[cm]?[jt]sx?$/, byName: /^(-g|--grep)=/ },
  {
    command: /^_?mocha/,
    finds: /\.[cm]?js$/,
    recursive: "--recursive",
    defaultPaths: () => ["test"],
    settings: ["package.json", ...["js", "cjs", "json", "jsonc", "yml", "yaml"].map((type) => `.mocharc.${type}`)],
    hiding: /\b(spec|extension)["']?\s*:/,
    byName: /^(-[gf]|--f?grep)=/,
  },
  {
    command: /^py\.?test/,
    finds: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
    defaultPaths: (settings) =>
      /^testpaths\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+.+)*)/m.exec(settings)?.[1]?.match(/[\w./*-]+/g) ?? [],
    settings: ["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "conftest.py"],
    hiding: /--ignore|collect_ignore|ignore_collect|norecursedirs|python_files/,
    byName: /^-k=/,
    // The option exists only where pytest-cov is installed.
    beforeFiles: (settings) => (/--cov\b/.test(settings) ? ["--no-cov"] : []),
  },
  {
    command: /^go test/,
    takes: "packages",
    finds: /_test\.go$/,
    defaultPaths: () => ["."],
    byName: /^-run=/,
  },
];

/** With these, the runner picks files in a way of its own. */
const PICKS_FILES =
  /^(--(test-)?shard|--changed|--only-?[cC]hanged|--findRelatedTests|--testPathPattern|--root\b|--dir\b|related$|--$)/;

interface Argument {
  /** Without quotes, and with a flag's value after `=`. */
  text: string;
  written: string;
}

/** One call of a test runner. Files are named from the folder that it runs in. */
export interface TestRun {
  runner: Runner;
  /** The program and its subcommand, as written. */
  program: string[];
  /** Every argument but the paths that select tests. */
  options: Argument[];
  /** It names a test inside a file, as in `test_cart.py::test_total`. */
  namesTests: boolean;
  /** It names a path that holds none of the project's test files, such as compiled tests. */
  hasOtherPaths: boolean;
  selects: (file: string) => boolean;
  /** The text of the runner's settings for a folder. */
  settingsIn: (folder: string) => string;
}

/** Reads a step as the call of a known runner. `testFiles` are named from the repository's top. */
export function testRunOf(
  { words, written, folder }: Step,
  testFiles: readonly string[],
  read: Read,
): TestRun | undefined {
  const { tool, start } = toolOf(words);
  const runner = RUNNERS.find(({ command }) => command.test(start));
  if (!tool || !runner || !written || words.some((word) => PICKS_FILES.test(word))) return undefined;
  const length = start.split(" ").length;
  const files = testFiles.flatMap((file) => below(folder, file) ?? []);
  const isRecursive = !runner.recursive || words.includes(runner.recursive);
  const matcher = (argument: Argument) => matcherFor(runner, argument, files, isRecursive);

  const options: Argument[] = [];
  const paths: Argument[] = [];
  let hasOtherPaths = false;
  for (let at = length; at < words.length; at++) {
    const argument = { text: words[at] ?? "", written: written.words[at] ?? "" };
    const flag = /^-(?!-test$)[^=]*$/.test(words[at - 1] ?? "") ? options.at(-1) : undefined;
    if (argument.text.startsWith("-")) options.push(argument);
    else if (!(flag && tool.takesValue?.test(flag.text)) && files.some(matcher(argument))) paths.push(argument);
    // After a flag that is not in the table, a word that names no test is that flag's value.
    else if (flag)
      Object.assign(flag, { text: `${flag.text}=${argument.text}`, written: `${flag.written} ${argument.written}` });
    else {
      options.push(argument);
      hasOtherPaths = true;
    }
  }

  const settingsIn = (inner: string): string =>
    (runner.settings ?? []).map((name) => read(path.posix.join(folder, inner, name)) ?? "").join("\n");
  const defaults = (): Argument[] => {
    const texts = runner.defaultPaths?.(settingsIn(".")) ?? [];
    return (texts.length > 0 ? texts : ["."]).map((text) => ({ text, written: `'${text}'` }));
  };
  const matchers = (paths.length > 0 || hasOtherPaths ? paths : defaults()).map(matcher);
  const isExcluded = pathMatcher(
    options.flatMap(({ text }) => (tool.excluding?.test(text) ? text.slice(text.indexOf("=") + 1) : [])),
  );
  return {
    runner,
    program: written.words.slice(0, length),
    options,
    namesTests: paths.some(({ text }) => text.includes("::")),
    hasOtherPaths,
    selects: (file) => matchers.some((matches) => matches(file)) && !isExcluded(file),
    settingsIn,
  };
}

/** A file's name from a folder, if it is inside. */
export function below(folder: string, file: string): string | undefined {
  const start = path.posix.join(folder, "/").replace(/^\.\/$/, "");
  return file.startsWith(start) ? file.slice(start.length) : undefined;
}

function matcherFor(
  { takes, finds }: Runner,
  { text, written }: Argument,
  files: readonly string[],
  isRecursive: boolean,
): (file: string) => boolean {
  const name = path.posix.join(text.replace(/::.*|\/\.\.\.$/, ""), ".").replace(/\/$/, "");
  if (/[*?{]/.test(name)) {
    // The shell expands a pattern that has no quotes, and reads `**` as `*`.
    const byShell = picomatch(name, { noglobstar: true });
    const matches = text === written && files.some((file) => byShell(file)) ? byShell : picomatch(name);
    return (file) => matches(file);
  }
  const isDeep = takes === "packages" ? text.endsWith("/...") : isRecursive;
  return (file) => {
    const inside = below(name, file);
    const isInFolder = inside !== undefined && (isDeep || !inside.includes("/"));
    if (takes === "filters") return finds.test(file) && (isInFolder || file.includes(text.replace(/^\.\//, "")));
    return file === name || (isInFolder && finds.test(file));
  };
}
