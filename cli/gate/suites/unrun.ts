import fs from "node:fs";
import path from "node:path";
import { AUXILIARY, NOT_OURS, THIRD_PARTY } from "../../project/scan/folder";
import { OTHER_TESTS, STACKS, type Stack } from "../../project/scan/stacks";
import { tryGit } from "../../system/git";
import type { UnrunTests } from "../../tasks/receipt";
import { looksEndToEnd } from "../code-files";
import { simpleCommands } from "../guard/commands/shell";
import { type Read, stepsOf } from "../guard/commands/steps";
import { IDLE, TOOLS } from "../guard/commands/tools";
import { isTestFile } from "../test-files";
import { type PackageStep, stepsInPackages } from "./packages";
import { isSetUp } from "./set-up";
import { usedByOthers } from "./used-by-others";

const MAX_FILES_READ = 2000;
const MAX_READ_BYTES = 2 * 1024 * 1024;
/** Steps that prepare a run or tidy up after it. */
const SET_UP_STEP =
  /^(false|test|\[+|for|cp|mv|ln|touch|chmod|grep|sed|awk|head|tail|find|source|\.|trap|wait|pwd|dirname|git|prettier|pip3?)( |$)|^\S+ (install|ci|sync|restore|deps\.get|pub get|build|assemble)( |$)|^cmake /;

/** A step of a check that may run tests. */
interface Runner {
  folder: string;
  /** The package whose script starts it. It finds no tests outside. */
  home?: string;
  /** Empty for a program that foreman does not know, which is taken to run them all. */
  stacks: Stack[];
  onlyEndToEnd: boolean;
}

/**
 * The tests among `files` that no check runs, with one example for each language. It goes by the programs that the
 * commands come down to, and runs nothing. `checks` are pairs of a name and a command. `readEarlier` is given where
 * `files` are those from before a change.
 */
export function unrunTests(
  root: string,
  files: readonly string[],
  checks: readonly [string, string][],
  readEarlier?: Read,
): UnrunTests[] {
  const onDisk = readerOf(root);
  const read = readEarlier ?? onDisk;
  const readAny: Read = (file) => readEarlier?.(file) ?? onDisk(file);
  const own = ownFiles(files);
  const main = own.filter((file) => !AUXILIARY.test(file.replace(/(^|\/)(src|tests?|spec)\/.*/, "")));
  const candidates = STACKS.map((stack) => ({ stack, tests: main.filter((file) => stack.files.test(file)) }));
  const runners = checks.flatMap(([name, command]) => {
    const steps = stepsInPackages(command, files, readAny);
    // The scripts on disk do not tell which packages were run before the change.
    return runnersOf(name, readEarlier ? [...steps, ...stepsOf(command, ".", onDisk)] : steps);
  });
  const unrun = new Map<string, string>();
  for (const { stack, tests } of candidates) {
    if (tests.length === 0 || (stack.byMake && checks.some(([, command]) => startsMake(command, files, readAny))))
      continue;
    const isUsedByOthers = usedByOthers(stack, own, readAny);
    const reaches = runners
      .filter(({ stacks }) => stacks.length === 0 || stacks.includes(stack))
      .map(({ folder, home = ".", stacks, onlyEndToEnd }) => {
        // A runner that starts in a folder with no tests, such as build/, finds them elsewhere.
        const inReach = stacks.length > 0 ? tests : candidates.flatMap((each) => each.tests);
        const start = inReach.some((file) => file.startsWith(`${folder}/`)) ? folder : home;
        const within = start === "." ? "" : `${start}/`;
        return (file: string) =>
          file.startsWith(within) && (!onlyEndToEnd || looksEndToEnd(file) || /\.(spec|cy)\./.test(file));
      });
    const twin = candidates.find(
      (other) => other.stack.language === stack.twin && runners.some(({ stacks }) => stacks.includes(other.stack)),
    );
    const ofTwin = twin?.tests.slice(0, MAX_FILES_READ).filter((file) => twin.stack.holds?.test(read(file) ?? ""));
    const runByTwin = new Set(ofTwin?.map((file) => path.posix.dirname(file)));
    const example = tests
      .filter((file) => !reaches.some((reach) => reach(file)) && !runByTwin.has(path.posix.dirname(file)))
      .slice(0, MAX_FILES_READ)
      .find((file) => (!stack.holds || stack.holds.test(read(file) ?? "")) && !isUsedByOthers(file));
    if (example && !unrun.has(stack.language)) unrun.set(stack.language, example);
  }
  if (unrun.size > 0) return [...unrun].map(([language, file]) => ({ language, path: file }));

  // Any command might run these, so they count only where there is none.
  const hasCommand = checks.some(
    ([name, command]) =>
      /^(test|e2e)$/.test(name) && simpleCommands(command).some(({ words }) => !isIdle(words.join(" "))),
  );
  if (hasCommand || runners.length > 0) return [];
  const other = own.find((file) => {
    const stack = STACKS.find(({ files }) => files.test(file));
    return OTHER_TESTS.test(file) || (stack ? (stack.holds?.test(read(file) ?? "") ?? true) : isTestFile(file));
  });
  return other ? [{ language: "other", path: other }] : [];
}

/** The same for the files on disk that git does not ignore. Outside git there are none. */
export function unrunTestsOnDisk(root: string, checks: Readonly<Record<string, string>>): UnrunTests[] {
  const files = tryGit(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?.split("\0") ?? [];
  return unrunTests(root, files, Object.entries(checks));
}

function runnersOf(check: string, steps: readonly PackageStep[]): Runner[] {
  const runners = steps.flatMap((step) => {
    const { words, folder, home } = step;
    const line = [path.posix.basename(words[0] ?? ""), ...words.slice(1)].join(" ");
    const stacks = STACKS.filter(({ runners }) => runners.test(line));
    const isSuite = check === "test" || check === "e2e";
    const isBuildTool = /^(cmake|gradlew?) /.test(line) && stacks.length > 0;
    if (isIdle(line) || (SET_UP_STEP.test(line) && !isBuildTool)) return [];
    if (TOOLS.some(({ command, job }) => job !== "test" && command.test(line))) return [];
    // A package manager or task runner whose script cannot be read counts only in a test or e2e check.
    if (!isSuite && (stacks.length === 0 || /^(npm|pnpm|yarn|bun|turbo|nx|lerna|rake)\b/.test(line))) return [];
    const onlyEndToEnd = check === "e2e" && (stacks.length === 0 || /playwright|cypress/.test(line));
    return { folder: folder.replace(/\/$/, ""), home, stacks, onlyEndToEnd, step };
  });
  // A script that starts a known runner is no set-up, whatever its name.
  const testing = new Set(runners.flatMap(({ stacks, step }) => (stacks.length > 0 ? step.callers : [])));
  const kept = runners.filter(({ stacks, step: { words, callers } }) => {
    const others = callers.filter((name) => !testing.has(name));
    return stacks.length > 0 || !isSetUp(words, others);
  });
  // Where a check has nothing else, a script such as `build.js` may well run the tests.
  return kept.length > 0 ? kept : runners.filter(({ step }) => !step.callers.some((name) => /^(pre|post)$/.test(name)));
}

function startsMake(command: string, files: readonly string[], read: Read): boolean {
  const withoutMakefiles: Read = (file) => (/makefile$/i.test(file) ? undefined : read(file));
  return stepsInPackages(command, files, withoutMakefiles).some(({ words }) => words[0] === "make");
}

/** A program given on the command line may do anything. */
function isIdle(line: string): boolean {
  return IDLE.test(line) && !/^(node|python)/.test(line);
}

/** Without installed code, samples, and projects that have a feature list of their own. */
function ownFiles(files: readonly string[]): string[] {
  const list = "/ai/feature_list.json";
  const others = files.filter((file) => file.endsWith(list)).map((file) => file.slice(0, 1 - list.length));
  const verdicts = new Map<string, boolean>();
  const isOwnFolder = (folder: string): boolean => {
    // A JVM package is often named com.example.
    const names = folder.replace(/(^|\/)src\/\w+\/(java|kotlin|scala|groovy)\/.*/, "").split("/");
    const isOwn =
      verdicts.get(folder) ??
      !(names.some((name) => NOT_OURS.test(name)) || others.some((other) => folder.startsWith(other)));
    verdicts.set(folder, isOwn);
    return isOwn;
  };
  return files.filter((file) => isOwnFolder(file.slice(0, file.lastIndexOf("/") + 1)) && !THIRD_PARTY.test(file));
}

export function readerOf(root: string): Read {
  return (file) => {
    try {
      const full = path.join(root, file);
      const stats = fs.statSync(full);
      return stats.isFile() && stats.size <= MAX_READ_BYTES ? fs.readFileSync(full, "utf8") : undefined;
    } catch {
      return undefined;
    }
  };
}

export const UNRUN_REMEDY =
  "Make the test command run them: `foreman config checks.test.command '<one> && <other>'`. `foreman scan` sets it for the languages that it knows. A user who wants them left out says so once, before a claim: `foreman config allowUnrunTests true`.";
