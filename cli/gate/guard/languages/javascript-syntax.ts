import type { ParserPlugin } from "@babel/parser";
import type { Node } from "@babel/types";
import type { Region } from "../source/mask";
import { Source, type Span } from "../source/source";

export interface JavaScriptFile {
  source: Source;
  /** Every node of the syntax tree, in source order. A node comes before the nodes inside it. */
  nodes: Node[];
}

const PROPOSALS: ParserPlugin[] = [
  "decorators",
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "deprecatedImportAssert",
  "exportDefaultFrom",
  "sourcePhaseImports",
];
const LITERAL = /^(StringLiteral|StringLiteralTypeAnnotation|DirectiveLiteral|RegExpLiteral)$/;

/** Parses JavaScript or TypeScript, with JSX and Flow. It throws where the parser cannot recover from an error. */
export function parseJavaScript(path: string, text: string): JavaScriptFile {
  // Loaded here, so that a change with no JavaScript does not pay for it. `import()` would make the guard asynchronous.
  const { parse }: typeof import("@babel/parser") = require("@babel/parser");
  const { program, comments } = parse(text, {
    sourceType: "unambiguous",
    plugins: [...dialectOf(path), ...PROPOSALS],
    errorRecovery: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    attachComment: false,
  });
  const nodes = allNodes(program);
  const regions = [
    ...(comments ?? []).map((comment) => ({ ...spanOf(comment), isComment: true })),
    ...nodes.flatMap((node) => regionOf(node, text) ?? []),
  ].sort((a, b) => a.start - b.start);
  return { source: new Source(path, text, regions), nodes };
}

export function spanOf({ start, end }: { start?: number | null; end?: number | null }): Span {
  return { start: start ?? 0, end: end ?? 0 };
}

/** The name in `a.name`, `a["name"]` or `{ name: … }`. A computed one is unknown. */
export function propertyName(key: Node, computed = false): string | undefined {
  if (key.type === "Identifier") return computed ? undefined : key.name;
  if (key.type === "TemplateLiteral" && key.expressions.length === 0) return key.quasis[0]?.value.cooked ?? undefined;
  return key.type === "StringLiteral" ? key.value : undefined;
}

/** The expression inside `x as T`, `x!` and the like. */
export function withoutTypes(node: Node): Node {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSInstantiationExpression":
    case "TSTypeAssertion":
    case "TypeCastExpression":
      return withoutTypes(node.expression);
    default:
      return node;
  }
}

export function isFunction(
  node: Node,
): node is Extract<Node, { type: "ArrowFunctionExpression" | "FunctionExpression" }> {
  return node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression";
}

/** In a .ts file `<T>x` is a type assertion, so JSX is off there. */
function dialectOf(path: string): ParserPlugin[] {
  if (/\.[cm]?ts$/.test(path)) return ["typescript"];
  return path.endsWith(".tsx") ? ["typescript", "jsx"] : ["flow", "jsx"];
}

function allNodes(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) {
    for (const child of Object.values(node).flat()) if (typeof child?.type === "string") nodes.push(child);
  }
  return nodes.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}

function regionOf(node: Node, text: string): Region | undefined {
  const { start, end } = spanOf(node);
  if (LITERAL.test(node.type)) return { start, end };
  if (node.type === "InterpreterDirective") return { start, end, isComment: true };
  // With the delimiters on both sides. What stands between `${` and `}` is code, and stays visible.
  if (node.type === "TemplateElement") return { start: start - 1, end: end + (node.tail ? 1 : 2) };
  return node.type === "JSXText" && text.slice(start, end).trim() !== "" ? { start, end } : undefined;
}
