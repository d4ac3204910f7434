import fs from "node:fs";
import path from "node:path";
import { isTestFile } from "../test-files";
import { STACK_SUMMARIES } from "./stack-counts";
import { outputStreams } from "./streams";
import { fromTotal, fromWords, NONE, sum, type Tally } from "./tally";

export { countJUnitReports } from "./junit";
export { missingTool } from "./missing-tool";

export interface TestCounts extends Tally {
  /** Several are joined by commas. */
  runner: string;
}

/**
 * Adds up every runner's summary in a command's output; `undefined` where there is none.
 * Given the folder that the command ran in, it can tell node:test's empty files from plain scripts of assertions.
 */
export function countTests(output: string, cwd?: string): TestCounts | undefined {
  const streams = outputStreams(output);
  const found = RUNNERS.map(({ name, read }) => ({
    name,
    tallies: streams.flatMap((text) => read(text, cwd)),
  })).filter(({ tallies }) => tallies.length > 0);
  if (found.length === 0) return undefined;
  return { runner: found.map(({ name }) => name).join(", "), ...sum(found.flatMap(({ tallies }) => tallies)) };
}

type Reader = (text: string, cwd?: string) => Tally[];

/** Each reads text that `outputStreams` has cleaned, and gives a tally for each summary in it. */
const RUNNERS: readonly { name: string; read: Reader }[] = [
  { name: "node:test", read: countNode },
  { name: "vitest", read: summaries(/^Tests {2,}(?:no tests|\d+ [a-z].* \(\d+\))$|^No test files found, exiting/gm) },
  { name: "jest", read: summaries(/^Tests: +(?:\d+ [a-z]+, )*\d+ total$|^No tests found, exiting/gm) },
  {
    name: "mocha",
    read: summaries(/^\d+ passing \(\d+\w+\)(?:\n\d+ (?:pending|failing)$){0,2}|^Error: No test files found\b/gm),
  },
  {
    name: "playwright",
    read: onlyWith(
      /^Running \d+ tests? using \d+ workers?|^Error: No tests found\.?$/m,
      summaries(
        /^\d+ (?:passed \([\d.]+\w+\)|failed|flaky|skipped|interrupted|did not run)$|^Error: No tests found\.?$/gm,
      ),
    ),
  },
  {
    name: "bun",
    read: summaries(
      /^\d+ pass$(?:\n\d+ (?:skip|todo|filtered out)$){0,3}\n\d+ fail$|^No tests found!$|^error: 0 test files matching/gm,
    ),
  },
  {
    name: "pytest",
    read: summaries(
      /^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/gm,
    ),
  },
  {
    name: "unittest",
    // The verdict goes to stderr unbuffered, but a test's last print can still land between the two lines.
    read: summaries(
      /^Ran (\d{1,9}) tests? in [\d.]+s\n(?:.*\n){0,3}?(?:OK|FAILED|NO TESTS RAN)( \(.*\))?$/gm,
      unittest,
    ),
  },
  { name: "go test", read: countGo },
  { name: "cargo test", read: summaries(/^test result: (?:ok|FAILED)\. \d+ passed; .*/gm) },
  {
    name: "surefire",
    // The line for each class goes on to give its time, and is left out.
    read: summaries(
      /^(?:\[[A-Z]+\] )?(?:Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})(?:, Flakes: \d+)?|No tests to run\.|Tests are skipped\.)$/gm,
      ([, total = 0, failures = 0, errors = 0, skipped = 0]) =>
        fromTotal(Number(total), Number(failures) + Number(errors), Number(skipped)),
    ),
  },
  ...STACK_SUMMARIES.map(({ name, summary, tally }) => ({ name, read: summaries(summary, ([text]) => tally(text)) })),
];

function summaries(pattern: RegExp, tally = (match: RegExpExecArray): Tally => fromWords(match[0])): Reader {
  return (text) => [...text.matchAll(pattern)].map(tally);
}

/** For a summary that other tools could print too. It counts only if the output also matches `sign`. */
function onlyWith(sign: RegExp, read: Reader): Reader {
  return (text) => (sign.test(text) ? read(text) : []);
}

function unittest([, total, details = ""]: RegExpExecArray): Tally {
  const figure = (name: string): number => Number(new RegExp(`(?:\\(|, )${name}=(\\d{1,9})`).exec(details)?.[1] ?? 0);
  return fromTotal(
    Number(total),
    figure("failures") + figure("errors") + figure("unexpected successes"),
    figure("skipped") + figure("expected failures"),
  );
}

const RESULT = /^--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok|FAIL|\?) *\t\S+(?:\t(?:[\d.]+s|\(cached\))|[\t ]\[(?:no test files|build failed|setup failed)\])/;
/** With -cover, a package that has no tests gets this line alone. */
const UNTESTED = /^\S+\t\tcoverage: 0\.0% of statements$/;
const KINDS: Record<string, keyof Tally> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

interface Result {
  kind: keyof Tally;
  name: string;
}

/** One tally for each package. Without -v, Go names no passing test, so a package that passes counts as one. */
function countGo(text: string): Tally[] {
  const tallies: Tally[] = [];
  let results: Result[] = [];
  for (const line of text.split("\n")) {
    const [, word = "", name = ""] = RESULT.exec(line) ?? [];
    const kind = KINDS[word];
    if (kind) results.push({ kind, name });
    const verdict = PACKAGE.exec(line)?.[1];
    if (!verdict && !UNTESTED.test(line)) continue;
    const tally = leaves(results);
    // A package that does not compile, or that panics, fails without a failed test.
    if (verdict === "FAIL") tallies.push({ ...tally, failed: Math.max(1, tally.failed) });
    else if (verdict === "ok" && results.length === 0 && !line.includes("[no tests to run]")) {
      tallies.push({ ...NONE, passed: 1 });
    } else tallies.push(tally);
    results = [];
  }
  return results.length > 0 ? [...tallies, leaves(results)] : tallies;
}

/** A test whose subtests were all skipped still says PASS, so only the innermost ones count. */
function leaves(results: readonly Result[]): Tally {
  const innermost = results.filter(({ name }, index) => !results[index + 1]?.name.startsWith(`${name}/`));
  return sum(innermost.map(({ kind }) => ({ ...NONE, [kind]: 1 })));
}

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
function countNode(text: string, cwd?: string): Tally[] {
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

/** A real test may be named "/app.js" or "loads a.test.js". A file's path is absolute in Node 20, relative later. */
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
