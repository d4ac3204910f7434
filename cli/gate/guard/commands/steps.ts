import path from "node:path";
import { parse } from "jsonc-parser";
import { MAKEFILES, makeDirectory } from "../../../project/scan/make";
import { shellWord } from "../../../system/text";
import { simpleCommands, writtenCommands } from "./shell";

/** A program that a check runs, after package scripts, make targets and launchers such as `npx` are expanded. */
export interface Step {
  /** The program and its arguments. */
  words: string[];
  /** Variables set for it, as `NAME=value`. */
  env: string[];
  folder: string;
  /** The scripts, targets and shell files that lead to it, outermost first. Those around a script are `pre` and `post`. */
  callers: string[];
  /** The check succeeds even when this step fails. */
  mayFail: boolean;
  /** How to run it by itself. Absent where that might not do the same, as in a pipe or a shell file. */
  written?: Written;
}

/** Words with their quotes. */
interface Written {
  /** The variables and launchers before the program, those of outer scripts included, but no coverage tool. */
  launchers: string[];
  /** One for each of the step's `words`. */
  words: string[];
  /** A package manager starts it, with the installed programs on PATH. */
  inScript: boolean;
  withCoverage: boolean;
}

export type Read = (file: string) => string | undefined;
type Context = Omit<Step, "words">;

/** A command line, and the name that it is called by. */
interface Script {
  line: string;
  name?: string;
}

const LAUNCHER =
  /^(!|if|env|exec|time|command|cross-env|npx|bunx|c8|nyc|xvfb-run|(npm|pnpm|yarn) (exec|dlx)|(uv|poetry|pipenv|pdm|hatch|coverage) run|python[\d.]* -m|timeout \d\w*)( |$)/;
/** What a coverage tool may start. Its own options come before that, and some take values. */
const MEASURED = /^(node|tsx|npm|pnpm|yarn|npx|cross-env|_?mocha|ava|tape?|jasmine|uvu|borp|jest|vitest)$/;
const MAX_EXPANSIONS = 200;

export function stepsOf(command: string, folder: string, read: Read): Step[] {
  let budget = MAX_EXPANSIONS;
  const expand = (line: string, outer: Context): Step[] => {
    if (budget-- <= 0) return [];
    let { folder, env, callers } = outer;
    const asWritten = writtenCommands(line);
    return simpleCommands(line).flatMap(({ words: all, mayFail }, at) => {
      const words = withoutLaunchers(all);
      const set = all.filter((word) => /^[A-Z_]+=/.test(word));
      if (words[0] === "cd") folder = path.posix.join(folder, words[1] ?? "");
      if (words[0] === "export") env = [...env, ...set];
      const own = asWritten?.[at];
      const isPlain = own?.length === all.length && !mayFail;
      const written = isPlain && outer.written ? within(outer.written, own, words.length) : undefined;
      const context = { folder, callers, env: [...env, ...set], mayFail: outer.mayFail || mayFail, written };
      const inner = words.length > 0 ? expandCommand(words, folder, read) : [];
      if (!inner) return { words, ...context };
      const inside = { ...context, written: written && passedOn(written, words, folder, read) };
      return inner.flatMap(({ line, name }) => expand(line, { ...inside, callers: callers.concat(name ?? []) }));
    });
  };
  const written = { launchers: [], words: [], inScript: false, withCoverage: false };
  return expand(command, { folder, callers: [], env: [], mayFail: false, written });
}

/** Splits a command into its launchers and its last `length` words. */
function within(outer: Written, all: readonly string[], length: number): Written {
  const before = all.slice(0, all.length - length);
  const tool = before.findIndex((word) => /(^|\/)(c8|nyc|coverage)$/.test(word) && !word.includes("="));
  const after = before.slice(tool + 1);
  // `coverage run -m pytest` stands in for Python. Variables after a coverage tool come with `cross-env`.
  const rest = after.includes("-m") ? (before[tool - 1] === "-m" ? [] : ["python3", "-m"]) : fromProgram(after);
  return {
    launchers: [...outer.launchers, ...(tool < 0 ? before : [...before.slice(0, tool), ...rest])],
    words: all.slice(before.length),
    inScript: outer.inScript,
    withCoverage: outer.withCoverage || tool >= 0,
  };
}

/** Without the options of a coverage tool. */
function fromProgram(words: readonly string[]): string[] {
  const at = words.findIndex(
    (word) => MEASURED.test(path.posix.basename(word)) || LAUNCHER.test(word) || /^\w+=/.test(word),
  );
  return at < 0 ? [] : words.slice(at);
}

/** What the steps of a script or a target inherit. `undefined` if its program does more for them than foreman reads. */
function passedOn(written: Written, words: readonly string[], folder: string, read: Read): Written | undefined {
  const [program = "", ...args] = words;
  const holds = (files: readonly string[], sign: RegExp): boolean =>
    files.some((file) => sign.test(read(path.posix.join(folder, file)) ?? ""));
  if (program === "make") {
    const doesMore = /^\s*(export|-?include|ifn?(eq|def)|\.ONESHELL|\.EXPORT_ALL_VARIABLES)\b/m;
    const isPlain =
      !args.some((word) => /^-|=/.test(word)) && !holds(["Makefile", "makefile", "GNUmakefile"], doesMore);
    return isPlain ? written : undefined;
  }
  const isInTurn = /^(npm-run-all2?|run-s)$/.test(program) && !args.some((word) => word.startsWith("-"));
  // Bun loads .env files, so its scripts are not here.
  if (!isInTurn && !/^(npm|pnpm|yarn|node)$/.test(program)) return undefined;
  return holds([".npmrc"], /^\s*(node-options|script-shell)/m) ? undefined : { ...written, inScript: true };
}

export function scriptsIn(text: string | undefined): Map<string, string> {
  const scripts: unknown = parse(text ?? "")?.scripts;
  return new Map(Object.entries(scripts ?? {}).filter(([, line]) => typeof line === "string"));
}

function withoutLaunchers(all: readonly string[]): string[] {
  let words = all.slice(0, 500);
  for (;;) {
    const [first = "", ...rest] = words;
    const launcher = LAUNCHER.exec([path.posix.basename(first), ...rest.slice(0, 1)].join(" "))?.[1];
    if (/^\w+=|^-/.test(first)) words = rest;
    else if (/^(c8|nyc)$/.test(launcher ?? "") && fromProgram(rest).length > 0) words = fromProgram(rest);
    else if (launcher === "coverage run" && rest.includes("-m")) words = rest.slice(rest.indexOf("-m"));
    else if (launcher) words = words.slice(launcher.split(" ").length);
    else return words;
  }
}

/** The command lines that a script's name, a make target or a shell file stands for. */
function expandCommand(words: readonly string[], folder: string, read: Read): Script[] | undefined {
  const [program = "", ...args] = words;
  const at = (file: string): string | undefined => read(path.posix.join(folder, file));
  const quoted = (some: readonly string[]): string => some.map((word) => ` ${shellWord(word)}`).join("");
  const names = args.filter((word) => !word.startsWith("-"));
  if (/^(npm|pnpm|yarn|bun)$/.test(program) || (program === "node" && args[0] === "--run")) {
    const scripts = scriptsIn(at("package.json"));
    const name = (/^run(-script)?$/.test(names[0] ?? "") ? names[1] : names[0])?.replace(/^t$/, "test") ?? "";
    const isElsewhere =
      args.some((word) => /^(-r|--recursive|--workspaces?|--ws|-ws?|--filter|--prefix)(=|$)/.test(word)) ||
      /^(workspaces?|-[FC]|--dir|--cwd)(=|$)/.test(args[0] ?? "");
    if (isElsewhere) return undefined;
    if (!scripts.has(name) || (program === "bun" && names[0] === "test"))
      return /^(pnpm|yarn)$/.test(program) && name !== "test" ? [{ line: quoted(args) }] : undefined;
    const passed =
      program === "npm" && args.includes("--")
        ? args.slice(args.indexOf("--") + 1)
        : program === "npm"
          ? names.slice(names.indexOf(name) + 1).filter((word) => word !== "t")
          : args.slice(args.indexOf(name) + 1);
    const around = (when: string): Script[] =>
      scripts.has(when + name) ? [{ line: scripts.get(when + name) ?? "", name: when }] : [];
    return [...around("pre"), { line: scripts.get(name) + quoted(passed), name }, ...around("post")];
  }
  if (/^(npm-run-all2?|run-[sp]|concurrently)$/.test(program)) {
    const scripts = [...scriptsIn(at("package.json")).keys()];
    return names.flatMap((word) => {
      const name = word.replace(/^npm:/, "");
      const matching = scripts.filter((each) =>
        name.endsWith("*") ? each.startsWith(name.replace(/\*+$/, "")) : each === name,
      );
      return matching.length > 0 ? matching.map((each) => ({ line: `npm run ${each}` })) : { line: word };
    });
  }
  if (program === "make") {
    const { directory, rest } = makeDirectory(args);
    if (directory !== undefined) {
      const hasMakefile = MAKEFILES.some((file) => at(`${directory}/${file}`) !== undefined);
      return hasMakefile ? [{ line: `cd${quoted([directory])} && make${quoted(rest)}` }] : undefined;
    }
    const makefile = at("Makefile") ?? at("makefile") ?? at("GNUmakefile");
    return makefile === undefined
      ? undefined
      : names.flatMap((name) => recipe(makefile, name, args.includes("-i")).map((line) => ({ line, name })));
  }
  const isShell = /^(ba|z)?sh$/.test(program);
  if (isShell && args[0] === "-c") return args.slice(1, 2).map((line) => ({ line }));
  const file = isShell ? names[0] : program.endsWith(".sh") ? program : undefined;
  const script = file && at(file);
  return script === undefined ? undefined : [{ line: script, name: file }];
}

function recipe(makefile: string, target: string, ignoring: boolean): string[] {
  const lines = makefile.replace(/\\\r?\n/g, " ").split(/\r?\n/);
  const variables = new Map([["MAKE", "make"]]);
  const found: string[] = [];
  let own: string[] = [];
  let inside = false;
  for (const line of lines) {
    const [, name, operator, value = ""] = /^(?:export )?([\w.]+)[ \t]*([:?+]?=)(.*)/.exec(line) ?? [];
    const rule = name ? null : /^([^\t#:][^:]*):(.*)/.exec(line);
    if (name) variables.set(name, operator === "+=" ? `${variables.get(name) ?? ""} ${value}` : value.trim());
    else if (rule) {
      inside = rule[1]?.split(/\s+/).includes(target) ?? false;
      const [needs = "", ...inline] = (rule[2] ?? "").replace(/#.*/, "").split(";");
      if (inside) found.push(`make ${needs}`, inline.join(";"));
      // Of two recipes for one target, make runs the later.
      if (inside && lines[lines.indexOf(line) + 1]?.startsWith("\t")) own = [];
    } else if (inside && line.startsWith("\t")) own.push(line.trim());
  }
  const ignores =
    ignoring ||
    /^\.IGNORE:|^MAKEFLAGS.*( -i\b|--ignore-errors)/m.test(makefile) ||
    /\b(true|echo)$/.test(variables.get("SHELL") ?? "");
  const substitute = (text: string): string =>
    text.slice(0, 4000).replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole);
  return [...found, ...own].map((line) => {
    const command = substitute(substitute(line.replace(/^[@+-]+/, "")));
    return ignores || /^[@+]*-/.test(line) ? `${command} || true` : command;
  });
}
