import { plain } from "../../system/text";
import { withoutPrefix } from "./streams";

const MAX_LINE = 500;
const MAX_NAMES = 2000;

/** How each runner names a test that failed. */
const FAILED: readonly RegExp[] = [
  /^\s*not ok \d+ - (?!.*# (?:TODO|SKIP))(.+)$/, // node:test, TAP
  /^\s*✖ (.+) \([\d.]+m?s\)$/, // node:test, spec
  /^\s*FAIL +(?:\|[^|]+\| +)?(\S+ > .+|\S+(?= \[))/, // vitest
  /^\s*● (?!Console$)(.+)$/, // jest
  /^\s{2,}\d+\) (.+?)(?: ─*)?$/, // mocha, Playwright
  /^(?:FAILED|ERROR) ([^\s(]\S*\.py(?:::.+?)?)(?: - .*)?$/, // pytest
  /^(?:FAIL|ERROR): (\S+ \(.+\))/, // unittest
  /^\s*--- FAIL: (\S+)/, // go test
  /^test (\S+) \.\.\. FAILED$/, // cargo test
];

/** The tests that a run names as failed, without the folder that it ran in. Empty for an unknown runner. */
export function failedTests(output: string, cwd: string): string[] {
  const names = new Set<string>();
  for (const line of plain(output).replaceAll(`${cwd}/`, "").split("\n")) {
    if (line.length > MAX_LINE || names.size === MAX_NAMES) continue;
    const own = withoutPrefix(line);
    const name = FAILED.map((pattern) => pattern.exec(own)?.[1]).find(Boolean);
    if (name) names.add(name.trim());
  }
  return [...names];
}
