import * as z from "zod/mini";
import type { CheckName } from "../project/capabilities";
import { configSchema } from "../project/config";
import { innerSchema, nearestKey } from "../project/config-keys";
import { Failure } from "../system/errors";
import { faultsIn, tryParseJson } from "../system/json";

export function parseCommand(check: CheckName, words: readonly string[]): string {
  if (words.length === 1 || !words.some((word) => /\s/.test(word))) return words.join(" ").trim();
  throw new Failure(
    "invalid",
    "Your shell has removed the quotes inside this command.",
    `Give it as one argument: foreman config checks.${check}.command "<command>"`,
  );
}

export function schemaAt(key: string): z.ZodMiniType {
  const steps = key.split(".");
  return steps.reduce<z.ZodMiniType>((schema, step, at) => {
    const inner = innerSchema(schema, step);
    if (inner) return inner;
    const near = nearestKey(schema, step) ?? (steps[0] === "checks" && at === 2 ? "command" : undefined);
    const remedy = near ? `Did you mean ${steps.with(at, near).join(".")}?` : "`foreman config` lists them.";
    throw new Failure("invalid", `There is no setting "${key}".`, remedy);
  }, configSchema);
}

/** Takes JSON, a plain string, several words, or a list with commas: whichever the setting can hold. */
export function parseValue(schema: z.ZodMiniType, key: string, words: readonly string[]): unknown {
  const text = words.join(" ");
  const isCommandLine = /^agents\.[^.]+\.(command|args)$/.test(key);
  if (isCommandLine && words.length === 1 && /^[^[].*\s/s.test(text)) {
    const remedy = `Give each word as its own argument, after --, or give a JSON array: foreman config ${key} -- node review.mjs`;
    throw new Failure("invalid", `${key} is a list of words, and no shell splits "${text}".`, remedy);
  }
  const asList = words.length > 1 || isCommandLine ? words : text.split(",");
  const items = isCommandLine ? asList : asList.map((item) => item.replace(/,$/, "").trim()).filter(Boolean);
  const json = tryParseJson(text);
  const readings = [
    ...(json === undefined ? [] : [json]),
    ...(/^[[{]/.test(text) ? [] : key === "implementer" && items.length > 1 ? [items] : [text, items]),
  ];
  const value = readings.find((reading) => z.safeParse(schema, reading).success);
  if (value !== undefined) return value;
  const why = faultsIn(schema, readings[0] ?? text)[0]?.message ?? "it is not valid JSON";
  throw new Failure(
    "invalid",
    `${text} is not a value for ${key}: ${why}.`,
    `\`foreman config ${key}\` shows the current value.`,
  );
}
