import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { Failure } from "./errors";
import { readText, writeFile } from "./files";

export { editJson } from "./json-edit";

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
  try {
    return JSON.parse(text);
  } catch {
    throw syntaxFailure(text, name);
  }
}

export function validate<T>(value: unknown, schema: v.GenericSchema<unknown, T>, name: string): T {
  // Valibot would take an array for an object that has none of the keys.
  const result = v.safeParse(schema, Array.isArray(value) && schema.type === "object" ? null : value);
  if (result.success) return result.output;
  const faults = result.issues.slice(0, 3).map((issue) => `${pathOf(issue) || "the top level"}: ${faultOf(issue)}`);
  const newer = result.issues.some((issue) => pathOf(issue) === "version");
  throw new Failure(
    "invalid",
    `${name} cannot be read. At ${faults.join("; at ")}.`,
    newer ? "If a newer foreman wrote it, upgrade foreman." : "Correct that value, or restore the file from git.",
  );
}

export function ifValid<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

/** What is wrong with a value, without quoting it: it may be a secret, or very long. */
export function faultOf({ kind, type, expected, input, message }: v.BaseIssue<unknown>): string {
  if (kind !== "schema") return type === "non_empty" ? "it is empty" : message.replace(/ but received .*/s, "");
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
