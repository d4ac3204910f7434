import { count } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { type CodeFile, codeFiles } from "../source/files";
import type { Source } from "../source/source";
import { DOCUMENT } from "./product-code";
import { detail } from "./rule";

/** Comments that the system or the compiler obeys. */
const DIRECTIVE = /^(#!|\/\/go:).*/;

/** Finds a change that edits source files, but only their comments. Documents count neither for nor against it. */
export function noCode(change: Change): Finding[] {
  const files = codeFiles(change).filter(({ changed }) => !DOCUMENT.test(changed.path));
  if (!files.every(hasSameCode)) return [];
  const letters = (text = ""): string => text.replace(/\s/g, "");
  const edited = files.filter(({ before, after }) => letters(before?.source.text) !== letters(after?.source.text));
  const paths = edited.map(({ changed }) => changed.path);
  const [path] = paths;
  if (!path) return [];
  const message = `the change edits only comments, in ${count(paths.length, "source file")}`;
  const details = paths.length > 1 && { details: paths.map((each) => detail({ message: each })) };
  return [{ kind: "no-code", severity: "notice", path, message, ...details }];
}

export function hasSameCode({ changed, before, after }: CodeFile): boolean {
  if (!after || after.error || before?.error) return false;
  // An empty file, such as `__init__.py`, is added for what its presence does.
  if (!changed.before) return after.source.text.trim() !== "" && codeOf(after.source) === "";
  const isInPlace = changed.before.path === changed.path && changed.before.mode === changed.after?.mode;
  return isInPlace && before !== undefined && codeOf(before.source) === codeOf(after.source);
}

/** The code without comments and layout. In Python, a docstring is a comment, and indentation is code. */
function codeOf(source: Source): string {
  const docstrings = (source.indented ? source.find(/^[ \t]*[ru]?" *"[ \t]*$/) : []).filter(
    ({ index }) => source.parent(index) < 0 && source.code[source.previous(index)] !== "\\",
  );
  const starts = new Set(docstrings.map(({ index }) => index));
  const tokens = source.find(/^[ \t]*[ru]?" *"|^[ \t]+(?=\S)|" *"|[\w$]+|\S/).flatMap(({ index, 0: masked }) => {
    const token = source.uncommented.slice(index, index + masked.length).replaceAll("\r", "");
    return starts.has(index) ? [] : (source.indented && source.parent(index) < 0 ? token : token.trim()) || [];
  });
  return [...source.find(DIRECTIVE, "text").map(([line]) => line), ...tokens].join("\0");
}
