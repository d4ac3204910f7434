import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { readChecks } from "../project/capabilities";
import {
  type Config,
  configSchema,
  layeredConfig,
  readConfig,
  readProjectLayer,
  readRootLayer,
  readUserLayer,
  userLayerOf,
} from "../project/config";
import { checkNamedBy } from "../project/config-keys";
import { findRootFile } from "../project/config-root";
import { isUserKey, type Layer, mergeLayers, splitUserKeys, USER_KEYS, userConfig } from "../project/config-user";
import { findOcwsRoot } from "../project/layouts/ocws";
import { findTeamRoot } from "../project/layouts/team";
import { findStreamsRoot } from "../project/layouts/workstreams";
import { legacyReviewers, legacyTimeout } from "../project/legacy-environment";
import { type Project, projectAt, withProjectLock } from "../project/project";
import { setCheck } from "../project/scan/scan";
import type { Session } from "../project/session";
import { allAgents, resolveAgent } from "../providers/agent";
import { settingWarnings, userSettingWarnings } from "../providers/setting-warnings";
import { asFailure, Failure, unlessFailure } from "../system/errors";
import { readText, writeFile } from "../system/files";
import { editJson, parseJson, validate } from "../system/json";
import { withFileLock } from "../system/lock";
import { isObject, valueAt } from "../system/objects";
import { parseCommand, parseValue, schemaAt } from "./setting-values";

export { default as JSON_SCHEMA } from "../../ai-template/foreman.schema.json";

export interface SettingValue {
  key: string | null;
  value: unknown;
  /** By key, the file or variable that each value comes from. A default has no entry. */
  sources: Record<string, string>;
  warnings: string[];
}

export interface SettingRequest {
  /** The user's own file, in place of the project's. */
  global?: boolean;
}

/** One setting, or all of them, with the defaults filled in. */
export function getSetting(session: Session, key: string | undefined, { global }: SettingRequest): SettingValue {
  const project = global ? undefined : configuredProject(session);
  if (key !== undefined) requireKey(key, project);
  return settingOf(project, key);
}

/** Sets one value in place; with none, removes it so that the default applies again. An unknown key can be removed. */
export function setSetting(
  session: Session,
  key: string,
  words: readonly string[] | undefined,
  { global }: SettingRequest = {},
): SettingValue {
  const project = global ? undefined : configuredProject(session);
  const check = checkNamedBy(key);
  if (words) requireKey(key, project);
  if (project && check) setCheck(project, check, words && parseCommand(check, words));
  else {
    const value = words && parseValue(schemaAt(key), key, words);
    if (project) withProjectLock(project, () => writeSetting(project, key, value));
    else {
      const { file } = userConfig();
      fs.mkdirSync(path.dirname(file), { recursive: true });
      withFileLock(file, () => writeSetting(undefined, key, value));
    }
  }
  const setting = settingOf(project, key);
  return { ...setting, warnings: [...setting.warnings, ...(words ? reachWarnings(session, project, key) : [])] };
}

/** With no project, it writes the user's file. */
function writeSetting(project: Project | undefined, key: string, value: unknown): void {
  const { file, name } = project?.config ?? userConfig();
  const stored = readText(file, name);
  const source = stored ?? { text: '{\n  "version": 1\n}\n', bom: false };
  const before = parseJson(source.text, name);
  validate(before, z.pick(configSchema, { version: true }), name);
  if (value === undefined && valueAt(before, key) === undefined) {
    requireKey(key, project);
    return;
  }
  const text = editJson(source.text, key.split("."), value);
  const after = parseJson(text, name);
  if (JSON.stringify(valueAt(after, key)) !== JSON.stringify(value)) {
    throw new Failure("invalid", `${name} repeats a key on the way to ${key}.`, "Remove one of the two.");
  }
  const config = project
    ? layeredConfig(after, name, readRootLayer(project))
    : z.parse(configSchema, userLayerOf(after, name).kept);
  for (const agent of agentsNamedBy(key, config)) resolveAgent(agent, config.agents);
  // An agent's `env` may hold a key.
  writeFile(file, { ...source, text }, project || stored ? undefined : 0o600);
}

function agentsNamedBy(key: string, config: Config): string[] {
  return key === "reviewers" || key === "implementer" ? [config[key]].flat() : [];
}

/** Says where a value that was just set will not work: in this project, or for the project's other users. */
function reachWarnings(session: Session, project: Project | undefined, key: string): string[] {
  if (!project) {
    const here = session.findProject();
    if (!here) return [];
    const sets = (read: (project: Project) => Layer): boolean =>
      unlessFailure(() => valueAt(read(here), key)) !== undefined;
    const file = sets(readProjectLayer) ? here.config.name : sets(readRootLayer) && findRootFile(here)?.name;
    return file ? [`${file} also sets ${key}, and has priority in this project.`] : [];
  }
  const layer = mergeLayers(readRootLayer(project), readProjectLayer(project));
  const shared = allAgents(z.parse(configSchema, layer).agents).map(({ name }) => name);
  return agentsNamedBy(key, readConfig(project))
    .filter((agent) => !shared.includes(agent))
    .map(
      (agent) =>
        `Only ${userConfig().name} defines "${agent}", so other people and CI will not find it. Use --global, or define it in ${project.config.name}.`,
    );
}

/** The root of a workspace has settings too, with no feature list. */
function configuredProject(session: Session): Project {
  const found = session.findProject();
  if (found) return found;
  const root = findTeamRoot(session.cwd) ?? findOcwsRoot(session.cwd) ?? findStreamsRoot(session.cwd);
  if (root) return projectAt(root);
  try {
    return session.requireProject();
  } catch (error) {
    const { kind, message, remedy, code } = asFailure(error);
    throw new Failure(kind, message, `${remedy} For your own settings, in every project, add --global.`, code);
  }
}

/** With no project, only the user's own settings. */
function settingOf(project: Project | undefined, key: string | undefined): SettingValue {
  const config = withoutSecrets(readConfig(project));
  // An unreadable ai/capabilities.json does not hide the other settings.
  const checks =
    project && (key?.startsWith("checks") ? readChecks(project) : unlessFailure(() => readChecks(project)));
  const commands = {
    checks: Object.fromEntries(Object.entries(checks ?? {}).map(([name, command]) => [name, { command }])),
  };
  const all = project ? mergeLayers(config, commands) : splitUserKeys(config).kept;
  const sources: Record<string, string> = {
    ...sourcesIn(readUserLayer().kept, userConfig().name),
    ...(project && {
      ...sourcesIn(readRootLayer(project), findRootFile(project)?.name ?? ""),
      ...sourcesIn(readProjectLayer(project), project.config.name),
      ...sourcesIn(commands, project.capabilities.name),
      ...legacySources(project, config),
    }),
  };
  const shown = Object.keys(sourcesIn(all, "")).filter((each) => key === undefined || `${each}.`.startsWith(`${key}.`));
  return {
    key: key ?? null,
    value: key === undefined ? all : (valueAt(all, key) ?? null),
    sources: Object.fromEntries(shown.flatMap((each) => (sources[each] ? [[each, sources[each]]] : []))),
    warnings: project ? settingWarnings(project, config) : userSettingWarnings(config),
  };
}

/** Gives `source` to the dotted key of each value in a layer. */
function sourcesIn(layer: Layer, source: string, prefix = ""): Record<string, string> {
  return Object.fromEntries(
    Object.entries(layer).flatMap(([name, value]) =>
      isObject(value) ? Object.entries(sourcesIn(value, source, `${prefix}${name}.`)) : [[prefix + name, source]],
    ),
  );
}

/** agent-foreman's variables have priority over both files. */
function legacySources(project: Project, { reviewers }: Config): Record<string, string> {
  const legacy = legacyReviewers(project);
  return {
    ...(legacy && reviewers.every((name) => legacy.names.includes(name)) && { reviewers: legacy.source }),
    ...(legacyTimeout(project, "VERIFY") !== undefined && { "timeouts.review": "AGENT_FOREMAN_TIMEOUT_*" }),
  };
}

/** Throws unless the key is a setting of the project or, with no project, of the user. */
function requireKey(key: string, project: Project | undefined): void {
  if (!checkNamedBy(key)) schemaAt(key);
  if (project || isUserKey(key)) return;
  throw new Failure(
    "invalid",
    `${key} is a setting of a project.`,
    `Leave out --global, which is for ${USER_KEYS.join(", ")}.`,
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
