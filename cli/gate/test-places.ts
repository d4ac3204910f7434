import path from "node:path";
import { gitList } from "../system/git";
import { looksEndToEnd } from "./code-files";
import { isTestFile } from "./test-files";

export interface TestPlace {
  /** Such as `test/<name>.test.js`. */
  pattern: string;
  /** One of the project's own tests that follows it. */
  example?: string;
}

/** Where a project with no tests yet would put them, going by a file that it has. */
const DEFAULT_PLACES: readonly [manifest: RegExp, pattern: string][] = [
  [/^tsconfig\.json$/, "test/<name>.test.ts"],
  [/^package\.json$/, "test/<name>.test.js"],
  [/^(pyproject\.toml|setup\.py|requirements\.txt)$/, "tests/test_<name>.py"],
  [/^go\.mod$/, "<beside the code>/<name>_test.go"],
  [/^Cargo\.toml$/, "tests/<name>.rs"],
  [/^(pom\.xml|build\.gradle(\.kts)?)$/, "src/test/java/<package>/<Name>Test.java"],
  [/^\.rspec$/, "spec/<name>_spec.rb"],
  [/^Gemfile$/, "test/<name>_test.rb"],
  [/^composer\.json$/, "tests/<Name>Test.php"],
  [/^mix\.exs$/, "test/<name>_test.exs"],
  [/^pubspec\.yaml$/, "test/<name>_test.dart"],
  [/^Package\.swift$/, "Tests/<Target>Tests/<Name>Tests.swift"],
  [/^deno\.jsonc?$/, "<beside the code>/<name>_test.ts"],
];

/** Where new tests go, by the way that most of the project's tests are placed and named. */
export function whereTestsGo(root: string, module: string): TestPlace | undefined {
  const files = gitList(root, ["ls-files", "-z"]);
  const tests = files.filter((file) => isTestFile(file) && !looksEndToEnd(file));
  const byPattern = new Map<string, string[]>();
  for (const file of tests) {
    const pattern = patternOf(file);
    byPattern
      .set(pattern, byPattern.get(pattern) ?? [])
      .get(pattern)
      ?.push(file);
  }
  const [commonest] = [...byPattern].sort(([, a], [, b]) => b.length - a.length);
  if (commonest) {
    const [pattern, followers] = commonest;
    return { pattern, example: followers.find((file) => module !== "" && file.includes(module)) ?? followers[0] };
  }
  const custom = DEFAULT_PLACES.find(([manifest]) => files.some((file) => manifest.test(file)));
  return custom && { pattern: custom[1] };
}

function patternOf(file: string): string {
  const name = path.posix
    .basename(file)
    .replace(/^(test[_-]|Test(?=[A-Z]))?.+?((?:[._-](?:test|spec)|Tests?)?\.\w+)$/, "$1<name>$2");
  if (file.startsWith("__tests__/")) return `__tests__/${name}`;
  if (file.includes("__tests__/")) return `<beside the code>/__tests__/${name}`;
  const folder = /^(?:.*?\/)??(?:tests?|specs?)\/(?:java\/|kotlin\/)?/.exec(file)?.[0];
  return `${folder ?? "<beside the code>/"}${name}`;
}
