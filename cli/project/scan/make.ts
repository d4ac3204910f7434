import { splitCommands } from "../../system/shell";
import { CHECK_NAMES, type CheckName } from "../capabilities";
import type { Folder } from "./folder";
import { isOneShot } from "./one-shot";
import { STACKS } from "./stacks";

export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

const TARGETS: Record<CheckName, readonly string[]> = {
  typecheck: ["typecheck", "type-check"],
  lint: ["lint", "lint-check"],
  build: ["build"],
  test: ["test", "tests", "check"],
  e2e: ["e2e", "test-e2e"],
};

/** A check has no terminal, and Docker refuses `-it` without one. */
const NEEDS_TERMINAL = /\bdocker (run|exec) ([^\n]{0,300} )?-(it|ti)\s/;

/** Such a line may still have the word in it, as in `npm run build -- --mode test`. */
const NOT_A_TEST_SCRIPT = /^(npm|pnpm|yarn|bun) ((install|i|add) |run (?!-|\S*(test|spec)))[^&;]*$/;
const MAX_CALLS = 100;

export interface MakeTarget {
  command: string;
  /** Its own lines and those of its prerequisites. */
  recipe: string;
  /** What it runs in each folder whose Makefile it reaches. */
  runs: Run[];
}

interface Run {
  folder: Folder;
  lines: string[];
}

/** A target of the Makefile in a folder. */
interface Call {
  folder: Folder;
  target: string;
}

interface Rule {
  prerequisites: string[];
  lines: string[];
}

export function makeTargets(folder: Folder): Partial<Record<CheckName, MakeTarget>> {
  const rules = parseRules(makefileIn(folder));
  const targets: Partial<Record<CheckName, MakeTarget>> = {};
  for (const check of CHECK_NAMES) {
    targets[check] = TARGETS[check]
      .filter((name) => rules.has(name))
      .map((name) => {
        const recipe = recipeOf(name, rules);
        const [own, ...others] = check === "test" ? testRunsOf({ folder, target: name }) : [];
        return {
          command: `make ${name}`,
          recipe,
          runs: [{ folder, lines: [recipe, ...(own?.lines ?? [])] }, ...others],
        };
      })
      .find((target) => isUsable(check, target));
  }
  return targets;
}

function makefileIn(folder: Folder): string {
  const file = folder.find(...MAKEFILES);
  return file ? folder.text(file) : "";
}

function isUsable(check: CheckName, { command, recipe }: MakeTarget): boolean {
  // In many Makefiles, `check` runs the linters and no tests.
  if (command === "make check" && !/test/i.test(recipe)) return false;
  if (check === "build" && /\b(docker|podman)\b/i.test(recipe)) return false;
  return recipe !== "" && !NEEDS_TERMINAL.test(recipe) && isOneShot(check, recipe);
}

function parseRules(text: string): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  let open: Rule[] = [];
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    if (line.startsWith("\t")) for (const rule of open) rule.lines.push(line.trim());
    const [, names, needs = "", inline] = /^([^\t#:=][^#:=]*)::?([^#:;=]*)(?:;(.*)|#.*)?$/.exec(line) ?? [];
    if (names === undefined) continue;
    open = words(names).map((name) => {
      const rule = rules.get(name) ?? { prerequisites: [], lines: [] };
      rules.set(name, rule);
      rule.prerequisites = rule.prerequisites.concat(words(needs));
      if (inline) rule.lines.push(inline.trim());
      return rule;
    });
  }
  return rules;
}

function recipeOf(target: string, rules: ReadonlyMap<string, Rule>): string {
  const reached = new Set([target]);
  for (const name of reached) for (const next of rules.get(name)?.prerequisites ?? []) reached.add(next);
  // A prerequisite with no rule here, such as `$(PROGRAMS)`, is still work to do.
  return [...reached].flatMap((name) => rules.get(name)?.lines ?? [name]).join("\n");
}

/** The lines that start a test runner, also through a variable, another `make` or a shell script. */
function testRunsOf(first: Call): Run[] {
  const keyOf = ({ folder, target }: Call): string => `${folder.path}:${target}`;
  const reached = new Map([[keyOf(first), first]]);
  const runs: Run[] = [];
  for (const call of reached.values()) {
    const { lines, calls } = readTarget(call);
    runs.push({ folder: call.folder, lines });
    for (const next of calls) if (reached.size < MAX_CALLS) reached.set(keyOf(next), next);
  }
  return runs;
}

/** A target's own test lines, and the targets that it calls in other folders. */
function readTarget({ folder, target }: Call): { lines: string[]; calls: Call[] } {
  const makefile = makefileIn(folder);
  const rules = parseRules(makefile);
  const assignments = makefile.matchAll(/^(?:export )?(\w+)[ \t]*[:?]?=[ \t]*(.*)/gm);
  const variables = new Map([...assignments].map(([, name, value = ""]) => [name, value])).set("MAKE", "make");
  const fill = (text: string): string =>
    text.slice(0, 4000).replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole);
  const reached = new Set([target]);
  const [lines, calls]: [string[], Call[]] = [[], []];
  for (const name of reached) {
    for (const line of recipeOf(name, rules).split("\n")) {
      const command = fill(fill(line)).replace(/^[@+-]+/, "");
      const [program = "", ...args] = words(command);
      const script = /^(ba)?sh$/.test(program) ? args[0] : program;
      // A call whose failure is ignored does not stand for the suite.
      if (!/^[@+]*-|\|\|/.test(line)) calls.push(...callsIn(command, folder));
      if (program === "make" && !args.includes("-C")) for (const next of args) reached.add(next);
      else lines.push(...(script?.endsWith(".sh") && folder.has(script) ? folder.text(script).split("\n") : [command]));
    }
  }
  const testLines = lines
    .map((line) => line.trim().slice(0, 500))
    .filter((line) => !NOT_A_TEST_SCRIPT.test(line))
    .filter((line) => /^(?!#|echo ).*(test|spec)/.test(line) && STACKS.some(({ runners }) => runners.test(line)));
  return { lines: testLines, calls };
}

/** The targets that a line makes in other folders. */
function callsIn(line: string, start: Folder): Call[] {
  let folder = start;
  return splitCommands(line).flatMap(({ words: [program, ...args] }) => {
    if (program === "cd") folder = folder.below(args[0] ?? "");
    const { directory, rest } = makeDirectory(args);
    const home = folder.below(directory ?? "");
    if (program !== "make" || home.path === start.path || rest.some((word) => /^-[Cfin]/.test(word))) return [];
    return rest.filter((word) => !/^-|=/.test(word)).map((target) => ({ folder: home, target }));
  });
}

/** The folder that make's arguments give with `-C`, and the other arguments. */
export function makeDirectory(args: readonly string[]): { directory?: string; rest: readonly string[] } {
  const at = args.indexOf("-C");
  return at < 0 ? { rest: args } : { directory: args[at + 1], rest: args.toSpliced(at, 2) };
}

function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
