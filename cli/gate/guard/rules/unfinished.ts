import { groupBy } from "../../../system/objects";
import { brief } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { withoutLayout } from "../similarity";
import type { ParsedFile } from "../source/files";
import type { Source } from "../source/source";
import { isInTest, productFiles } from "./product-code";

interface Occurrence {
  at: number;
  text: string;
}

const NOT_IMPLEMENTED = [
  /\b(todo|unimplemented)!\s*\(|\b(raise|throw(\s+new)?)\s+NotImplemented\w*/,
  /\b(throw|raise|panic|return)\b[^\n;"'`]{0,60}(\(\s*)?["'`][^\n"'`]{0,60}\b(not (yet )?implemented|unimplemented)\b/i,
  /\b(throw|raise|panic)\b[^\n;"'`]{0,60}(\(\s*)?["'`](TODO|FIXME)\b/,
];
const ABSTRACT_CLASS = /^class \w*(Base|Abstract|Mixin|Interface)|\babstract class\b|\b(ABC|ABCMeta|Protocol)\b/;
const TODO_COMMENT = /(?<=(\/\/|#|\*)[ \t]{0,8})(TODO|FIXME|[Nn]ot (yet )?implemented)\b.*/;
/** Nothing, or a `return` of one name or of constants. It is matched against code without blanks. */
const PLACEHOLDER = /^("")?(pass|\.\.\.|return\w+;?|(return)?([-\d[\]{}(),;"]|null|nil|None|true|false|Ok)*)$/;
const MAX_PLACEHOLDER = 2000;
const MAX_MATCHES = 2000;

/** Finds a new "not implemented", or a new TODO that stands where the behaviour should be. */
export function stubs(change: Change): Finding[] {
  return added(change, stubsIn, "stub", "leaves behaviour unwritten");
}

/** Finds a new handler that drops an error. */
export function swallowedErrors(change: Change): Finding[] {
  const handlers = ({ source, language }: ParsedFile): Occurrence[] =>
    source.find(language.swallowedError).map(({ index, 0: whole }) => ({
      at: source.next(index),
      text: source.slice({ start: index, end: index + whole.length }),
    }));
  return added(change, handlers, "swallowed-error", "drops an error");
}

function stubsIn({ source }: ParsedFile): Occurrence[] {
  const statements = NOT_IMPLEMENTED.flatMap((pattern) => source.find(pattern, "uncommented"))
    .map(({ index: at }) => ({ at, text: source.slice({ start: at, end: source.seek(at, ";\n") }) }))
    .filter(({ at }) => /\w/.test(source.code.charAt(at)))
    .filter(({ at }) => !source.blocks(at).some(({ head }) => ABSTRACT_CLASS.test(head)));
  const comments = source
    .find(TODO_COMMENT, "text")
    .map(({ index: at, 0: text }) => ({ at, text: text.trim() }))
    .filter(({ at, text }) => source.uncommented[at] === " " && (/\bimplement\b/i.test(text) || isAlone(source, at)));
  // With the function's name, so that finishing one stub does not hide a new one of the same words.
  const placeOf = (at: number): string | undefined => source.blocks(at)[0]?.head.replace(/(?<=\w)\([\s\S]*/, "");
  return [...statements, ...comments]
    .sort((a, b) => a.at - b.at)
    .map(({ at, text }) => ({ at, text: [text, placeOf(at)].filter(Boolean).join(", in ") }));
}

/** Whether the block that a comment is in, or else the file, does no work. */
function isAlone(source: Source, comment: number): boolean {
  // With blocks by indentation, a comment on a line of its own belongs to the statement below it.
  const isAbove = source.indented && source.code.slice(source.previous(comment), comment).includes("\n");
  const [block] = source.blocks(isAbove ? source.next(comment) : comment);
  const [start, end] = block ? [block.start + 1, block.end] : [0, source.code.length];
  return end - start < MAX_PLACEHOLDER && PLACEHOLDER.test(source.code.slice(start, end).replace(/\s/g, ""));
}

/** The occurrences that the product did not have before. One that only moved, even to another file, is not new. */
function added(change: Change, find: (file: ParsedFile) => Occurrence[], kind: string, what: string): Finding[] {
  const on = (side: "before" | "after") =>
    productFiles(change, side).flatMap((file) =>
      find(file)
        .slice(0, MAX_MATCHES)
        .flatMap(({ at, text }) => (isInTest(file, at) ? [] : { source: file.source, at, text })),
    );
  let now = on("after");
  let had = now.length > 0 ? on("before") : [];
  // The few tokens before each are compared first. They tell a new one from an old one of the same words.
  for (const context of [4, 0]) {
    const key = ({ source, at, text }: (typeof now)[number]): string => {
      const lead = withoutLayout(source.code.slice(Math.max(0, at - 200), at)).split(" ");
      return [...lead.reverse().slice(0, context), withoutLayout(text)].join(" ");
    };
    const unmatched = groupBy(had, key);
    now = now.filter((each) => !unmatched.get(key(each))?.pop());
    had = [...unmatched.values()].flat();
  }
  return now.map(({ source, at, text }) => ({
    kind,
    severity: "notice",
    path: source.path,
    line: source.line(at),
    message: `${what}: ${brief(text, 160)}`,
  }));
}
