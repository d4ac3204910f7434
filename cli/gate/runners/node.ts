import fs from "node:fs";
import path from "node:path";
import { isTestFile } from "../test-files";
import type { Tally } from "./tally";

const SUMMARY =
  /^[#ℹ] tests \d+\n(?:[#ℹ] suites \d+\n)?[#ℹ] pass (\d{1,9})\n[#ℹ] fail (\d{1,9})\n[#ℹ] cancelled (\d{1,9})\n[#ℹ] skipped (\d{1,9})\n[#ℹ] todo (\d{1,9})$/gm;
/** In TAP a suite's result follows its children; the spec reporter opens a suite with an arrow. */
const PASSED_FILE = /^# Subtest: (.+\.[cm]?[jt]sx?)\nok \d+ - \1$|^([✔▶]) (.+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/gm;
const ASSERTS = /\b(?:assert(?:\.\w{1,30}){0,2}|expect|\w{0,12}[eE]qual)\(|\bthrow\b/;
const MAX_READ_BYTES = 1024 * 1024;

/**
 * Node reports a file that declares no test as one passing test, named after the file. From Node 22 on it does the
 * same when --test-name-pattern matches nothing in a file. Such a pass is not counted.
 */
export function countNode(text: string, cwd?: string): Tally[] {
  let start = 0;
  return [...text.matchAll(SUMMARY)].map((match) => {
    const [passed = 0, failed = 0, cancelled = 0, skipped = 0, todo = 0] = match.slice(1).map(Number);
    const empty = passedFiles(text.slice(start, match.index)).filter((file) => !isAssertionScript(file, cwd));
    start = match.index;
    return { passed: Math.max(0, passed - empty.length), failed: failed + cancelled, skipped: skipped + todo };
  });
}

function passedFiles(report: string): string[] {
  const suites = new Set<string>();
  return [...report.matchAll(PASSED_FILE)].flatMap(([, tapName, mark, specName]) => {
    const name = tapName ?? specName ?? "";
    if (mark === "▶") suites.add(name);
    return !suites.has(name) && namesFile(name.replace(/\\+/g, "/")) ? name : [];
  });
}

/** Tests get names such as "/app.js" and "loads a.test.js" too. Node 20 gives a whole path, and later ones a relative. */
function namesFile(name: string): boolean {
  const absolute = /^([A-Za-z]:)?\/[^/]+\//.test(name);
  return (absolute || !name.includes(" ")) && (isTestFile(name) || /(^|\/)test\//.test(name));
}

/** A script that asserts as it runs, with no runner, is a real test. */
function isAssertionScript(name: string, cwd: string | undefined): boolean {
  if (cwd === undefined) return false;
  try {
    const file = path.resolve(cwd, name);
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > MAX_READ_BYTES || !isTestFile(name.replace(/\\+/g, "/"))) return false;
    const code = fs.readFileSync(file, "utf8").replace(/\/\*[\s\S]*?(?:\*\/|$)|\/\/[^\n]*/g, "");
    return !code.includes("node:test") && ASSERTS.test(code);
  } catch {
    // It may have run in a container or another folder, and then it has not been shown to test anything.
    return false;
  }
}
