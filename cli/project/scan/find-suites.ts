import path from "node:path";
import type { DetectedPackage } from "./ecosystem";
import { AUXILIARY, type Folder, THIRD_PARTY } from "./folder";
import { readPackage } from "./package-json";
import { SUITES } from "./suites";

const MAX_DEPTH = 3;
const MAX_FILES_READ = 200;

/** The rows of `SUITES` that have tests to run in this project. No test file is given to two of them. */
export function findSuites(root: Folder): DetectedPackage[] {
  const files = root.allFiles.filter((file) => !THIRD_PARTY.test(file));
  const depth = (file: string): number => file.split("/").length - 1;
  const nearTop = files.filter((file) => depth(file) <= MAX_DEPTH).sort((a, b) => depth(a) - depth(b));
  const taken = new Set<string>();
  return SUITES.flatMap((suite) =>
    nearTop.flatMap((file): DetectedPackage[] => {
      const manifest = path.posix.basename(file);
      if (!suite.manifest.test(manifest)) return [];
      const prefix = file.slice(0, -manifest.length);
      // A manifest among the tests is a fixture, unless it is itself what the runner takes.
      const isFixture = /(^|\/)(tests?|spec)\/./i.test(prefix) && !suite.tests.test(manifest);
      if (isFixture || AUXILIARY.test(prefix.toLowerCase())) return [];
      const folder = root.below(prefix);
      const tests = files
        .filter((each) => each.startsWith(prefix) && !taken.has(each))
        .map((each) => each.slice(prefix.length))
        .filter((each) => suite.tests.test(each));
      const runs = (test: string): boolean => suite.when?.(folder, test, manifest) ?? true;
      const own = tests.slice(0, MAX_FILES_READ).filter(runs);
      if (own.length === 0) return [];
      for (const test of [...own, ...tests.slice(MAX_FILES_READ)]) taken.add(prefix + test);
      folder.find(manifest);
      const isInScript = suite.tools.test(readPackage(folder)?.scripts.test ?? "");
      return [
        {
          language: suite.language,
          testFramework: suite.framework,
          checks: isInScript ? {} : { test: suite.command(folder, manifest) },
          bootstrap: suite.bootstrap?.(folder),
          tools: suite.tools,
          folder,
        },
      ];
    }),
  );
}
