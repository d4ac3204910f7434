import * as v from "valibot";
import { readJson } from "../system/json";
import { clip, closest } from "../system/text";
import { configSchema } from "./config";
import type { Project } from "./project";

const MAX_WARNINGS = 5;

/** What the setting `step` inside `schema` may hold; `undefined` where there is no such setting. */
export function innerSchema(schema: v.GenericSchema, step: string): v.GenericSchema | undefined {
  const inner = unwrap(schema);
  if (step === "" || step in Object.prototype) return undefined;
  return inner.type === "record" ? inner.value : inner.entries?.[step];
}

export function nearestKey(schema: v.GenericSchema, step: string): string | undefined {
  return closest(step, Object.keys(unwrap(schema).entries ?? {}));
}

/** Every setting whose key holds no name of the user's choosing. */
export function settingKeys(schema: v.GenericSchema = configSchema, prefix = ""): string[] {
  return Object.entries(unwrap(schema).entries ?? {}).flatMap(([step, inner]) =>
    unwrap(inner).entries ? settingKeys(inner, `${prefix}${step}.`) : prefix + step,
  );
}

/** An unknown key is no error, since a newer foreman may have written it, but it is most often a slip. */
export function configWarnings(project: Project): string[] {
  const { file, name } = project.config;
  return unknownKeys(readJson(file, v.unknown(), name), configSchema, "")
    .slice(0, MAX_WARNINGS)
    .map(({ key, near }) => {
      const advice = near ? `Did you mean "${near}"?` : "`foreman config` lists the settings.";
      return `${name} has the unknown key ${JSON.stringify(clip(key, 100))}, which is ignored. ${advice}`;
    });
}

function unknownKeys(value: unknown, schema: v.GenericSchema, prefix: string): { key: string; near?: string }[] {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([step, inner]) => {
    const known = innerSchema(schema, step);
    if (known) return unknownKeys(inner, known, `${prefix}${step}.`);
    const near = nearestKey(schema, step);
    return [{ key: prefix + step, near: near && prefix + near }];
  });
}

/** The parts of an optional, an object and a record. */
type Compound = v.GenericSchema & { wrapped?: Compound; entries?: Record<string, Compound>; value?: Compound };

function unwrap(schema: Compound): Compound {
  return schema.wrapped ? unwrap(schema.wrapped) : schema;
}
