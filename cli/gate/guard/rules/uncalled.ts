import path from "node:path";
import { tryGit } from "../../../system/git";
import { groupBy } from "../../../system/objects";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { isTestFile, isTestSupport } from "../../test-files";
import type { FunctionDefinition } from "../languages/language";
import { codeFiles, type ParsedFile } from "../source/files";
import { DOCUMENT, isInTest, productFiles } from "./product-code";

interface NewFunction extends FunctionDefinition {
  file: ParsedFile;
}

/** The names go on one command line. */
const MAX_SEARCHED = 200;

/**
 * Finds new functions that nothing outside the tests names, and that their package does not export. It searches for the
 * name, so a namesake elsewhere hides a function, and a call by a computed name is not seen.
 */
export function uncalled(change: Change): Finding[] {
  const old = new Set(productFiles(change, "before").flatMap(({ functions }) => functions.map(({ name }) => name)));
  const added = productFiles(change, "after").flatMap((file) =>
    file.functions.flatMap((each) => (old.has(each.name) || isInTest(file, each.at) ? [] : { ...each, file })),
  );
  if (added.length === 0) return [];

  // Most new functions are called from the change itself, and need no search.
  const parsed = codeFiles(change).flatMap(({ after }) => (after && mayCall(after.source.path) ? after : []));
  const unnamed = withoutNamed(added, parsed).slice(0, MAX_SEARCHED);
  const exporters = new Set(unnamed.flatMap(({ exported, file }) => (exported ? file : [])));
  const entries = new Set([...exporters].filter((file) => file.language.isEntryPoint?.(file.source.path, change)));
  const suspects = unnamed.filter(({ exported, file }) => !exported || !entries.has(file));
  if (suspects.length === 0) return [];

  const words = suspects.flatMap(({ name, exported, file }) => (exported ? [name, moduleName(file)] : name));
  const lines = linesWith(change, [...new Set(words)]);
  const alreadyRead = new Set(parsed.map(({ source }) => source.path));
  const named = new Set(lines.flatMap(({ file, text }) => (alreadyRead.has(file) ? [] : text.split(/[^\w$]+/))));
  const isReexported = (file: ParsedFile): boolean =>
    lines.some(({ text }) => file.language.reexport?.test(text) && text.split(/[^\w$-]+/).includes(moduleName(file)));
  return suspects
    .filter(({ name, exported, file }) => !named.has(name) && !(exported && isReexported(file)))
    .map(({ name, at, file: { source } }) => ({
      kind: "uncalled",
      severity: "notice",
      path: source.path,
      line: source.line(at),
      message: `adds the function ${name}, which nothing outside the tests names`,
    }));
}

function mayCall(file: string): boolean {
  return !isTestFile(file) && !isTestSupport(file) && !DOCUMENT.test(file);
}

function withoutNamed(functions: readonly NewFunction[], files: readonly ParsedFile[]): NewFunction[] {
  const unnamed = groupBy(functions, ({ name }) => name);
  for (const file of files) {
    for (const { index: at, 0: word } of file.source.find(/[\w$]+/, "uncommented")) {
      const isOwn = (each: NewFunction): boolean =>
        each.file === file && each.spans.some(({ start, end }) => start <= at && at < end);
      if (unnamed.get(word)?.some(isOwn) === false && !isInTest(file, at)) unnamed.delete(word);
    }
  }
  return functions.filter(({ name }) => unnamed.has(name));
}

function moduleName({ source }: ParsedFile): string {
  return path.posix.basename(source.path).replace(/\..*/, "");
}

/** The lines that hold any of some words, in the files that could call a function. */
function linesWith(change: Change, words: readonly string[]): { file: string; text: string }[] {
  const flags = ["-zIFw", "--no-textconv", "--no-color", "--no-line-number", "--no-column"];
  const patterns = words.filter(Boolean).flatMap((word) => ["-e", word]);
  const output = tryGit(change.repository.top, ["grep", ...flags, ...patterns, change.tree, "--"]) ?? "";
  // This leaves out foreman's own files, where the feature's criteria may name the function.
  const files = new Set(change.entries("tree").map((entry) => entry.path));
  return output.split("\n").flatMap((line) => {
    const [file = "", text = ""] = line.slice(change.tree.length + 1).split("\0");
    return files.has(file) && mayCall(file) ? { file, text } : [];
  });
}
