import type { ParseError, ParseOptions } from "jsonc-parser";
import * as z from "zod/mini";
import { Failure } from "./errors";
import { readText, writeFile } from "./files";
import { loadJsonc } from "./json-edit";
import { isTooDeep, tooDeep } from "./limits";
import { isObject } from "./objects";

export { editJson } from "./json-edit";

const CORRECT_IT = "Correct that value, or restore the file from git.";
const RESERVED_KEYS = ["__proto__", "constructor", "prototype"];
/** zod's names for types, where JSON has another. */
const TYPE_NAMES: Record<string, string> = { record: "object", tuple: "array", int: "a whole number" };

/** Reads and validates a JSON file. Every error names the file and the place. */
export function readJson<T>(file: string, schema: z.ZodMiniType<T>, name = file): T | undefined {
  const content = readText(file, name);
  return content && validate(parseJson(content.text, name), schema, name);
}

export function writeJson(file: string, value: unknown): void {
  writeFile(file, formatJson(value));
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function parseJson(text: string, name: string): unknown {
  const value = tryParseJson(text);
  if (value === undefined) throw syntaxFailure(text, name);
  if (isTooDeep(value)) throw tooDeep(name);
  return value;
}

/** Returns `undefined` if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function validate<T>(value: unknown, schema: z.ZodMiniType<T>, name: string): T {
  const reserved = findReservedKey(value, schema);
  if (reserved) {
    throw new Failure("invalid", `${name} cannot be read. At ${reserved}: that name is reserved.`, CORRECT_IT);
  }
  const result = z.safeParse(schema, value);
  if (result.success) return result.data;
  const faults = faultsIn(schema, value);
  const shown = faults.slice(0, 3).map(({ path, message }) => `${path || "the top level"}: ${message}`);
  throw new Failure(
    "invalid",
    `${name} cannot be read. At ${shown.join("; at ")}.`,
    faults.some(({ path }) => path === "version") ? "If a newer foreman wrote it, upgrade foreman." : CORRECT_IT,
  );
}

export function ifValid<T>(schema: z.ZodMiniType<T>, value: unknown): T | undefined {
  return z.safeParse(schema, value).data;
}

/** What is wrong with a value, and where. The value is never quoted: it may be a secret, or very long. */
export function faultsIn(schema: z.ZodMiniType, value: unknown): { path: string; message: string }[] {
  const issues = z.safeParse(schema, value, { error: describeIssue }).error?.issues ?? [];
  return issues.flatMap((issue) => {
    const paths = issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    return paths.map((path) => ({ path: formatPath(path), message: issue.message }));
  });
}

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "it is missing";
  switch (issue.code) {
    case "invalid_type":
      return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `expected ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
    case "too_small":
      if (issue.origin !== "number") return "it is empty";
      return `expected ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return "it is too large";
    case "unrecognized_keys":
      return "there is no such key";
    default:
      return "it is of the wrong type";
  }
}

function formatPath(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return steps.join("").replace(/^\./, "");
}

/** The inner schemas of an object (`shape`) or a record (`valueType`), also if it is optional. */
export function partsOf(schema: z.ZodMiniType): { shape?: Record<string, z.ZodMiniType>; valueType?: z.ZodMiniType } {
  if (schema instanceof z.ZodMiniOptional || schema instanceof z.ZodMiniPrefault) {
    return partsOf(schema.def.innerType as z.ZodMiniType);
  }
  if (schema instanceof z.ZodMiniRecord) return { valueType: schema.def.valueType as z.ZodMiniType };
  return schema instanceof z.ZodMiniObject ? { shape: schema.shape as Record<string, z.ZodMiniType> } : {};
}

/** The path of the first reserved key in a record. zod would silently drop `__proto__`. */
function findReservedKey(value: unknown, schema: z.ZodMiniType): string | undefined {
  if (!isObject(value)) return undefined;
  const { shape, valueType } = partsOf(schema);
  if (!shape && !valueType) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (valueType && RESERVED_KEYS.includes(key)) return key;
    const innerSchema = shape && Object.hasOwn(shape, key) ? shape[key] : valueType;
    const found = innerSchema && findReservedKey(inner, innerSchema);
    if (found) return `${key}.${found}`;
  }
  return undefined;
}

/** A record that keeps every key, for names that we do not choose, such as those of files. */
export function recordOf<T>(value: z.ZodMiniType<T>): z.ZodMiniType<Record<string, T>> {
  const entries = z.pipe(
    z.custom<object>(isObject),
    z.transform((input) => Object.entries(input)),
  );
  const checked = z.pipe(entries, z.array(z.tuple([z.string(), value])));
  return z.pipe(
    checked,
    z.transform((pairs) => Object.fromEntries(pairs)),
  );
}

/** Says why and where a text is not JSON. `syntax` is for a reader that allows more than strict JSON. */
export function syntaxFailure(text: string, name: string, syntax: ParseOptions = { disallowComments: true }): Failure {
  const conflict = /^(<{7}|={7}|>{7})(\s|$)/m.exec(text);
  if (conflict) {
    return new Failure(
      "invalid",
      `${name} holds merge conflict markers at ${describePlace(text, conflict.index)}.`,
      "Resolve the conflict, keeping what each side added, and remove the markers.",
      "merge-conflict",
    );
  }
  const cause = firstSyntaxError(text, syntax);
  return new Failure("invalid", `${name} is not valid JSON: ${cause}.`, "Correct it there, or restore it from git.");
}

function firstSyntaxError(text: string, syntax: ParseOptions): string {
  if (text.trim() === "") return "it is empty";
  if (text.trimStart().startsWith("```")) return "it is wrapped in a Markdown fence";
  const { parse, printParseErrorCode } = loadJsonc();
  const errors: ParseError[] = [];
  try {
    parse(text, errors, syntax);
  } catch {
    // This parser is recursive, so its stack has overflowed.
    return "it is nested too deeply";
  }
  const [error] = errors;
  if (!error) return "it holds a character that JSON does not allow";
  const trailingComma = text.slice(0, error.offset).trimEnd().endsWith(",") && /[\]}]/.test(text[error.offset] ?? "");
  const cause = trailingComma
    ? "a trailing comma"
    : printParseErrorCode(error.error)
        .replace("InvalidCommentToken", "AComment")
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
  return `${cause} at ${describePlace(text, error.offset)}`;
}

function describePlace(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return `line ${before.split("\n").length}, column ${offset - before.lastIndexOf("\n")}`;
}
