import path from "node:path";
import type { Folder } from "./folder";

const MAX_FILES_READ = 500;

export interface TestModule {
  file: string;
  /** It imports pytest, or has tests outside any TestCase, which unittest would pass over in silence. */
  needsPytest: boolean;
}

/** The modules that hold at least one test. */
export function pythonTests(folder: Folder): TestModule[] {
  return folder.files
    .filter((file) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(file))
    .slice(0, MAX_FILES_READ)
    .flatMap((file) => {
      const text = folder.text(file);
      if (!/^[ \t]*(async )?def test/m.test(text)) return [];
      // Beside a TestCase, a plain class is a mixin.
      const plainClass = /^class Test\w*(\((object)?\))?:/m.test(text) && !text.includes("TestCase");
      const needsPytest = plainClass || /^(import|from) pytest\b|^(async )?def test(?!_suite\b)/m.test(text);
      // pytest would not collect app/testing.py, so a function in it is no test.
      return needsPytest && !/(^|\/)test_[^/]*$|_test\.py$/.test(file) ? [] : { file, needsPytest };
    });
}

/** unittest enters only folders that are packages, so each other folder of tests needs a run of its own. */
export function discoveryArguments(folder: Folder, tests: readonly TestModule[]): string[][] {
  const runs = new Map<string, { starts: Set<string>; names: string[] }>();
  for (const { file } of tests) {
    let top = path.posix.dirname(file);
    let start = top;
    while (top !== "." && folder.has(`${top}/__init__.py`)) [start, top] = [top, path.posix.dirname(top)];
    const run = runs.get(top) ?? { starts: new Set(), names: [] };
    runs.set(top, run);
    run.starts.add(start);
    run.names.push(path.posix.basename(file));
  }
  return [...runs].map(([top, { starts, names }]) => {
    const [start = top] = starts.size === 1 ? starts : [];
    return [...(start === "." ? [] : ["-s", start]), ...(start === top ? [] : ["-t", top]), ...pattern(names)];
  });
}

function pattern(names: readonly string[]): string[] {
  if (names.every((name) => name.startsWith("test"))) return [];
  return ["-p", names.every((name) => name.endsWith("_test.py")) ? "*_test.py" : "*test*.py"];
}
