import type { Language, Mark, SkipPattern, TestDeclaration } from "../languages/language";
import type { Source, Span } from "./source";

const BRANCH = /(^|[\s;])(if|elif|else|except|catch|case|switch|match)\b|&&|\|\||\?\s/;
const FUNCTION = /\b(?:def|fn|function|void|func(?: \([^()]*\))?)\s+(\w+)|^(?:const |let |var )?(\w+)\s*=(?![=>])/;
const SET_UP = /^(set_?up|before|init|pytestmark|__\w+__$|TestMain)/i;
const READS_ENVIRONMENT =
  /\b(env|environ|[gG]etenv|platform|GOOS|CI|os\.name|Short|version_info|versions?)\b|\bcfg!|\benv::/;
/** Only this many matches in one file are read. The first ones are enough for a finding. */
const MAX_MATCHES = 2000;
const MAX_HELPERS = 100;

/** The marks of each test or group, without those that it inherits. The key `undefined` stands for the file. */
export function marksOf(
  source: Source,
  language: Language,
  tests: readonly TestDeclaration[],
): Map<TestDeclaration | undefined, Mark[]> {
  const marks = new Map<TestDeclaration | undefined, Mark[]>(tests.map((test) => [test, [...(test.marks ?? [])]]));
  marks.set(undefined, []);
  const followed = new Set<string>();
  const starts = new Set(tests.map(({ start }) => start));
  const innermost = (at: number): TestDeclaration | undefined =>
    tests.findLast(({ start, end }) => start <= at && at < end);

  for (const row of language.skipPatterns) {
    for (const match of source.find(row.pattern, row.in).slice(0, MAX_MATCHES)) {
      const at = match.index + match[0].search(/\S/);
      if (starts.has(at) && source.code[at] !== "@" && source.code[at] !== "#") continue;
      if (row.in === "uncommented" && source.code[at] !== source.uncommented[at]) continue;
      const test = innermost(at);
      if (row.declaration && !(test && at < test.body.start) && source.code[at + 1] !== "!") continue;
      const condition = argumentsOf(source, row, match) ?? branchAround(source, at, test?.body.start ?? 0);
      const helper = test && !test.group ? undefined : helperAround(source, at, test);
      if (helper && followed.has(`${helper} ${row.effect} ${!condition}`)) continue;
      followed.add(`${helper} ${row.effect} ${!condition}`);
      const users =
        helper && followed.size < MAX_HELPERS
          ? tests.filter((each) => !each.group && mentions(source, each, helper))
          : [test];
      for (const user of users) marks.get(user)?.push({ effect: row.effect, at, condition });
    }
  }
  for (const { index: at } of source.find(/\breturn\b/).slice(0, MAX_MATCHES)) {
    const test = innermost(at);
    const mark = earlyReturn(source, at, test);
    if (mark) marks.get(test)?.push(mark);
  }
  for (const test of tests) {
    const [block] = source.blocks(test.start);
    const lead = source.statementBefore(test.start);
    const head = /^if\b|&&$/.test(lead) ? lead : block && /^(if|elif|else)\b/.test(block.head) ? block.head : undefined;
    if (head) marks.get(test)?.push({ effect: "skipped", at: test.start, condition: head });
  }
  for (const mark of [...marks.values()].flat()) if (isConstant(mark.condition)) mark.condition = undefined;
  return marks;
}

function isConstant(condition = ""): boolean {
  return /^(if|condition ?=)?[\s(!]*(true|false|[01]|not (true|false)|all\(\))\s*([),]|$|&&$)/i.test(condition);
}

function argumentsOf(source: Source, row: SkipPattern, match: RegExpExecArray): string | undefined {
  if (!row.conditional) return undefined;
  const end = match.index + match[0].length;
  if (row.in === "text") return source.text.slice(end, end + 200).split("\n")[0];
  const [first] = source.code[end - 1] === "(" ? source.parts(end - 1) : [];
  return first ? source.slice(first).slice(0, 300) : match[0];
}

function branchAround(source: Source, at: number, from: number): string | undefined {
  const heads = source.blocks(at).flatMap(({ start, head }) => (start >= from ? head : []));
  const branch = [source.statementBefore(at), ...heads].find((head) => BRANCH.test(head));
  if (branch) return branch;
  // As in `test.skip(isMobile, "why")`.
  const open = source.seek(at, "(\n");
  const [first, second] =
    source.code[open] === "(" && /^(test|testInfo|ctx|context)\b/.test(source.code.slice(at, open))
      ? source.parts(open)
      : [];
  return first && second && source.code[first.start] !== '"' ? source.slice(first) : undefined;
}

/** The function or variable that holds a skip, which then affects only the tests that name it. */
function helperAround(source: Source, at: number, group: TestDeclaration | undefined): string | undefined {
  const blocks = source.blocks(at).filter(({ start }) => start >= (group?.body.start ?? 0));
  const leads = [source.statementBefore(at), ...blocks.map(({ head }) => head)];
  if (!group) for (const lead of source.enclosing(at)) leads.push(lead);
  const name = leads.map((head) => FUNCTION.exec(head)?.slice(1).find(Boolean)).findLast(Boolean);
  const start = blocks.at(-1)?.start ?? 0;
  const automatic = /autouse\s*=\s*True|@Before/.test(source.code.slice(Math.max(0, start - 150), start));
  return name && !SET_UP.test(name) && !automatic ? name : undefined;
}

function mentions(source: Source, { start, end }: Span, name: string): boolean {
  return new RegExp(`\\b${name}\\b`).test(source.code.slice(start, end));
}

/** A `return` with no real value in the test's own body, with more of the test after it. */
function earlyReturn(source: Source, at: number, test: TestDeclaration | undefined): Mark | undefined {
  const end = source.seek(at, ";\n");
  if (
    !test ||
    !/^return\s*(None|undefined|null|true|True|Ok\(\(\)\)|done\(\)|t\.end\(\))?$/.test(
      source.code.slice(at, end).trim(),
    )
  )
    return undefined;
  const inner = source.blocks(at).filter(({ start }) => start >= test.body.start);
  const lead = source.statementBefore(at);
  const heads = [...(/\b(if|else)\b/.test(lead) ? [lead] : []), ...inner.map(({ head }) => head)];
  if (heads.some((head) => !/^if\b/.test(head))) return undefined;
  if (!/\w/.test(source.code.slice(inner.at(-1)?.end ?? end, test.body.end))) return undefined;
  const [condition] = heads;
  const isFirst =
    /^if\b/.test(source.code.slice(source.next(test.body.start), at)) &&
    !/[;\n]\s*\w/.test(source.code.slice(source.next(test.body.start), inner.at(-1)?.start ?? at));
  if (condition && !isFirst && !isConstant(condition) && !READS_ENVIRONMENT.test(condition)) return undefined;
  return { effect: "returns", at, condition };
}
