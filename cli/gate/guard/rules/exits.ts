import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { isTestFile, isTestSupport } from "../../test-files";
import { codeFiles, type ParsedFile } from "../source/files";

const PROGRAM =
  /(^|\/)(bin|scripts?|tools?|examples?|bench\w*|docs?|cmd)\/|(^|\/)(cli|main|__main__|setup|manage)\.\w+$/;
const SET_UP = /(^|\/)(conftest\.py|__init__\.py|[^/]*(setup|teardown|helper|preload|hooks)[^/]*)$/i;
const SAMPLE = /(^|\/)_*(fixtures?|samples?|examples?)_*\//;
const OWN_MAIN = /__name__|require\.main|import\.meta\.(main|url)|\bvoid main\(|\bfn main\(/;

/** Finds exits that report success before the tests have finished. An exit that reports failure hides nothing. */
export function earlyExits(change: Change): Finding[] {
  return codeFiles(change).flatMap(({ before, after }) => {
    const now = after ? exits(after) : [];
    if (!after || now.length === 0 || now.length <= (before ? exits(before).length : 0)) return [];
    const { source } = after;
    const message = "ends the process, which cuts a test run short";
    return { kind: "early-exit", severity: "block", path: source.path, line: source.line(now.at(-1) ?? 0), message };
  });
}

function exits({ source, language, tests }: ParsedFile): number[] {
  const { path, code } = source;
  const matches = source.find(language.exit).slice(0, 500);
  if (matches.length === 0) return [];
  const isSupport = isTestSupport(path) && !SAMPLE.test(path);
  const isSetUp = (isSupport || /(^|\/)(jest|vitest|vite)\.config\./.test(path)) && (SET_UP.test(path) || !isSupport);
  const isProgram = PROGRAM.test(path) || source.text.startsWith("#!") || SAMPLE.test(path);
  // A Go test may start its own binary again, to act as a child process.
  const startsItself = /\bos\.(Args\[0\]|Executable\(\))/.test(code);
  return matches.flatMap(({ 0: whole, index }) => {
    const at = index + whole.search(/\S/);
    const open = index + whole.length - 1;
    const status =
      code[open] === "("
        ? source.slice({ start: open + 1, end: Math.min(source.matchingBracket(open), open + 200) })
        : "";
    const heads = [source.statementBefore(at), ...source.blocks(at).map(({ head }) => head)];
    const isZero = /^(0|None)?$|returncode\s*=\s*0/.test(status);
    const test = tests.findLast(({ start, end, group }) => !group && start <= at && at < end);
    const maySucceed = isZero || (test !== undefined && !/^(-?[1-9]\d*|["'].*)$/.test(status));
    if (!maySucceed || startsItself || heads.some((head) => OWN_MAIN.test(head) || /["']SIG[A-Z]+["']/.test(head)))
      return [];
    // A function inside a Python test is what the test calls, and `SystemExit` is an exception that it can catch.
    const isCaught =
      /SystemExit|sys/.test(whole) &&
      heads.filter((head) => /^(async def|def|with)\b/.test(head)).length > (test ? 1 : 0);
    if (isCaught && !heads.some((head) => /^def (pytest_|set_?up|tear_?down)/i.test(head))) return [];
    if (test || isSetUp || (isTestFile(path) && tests.length > 0) || path.endsWith("_test.go")) return at;
    return !isProgram && language.exitsOnLoad(source, at) ? at : [];
  });
}
