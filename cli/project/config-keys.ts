import * as z from "zod";
import { readJson } from "../system/json";
import { clip, closest } from "../system/text";
import { configSchema } from "./config";
import type { Project } from "./project";

const MAX_WARNINGS = 5;

/** What the setting `step` inside `schema` may hold; `undefined` where there is no such setting. */
export function innerSchema(schema: z.ZodType, step: string): z.ZodType | undefined {
  const inner = unwrap(schema);
  if (step === "" || step in Object.prototype) return undefined;
  if (inner instanceof z.ZodRecord) return inner.valueType as z.ZodType;
  return inner instanceof z.ZodObject ? inner.shape[step] : undefined;
}

export function nearestKey(schema: z.ZodType, step: string): string | undefined {
  const inner = unwrap(schema);
  return closest(step, inner instanceof z.ZodObject ? Object.keys(inner.shape) : []);
}

/** An unknown key is no error, since a newer foreman may have written it, but it is most often a slip. */
export function configWarnings(project: Project): string[] {
  const { file, name } = project.config;
  return unknownKeys(readJson(file, z.unknown(), name), configSchema, "")
    .slice(0, MAX_WARNINGS)
    .map(({ key, near }) => {
      const advice = near ? `Did you mean "${near}"?` : "`foreman config` lists the settings.";
      return `${name} has the unknown key ${JSON.stringify(clip(key, 100))}, which is ignored. ${advice}`;
    });
}

function unknownKeys(value: unknown, schema: z.ZodType, prefix: string): { key: string; near?: string }[] {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([step, inner]) => {
    const known = innerSchema(schema, step);
    if (known) return unknownKeys(inner, known, `${prefix}${step}.`);
    const near = nearestKey(schema, step);
    return [{ key: prefix + step, near: near && prefix + near }];
  });
}

function unwrap(schema: z.ZodType): z.ZodType {
  const wraps = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional;
  return wraps ? unwrap(schema.unwrap() as z.ZodType) : schema;
}
