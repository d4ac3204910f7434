import type { FailedTest, FailureReader } from "./failed-test";

const MAX_DEPTH = 50;
const DURATION = / \([\d.]+m?s\)$/;
const PLACE = /^(?:location: ['"]|test at )(?:file:\/\/)?(.+):\d+:\d+['"]?$/;

/** The names of the open suites, by their indentation. */
class Suites {
  private open: { indent: number; title: string }[] = [];

  around(indent: number): string[] {
    this.open = this.open.filter((suite) => suite.indent < indent);
    return this.open.map(({ title }) => title);
  }

  enter(indent: number, title: string): void {
    if (this.around(indent).length < MAX_DEPTH) this.open.push({ indent, title });
  }

  isOpen(indent: number, title: string): boolean {
    return this.open.some((suite) => suite.indent === indent && suite.title === title);
  }
}

/** In TAP, a block of details follows each result. */
export const nodeTap: FailureReader = (lines) => {
  const [suites, failed]: [Suites, FailedTest[]] = [new Suites(), []];
  const passed = new Set<string>();
  let last: { test: FailedTest; indent: number } | undefined;
  for (const line of lines) {
    const [text, indent] = [line.trim(), line.search(/\S/)];
    if (last && indent > last.indent) {
      if (indent !== last.indent + 2) continue;
      last.test.file ??= PLACE.exec(text)?.[1];
      if (text === "failureType: 'subtestsFailed'") last.test.isParent = true;
      continue;
    }
    last = undefined;
    if (text.startsWith("# Subtest: ")) suites.enter(indent, text.slice("# Subtest: ".length));
    const title = /^(?:not )?ok \d+ - (?!.*(?<!\\)# (?:TODO|SKIP))(.+)$/.exec(text)?.[1];
    if (!title) continue;
    const shortNames = [...suites.around(indent), title];
    last = { test: { titles: shortNames.map((name) => name.replace(/\\([#\\])/g, "$1")), shortNames }, indent };
    if (text.startsWith("ok")) passed.add(last.test.titles.join("\n"));
    else failed.push(last.test);
  }
  return withUniqueNames(failed, passed);
};

/** The spec reporter prints a tree that has the suites, and then a list that has the files. */
export const nodeSpec: FailureReader = (lines) => {
  const [suites, failed]: [Suites, FailedTest[]] = [new Suites(), []];
  const withoutFile = new Map<string, FailedTest[]>();
  const passed = new Set<string>();
  let file: string | undefined;
  let inList = false;
  for (const line of lines) {
    const [text, indent] = [line.trim(), line.search(/\S/)];
    if (text === "✖ failing tests:") inList = true;
    else if (/^ℹ tests \d+$/.test(text) || (!file && /^[▶✔]/.test(line))) inList = false;
    else if (inList && line.startsWith("test at ")) file = PLACE.exec(text)?.[1];
    else if (text.startsWith("✖ ") && inList && file) {
      const test = withoutFile.get(text)?.shift();
      if (test) Object.assign(test, { file, isParent: false });
      file = undefined;
    } else if (text.startsWith("✖ ") && !/ # (?:TODO|SKIP)$|ms\) # /.test(text)) {
      const title = text.slice(2).replace(DURATION, "");
      // With no duration, it is a test that never started, or another tool's line.
      if (title === text.slice(2) && indent === 0) continue;
      if (inList && withoutFile.has(text)) continue;
      const isParent = suites.isOpen(indent, title);
      const titles = [...suites.around(indent), title];
      const test = { titles, shortNames: title === text.slice(2) ? titles.slice(0, -1) : titles, isParent };
      failed.push(test);
      withoutFile.set(text, [...(withoutFile.get(text) ?? []).slice(-MAX_DEPTH), test]);
    }
    if (text.startsWith("▶ ")) suites.enter(indent, text.slice(2));
    else if (text.startsWith("✔ "))
      passed.add([...suites.around(indent), text.slice(2).replace(DURATION, "")].join("\n"));
  }
  return withUniqueNames(failed, passed);
};

/** Node names a file that fails to load after itself, and lets two tests of one suite share a name. */
function withUniqueNames(failed: readonly FailedTest[], passed: ReadonlySet<string>): FailedTest[] {
  const seen = new Map<string, number>();
  return failed.map((each) => {
    const test = { ...each, alsoPassed: passed.has(each.titles.join("\n")) };
    if (test.titles.length === 1 && test.titles[0] === test.file) return { ...test, titles: [] };
    const key = JSON.stringify([test.file, test.titles]);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return count === 1 ? test : { ...test, titles: [...test.titles.slice(0, -1), `${test.titles.at(-1)} (${count})`] };
  });
}
