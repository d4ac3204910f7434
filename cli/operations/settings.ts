import * as z from "zod";
import { inOrder } from "../gate/review/review";
import type { Config } from "../project/config";
import { configSchema, readConfig } from "../project/config";
import { findProject, requireProject, withProjectLock } from "../project/project";
import { type Agent, allAgents, implementerVendors, locateAgent, resolveAgent } from "../providers/agent";
import { Failure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { editJson, parseJson, validate } from "../system/json";
import { closest } from "../system/text";
import type { Caller } from "./workspace";

export interface Setting {
  key: string | null;
  value: unknown;
}

/** One setting, or all of them, with the defaults filled in. */
export function getSetting(caller: Caller, key: string | undefined): Setting {
  const config = withoutSecrets(readConfig(requireProject(caller.cwd)));
  if (key === undefined) return { key: null, value: config };
  schemaAt(key);
  return { key, value: key.split(".").reduce<unknown>((value, step) => Object(value)[step], config) ?? null };
}

/** Sets one value in place; with none, removes it so that the default holds again. */
export function setSetting(caller: Caller, key: string, words: readonly string[] | undefined): Setting {
  const project = requireProject(caller.cwd);
  const { file, name } = project.config;
  const value = words && parseValue(schemaAt(key), key, words);
  withProjectLock(project, () => {
    const source = readText(file, name) ?? { text: '{\n  "version": 1\n}\n', bom: false };
    const present = key.split(".").reduce<unknown>((inner, step) => Object(inner)[step], parseJson(source.text, name));
    if (value === undefined && present === undefined) return;
    const text = editJson(source.text, key.split("."), value);
    const config = validate(JSON.parse(text), configSchema, name);
    if (key === "reviewers" || key === "implementer")
      for (const agent of [config[key]].flat()) resolveAgent(agent, config.agents);
    writeFile(file, { ...source, text });
  });
  return getSetting(caller, key);
}

function schemaAt(key: string): z.ZodType {
  let schema: z.ZodType = configSchema;
  for (const step of key.split(".")) {
    const inner = unwrap(schema);
    const shape: Record<string, z.ZodType> = inner instanceof z.ZodObject ? inner.shape : {};
    const next =
      inner instanceof z.ZodRecord ? (inner.valueType as z.ZodType) : Object.hasOwn(shape, step) && shape[step];
    if (!next) {
      const near = closest(step, Object.keys(shape));
      throw new Failure(
        "invalid",
        `There is no setting "${key}".`,
        near ? `Did you mean ${key.replace(step, near)}?` : "`foreman config` lists them.",
      );
    }
    schema = next;
  }
  return schema;
}

function unwrap(schema: z.ZodType): z.ZodType {
  const wraps = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional;
  return wraps ? unwrap(schema.unwrap() as z.ZodType) : schema;
}

/** Takes JSON, a plain string, several words, or a list with commas: whichever the setting can hold. */
function parseValue(schema: z.ZodType, key: string, words: readonly string[]): unknown {
  const text = words.join(" ");
  const asList =
    words.length > 1
      ? words
      : text
          .split(",")
          .map((item) => item.trim())
          .filter(Boolean);
  const readings = [...jsonOrNothing(text), ...(/^[[{]/.test(text) ? [] : [text, asList])];
  const value = readings.find((reading) => schema.safeParse(reading).success);
  if (value !== undefined) return value;
  const why = schema.safeParse(readings[0] ?? text).error?.issues[0]?.message ?? "It is not valid JSON";
  throw new Failure(
    "invalid",
    `${text} is not a value for ${key}. ${why}.`,
    `\`foreman config ${key}\` shows the present one.`,
  );
}

function jsonOrNothing(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/** An agent's `env` may hold a key. */
function withoutSecrets(config: Config): Config {
  const hide = (env: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(env).map(([name, value]) => [name, /key|token|secret|password/i.test(name) ? "(hidden)" : value]),
    );
  const agents = Object.entries(config.agents).map(([name, agent]) => [
    name,
    agent.env ? { ...agent, env: hide(agent.env) } : agent,
  ]);
  return { ...config, agents: Object.fromEntries(agents) };
}

export interface AgentsResult {
  agents: { name: string; vendor: string; installed: boolean; path: string | null; model: string | null }[];
  /** The order in which reviewers would be asked about this caller's work. */
  reviewers: string[];
  implementerVendors: string[];
}

/** Works outside a project too, with the defaults. */
export function agents(caller: Caller): AgentsResult {
  const project = findProject(caller.cwd);
  const config = project ? readConfig(project) : configSchema.parse({});
  const vendors = implementerVendors(config.agents);
  const describe = (agent: Agent): AgentsResult["agents"][number] => {
    const path = locateAgent(agent, project?.root ?? caller.cwd) ?? null;
    return {
      name: agent.name,
      vendor: agent.vendor,
      installed: path !== null,
      path,
      model: agent.config.model ?? null,
    };
  };
  const reviewers = inOrder(
    config.reviewers.map((name) => resolveAgent(name, config.agents)),
    vendors,
  );
  return {
    agents: allAgents(config.agents).map(describe),
    reviewers: reviewers.map(({ name }) => name),
    implementerVendors: vendors,
  };
}
