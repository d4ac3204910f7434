import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { Failure } from "./errors";
import { readText, writeFile } from "./files";
import { isTooDeep, MAX_DEPTH } from "./limits";

export { editJson } from "./json-edit";

const CORRECT_IT = "Correct that value, or restore the file from git.";
const DROPPED_KEYS = ["__proto__", "constructor", "prototype"];

/** Reads and validates a JSON file. Every fault names the file and the place. */
export function readJson<T>(file: string, schema: v.GenericSchema<unknown, T>, name = file): T | undefined {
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
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw syntaxFailure(text, name);
  }
  if (typeof value !== "object" || value === null || !isTooDeep(value)) return value;
  throw new Failure(
    "invalid",
    `${name} is nested too deeply: the limit is ${MAX_DEPTH} levels.`,
    "Flatten that value.",
  );
}

export function validate<T>(value: unknown, schema: v.GenericSchema<unknown, T>, name: string): T {
  const oversight = overlooked(value, schema, []);
  if (oversight) throw new Failure("invalid", `${name} cannot be read. At ${oversight}.`, CORRECT_IT);
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  const faults = result.issues.slice(0, 3).map((issue) => `${pathOf(issue) || "the top level"}: ${faultOf(issue)}`);
  const newer = result.issues.some((issue) => pathOf(issue) === "version");
  throw new Failure(
    "invalid",
    `${name} cannot be read. At ${faults.join("; at ")}.`,
    newer ? "If a newer foreman wrote it, upgrade foreman." : CORRECT_IT,
  );
}

/** The parts of valibot's schemas that hold others. */
interface Shape {
  type: string;
  wrapped?: Shape;
  entries?: Record<string, Shape>;
  value?: Shape;
}

/** Valibot takes an array for an object, and drops some keys of a record. Lists are too long to look into. */
function overlooked(value: unknown, schema: Shape, path: readonly string[]): string | undefined {
  if (typeof value !== "object" || value === null || "fallback" in schema) return undefined;
  if (schema.wrapped) return overlooked(value, schema.wrapped, path);
  if (!schema.entries && schema.type !== "record") return undefined;
  if (Array.isArray(value)) return `${path.join(".") || "the top level"}: expected object`;
  for (const [key, inner] of Object.entries(value)) {
    const isDropped = DROPPED_KEYS.includes(key);
    if (isDropped && !schema.entries) return `${[...path, key].join(".")}: that name is reserved`;
    const shape = isDropped ? undefined : (schema.entries?.[key] ?? schema.value);
    const fault = shape && overlooked(inner, shape, [...path, key]);
    if (fault) return fault;
  }
  return undefined;
}

/** A record that keeps every key, for names that we do not choose, such as those of files. */
export function recordOf<T>(value: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Record<string, T>> {
  return v.pipe(
    v.custom<object>((input) => typeof input === "object" && input !== null && !Array.isArray(input)),
    v.transform((input) => Object.entries(input)),
    v.array(v.tuple([v.string(), value])),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

export function ifValid<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

/** What is wrong with a value, without quoting it: it may be a secret, or very long. */
export function faultOf({ kind, type, expected, input, message }: v.BaseIssue<unknown>): string {
  if (kind !== "schema") return type === "non_empty" ? "it is empty" : message.replace(/ but received .*/s, "");
  if (type === "custom" && input !== undefined) return "it is of the wrong type";
  if (expected === "never") return "there is no such key";
  return input === undefined
    ? "it is missing"
    : `expected ${expected?.replace(/^(Object|Array)$/, (word) => word.toLowerCase())}`;
}

export function pathOf({ path }: v.BaseIssue<unknown>): string {
  const steps = (path ?? []).map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return steps.join("").replace(/^\./, "");
}

function syntaxFailure(text: string, name: string): Failure {
  const conflict = /^(<{7}|={7}|>{7})(\s|$)/m.exec(text);
  if (conflict) {
    return new Failure(
      "invalid",
      `${name} holds merge conflict markers at ${describePlace(text, conflict.index)}.`,
      "Resolve the conflict, keeping what each side added, and remove the markers.",
    );
  }
  const cause = text.trim() === "" ? "it is empty" : firstSyntaxError(text);
  return new Failure("invalid", `${name} is not valid JSON: ${cause}.`, "Correct it there, or restore it from git.");
}

function firstSyntaxError(text: string): string {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true, allowTrailingComma: false });
  } catch {
    // The parser that can name the place is recursive.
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
