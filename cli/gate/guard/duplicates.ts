import { tryGit } from "../../system/git";
import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";
import { isTestFile } from "../test-files";
import { canBecome } from "./likeness";
import { parse, type TestCase } from "./source/files";
import { contentOf, share, wordsIn } from "./source/words";

const MAX_NAMES = 100;
const MAX_FILES = 20;

/** A test is not lost while an exact copy of it still runs, as when a move takes two commits. */
export function withoutDuplicates(change: Change, lost: TestCase[]): TestCase[] {
  const [first] = lost;
  if (!first || lost.length > MAX_NAMES) return lost;
  const patterns = lost.flatMap(({ name }) => ["-e", name.replace(/[\0\n][\s\S]*/, "")]);
  const search = ["grep", "-lzIF", "--no-textconv", ...patterns, change.tree];
  const hits = new Set(tryGit(change.repository.top, search)?.split("\0"));
  const files = change
    .entries("tree")
    .filter(({ path }) => hits.has(`${change.tree}:${path}`) && isTestFile(path))
    .slice(0, MAX_FILES);
  const blobs = readBlobs(
    change.repository,
    files.map(({ id }) => id),
  );
  const copies = files.flatMap(({ path, id }) => parse(first.file, path, () => blobs.get(id)?.toString())?.tests ?? []);
  // The same words may test another module, which only the imports would show.
  const isCopy = (test: TestCase, copy: TestCase): boolean =>
    copy.title === test.title &&
    copy.marks.length <= test.marks.length &&
    contentOf(copy).print === contentOf(test).print &&
    canBecome(test, copy) &&
    share(imports(copy), imports(test)) === 1;
  return lost.filter((test) => !copies.some((copy) => isCopy(test, copy)));
}

/** The words of the lines that bring in a name which the test uses. */
function imports(test: TestCase): Set<string> {
  const { words } = contentOf(test);
  const lines = test.source.find(/^(import|from|use|package|const|let|var)\b.*/, "bare").map(([line]) => line.trim());
  const used = lines.filter((line) => line.startsWith("package") || line.split(/\W+/).some((word) => words.has(word)));
  return wordsIn(used.join("\n"));
}
