import type { Document, SchemaOptions } from "yaml";
import { MAX_DEPTH, MB } from "./limits";

/** The library is large and most commands need no YAML, so it is loaded on use. */
export function loadYaml(): typeof import("yaml") {
  return require("yaml");
}

/** Parses as much as it can. The library's `prettyErrors` and `uniqueKeys` take quadratic time, so we do both here. */
export function parseYaml(text: string, schema?: SchemaOptions["schema"]): { document: Document; fault?: string } {
  const isTooLong = text.length > MB;
  const options = { ...(schema && { schema }), logLevel: "error", prettyErrors: false, uniqueKeys: false } as const;
  const document = loadYaml().parseDocument(isTooLong ? "" : text, options);
  if (isTooLong) return { document, fault: "it is over the limit of 1 MB" };
  const [error] = document.errors;
  if (!error) return { document, fault: shapeFault(document) };
  return { document, fault: `${error.message} at line ${text.slice(0, error.pos[0]).split("\n").length}` };
}

function shapeFault(document: Document): string | undefined {
  const { isCollection, isPair, isScalar, visit } = loadYaml();
  let fault: string | undefined;
  visit(document, {
    Collection(_, { items }, path) {
      const keys = items.flatMap((item) => (isPair(item) && isScalar(item.key) ? [item.key.value] : []));
      if (new Set(keys).size < keys.length) fault = "a key is repeated";
      if (path.filter(isCollection).length >= MAX_DEPTH) fault = `it is nested deeper than ${MAX_DEPTH} levels`;
      return fault ? visit.BREAK : undefined;
    },
  });
  return fault;
}
