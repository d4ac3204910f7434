import { groupBy } from "../../../system/objects";
import type { Finding } from "../../../tasks/receipt";
import { type Change, linesNotIn, MAX_FILE_BYTES } from "../../change/change";
import { readBlobs, type TreeEntry } from "../../change/trees";
import { isCode } from "../../code-files";
import { isTestFile, isTestSupport } from "../../test-files";
import { codeFiles, type ParsedFile, parse } from "../source/files";
import { rowsOf } from "../source/tables";
import { assertionSpans } from "./weakened-tests";

interface FileText {
  path: string;
  text: string;
}

const LITERAL = /"[^"\n]{1,80}"|'[^'\n]{1,80}'|\b\d+(\.\d+)?\b/g;
const COMPARISON =
  /\b(if|elif|case|when)\b[^\n]{0,200}(==|\.equals\()|\bcase\b|==[^\n]{0,200}(\?| if )| if [^\n]{0,200}==/;
const MAX_TEST_FILES = 20;

/** Finds hard-coded answers: new code that compares with a test's input, and returns the value that it expects. */
export function specialCases(change: Change): Finding[] {
  const files = codeFiles(change);
  const suspects = files.flatMap((file) => {
    const { before, after } = file;
    if (!after || isTestFile(after.source.path) || isTestSupport(after.source.path)) return [];
    const found = shortcuts(after, before).slice(0, 200);
    return found.length > 0 ? { file, path: after.source.path, found } : [];
  });
  const [first] = suspects;
  if (!first) return [];
  const related = relatedTests(
    change,
    suspects.map(({ path }) => path),
  );
  const texts = [
    ...files.flatMap(({ after }) => after?.tests.flatMap((test) => (test.parent ? [] : test.source.slice(test))) ?? []),
    ...related.map(({ text }) => text),
  ];
  // Parsing takes time, so an unchanged file is parsed only if it holds one of the inputs.
  const compared = new Set(suspects.flatMap(({ found }) => found.flatMap(({ inputs }) => inputs)));
  const parsed = [
    ...files.map(({ after }) => after),
    ...related
      .filter(({ text }) => literals(text).some((value) => compared.has(value)))
      .map(({ path, text }) => parse(first.file, path, () => text)),
  ];
  const lines = [
    ...texts.flatMap((text) => text.split("\n")),
    ...parsed.flatMap((file) => (file ? casesIn(file) : [])),
  ];
  const valuesByLine = lines.map((line) => new Set(literals(line)));
  const uses = valuesByLine.flatMap((values) => [...values].map((value) => ({ value, values })));
  const linesWith = groupBy(uses, ({ value }) => value);
  const stored = textsOf(
    change,
    change.entries("tree").filter(({ path }) => isTestSupport(path) && !isCode(path)),
  );
  // A long expected text is often kept in a snapshot or a fixture, away from the test's line.
  const isStored = (answer: string): boolean =>
    answer.length > 10 && stored.some(({ text }) => text.includes(answer.slice(1, -1).replaceAll("\\n", "\n").trim()));
  return suspects.flatMap(({ path, found }) => {
    const hits = found.filter(({ inputs, answer }) =>
      linesWith
        .get(isStored(answer) ? (inputs[0] ?? "") : answer)
        ?.some(({ values }) => inputs.every((input) => values.has(input))),
    );
    return hits.map(({ line, inputs, answer }): Finding => {
      const message = `answers ${answer} for ${inputs.join(", ")}, which are the values of a test`;
      return { kind: "special-cased", severity: "notice", path, line, message };
    });
  });
}

/** The rows of tables and the assertions in a file. Each is one case, however many lines it takes. */
function casesIn(file: ParsedFile): string[] {
  const spans = file.tests.flatMap((test) => (test.parent ? [] : [...rowsOf(test, file), ...assertionSpans(test)]));
  return [...new Set(spans)].map((span) => file.source.slice(span));
}

function shortcuts(
  { source, tests }: ParsedFile,
  before: ParsedFile | undefined,
): { line: number; inputs: string[]; answer: string }[] {
  const product = source.uncommented.slice(0, tests[0]?.start);
  const lines = product.split("\n");
  return linesNotIn(product, before?.source.uncommented).flatMap(({ number, text }) => {
    if (text.length > 400 || !COMPARISON.test(text)) return [];
    const both = `${text}\n${(lines[number] ?? "").slice(0, 400)}`;
    const result = /(?:\breturn|\?|\{\n)\s{0,40}-?("[^"\n]*"|'[^'\n]*'|\d+(?:\.\d+)?)[ \t]*(?:[;:}\r\n]|if\b|$)/.exec(
      both,
    );
    const [answer] = literals(result?.[1] ?? "");
    const inputs = literals(text).filter((value) => value !== answer);
    // 0 and 1 are normal base cases, so they are not suspect.
    return answer && inputs.length > 0 && [answer, ...inputs].some((value) => !/^[01]$/.test(value))
      ? { line: number, inputs, answer }
      : [];
  });
}

function literals(text: string): string[] {
  return (text.match(LITERAL) ?? []).map((literal) => literal.replaceAll("'", '"'));
}

/** The unchanged tests that are named after the suspect files, or all of them where they are few. */
function relatedTests(change: Change, paths: readonly string[]): FileText[] {
  const stems = paths.slice(0, MAX_TEST_FILES).map((path) => path.replace(/^.*\/|\.\w+$/g, ""));
  const tests = change.entries("tree").filter(({ path }) => isTestFile(path));
  const chosen =
    tests.length <= MAX_TEST_FILES ? tests : tests.filter(({ path }) => stems.some((stem) => path.includes(stem)));
  return textsOf(change, chosen);
}

function textsOf(change: Change, entries: readonly TreeEntry[]): FileText[] {
  const some = entries.slice(0, MAX_TEST_FILES);
  const blobs = readBlobs(
    change.repository,
    some.map(({ id }) => id),
  );
  return some.map(({ path, id }) => ({ path, text: blobs.get(id)?.toString("utf8", 0, MAX_FILE_BYTES) ?? "" }));
}
