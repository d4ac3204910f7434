import { isUtf8 } from "node:buffer";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Failure } from "../../system/errors";
import { encodingFault } from "../../system/files";
import { MAX_DEPTH } from "../../system/limits";
import { unusedName } from "./fields";

/** A file's text with LF line ends. It is UTF-8, or UTF-16 with a byte order mark. `warn` is told of any other bytes. */
export function decodeLeniently(bytes: Buffer, name: string, warn: (message: string) => void): string {
  const text = decode(bytes).replace(/\r\n?/g, "\n");
  if (!text.includes("\0") && (!text.includes("\ufffd") || isUtf8(bytes))) return text;
  const cause = `${name} is not UTF-8: ${encodingFault(bytes)}.`;
  // A few lost characters leave a text readable. Several in a row are whole words.
  if (/\0|\ufffd{4}/.test(text)) throw new Failure("invalid", cause, "Save it again as UTF-8.");
  warn(`${cause} Each was replaced by "\ufffd". To keep them, save the file as UTF-8 before you import it.`);
  return text;
}

/** JSON, with comments and trailing commas allowed. */
export function parseLeniently(text: string, name: string): unknown {
  const fault = (cause: string): Failure =>
    new Failure("invalid", `${name} is not valid JSON: ${cause}.`, "Correct it, or restore it from git.");
  if (!text.trim()) throw fault("it is empty");
  if (text.trimStart().startsWith("```")) throw fault("it is wrapped in a Markdown fence");
  try {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (!error) return tree && nodeValue(tree, text, 0);
    const marked = /^[<=>]{7}/.test(text.slice(error.offset));
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw fault(
      `${marked ? "merge conflict markers" : cause} at line ${text.slice(0, error.offset).split("\n").length}`,
    );
  } catch (error) {
    throw error instanceof RangeError ? fault("it is nested too deeply") : error;
  }
}

/** Unlike JSON.parse, this keeps both values of a repeated key, and every digit of a long integer. */
function nodeValue(node: Node, text: string, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new RangeError("too deep");
  const { type, children = [], offset, length } = node;
  if (type === "array") return children.map((child) => nodeValue(child, text, depth + 1));
  if (type === "number" && Math.abs(node.value) > Number.MAX_SAFE_INTEGER) return text.slice(offset, offset + length);
  if (type !== "object") return node.value;
  const entries = new Map<string, unknown>();
  const repeats = new Map<string, number>();
  for (const { children: [key, value] = [] } of children) {
    entries.set(unusedName(String(key?.value), entries, repeats), value && nodeValue(value, text, depth + 1));
  }
  return Object.fromEntries(entries);
}
