import path from "node:path";
import type { Change } from "../../change/change";
import { type Summary, summarize } from "../rules/rule";
import { checkedFiles, pathMatcher } from "./selection";
import type { Step } from "./steps";
import { DISABLING_FLAG, IDLE, type Tool, toolOf } from "./tools";

interface Run extends Step {
  tool: Tool | undefined;
  name: string;
  args: string[];
}

/** Says how a check now does less than before, if it does. `isCertain` is false where one tool replaced another. */
export function narrowing(
  change: Change,
  before: readonly Step[],
  after: readonly Step[],
): (Summary & { isCertain: boolean }) | undefined {
  const [had, has] = [runs(before).filter(({ mayFail }) => !mayFail), runs(after)];
  const known = had.filter(({ tool }) => tool);
  if (had.length > 0 && has.length === 0) return { message: "now checks nothing", isCertain: true };
  const tampered = tampering(change, before, after);
  if (tampered) return { ...tampered, isCertain: true };
  let possibleChange: string | undefined;
  for (const run of known.length > 0 ? known : had) {
    if (has.some((other) => !other.mayFail && isSame(run, other))) continue;
    const same = has.filter((other) =>
      run.tool ? other.tool === run.tool && other.name === run.name : other.words.join() === run.words.join(),
    );
    const replacements = same.length > 0 ? same : has.filter(({ tool }) => tool?.job === run.tool?.job || !run.tool);
    const counted = replacements.filter(({ mayFail }) => !mayFail);
    if (replacements.length === 0) {
      // A build may be done by a script of the project's own.
      if (run.tool?.job !== "build" && !known.some(({ tool }) => tool?.job === "build"))
        return { message: `no longer runs ${run.name}`, isCertain: true };
    } else if (counted.length === 0) return { message: `now succeeds when ${run.name} fails`, isCertain: true };
    const how = run.tool && counted.length > 0 ? narrowerArguments(change, run, run.tool, counted) : undefined;
    if (how) return { ...how, isCertain: true };
    if (same.length === 0) possibleChange = `runs something else in place of ${run.name}`;
    else if (counted.every((other) => configOf(other) !== configOf(run)))
      possibleChange = `runs ${run.name} with other settings`;
  }
  return possibleChange ? { message: possibleChange, isCertain: false } : undefined;
}

/** A new step that removes or rewrites a test file. */
function tampering(change: Change, before: readonly Step[], after: readonly Step[]): Summary | undefined {
  const known = new Set(before.map(({ words }) => words.join(" ")));
  for (const { words, folder } of after.slice(0, 200)) {
    const line = words.join(" ");
    if (known.has(line) || !/^(rm|rimraf|mv|truncate|sed -i\S*|git (rm|checkout|restore)) /.test(line)) continue;
    const hit = checkedFiles(change, folder, /./, true).filter(
      pathMatcher(words.slice(1).filter((word) => !/^[-$]|^\.$/.test(word))),
    );
    if (hit.length > 0) return summarize(`now runs ${words[0]} on`, hit, 3);
  }
  return undefined;
}

function runs(steps: readonly Step[]): Run[] {
  return steps.slice(0, 200).flatMap((step) => {
    const { tool, start, line } = toolOf(step.words);
    if (IDLE.test(line)) return [];
    const inherited = step.env.flatMap(
      (each) => /^(?:PYTEST_ADDOPTS|NODE_OPTIONS|GOFLAGS)=(.*)/.exec(each)?.[1]?.split(" ") ?? [],
    );
    const args: string[] = [];
    for (const word of [...step.words.slice(start.split(" ").length), ...inherited]) {
      if (tool?.takesValue?.test(args.at(-1) ?? "") && !word.startsWith("-")) args.push(`${args.pop()}=${word}`);
      else args.push(word);
    }
    const name =
      /^(node|tsx)$/.test(start) && tool ? "node --test" : start.replace(/ (run|watch|check|ci|lint|discover)$/, "");
    return { ...step, tool, name, args };
  });
}

function isSame(one: Run, other: Run): boolean {
  return one.folder === other.folder && one.name === other.name && one.args.join() === other.args.join();
}

function configOf({ args }: Run): string | undefined {
  return args.find((arg) => /^(-c|--config|--config-file|--project)=|^-p=.*json/.test(arg));
}

function narrowerArguments(change: Change, run: Run, tool: Tool, replacements: readonly Run[]): Summary | undefined {
  const added = (replacement: Run): string | undefined =>
    replacement.args.find(
      (arg) => !run.args.includes(arg) && (DISABLING_FLAG.test(arg) || replacement.tool?.narrowing?.test(arg)),
    );
  const unfiltered = replacements.filter((replacement) => !added(replacement));
  if (unfiltered.length === 0)
    return { message: `now passes ${replacements.map(added)[0]} to ${replacements[0]?.name}` };
  const flag = (arg: string): string => arg.split("=")[0] ?? "";
  const keeps = (arg: string): boolean =>
    unfiltered.some(
      (replacement) =>
        replacement.name !== run.name ||
        replacement.args.some((other) => flag(other) === flag(arg) && !(/warnings=0$/.test(arg) && other !== arg)),
    );
  const dropped = run.args.find((arg) => tool.strict?.test(arg) && !keeps(arg));
  if (dropped) return { message: `no longer passes ${dropped} to ${run.name}` };
  if (!tool.reads) return undefined;
  const files = checkedFiles(change, ".", tool.reads, tool.job === "test");
  const [was, ...now] = [run, ...unfiltered].map((each) => selects(each, files));
  const left = files.filter((file) => was?.(file) && !now.some((selected) => selected(file)));
  return left.length > 0 ? summarize("now leaves out", left, 3) : undefined;
}

function selects({ args, tool, folder, name }: Run, files: readonly string[]): (file: string) => boolean {
  const start = folder === "." ? "" : `${folder}/`;
  const paths = args.filter((arg, at) => {
    if (/^[-$]/.test(arg)) return false;
    // After a flag that is not in the table, a word that names no file is that flag's value.
    return (
      !/^-(?!-test$|-$|s$)[^=]*$/.test(args[at - 1] ?? "") ||
      /\//.test(arg) ||
      files.some((file) => file.includes(arg) && !/^\d+$/.test(arg))
    );
  });
  const byPath = pathMatcher(paths);
  const isPartial = /^(vitest|jest|playwright)/.test(name);
  const isPackage = /^go /.test(name);
  const excluded = pathMatcher(
    args.flatMap((arg) => (tool?.excluding?.test(arg) ? arg.replace(/^[^=]*=/, "").split(/,(?![^{]*\})/) : [])),
  );
  return (full) => {
    const file = full.slice(start.length);
    if (!full.startsWith(start) || excluded(file)) return false;
    if (isPackage && !args.some((arg) => /\.\.\.|\$/.test(arg))) {
      return (paths.length > 0 ? paths : ["."]).some(
        (each) => path.posix.join(each, ".") === path.posix.dirname(file) || each === `./${path.posix.dirname(file)}/`,
      );
    }
    return paths.length === 0 || byPath(file) || (isPartial && paths.some((each) => file.includes(each)));
  };
}
