import { isUtf8 } from "node:buffer";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Failure } from "../../system/errors";
import { MAX_DEPTH } from "../../system/limits";
import { unusedName } from "./fields";

/** Bytes 80 to 9F. Some releases of Node decode this code page as Latin-1, which has no letters there. */
const WINDOWS_1252 = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";

/** A file's text with LF line ends, however it was saved. A guess at the encoding is told to `warn`. */
export function decodeLeniently(bytes: Buffer, name: string, warn: (message: string) => void): string {
  const text = utf16(bytes, name) ?? (isUtf8(bytes) ? bytes.toString("utf8") : withStrayBytes(bytes, name, warn));
  return text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
}

function utf16(bytes: Buffer, name: string): string | undefined {
  const start = bytes.toString("hex", 0, 2);
  if (!/^(fffe|feff|00..|..00)$/.test(start)) return undefined;
  const text =
    bytes.length % 2 ? "\0" : (/^(feff|00)/.test(start) ? Buffer.from(bytes).swap16() : bytes).toString("utf16le");
  if (!text.includes("\0")) return text;
  throw new Failure("invalid", `${name} is neither UTF-8 nor whole UTF-16.`, "Save it again as UTF-8.");
}

/** Western text has a foreign byte here and there. A longer run is another script, in a code page we cannot tell. */
function withStrayBytes(bytes: Buffer, name: string, warn: (message: string) => void): string {
  const raw = bytes.toString("latin1");
  const lineAt = (offset: number): number => raw.slice(0, offset).split("\n").length;
  let first: string | undefined;
  const text = raw.replace(/[\x80-\xff]+/g, (run, offset: number) => {
    const own = Buffer.from(run, "latin1");
    if (isUtf8(own)) return own.toString("utf8");
    const guess = [...own].map((byte) => WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte)).join("");
    if (run.length > 3 || guess.includes("\0")) {
      const cause = `${name} is not UTF-8: line ${lineAt(offset)} has bytes of another encoding.`;
      throw new Failure("invalid", cause, "Save it again as UTF-8.");
    }
    first ??= `"${guess}" on line ${lineAt(offset)}`;
    return guess;
  });
  warn(`${name} is not UTF-8. Its stray bytes were read as Windows-1252, the first as ${first}.`);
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
