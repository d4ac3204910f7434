import path from "node:path";
import type { Node } from "@babel/types";
import { unlessFailure } from "../../../system/errors";
import { parseJson } from "../../../system/json";
import { valueAt } from "../../../system/objects";
import type { Change } from "../../change/change";
import { readBlobs } from "../../change/trees";
import { isFunction, type JavaScriptFile, propertyName, spanOf, withoutTypes } from "./javascript-syntax";
import type { FunctionDefinition } from "./language";

/** A name at the top of a file: what it stands for, and the code that gives it. */
interface Binding {
  name: string | undefined;
  value: Node | null | undefined;
  node: Node;
  exported: boolean;
}

const CALLED_BY_FRAMEWORK =
  /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|loader|action|load|meta|handler|middleware|(de)?activate|up|down|get(ServerSide|Static)\w+|generate(Metadata|StaticParams))$/;
const ENTRY_FIELDS = ["main", "module", "browser", "exports", "bin", "scripts.start", "scripts.dev"];
const LOADED_BY_TOOL = /(^|\/)(index|gulpfile|[^/]*\.(config|stories))\.\w+$/;

/** The functions at the top of a file. A default export is left out, since its users choose their own name for it. */
export function javascriptFunctions({ source, nodes: [program] }: JavaScriptFile): FunctionDefinition[] {
  const bindingsIn = (node: Node | null | undefined, exported: boolean): Binding[] => {
    switch (node?.type) {
      case "FunctionDeclaration":
        return [{ name: node.id?.name, value: node, node, exported }];
      case "VariableDeclaration":
        return node.declarations.map((each) => ({
          name: propertyName(each.id),
          value: each.init,
          node: each,
          exported,
        }));
      case "ExportNamedDeclaration":
        return [node.declaration, ...(node.source ? [] : node.specifiers)].flatMap((each) => bindingsIn(each, true));
      case "ExportSpecifier":
        return [{ name: propertyName(node.exported), value: node.local, node, exported }];
      case "ObjectMethod":
      case "ObjectProperty":
        return [
          { name: propertyName(node.key, node.computed), value: "value" in node ? node.value : node, node, exported },
        ];
      case "ExpressionStatement": {
        if (node.expression.type !== "AssignmentExpression") return [];
        const { left, right } = node.expression;
        const target = source.slice(spanOf(left));
        if (target === "module.exports" && right.type === "ObjectExpression")
          return right.properties.flatMap((each) => bindingsIn(each, true));
        return [{ name: /^(?:module\.)?exports\.([\w$]+)$/.exec(target)?.[1], value: right, node, exported: true }];
      }
      default:
        return [];
    }
  };
  const bindings = program?.type === "Program" ? program.body.flatMap((node) => bindingsIn(node, false)) : [];
  // As in `export { total }`, which names the function and does not use it.
  const exports = new Map(
    bindings.flatMap(({ name, value, node }) =>
      value?.type === "Identifier" && value.name === name ? [[name, node]] : [],
    ),
  );
  return bindings.flatMap(({ name, value, node, exported }) => {
    if (!name || !value) return [];
    if (!/^(FunctionDeclaration|ObjectMethod)$/.test(value.type) && !isFunction(withoutTypes(value))) return [];
    const own = [node, exports.get(name) ?? []].flat();
    const isExported = exported || own.length > 1;
    if (isExported && CALLED_BY_FRAMEWORK.test(name)) return [];
    return { name, at: spanOf(node).start, spans: own.map(spanOf), exported: isExported };
  });
}

/**
 * Whether a package's users import this file. An entry point is matched by its name alone, since `dist/cart.js` is
 * built from `src/cart.ts`. Where a package has no entry point, they may import any file.
 */
export function isJavaScriptEntryPoint(file: string, change: Change): boolean {
  if (LOADED_BY_TOOL.test(file)) return true;
  const folderOf = (manifest: string): string => manifest.slice(0, -"package.json".length);
  const manifest = change
    .entries("tree")
    .filter((entry) => /(^|\/)package\.json$/.test(entry.path) && file.startsWith(folderOf(entry.path)))
    .sort((a, b) => b.path.length - a.path.length)[0];
  if (!manifest) return true;
  const text = readBlobs(change.repository, [manifest.id]).get(manifest.id)?.toString() ?? "";
  const fields = unlessFailure(() => parseJson(text.replace(/^\ufeff/, ""), manifest.path));
  const entries = ENTRY_FIELDS.flatMap((field) => JSON.stringify(valueAt(fields, field)) ?? []).join();
  const names = entries.split(/["\s]/).map((entry) => path.posix.parse(entry).name);
  if (names.includes("*") || names.includes(path.posix.parse(file).name)) return true;
  const folder = folderOf(manifest.path);
  const isIndex = (each: string): boolean =>
    each.startsWith(folder) && /^(src\/)?(index|main|server)\.[cm]?[jt]sx?$/.test(each.slice(folder.length));
  return entries === "" && !change.entries("tree").some((entry) => isIndex(entry.path));
}
