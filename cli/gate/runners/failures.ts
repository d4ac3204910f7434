import { groupBy } from "../../system/objects";
import { isWindowsPath, withoutFolder } from "../../system/paths";
import { clip, plain } from "../../system/text";
import { isTestFile } from "../test-files";
import { type FailedTest, type FailureReader, nameOf } from "./failed-test";
import { nodeSpec, nodeTap } from "./node-failures";
import { prefixOf, withoutPrefix } from "./streams";

const MAX_LINE = 500;
const MAX_NAMES = 2000;
const MAX_MOCHA_DEPTH = 20;
const MOCHA_FILE = [/^\s+at (?:[^(]* \()?(?:file:\/\/)?([^()]+):\d+:\d+\)?$/, /^\s+Error: Timeout of .* \(([^()]+)\)$/];

/** For a runner that reports each failure in one line. */
function eachLine(pattern: RegExp, read: (...groups: string[]) => FailedTest): FailureReader {
  return (lines) =>
    lines.flatMap((line) => {
      const match = pattern.exec(line);
      return match ? read(...match.slice(1)) : [];
    });
}

const vitest = eachLine(/^\s*FAIL +(?:\|([^|]+)\| +)?(\S+ > .+|\S+(?= \[))/, (scope, id) => {
  const [file, ...titles] = id.split(" > ");
  return { scope, file, titles, shortNames: [id] };
});

const playwright = eachLine(/^\s{2,}\d+\) ((?:\[[^\]]+\] › )?\S+:\d+:\d+ › .+?)(?: ─*)?$/, (id) => ({
  id,
  file: /(\S+):\d+:\d+ › /.exec(id)?.[1],
  titles: id.split(" › ").slice(-1),
  shortNames: [id],
}));

/** The reason follows " - ", which a parameter may hold too. */
const pytest = eachLine(/^(?:FAILED|ERROR) ([^\s(]\S*\.py(?:::[^\s[]+(?:\[.*?\])?)?)(?: - .*)?$/, (id) => {
  const [file, ...titles] = id.replace(/\[.*/, "").split("::");
  return { id, file, titles, shortNames: id.split(" - ", 1) };
});

const unittest = eachLine(/^(?:FAIL|ERROR): ((\S+ \(.+\)).*)/, (id, short) => ({
  id,
  titles: [],
  shortNames: [short],
}));

const jest: FailureReader = (lines) => {
  let place: Pick<FailedTest, "scope" | "file"> = {};
  return lines.flatMap((line) => {
    const [, scope, file] = /^ ?FAIL +(?:(\S+) +)??(?:\.\/)?(\S+\.\w+)(?: \(.*\))?$/.exec(line) ?? [];
    if (file) place = { scope, file };
    const title = /^\s*● (?!Console$)(.+)$/.exec(line)?.[1];
    return title ? { ...place, titles: title.split(" › "), shortNames: [title] } : [];
  });
};

/** After the counts, each failure has one line for each suite. Only its stack trace names the file. */
const mocha: FailureReader = (lines) => {
  const failed: FailedTest[] = [];
  const inTree = new Set<string>();
  let [nextNumber, total] = [1, 0];
  let last: FailedTest | undefined;
  for (const [at, line] of lines.entries()) {
    const count = /^ {2}(\d+) failing$/.exec(line)?.[1];
    if (count) [nextNumber, total] = [1, Number(count)];
    if (/^ {2}\d+ passing \(/.test(line)) last = undefined;
    const frame = MOCHA_FILE.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    if (last && frame && isTestFile(frame)) last.file = frame;
    const [, indent, number, first] = /^( {2,})(\d+)\) (.+)$/.exec(line) ?? [];
    if (!first) continue;
    if (nextNumber > total) inTree.add(`${number} ${first}`);
    if (nextNumber > total || indent !== "  " || Number(number) !== nextNumber) continue;
    nextNumber++;
    const titles = [first];
    while (titles.length < MAX_MOCHA_DEPTH && lines[at + titles.length]?.search(/\S/) === 5 + 2 * titles.length)
      titles.push(lines[at + titles.length]?.trim() ?? "");
    const own = (titles.pop() ?? "").replace(/:$/, "");
    last = { titles: [...titles, own], shortNames: inTree.has(`${number} ${own}`) ? [first, own] : [first] };
    failed.push(last);
  }
  return failed;
};

/** A package's name follows its tests. One that does not build fails with no test to name. */
const go: FailureReader = (lines) => {
  const failed: FailedTest[] = [];
  let placed = 0;
  for (const line of lines) {
    const title = /^\s*--- FAIL: (\S+)/.exec(line)?.[1];
    if (title) failed.push({ titles: [title], shortNames: [title] });
    const scope = /^FAIL\t(\S+)/.exec(line)?.[1];
    if (!scope) continue;
    if (placed === failed.length) failed.push({ titles: ["the package"], shortNames: [] });
    for (const test of failed.slice(placed)) test.scope = scope;
    placed = failed.length;
  }
  return failed;
};

/** Every crate has a src/lib.rs, so unit tests are identified by the name of their binary. */
const cargo: FailureReader = (lines) => {
  let place: Pick<FailedTest, "scope" | "file"> = {};
  return lines.flatMap((line) => {
    const [, unit, file, program] = /^\s+Running (unittests )?(\S+) \(.*\/([^/]+)-\w+(?:\.exe)?\)$/.exec(line) ?? [];
    if (file) place = { scope: unit && program, file };
    if (/^\s+Doc-tests /.test(line)) place = {};
    const title = /^test (.+?)(?: - should panic)? \.\.\. FAILED$/.exec(line)?.[1];
    return title ? { ...place, titles: [title], shortNames: [title] } : [];
  });
};

/** RSpec ends with the command that would run each failure again. */
const rspec = eachLine(/^rspec '?\.\/(\S+?\.rb)(?::\d+|\[[\d:]+\])'? # (.+)$/, (file, title) => ({
  file,
  titles: [title],
  shortNames: [],
}));

/** The file is on the line after the name. */
const exunit: FailureReader = (lines) =>
  lines.flatMap((line, at) => {
    const [, title, module] = /^ *\d+\) (?:test |(?=doctest |property |feature ))(.+) \(([\w.]+)\)$/.exec(line) ?? [];
    const file = /^ +(\S+\.exs):\d+$/.exec(lines[at + 1] ?? "")?.[1];
    return title && module && file ? { file, titles: [module, title], shortNames: [] } : [];
  });

/** Deno lists its failures before the summary. A test that a library declares has that library's URL, and no file. */
const deno: FailureReader = (lines) => {
  let inList = false;
  return lines.flatMap((line): FailedTest | [] => {
    if (line === " FAILURES" || line.startsWith("FAILED | ")) inList = line === " FAILURES";
    if (!inList) return [];
    const broken = /^\.\/(.+) \(uncaught error\)$/.exec(line)?.[1];
    if (broken) return { file: broken, titles: [], shortNames: [] };
    const [, title, file] = /^(.+) => (?:\.\/(.+)|\S+):\d+:\d+$/.exec(line) ?? [];
    return title ? { file, titles: title.split(" ... "), shortNames: [] } : [];
  });
};

/** A file's name comes before its tests. A long run ends with the failures again, without their files. */
const bun: FailureReader = (lines) => {
  let file: string | undefined;
  return lines.flatMap((line) => {
    file = /^(?:::group::)?(.+[._](?:test|spec)\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file;
    if (/^(\d+ tests failed:| *\d+ pass)$/.test(line)) file = undefined;
    if (!file) return [];
    if (line === "# Unhandled error between tests") return { file, titles: [], shortNames: [] };
    const title = /^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/.exec(line)?.[1];
    return title ? { file, titles: title.split(" > "), shortNames: [] } : [];
  });
};

const READERS = [
  nodeTap,
  nodeSpec,
  vitest,
  jest,
  mocha,
  bun,
  playwright,
  pytest,
  unittest,
  go,
  cargo,
  rspec,
  exunit,
  deno,
];

/** The failures that a run reports, without the folder that it ran in. Empty for an unknown runner. */
export function readFailures(output: string, cwd: string): FailedTest[] {
  const all = withoutFolder(plain(output), cwd).split("\n");
  const readable = all.filter((line) => line.length <= MAX_LINE && withoutPrefix(line).trim());
  const failed = [...groupBy(readable, prefixOf)].flatMap(([prefix, prefixed]) => {
    const lines = prefixed.map((line) => withoutPrefix(line).trimEnd());
    const source = prefix.replace(/[ :](?:test|e2e|spec|check)[\w:.-]*$|[[\]]|[ :|]+$/g, "");
    return READERS.flatMap((read) => read(lines)).map((test) => ({
      ...test,
      ...(test.file && isWindowsPath(cwd) && { file: test.file.replace(/\\+/g, "/") }),
      scope: [source, test.scope].filter(Boolean).join(" ") || undefined,
    }));
  });
  return [...new Map(failed.map((test) => [nameOf(test), test])).values()].slice(0, MAX_NAMES);
}

/** The full names of the tests that failed. */
export function failedTests(output: string, cwd: string): string[] {
  return readFailures(output, cwd).flatMap((test) => (test.isParent ? [] : nameOf(test)));
}

const TAIL_LINES = 30;
const FAILURE_LINES = 14;
const RUNNERS_OWN_FRAME = /\bnode:(internal|async_hooks)|[/\\](node_modules|site-packages)[/\\].*:\d+/;
const TAP_NOISE = /^\s*(# Subtest: |(duration_ms|failureType|type): |(---|\.\.\.)$|# (suites|cancelled|duration_ms) )/;
const FAILURE = /^\s*(not ok \d|✖ |FAIL\b|FAILED\b|ERROR\b|--- FAIL|● .+|---- .+ stdout ----|_{3,} .+ _{3,}$)/;

/** The part of a red run that says why: its end and, where that is only passing tests, the first failure too. */
export function failureExcerpt(output: string): string {
  const lines = plain(output)
    .trimEnd()
    .split("\n")
    .map((line) => clip(line, 240))
    .filter((line) => !RUNNERS_OWN_FRAME.test(line) && !TAP_NOISE.test(line));
  const tailStart = Math.max(0, lines.length - TAIL_LINES);
  const first = lines.findIndex((line) => FAILURE.test(line));
  if (first < 0 || first >= tailStart) return lines.slice(tailStart).join("\n");
  const end = first + FAILURE_LINES;
  return (end >= tailStart ? lines.slice(first) : [...lines.slice(first, end), "…", ...lines.slice(tailStart)]).join(
    "\n",
  );
}
