import { tryGit } from "../../system/git";
import type { Change } from "../change/change";
import { languageOf } from "../guard/languages/table";
import type { TestCase } from "../guard/source/files";
import { compareTests } from "../guard/test-cases";
import { isTestFile } from "../test-files";

/** Tells whether a change added or edited the test that a runner names. One that cannot be traced counts as such. */
export function ownTests(change: Change): (reported: string) => boolean {
  const { newTests, kept } = compareTests(change);
  const isSame = ([before, after]: [TestCase, TestCase]): boolean =>
    before.source.slice(before) === after.source.slice(after);
  const touched = new Set(
    [...newTests, ...kept.flatMap((pair) => (isSame(pair) ? [] : pair[1]))].map(({ name }) => name),
  );
  const untouched = new Set(kept.filter(isSame).map(([, after]) => after.name));
  const changed = new Set(change.files.map(({ path }) => path));
  if (touched.size === 0 && ![...changed].some(isTestFile)) return () => false;

  return (reported) => {
    const name = leafOf(reported);
    const file = fileOf(reported);
    if (file && ![...changed].some((path) => `/${path}`.endsWith(`/${file}`))) return false;
    // In a language that the guard does not parse, any test of a changed file may be the edited one.
    if (touched.has(name) || (file && !languageOf(file))) return true;
    return !untouched.has(name) && !filesHolding(change, name).some((path) => !changed.has(path));
  };
}

/** The test file in a name, where the runner gives one. */
export function fileOf(reported: string): string | undefined {
  const file = /^(?:\[[^\]]+\] › )*([^\s:]+\.\w+)(?=$| > |:)/.exec(reported)?.[1];
  return file && isTestFile(file) ? file : undefined;
}

/** The test's own name, without its file, its suites or its parameters. */
export function leafOf(reported: string): string {
  const leaf = reported.split(/ [>›] |::/).at(-1) ?? reported;
  return /^(test\w+)(?:\[| \(|\/)/i.exec(leaf)?.[1] ?? leaf;
}

function filesHolding({ repository, tree }: Change, name: string): string[] {
  const found = tryGit(repository.top, ["grep", "-lzIF", "-e", name, tree]) ?? "";
  return found.split("\0").flatMap((entry) => {
    const path = entry.slice(tree.length + 1);
    return isTestFile(path) ? path : [];
  });
}
