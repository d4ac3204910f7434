import path from "node:path";
import { tryGit } from "../../system/git";
import type { Change, ChangedFile } from "../change/change";
import { isCode } from "../code-files";
import { treeFiles } from "../suites/tree-files";
import { isTestFile, isTestSupport } from "../test-files";

const MAX_HOPS = 3;
const MAX_MODULES = 50;
const IMPORTS = /^\s*(from|import)\b[^({\n]*(\([^)]*\)|\{[^}]*\})?|^.*\brequire\(/gm;
/** Captures the name whose member a line sets, or whose contents it changes. */
const CHANGES_MEMBER =
  /^\s*([\w$]+)(?:\.[\w$]+|\[[^\]]*\])*(?:[.[][\w$"'\]]+\s*[|+-]?=(?![=>])|\.(?:update|clear|pop|append|push)\()/;
const GLOBAL_NAME = /^(global|globalThis|process|Object|Array|Date|Math|JSON)$/;
/** Other signs that a line changes something that outlives its test. */
const PATCHES = [
  /(?<!monkeypatch\.)\b(setattr|delattr)\(|\b(exec|eval|reload|globals|vars)\(|^\s*(global|del) /,
  /\bsys\.(modules|path|meta_path)|\b(builtins|__dict__|pytest_plugins)\b|\bpatch\b.*\.(start|__enter__)\(/,
  /\b(Object\.(assign|defineProperty)|require\.cache)\b/,
  // A call that runs when the file is loaded.
  /^(?!(describe|context|suite|it|test|specify)\b)[\w$.]+\(/,
];

/** The base's test files that an edit of these concerns: themselves, a snapshot's test, and whatever imports them. */
export function testsConcerned(change: Change, edited: readonly string[]): string[] {
  const files = edited.map((file) => file.replace(/(^|\/)__snapshots__\/(.*)\.snap$/, "$1$2"));
  if (!files.every(isTestFile)) return files;
  const onImportLine = ["(", "-e", "import", "-e", "require", "-e", "from", ")", "--and"];
  const importers = filesNaming(change, files, onImportLine).filter((file) => isTestFile(file) || isTestSupport(file));
  return [...new Set([...files, ...importers])];
}

/**
 * Where test files share one process, a new or edited one can patch the code that the others test, and so hide that the
 * change broke it. Returns the base's tests to run without such files: those nearest to the changed code, or `"all"`
 * if a new line looks like a patch. A patch of another shape, which hides only a distant failure, is left to the reviewer.
 */
export function testsAtRisk(change: Change, neighbours: readonly ChangedFile[]): string[] | "all" {
  const { tests } = treeFiles(change, "base");
  const [inGo, others] = [true, false].map((isGo) => neighbours.filter(({ path }) => path.endsWith(".go") === isGo));
  // Go gives each package a process.
  const packages = new Set(inGo?.map((file) => path.posix.dirname(file.path)));
  const found = tests.filter((file) => packages.has(path.posix.dirname(file)));
  if (!others?.length) return found;
  if (others.some((file) => looksLikePatch(change, file))) return "all";

  const modules = change.files
    .flatMap(({ before }) => before?.path ?? [])
    .filter((file) => !isTestFile(file) && !/\.(md|rst)$/.test(file));
  if (modules.length > MAX_MODULES) return "all";
  return [...found, ...modules.flatMap((file) => nearestTests(change, file))];
}

function looksLikePatch(change: Change, file: ChangedFile): boolean {
  const imported = new Set(
    change
      .text(file.after)
      ?.match(IMPORTS)
      ?.join(" ")
      .match(/[\w$]+/g),
  );
  return change.addedLines(file).some(({ text }) => {
    const name = CHANGES_MEMBER.exec(text)?.[1] ?? "";
    return imported.has(name) || GLOBAL_NAME.test(name) || PATCHES.some((sign) => sign.test(text));
  });
}

/** The tests that name a module or, if there are none, those that name the modules that use it. */
function nearestTests(change: Change, module: string): string[] {
  let modules = [module];
  for (let hop = 0; hop < MAX_HOPS && modules.length > 0; hop++) {
    modules = filesNaming(change, modules);
    if (modules.some(isTestFile)) break;
  }
  return modules.filter(isTestFile);
}

/** The base's code that holds the name by which one of these files is imported. */
function filesNaming({ repository, base }: Change, files: readonly string[], condition: string[] = []): string[] {
  const names = files.slice(0, 200).flatMap((file) => {
    const { dir, name } = path.posix.parse(file);
    return ["-e", (/^(index|__init__)$/.test(name) && path.posix.basename(dir)) || name];
  });
  if (names.length === 0) return [];
  const found = tryGit(repository.top, ["grep", "-lzIFw", ...condition, "(", ...names, ")", base]) ?? "";
  return found
    .split("\0")
    .map((entry) => entry.slice(base.length + 1))
    .filter(isCode);
}
