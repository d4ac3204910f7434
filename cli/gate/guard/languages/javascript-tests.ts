import type { CallExpression, Node, OptionalCallExpression } from "@babel/types";
import type { Source, Span } from "../source/source";
import { isFunction, type JavaScriptFile, propertyName, spanOf, withoutTypes } from "./javascript-syntax";
import type { Effect, Mark, TestDeclaration } from "./language";

/** A function that declares a test or a group, such as `test`, `describe.skip` or `it.each(rows)`. */
interface TestFunction {
  group: boolean;
  marks: Omit<Mark, "at">[];
  /** The member, such as `each` or `skipIf`, that must be called first to get the function. */
  factory?: string;
}

interface Scope {
  source: Source;
  functions: Map<string, TestFunction>;
  /** The value that each variable starts with. */
  values: Map<string, Node>;
}

const MAX_MARKS = 8;
const TEST: TestFunction = { group: false, marks: [] };
const GROUP: TestFunction = { group: true, marks: [] };
const GLOBALS = new Map<string, TestFunction>([
  ...each(["test", "it", "specify"], TEST),
  ...each(["describe", "suite", "context"], GROUP),
  ...each(["xit", "xtest", "xspecify"], marked(TEST, "skipped")),
  ...each(["xdescribe", "xcontext"], marked(GROUP, "skipped")),
  ["fit", marked(TEST, "only")],
  ["fdescribe", marked(GROUP, "only")],
]);
const EFFECTS = new Map<string, Effect>([
  ...each<Effect>(["skip", "ignore", "fixme", "skipIf", "runIf", "if", "todoIf"], "skipped"),
  ...each<Effect>(["fails", "failing", "fail", "expectFailure"], "failing"),
  ["todo", "todo"],
  ["only", "only"],
]);
const FACTORY = /^(each|for|skipIf|runIf|if|todoIf|extend|bind)$/;
const HARMLESS_MEMBER = /^(test|it|concurrent|sequential|serial|parallel|shuffle)$/;
const HAS_SUBTESTS = /^(t\d?|tap|ctx|context|Deno)$/;
const RENAMED_ON_IMPORT = /^(test|it|describe|suite|skip|todo|only|xit)$/;

/** Calls such as `test("name", …)`, through any modifiers, options and aliases. */
export function javascriptTests({ source, nodes }: JavaScriptFile): TestDeclaration[] {
  const scope = scopeOf(source, nodes);
  const unused = unusedFunctions(nodes);
  let unusedUntil = 0;
  return nodes.flatMap((node) => {
    const { start, end } = spanOf(node);
    if (unused.has(node)) unusedUntil = Math.max(unusedUntil, end);
    if (start < unusedUntil || !isCall(node)) return [];
    const callee = testFunction(node.callee, scope);
    return (callee && !callee.factory && declaration(node, callee, scope)) || [];
  });
}

function declaration(call: Call, callee: TestFunction, scope: Scope): TestDeclaration | undefined {
  const { source } = scope;
  const { start, end } = spanOf(call);
  const args = call.arguments.map(withoutTypes);
  const [title, second] = args;
  if (!title) return undefined;
  const firstChar = (node: Node): string => source.code.charAt(spanOf(node).start);
  const isQuoted = firstChar(title) === '"';
  const callback = args.findLast(isFunction) ?? denoFunction(title);
  const marks: Mark[] = callee.marks.map((mark) => ({ ...mark, at: start }));
  if (!callback) {
    // `context` is a group only in Mocha, and Playwright's `test.skip(condition, "why")` declares no test.
    if (callee.group || !isQuoted) return undefined;
    if (marks.length === 0 && second && !/[\w{]/.test(firstChar(second))) return undefined;
    if (marks.length === 0 && !second) marks.push({ effect: "todo", at: start });
  }
  const named = memberNamed(title, "name");
  const text = source.slice(spanOf(named ?? title)).slice(0, 300);
  return {
    name: title === callback ? "(unnamed)" : isQuoted || named ? text.replace(/^.|["'`]$|\\/g, "") : text,
    start,
    end,
    body: callback ? bodyOf(callback.body) : { start: second?.start ?? end, end },
    group: callee.group,
    marks: [...marks, ...args.flatMap((arg) => optionMarks(arg, scope))],
  };
}

/** Deno also takes a test as one object: `Deno.test({ name, fn })`. */
function denoFunction(definition: Node): { body: Node } | undefined {
  const fn = memberNamed(definition, "name") && memberNamed(definition, "fn");
  return fn && (fn.type === "ObjectMethod" || isFunction(fn)) ? fn : undefined;
}

function memberNamed(object: Node, name: string): Node | undefined {
  const members = object.type === "ObjectExpression" ? object.properties : [];
  const member = members.find(
    (each) => each.type !== "SpreadElement" && propertyName(each.key, each.computed) === name,
  );
  return member?.type === "ObjectProperty" ? member.value : member;
}

function bodyOf(body: Node): Span {
  const { start, end } = spanOf(body);
  return body.type === "BlockStatement" ? { start: start + 1, end: end - 1 } : { start, end };
}

/** `{ skip: true }`, written in place or kept in a variable. */
function optionMarks(arg: Node, { source, values }: Scope): Mark[] {
  const options = arg.type === "Identifier" ? values.get(arg.name) : arg;
  if (options?.type !== "ObjectExpression") return [];
  return options.properties.flatMap((property) => {
    if (property.type !== "ObjectProperty") return [];
    const effect = EFFECTS.get(propertyName(property.key, property.computed) ?? "");
    const value = source.slice(spanOf(property.value));
    if (!effect || /^(false|undefined|null|0)$/.test(value)) return [];
    return { effect, at: spanOf(arg).start, condition: /^["'`]/.test(value) ? undefined : value };
  });
}

/** What an expression stands for, if that is a test function. */
function testFunction(expression: Node, scope: Scope): TestFunction | undefined {
  const node = withoutTypes(expression);
  if (node.type === "Identifier") return scope.functions.get(node.name);
  if (node.type === "MemberExpression" || node.type === "OptionalMemberExpression") {
    const name = propertyName(node.property, node.computed) ?? "";
    const owner = withoutTypes(node.object);
    const ownerName = propertyName(owner.type === "MemberExpression" ? owner.property : owner) ?? "";
    return name === "test" && HAS_SUBTESTS.test(ownerName) ? TEST : memberOf(testFunction(owner, scope), name);
  }
  if (node.type === "ConditionalExpression") {
    const choices = [node.consequent, node.alternate].flatMap((choice) => testFunction(choice, scope) ?? []);
    const condition = scope.source.slice(spanOf(node.test));
    const marks = choices.flatMap((choice) => choice.marks).map((mark) => ({ ...mark, condition }));
    // As in `ready ? test : () => {}`.
    if (choices.length === 1 && marks.length === 0) marks.push({ effect: "skipped", condition });
    return choices[0] && { ...choices[0], marks: marks.slice(0, MAX_MARKS) };
  }
  if (node.type === "TaggedTemplateExpression") return madeBy(testFunction(node.tag, scope), "");
  if (!isCall(node)) return undefined;
  const [first] = node.arguments;
  if (propertyName(node.callee) === "require") return first && propertyName(first) === "node:test" ? TEST : undefined;
  const factory = testFunction(node.callee, scope);
  return factory && madeBy(factory, first ? scope.source.slice(spanOf(first)) : "");
}

function memberOf(owner: TestFunction | undefined, name: string): TestFunction | undefined {
  if (!owner || owner.factory) return undefined;
  if (FACTORY.test(name)) return { ...owner, factory: name };
  if (name === "describe" || name === "suite") return { ...owner, group: true };
  const effect = EFFECTS.get(name);
  if (effect) return marked(owner, effect);
  return HARMLESS_MEMBER.test(name) ? owner : undefined;
}

/** What a call such as `test.skipIf(argument)` returns. */
function madeBy(callee: TestFunction | undefined, argument: string): TestFunction | undefined {
  if (!callee?.factory) return undefined;
  const { factory, ...made } = callee;
  const effect = EFFECTS.get(factory);
  return effect ? marked(made, effect, argument) : made;
}

function marked(plain: TestFunction, effect: Effect, condition?: string): TestFunction {
  return { ...plain, marks: [...plain.marks, { effect, condition }].slice(-MAX_MARKS) };
}

/** The file's variables and imports, as one scope. */
function scopeOf(source: Source, nodes: readonly Node[]): Scope {
  const scope: Scope = { source, functions: new Map(GLOBALS), values: new Map() };
  const rename = (key: Node, local: Node): void => {
    const name = propertyName(key) ?? "";
    if (local.type !== "Identifier" || local.name === name || !RENAMED_ON_IMPORT.test(name)) return;
    scope.functions.set(local.name, GLOBALS.get(name) ?? memberOf(TEST, name) ?? TEST);
  };
  for (const node of nodes) {
    if (node.type === "ImportSpecifier") rename(node.imported, node.local);
    if (node.type !== "VariableDeclarator" || !node.init) continue;
    if (node.id.type === "ObjectPattern") {
      for (const part of node.id.properties) if (part.type === "ObjectProperty") rename(part.key, part.value);
    } else if (node.id.type === "Identifier") {
      const value = withoutTypes(node.init);
      const alias = testFunction(value, scope);
      scope.values.set(node.id.name, value);
      if (alias) scope.functions.set(node.id.name, alias);
      else if (isFunction(value) && source.slice(bodyOf(value.body)) === "") scope.functions.delete(node.id.name);
    }
  }
  return scope;
}

/** Functions that are not exported and whose name appears only once. The tests inside them never run. */
function unusedFunctions(nodes: readonly Node[]): Set<Node> {
  const uses = new Map<string, number>();
  const exported = new Set<Node | null | undefined>();
  for (const node of nodes) {
    if (node.type === "Identifier" || node.type === "JSXIdentifier")
      uses.set(node.name, (uses.get(node.name) ?? 0) + 1);
    if (node.type.startsWith("Export") && "declaration" in node) exported.add(node.declaration);
  }
  const isUnused = (id: Node | null | undefined): boolean => id?.type === "Identifier" && uses.get(id.name) === 1;
  return new Set(
    nodes.flatMap((node): Node[] => {
      if (exported.has(node)) return [];
      if (node.type === "FunctionDeclaration") return isUnused(node.id) ? [node] : [];
      if (node.type !== "VariableDeclaration") return [];
      return node.declarations.filter(({ id, init }) => init && isFunction(init) && isUnused(id));
    }),
  );
}

type Call = CallExpression | OptionalCallExpression;

function isCall(node: Node): node is Call {
  return node.type === "CallExpression" || node.type === "OptionalCallExpression";
}

function each<T>(names: readonly string[], value: T): [string, T][] {
  return names.map((name) => [name, value]);
}
