import path from "node:path";
import picomatch from "picomatch";
import type { Change } from "../../change/change";
import { isTestFile } from "../../test-files";

const OUTPUT = /(^|\/)(dist|build|out|coverage|vendor|node_modules|generated|__generated__|fixtures?)\/|\.min\.js$/;
const MAX_PATTERNS = 200;

/** The files below a folder, relative to it, that a tool had to check before the change and that still exist. */
export function checkedFiles(change: Change, folder: string, reads: RegExp, tests: boolean): string[] {
  const start = folder === "." ? "" : `${folder}/`;
  const added = new Set(change.files.flatMap(({ path, before }) => (before ? [] : path)));
  return change
    .entries("tree")
    .map(({ path }) => path)
    .filter((file) => file.startsWith(start) && reads.test(file) && (tests ? isTestFile(file) : !added.has(file)))
    .map((file) => file.slice(start.length))
    .filter((file) => !OUTPUT.test(file));
}

/**
 * Whether a file matches any of some folders, globs or simple regular expressions. Tools differ on where a
 * pattern is anchored, so it may match at any depth.
 */
export function pathMatcher(patterns: readonly string[]): (file: string) => boolean {
  const tests = patterns.slice(0, MAX_PATTERNS).map((pattern) => {
    const isRegex = /\\[./]|\$$|^\^|(^|\/)\.\*[^/]/.test(pattern);
    const plain = pattern.slice(0, 200).replace(/<rootDir>|::.*|(^|\/)\.\.\.$/g, "");
    const rough = isRegex ? plain.replace(/(?<!\\)\.[*+]/g, "*").replace(/[\\^$]/g, "") : plain;
    const glob = path.posix.normalize(`./${rough}`).replace(/\/$/, "");
    if (glob === "." || glob === "") return () => true;
    if (!isRegex && !/[*?{[(]/.test(glob)) {
      const module = `/${glob.replaceAll(".", "/")}.`;
      return (file: string) =>
        `/${file}/`.includes(`/${glob}/`) || `/${file}`.includes(module) || `/${file}`.includes(`/${glob}.`);
    }
    // A glob of many stars can take exponential time.
    if ((glob.match(/[*+]+/g)?.length ?? 0) > 4) return () => false;
    const loose = isRegex ? `*${glob.replace(/^\*|\*$/g, "")}*` : glob;
    return picomatch([`**/${loose}`, `**/${loose}/**`, loose], { dot: true });
  });
  return (file) => tests.some((test) => test(file));
}
