import fs from "node:fs";
import type { ParseError } from "jsonc-parser";
import { Failure, unlessSystemError } from "../system/errors";
import { loadJsonc } from "../system/json-edit";
import { isObject } from "../system/objects";

/** A file that we cannot read is one that the CLI cannot read either, so it counts as empty. */
export function readIfPossible(file: string): string {
  return unlessSystemError(() => new TextDecoder().decode(fs.readFileSync(file))) ?? "";
}

/** A CLI's own settings, in JSON with comments. */
export function readSettings(file: string): Record<string, unknown> {
  return parseSettings(readIfPossible(file), file);
}

/** Broken settings are not ignored: that could send the code to a different server from the one that the user chose. */
export function parseSettings(text: string, name: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  // OpenCode fills in a bare {env:NAME} or {file:PATH} before it parses.
  const filled = text.replace(
    /("(?:[^"\\\n]|\\.)*")|\{(?:env|file):[^}]+\}/g,
    (all, quoted) => quoted ?? JSON.stringify(all),
  );
  const settings: unknown =
    loadJsonc().parse(filled, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length === 0 && isObject(settings)) return settings;
  const line = filled.slice(0, errors[0]?.offset ?? 0).split("\n").length;
  throw new Failure("invalid", `${name} is not a valid JSON object: see line ${line}.`, "Correct it.");
}
