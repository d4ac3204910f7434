import * as z from "zod/mini";
import { openWorkspace } from "../features/workspace";
import { inOrder } from "../gate/review/review";
import { tddModeOf } from "../gate/terms";
import { type Config, configSchema, readConfig } from "../project/config";
import { innerSchema, nearestKey } from "../project/config-keys";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findTeamRoot } from "../project/layouts/team";
import { type Project, projectAt, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import type { TddMode } from "../project/tiers";
import {
  type Agent,
  allAgents,
  implementerVendors,
  locateAgent,
  resolveAgent,
  settingWarnings,
} from "../providers/agent";
import { Failure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { editJson, faultsIn, parseJson, tryParseJson, validate } from "../system/json";
import { valueAt } from "../system/objects";
import { changeList } from "../tasks/change-list";
import { record } from "../tasks/log";

export { default as JSON_SCHEMA } from "../../ai-template/foreman.schema.json";

export interface SettingValue {
  key: string | null;
  value: unknown;
  warnings: string[];
}

/** One setting, or all of them, with the defaults filled in. */
export function getSetting(session: Session, key: string | undefined): SettingValue {
  const project = configuredProject(session);
  if (key !== undefined) schemaAt(key);
  return settingOf(project, key);
}

/** Sets one value in place; with none, removes it so that the default applies again. An unknown key can be removed. */
export function setSetting(session: Session, key: string, words: readonly string[] | undefined): SettingValue {
  const project = configuredProject(session);
  const { file, name } = project.config;
  const value = words && parseValue(schemaAt(key), key, words);
  withProjectLock(project, () => {
    const source = readText(file, name) ?? { text: '{\n  "version": 1\n}\n', bom: false };
    const before = parseJson(source.text, name);
    validate(before, z.pick(configSchema, { version: true }), name);
    if (value === undefined && valueAt(before, key) === undefined) {
      schemaAt(key);
      return;
    }
    const text = editJson(source.text, key.split("."), value);
    const after = parseJson(text, name);
    if (JSON.stringify(valueAt(after, key)) !== JSON.stringify(value)) {
      throw new Failure("invalid", `${name} repeats a key on the way to ${key}.`, "Remove one of the two.");
    }
    const config = validate(after, configSchema, name);
    if (key === "reviewers" || key === "implementer")
      for (const agent of [config[key]].flat()) resolveAgent(agent, config.agents);
    writeFile(file, { ...source, text });
  });
  return settingOf(project, key);
}

/** A team or a board has settings too, with no feature list. */
function configuredProject(session: Session): Project {
  const root = session.findProject() ? undefined : (findTeamRoot(session.cwd) ?? findOcwsRoot(session.cwd));
  return root ? projectAt(root) : session.requireProject();
}

function settingOf(project: Project, key: string | undefined): SettingValue {
  const config = withoutSecrets(readConfig(project));
  const value = key === undefined ? config : (valueAt(config, key) ?? null);
  return { key: key ?? null, value, warnings: settingWarnings(project, config) };
}

function schemaAt(key: string): z.ZodMiniType {
  const steps = key.split(".");
  return steps.reduce<z.ZodMiniType>((schema, step, at) => {
    const inner = innerSchema(schema, step);
    if (inner) return inner;
    const near = nearestKey(schema, step);
    const remedy = near ? `Did you mean ${steps.with(at, near).join(".")}?` : "`foreman config` lists them.";
    throw new Failure("invalid", `There is no setting "${key}".`, remedy);
  }, configSchema);
}

/** Takes JSON, a plain string, several words, or a list with commas: whichever the setting can hold. */
function parseValue(schema: z.ZodMiniType, key: string, words: readonly string[]): unknown {
  const text = words.join(" ");
  const isCommandLine = /^agents\.[^.]+\.(command|args)$/.test(key);
  if (isCommandLine && words.length === 1 && /^[^[].*\s/s.test(text)) {
    const remedy = `Give each word as its own argument, after --, or give a JSON array: foreman config ${key} -- node review.mjs`;
    throw new Failure("invalid", `${key} is a list of words, and no shell splits "${text}".`, remedy);
  }
  const asList = words.length > 1 || isCommandLine ? words : text.split(",");
  const items = isCommandLine ? asList : asList.map((item) => item.replace(/,$/, "").trim()).filter(Boolean);
  const json = tryParseJson(text);
  const readings = [...(json === undefined ? [] : [json]), ...(/^[[{]/.test(text) ? [] : [text, items])];
  const value = readings.find((reading) => z.safeParse(schema, reading).success);
  if (value !== undefined) return value;
  const why = faultsIn(schema, readings[0] ?? text)[0]?.message ?? "it is not valid JSON";
  throw new Failure(
    "invalid",
    `${text} is not a value for ${key}: ${why}.`,
    `\`foreman config ${key}\` shows the current value.`,
  );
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
export function agents(session: Session): AgentsResult {
  const project = session.findProject();
  const config = project ? readConfig(project) : z.parse(configSchema, {});
  const vendors = implementerVendors(config.agents, session.implementer);
  const describe = (agent: Agent): AgentsResult["agents"][number] => {
    const path = locateAgent(agent, project?.root ?? session.cwd) ?? null;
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

/** Shows the mode, or sets it. */
export async function tdd(session: Session, mode: TddMode | undefined): Promise<{ mode: TddMode }> {
  const { project, list } = await openWorkspace(session);
  if (mode === undefined || mode === tddModeOf(list)) return { mode: tddModeOf(list) };
  withProjectLock(project, () => {
    changeList(project, (editor) => editor.setMetadata({ tddMode: mode }), session);
    record(project, "CHANGE", { feature: "tdd-mode", action: "config", summary: `Set the TDD mode to ${mode}` });
  });
  return { mode };
}
