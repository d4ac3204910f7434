import { tryGit } from "../../system/git";
import { isCode } from "../code-files";
import { javascript } from "../guard/languages/javascript";
import { marksOf } from "../guard/source/marks";
import { type FailedTest, nameOf } from "../runners/failed-test";
import { isTestFile } from "../test-files";
import { readerOf } from "./unrun";

export interface Matched {
  /** Full names of the failures that the list names beyond doubt. */
  certain: string[];
  /** An entry fits, but it has no file or package, and may mean another test. */
  doubtful: FailedTest[];
  /** It is listed, but the runner's output does not tell it from another test. */
  nameless: string[];
}

/** Compares failures with the list of known ones. The source in `cwd` is searched for other tests of the same name. */
export function matchKnown(failed: readonly FailedTest[], known: readonly string[], cwd: string): Matched {
  const [listed, unscoped] = [new Set(known), new Set(known.map((name) => name.replace(/^\[[^\]]+\] › /, "")))];
  const matched: Matched = { certain: [], doubtful: [], nameless: [] };
  for (const test of failed) {
    const name = nameOf(test);
    const fits =
      (test.shortNames.length > 0 && test.shortNames.every((short) => listed.has(short))) ||
      // A task runner names the package only when it runs several.
      (test.scope ? listed.has(nameOf({ ...test, scope: undefined })) : unscoped.has(name));
    if (!listed.has(name) && !fits) continue;
    if (hasNamesakeInFile(test, cwd)) matched.nameless.push(name);
    else if (listed.has(name)) matched[hasUniqueFile(test, cwd) ? "certain" : "nameless"].push(name);
    else if (hasNoNamesake(test, cwd)) matched.certain.push(name);
    else if (hasUniqueFile(test, cwd)) matched.doubtful.push(test);
    else matched.nameless.push(name);
  }
  return matched;
}

/** Whether its own file has another test of the same full name, which did not fail. */
function hasNamesakeInFile(test: FailedTest, cwd: string): boolean {
  const { id, file, titles, alsoPassed } = test;
  if (id || titles.length === 0 || alsoPassed === false || (file && !javascript.files.test(file))) return false;
  const files = filesHolding(titles, cwd, file).filter((each) => javascript.files.test(each));
  // Node does not say in which file a test passed. It was this one if no other has the name.
  if (alsoPassed && files.some(isTestFile) && filesHolding(titles, cwd).filter(isTestFile).length === 1) return true;
  return (file && files.includes(file) ? [file] : files).some((each) => timesDeclared(titles, each, cwd) > 1);
}

/** Skipped tests do not count. */
function timesDeclared(titles: readonly string[], file: string, cwd: string): number {
  try {
    const { source, tests } = javascript.parse(file, readerOf(cwd)(file) ?? "");
    const marks = marksOf(source, javascript, tests);
    return tests.filter((test) => {
      if (test.group || test.name !== titles.at(-1)) return false;
      const chain = tests.filter(({ start, end }) => start <= test.start && test.end <= end);
      const isSkipped = chain.some((each) => marks.get(each)?.some(({ effect }) => /^(skipped|todo)$/.test(effect)));
      return !isSkipped && chain.map(({ name }) => name).join("\n") === titles.join("\n");
    }).length;
  } catch {
    return 0;
  }
}

/** The code files that hold all these titles. `file` is the end of their path. */
function filesHolding(titles: readonly string[], cwd: string, file?: string): string[] {
  const words = titles.flatMap((title) => ["-e", title]);
  return grep(cwd, ["-l", "--all-match", ...words]).filter(
    (each) => isCode(each) && (!file || `/${each}`.endsWith(`/${file}`)),
  );
}

/** Whether its full name fits only one file. */
function hasUniqueFile({ scope, file, titles }: FailedTest, cwd: string): boolean {
  if ((scope && file) || titles.length === 0) return true;
  const filesWithName = filesHolding(titles, cwd, file);
  // Go reports only a test's package, never its file.
  return (
    filesWithName.length <= 1 || (file ? filesWithName.includes(file) : scope !== undefined && filesWithName.some(isGo))
  );
}

function isGo(file: string): boolean {
  return file.endsWith(".go");
}

/** Whether the short name is the test's own, and stands on one line of the project's code. */
function hasNoNamesake({ titles, shortNames }: FailedTest, cwd: string): boolean {
  const own = titles.at(-1);
  const short = shortNames.at(-1) ?? "";
  if (!own || !(short === own || [" > ", " › ", "::"].some((mark) => short.endsWith(mark + own)))) return false;
  const counts = grep(cwd, ["-c", "-e", own]).filter((line) => isCode(line.replace(/:\d+$/, "")));
  return counts.length === 1 && counts.every((line) => line.endsWith(":1"));
}

function grep(cwd: string, words: readonly string[]): string[] {
  const args = ["-c", "core.quotePath=false", "grep", "--untracked", "-IFw", ...words, "--", "."];
  return tryGit(cwd, args)?.split("\n").filter(Boolean) ?? [];
}
