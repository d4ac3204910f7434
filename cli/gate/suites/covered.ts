import path from "node:path";
import type { CheckResult } from "../../tasks/receipt";
import type { Change } from "../change/change";
import { type Step, stepsOf } from "../guard/commands/steps";
import { below, type TestRun, testRunOf } from "./test-run";
import { treeFiles } from "./tree-files";

/** Options that change nothing about which tests pass. */
const HARMLESS = /^(-[qvsx]+|--(quiet|verbose|silent|run|ci|no-header|tb=.*|(test-)?reporters?=.*)|-R=.*|-count=1)$/;
const MEASURES = /^--(cov|experimental-test-coverage|test-coverage)|^-cover/;
const PLAIN_LAUNCHER = /^(npx|exec|npm|pnpm|yarn|-m|python[\d.]*)$/;

/** Whether a command does nothing but run tests that this green run of a whole suite has passed. False in any doubt. */
export function isCoveredBy(suite: CheckResult, command: string, change: Change, prefix: string): boolean {
  if (!suite.tests?.passed || suite.affected || suite.flaky || suite.knownFailures) return false;
  const { tests, read } = treeFiles(change, "tree");
  const done = stepsOf(suite.command, prefix || ".", read).filter(({ written }) => written);
  const steps = stepsOf(command, prefix || ".", read);
  const changed = new Set(change.files.flatMap(({ before, path }) => [before?.path, path]));

  const covers = (whole: Step, part: Step): boolean => {
    if (!part.written || path.posix.relative(`/${whole.folder}`, `/${part.folder}`)) return false;
    if (launchersOf(whole) !== launchersOf(part) || (part.written.withCoverage && !isSame(whole, part))) return false;
    if (isSame(whole, part)) return true;
    const [all, some] = [whole, part].map((step) => testRunOf(step, tests, read));
    if (!all || all.runner !== some?.runner || all.namesTests || some.hasOtherPaths) return false;
    const isByName = ({ text }: { text: string }): boolean => all.runner.byName.test(text);
    const measures = ({ text }: { text: string }): boolean => MEASURES.test(text);
    if (optionsOf(all, measures) !== optionsOf(some, isByName)) return false;

    const select = (files: Iterable<string | undefined>): string[] =>
      [...files].flatMap((file) => (file && below(part.folder, file)) || []).filter(some.selects);
    const files = select(tests);
    // A command that selects no test is red, and an edit may have renamed or skipped the only one.
    const mayFindNone = some.namesTests || some.options.some(isByName) || suite.tests?.skipped !== 0;
    if (files.length === 0 || (mayFindNone && select(changed).length > 0)) return false;
    return files.every((file) => all.selects(file) && !mayBeHidden(all, file));
  };
  return steps.length > 0 && steps.every((part) => done.some((whole) => covers(whole, part)));
}

function isSame(one: Step, other: Step): boolean {
  const [a, b] = [one, other].map(({ written }) => JSON.stringify([written?.words, written?.withCoverage]));
  return a === b;
}

function launchersOf({ written }: Step): string | undefined {
  return written?.launchers.filter((word) => !PLAIN_LAUNCHER.test(word)).join(" ");
}

function optionsOf({ options, runner }: TestRun, isLeftOut: (option: { text: string }) => boolean): string {
  const kept = options.filter(
    (each) => !isLeftOut(each) && !HARMLESS.test(each.text) && each.text !== runner.recursive,
  );
  return JSON.stringify(kept.map(({ text }) => text).sort());
}

function mayBeHidden({ runner, settingsIn }: TestRun, file: string): boolean {
  const names = file.split("/");
  return names.some((_, depth) => runner.hiding?.test(settingsIn(names.slice(0, depth).join("/"))));
}
