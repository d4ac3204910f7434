import * as z from "zod/mini";
import { partsOf, readJson } from "../system/json";
import { isObject } from "../system/objects";
import { clip, closest } from "../system/text";
import { CHECK_NAMES, type CheckName } from "./capabilities";
import { configSchema, readUserLayer } from "./config";
import { USER_KEYS, userConfig } from "./config-user";
import type { Project } from "./project";

const MAX_WARNINGS = 5;

/** What the setting `keyPart` inside `schema` may hold; `undefined` where there is no such setting. */
export function innerSchema(schema: z.ZodMiniType, keyPart: string): z.ZodMiniType | undefined {
  const { shape, valueType } = partsOf(schema);
  if (keyPart === "" || keyPart in Object.prototype) return undefined;
  return valueType ?? shape?.[keyPart];
}

export function nearestKey(schema: z.ZodMiniType, keyPart: string): string | undefined {
  return closest(keyPart, Object.keys(partsOf(schema).shape ?? {}));
}

/** All setting keys, except those that contain a name chosen by the user, such as `agents.<name>.model`. */
export function settingKeys(schema: z.ZodMiniType = configSchema, prefix = ""): string[] {
  return Object.entries(partsOf(schema).shape ?? {}).flatMap(([keyPart, inner]) =>
    partsOf(inner).shape ? settingKeys(inner, `${prefix}${keyPart}.`) : prefix + keyPart,
  );
}

/** The check whose command this key names. Such a key is stored in ai/capabilities.json, and not with the settings. */
export function checkNamedBy(key: string): CheckName | undefined {
  return CHECK_NAMES.find((check) => key === `checks.${check}.command`);
}

/** An unknown key is only a warning, because a newer foreman may have written it. Most often it is a mistake. */
export function configWarnings(project: Project): string[] {
  const { file, name } = project.config;
  return unknownKeyWarnings(readJson(file, z.unknown(), name), name);
}

export function userConfigWarnings(): string[] {
  const { name } = userConfig();
  const { kept, ignored } = readUserLayer();
  const misplaced = ignored.slice(0, MAX_WARNINGS).map((key) => {
    const near = closest(key, USER_KEYS);
    const advice = near && near !== key ? `Did you mean "${near}"?` : `That file holds only ${USER_KEYS.join(", ")}.`;
    return `${name} has the key ${JSON.stringify(clip(key, 100))}, which is ignored. ${advice}`;
  });
  return [...misplaced, ...unknownKeyWarnings(kept, name)];
}

function unknownKeyWarnings(content: unknown, name: string): string[] {
  return unknownKeys(content, configSchema, "")
    .slice(0, MAX_WARNINGS)
    .map(({ key, near }) => {
      const usual = near ? `Did you mean "${near}"?` : "`foreman config` lists the settings.";
      const advice = checkNamedBy(key) ? `Remove it, and run \`foreman config ${key} "<command>"\`.` : usual;
      return `${name} has the unknown key ${JSON.stringify(clip(key, 100))}, which is ignored. ${advice}`;
    });
}

function unknownKeys(value: unknown, schema: z.ZodMiniType, prefix: string): { key: string; near?: string }[] {
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([keyPart, inner]) => {
    const known = innerSchema(schema, keyPart);
    if (known) return unknownKeys(inner, known, `${prefix}${keyPart}.`);
    const near = nearestKey(schema, keyPart);
    return [{ key: prefix + keyPart, near: near && prefix + near }];
  });
}
