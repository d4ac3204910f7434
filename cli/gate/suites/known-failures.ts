import { tryGit } from "../../system/git";
import { isCode } from "../code-files";
import { type FailedTest, nameOf } from "../runners/failed-test";

export interface Matched {
  /** Full names of the failures that the list names beyond doubt. */
  certain: string[];
  /** An entry fits, but it has no file or package, and may mean another test. */
  doubtful: FailedTest[];
  /** It is listed, but the runner's output does not tell it from a test in another file. */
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
    if (listed.has(name)) matched[hasUniqueFile(test, cwd) ? "certain" : "nameless"].push(name);
    else if (fits && hasNoNamesake(test, cwd)) matched.certain.push(name);
    else if (fits && hasUniqueFile(test, cwd)) matched.doubtful.push(test);
    else if (fits) matched.nameless.push(name);
  }
  return matched;
}

/** Whether its full name fits only one file. */
function hasUniqueFile({ scope, file, titles }: FailedTest, cwd: string): boolean {
  if ((scope && file) || titles.length === 0) return true;
  const words = titles.flatMap((title) => ["-e", title]);
  const filesWithName = grep(cwd, ["-l", "--all-match", ...words], file ? `*${file}` : ".").filter(isCode);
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
  const counts = grep(cwd, ["-c", "-e", own], ".").filter((line) => isCode(line.replace(/:\d+$/, "")));
  return counts.length === 1 && counts.every((line) => line.endsWith(":1"));
}

function grep(cwd: string, words: readonly string[], where: string): string[] {
  const args = ["-c", "core.quotePath=false", "grep", "--untracked", "-IFw", ...words, "--", where];
  return tryGit(cwd, args)?.split("\n").filter(Boolean) ?? [];
}
