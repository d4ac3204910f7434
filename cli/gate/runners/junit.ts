import fs from "node:fs";
import path from "node:path";
import { unlessSystemError } from "../../system/errors";
import type { TestCounts } from "./counts";
import { NONE, sum, type Tally } from "./tally";

const MAX_FOLDERS = 5000;
const MAX_DEPTH = 8;
const MAX_TOTAL_BYTES = 256 * 1024 * 1024;
/** File times come from a clock that ticks more coarsely than Date.now(). */
const CLOCK_SLACK_MS = 20;

const REPORT_FOLDER = /(^|\/)(surefire-reports|failsafe-reports|test-results|test-reports|junit|reports)\//;
const REPORT_NAME = /junit|^TEST-|^(test[-_]?)?(results?|reports?)\.xml$/i;
const NO_REPORTS =
  /^(\..*|node_modules|vendor|venv|src|testdata|fixtures|classes|test-classes|generated.*|intermediates|tmp|deps|incremental)$/;
const OUTCOMES: Record<string, keyof Tally> = { failure: "failed", error: "failed", skipped: "skipped" };

/** Counts the tests in recent JUnit XML reports, for runners that print no figures. Unreadable files are skipped. */
export function countJUnitReports(root: string, sinceMs: number): TestCounts | undefined {
  let budget = MAX_TOTAL_BYTES;
  const tallies = candidates(root).flatMap((file) => {
    const stats = unlessSystemError(() => fs.statSync(file));
    if (!stats || stats.mtimeMs < sinceMs - CLOCK_SLACK_MS || stats.size > budget) return [];
    budget -= stats.size;
    return readReport(unlessSystemError(() => fs.readFileSync(file, "latin1")) ?? "") ?? [];
  });
  return tallies.length > 0 ? { runner: "junit", ...sum(tallies) } : undefined;
}

function candidates(root: string): string[] {
  const files: string[] = [];
  const queue = [{ inner: "", depth: 0 }];
  for (const { inner, depth } of queue) {
    for (const entry of unlessSystemError(() => fs.readdirSync(path.join(root, inner), { withFileTypes: true })) ??
      []) {
      const { name } = entry;
      if (entry.isFile() && name.endsWith(".xml") && (REPORT_FOLDER.test(inner) || REPORT_NAME.test(name))) {
        files.push(path.join(root, inner, name));
      }
      // Under TestNG, surefire writes the same results three times: only its TEST-* files at the top are read.
      const skip = NO_REPORTS.test(name) || inner.endsWith("surefire-reports/");
      if (entry.isDirectory() && !skip && depth < MAX_DEPTH && queue.length < MAX_FOLDERS) {
        queue.push({ inner: `${inner}${name}/`, depth: depth + 1 });
      }
    }
  }
  return files;
}

/** Counts the cases themselves: suites nest, and their totals would be added twice. */
function readReport(xml: string): Tally | undefined {
  const tally = { ...NONE };
  let isReport = false;
  let open = false;
  const tokens = /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)|<(\/?[a-z]+)(?=[\s/>])/g;
  for (const [, tag = ""] of xml.matchAll(tokens)) {
    if (tag === "testsuite" || tag === "testsuites") isReport = true;
    if (tag === "testcase") tally.passed++;
    if (tag === "testcase" || tag === "/testcase" || tag === "/testsuite") open = tag === "testcase";
    const outcome = Object.hasOwn(OUTCOMES, tag) ? OUTCOMES[tag] : undefined;
    if (!outcome || !open) continue;
    tally.passed--;
    tally[outcome]++;
    open = false;
  }
  return isReport ? tally : undefined;
}
