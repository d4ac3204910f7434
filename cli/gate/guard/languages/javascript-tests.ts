import type { Block, Source, Span } from "../source/source";
import type { Declared, Effect, Mark } from "./language";

/** What a name stands for, as the members that lead to it: `xit` is `test.skip`. */
type Names = Map<string, string[]>;

const BUILT_IN: Names = new Map([
  ...["test", "it", "specify"].map((name): [string, string[]] => [name, ["test"]]),
  ...["describe", "suite", "context"].map((name): [string, string[]] => [name, ["describe"]]),
  ...["xit", "xtest", "xspecify"].map((name): [string, string[]] => [name, ["test", "skip"]]),
  ...["xdescribe", "xcontext"].map((name): [string, string[]] => [name, ["describe", "skip"]]),
  ["fit", ["test", "only"]],
  ["fdescribe", ["describe", "only"]],
]);
const EFFECTS = new Map<string, Effect>([
  ...["skip", "fixme", "skipIf", "runIf", "if", "todoIf"].map((name): [string, Effect] => [name, "skipped"]),
  ...["fails", "failing", "fail", "expectFailure"].map((name): [string, Effect] => [name, "failing"]),
  ["todo", "todo"],
  ["only", "only"],
]);
const CURRIED = /^(each|for|skipIf|runIf|if|todoIf)$/;
const MODIFIER = /^(test|it|describe|suite|concurrent|sequential|serial|parallel|shuffle)$/;

/** Calls such as `test("name", …)`, through any modifiers, options and aliases. */
export function javascriptTests(source: Source): Declared[] {
  const names = aliases(source);
  const uses = new Map<string, number>();
  for (const [word] of source.find(/[\w$]+/)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const isNeverCalled = ({ head }: Block): boolean =>
    uses.get(
      /^(?:(?:async )?function|const|let|var) ([\w$]+) ?(?:\(|= (?:async )?(?:function|\())/.exec(head)?.[1] ?? "",
    ) === 1;
  return source.find(/[A-Za-z_$](?<![\w$].)[\w$]*(?=\s*[.([<?])/).flatMap(({ 0: word, index }) => {
    const before = source.code.slice(Math.max(0, index - 12), index);
    const subtest = word === "test" && /\b(t|t\d|tap|ctx|context|Deno)\s*\.\s*$/.test(before);
    const known = names.get(word);
    if (!known || (!subtest && /(\.|\bfunction)\s*$/.test(before))) return [];
    if (source.blocks(index).some(isNeverCalled)) return [];
    return declaration(source, index, index + word.length, known) ?? [];
  });
}

function declaration(source: Source, start: number, from: number, known: readonly string[]): Declared | undefined {
  const marks = known.flatMap((member): Mark[] => {
    const effect = EFFECTS.get(member.replace("?", ""));
    return effect ? [{ effect, at: start, condition: member.endsWith("?") ? "an alias" : undefined }] : [];
  });
  let group = known[0] === "describe";
  let at = source.next(from);
  for (let member = memberAt(source, at); member; member = memberAt(source, at)) {
    const effect = EFFECTS.get(member.name);
    if (!effect && !CURRIED.test(member.name) && !MODIFIER.test(member.name)) return undefined;
    group ||= member.name === "describe" || member.name === "suite";
    at = source.next(member.end);
    let condition: string | undefined;
    if (CURRIED.test(member.name)) {
      if (source.code[at] === "<") at = source.seek(at, "(");
      const end = source.code[at] === '"' ? source.code.indexOf('"', at + 1) : source.partner(at);
      condition = source.slice({ start: at + 1, end });
      at = source.next(Math.max(at, end) + 1);
    }
    if (effect) marks.push({ effect, at: start, condition });
  }
  if (source.code[at] !== "(") return undefined;
  const [title, ...rest] = source.parts(at);
  if (!title) return undefined;
  const quoted = source.code[title.start] === '"';
  const callback = [title, ...rest].findLast((part) => isCallback(source, part));
  // `context` names a group in Mocha, and often a test's own handle elsewhere.
  if (group && !callback) return undefined;
  // Playwright's `test.skip(condition, "why")` inside a test declares nothing.
  if (
    !callback &&
    (!quoted || (marks.length === 0 && rest.length > 0 && !/^[\w{]/.test(source.code.charAt(rest[0]?.start ?? 0))))
  ) {
    return undefined;
  }
  if (rest.length === 0 && !callback && marks.length === 0) marks.push({ effect: "todo", at: start });
  for (const part of [title, ...rest])
    if (part !== callback) for (const mark of options(source, part)) marks.push(mark);
  const text = source.slice({ start: title.start, end: Math.min(title.end, title.start + 300) });
  const name = title === callback ? "(unnamed)" : quoted ? text.replace(/^.|["'`]$|\\/g, "") : text;
  const end = source.partner(at) + 1;
  const body = callback ? bodyOf(source, callback) : { start: rest[0]?.start ?? end, end };
  return { name, start, end, body, group, marks };
}

function memberAt(source: Source, at: number): { name: string; end: number } | undefined {
  const pattern = /\??\.\s*([\w$]+)|(?:\?\.)?\[\s*["'`](\w+)["'`]\s*\]/y;
  pattern.lastIndex = at;
  const match = pattern.exec(source.bare);
  return match ? { name: match[1] ?? match[2] ?? "", end: pattern.lastIndex } : undefined;
}

function isCallback(source: Source, { start, end }: Span): boolean {
  const arrow = source.seek(start, "=,");
  return (
    /^(async\s+)?function\b/.test(source.code.slice(start, start + 20)) ||
    (arrow < end && source.code[arrow + 1] === ">")
  );
}

function bodyOf(source: Source, callback: Span): Span {
  const first = source.seek(callback.start, "{=");
  const open = source.code[first] === "=" ? source.next(first + 2) : first;
  return source.code[open] === "{"
    ? { start: open + 1, end: source.partner(open) }
    : { start: open, end: callback.end };
}

/** `{ skip: true }`, written in place or kept in a constant. */
function options(source: Source, part: Span): Mark[] {
  const name = /^[\w$]+$/.exec(
    source.slice({ start: part.start, end: Math.min(part.end, part.start + 80) }, "code"),
  )?.[0];
  const open = name ? (constants(source).get(name) ?? -1) : part.start;
  if (source.code[open] !== "{") return [];
  return source.parts(open).flatMap((property) => {
    const [, key = "", value = key] =
      /^[["'`]{0,2}(\w+)["'`\]]{0,2}(?:\s*:\s*([\s\S]*))?$/.exec(source.slice(property)) ?? [];
    const effect = EFFECTS.get(key);
    if (!effect || /^(false|undefined|null|0)$/.test(value)) return [];
    return { effect, at: part.start, condition: /^["'`]/.test(value) ? undefined : value };
  });
}

const objects = new WeakMap<Source, Map<string, number>>();

function constants(source: Source): Map<string, number> {
  const found =
    objects.get(source) ??
    new Map(
      source
        .find(/\b(?:const|let|var)\s+([\w$]+)\s*=\s*\{/)
        .map((match) => [match[1] ?? "", match.index + match[0].length - 1]),
    );
  objects.set(source, found);
  return found;
}

function aliases(source: Source): Names {
  const names = new Map(BUILT_IN);
  for (const { 0: whole, 1: name = "", index } of source.find(/\b(?:const|let|var)\s+([\w$]+)\s*=(?!>)/)) {
    const start = source.next(index + whole.length);
    const value = source.bare.slice(start, Math.min(source.seek(start, ";\n"), start + 200)).trim();
    const choices = value.replace(/^require\(["']node:test["']\)/, "test").split(/ [?:] /);
    const meanings = choices.slice(choices.length > 1 ? 1 : 0).flatMap((choice) => {
      const [root = "", ...members] = choice
        .replace(/\.(extend|bind)\b[\s\S]*/, "")
        .split(/[.["'\]]+/)
        .filter(Boolean);
      const known = names.get(root);
      const chain = members.map((member) => member.replace(/If\(.*/, "If?"));
      const valid = chain.every((member) => EFFECTS.has(member.replace("?", "")) || MODIFIER.test(member));
      return known && valid ? [[...known, ...chain].slice(0, 8)] : [];
    });
    const [first] = meanings;
    if (first && choices.length > 1)
      names.set(name, [
        first[0] ?? "test",
        ...meanings
          .flat()
          .map((member) => `${member}?`)
          .slice(0, 8),
      ]);
    else if (first) names.set(name, first);
    else if (/^\(?[\w ,.]*\)?\s*=>\s*\{\s*\}$/.test(value)) names.delete(name);
  }
  for (const { 1: from = "", 2: name = "", index } of source.find(
    /\b(test|it|describe|suite|skip|todo|only|xit)\s*(?::|\bas\b)\s*([\w$]+)/,
  )) {
    const open = source.parent(index);
    if (!/\b(import|const|let|var)\s*$/.test(source.code.slice(Math.max(0, open - 10), Math.max(0, open)))) continue;
    names.set(name, BUILT_IN.get(from) ?? ["test", from]);
  }
  return names;
}
