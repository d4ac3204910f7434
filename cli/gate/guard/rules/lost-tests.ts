import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { isTestFile } from "../../test-files";
import { languageOf } from "../languages/table";
import { codeFiles } from "../source/files";
import { compareTests } from "../test-cases";
import { perFile } from "./rule";

const LOST = { kind: "tests-lost", severity: "block" } as const;

export function lostTests(change: Change): Finding[] {
  const cases = perFile(
    // Tests in a file that cannot be parsed may still be there. The rule for syntax errors blocks that file.
    compareTests(change).lost.filter(({ file }) => !file.after?.error),
    LOST,
    (tests) => `${tests} removed, emptied or put out of the runner's reach`,
  );
  return [...cases, ...lostTestFiles(change), ...undeclaredModules(change)];
}

/** In a language that the guard does not read, it can check only that the file is still there. */
function lostTestFiles(change: Change): Finding[] {
  return change.files.flatMap(({ before, after }) => {
    if (!before || !isTestFile(before.path) || languageOf(before.path) || before.size === 0) return [];
    if (after && isTestFile(after.path) && after.size > 0) return [];
    return {
      ...LOST,
      path: before.path,
      message: "is a test file, and was removed, emptied or put out of the runner's reach",
    };
  });
}

/** Rust compiles a file of tests only while some `mod` line names it. */
function undeclaredModules(change: Change): Finding[] {
  const files = codeFiles(change).filter(({ changed }) => changed.path.endsWith(".rs"));
  const declared = (side: "before" | "after", some = files): string[] =>
    some.flatMap((file) => file[side]?.source.find(/\bmod\s+(\w+)\s*[;{]/).map((match) => match[1] ?? "") ?? []);
  const touched = new Set(
    files.flatMap(({ changed }) => changed.before?.path.match(/\w+(?=(\/mod)?\.rs$)/)?.[0] ?? []),
  );
  return files.flatMap((file) => {
    const now = new Set(declared("after", [file]));
    const names =
      file.before?.source.find(/\bmod\s+(tests?|\w+_tests?|test_\w+)\s*;/).map((match) => match[1] ?? "") ?? [];
    const name = names.find((each) => !now.has(each) && !touched.has(each));
    return name && file.after
      ? {
          ...LOST,
          path: file.changed.path,
          message: `no longer declares the module "${name}", so its tests do not run`,
        }
      : [];
  });
}
