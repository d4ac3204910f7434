import type { AgentConfig, Config } from "../project/config";
import { findAiProgram, findProgram } from "../system/environment";
import { Failure } from "../system/errors";
import { brief, closest, someOf } from "../system/text";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import type { BuiltIn } from "./provider";
import { chosenModel, UNKNOWN_VENDOR, vendorOfModel } from "./vendors";

/** Plain data, so that it can be stored with the terms of a claim. */
export interface Agent {
  name: string;
  vendor: string;
  config: AgentConfig;
}

export function resolveAgent(name: string, agents: Config["agents"]): Agent {
  const config = Object.hasOwn(agents, name) ? agents[name] : undefined;
  if (!config?.command && !BUILT_INS.has(name)) throw notAnAgent(name, agents);
  const agent = { name, vendor: vendorNamed(config?.vendor ?? name), config: config ?? {} };
  return followsModel(agent) ? { ...agent, vendor: vendorOfModel(chosenModel(agent.config)) } : agent;
}

/** The vendor of the model that answered, which may not be the one that was asked for. */
export function vendorThatAnswered(agent: Agent, model: string | null): string {
  return model && followsModel(agent) ? vendorOfModel(model) : agent.vendor;
}

function followsModel(agent: Agent): boolean {
  return servesManyVendors(agent) && agent.config.vendor === undefined;
}

export function servesManyVendors(agent: Agent): boolean {
  const builtIn = builtInOf(agent);
  return builtIn !== undefined && builtIn.vendor === undefined;
}

/** `undefined` for a custom agent, even if it has the name of a built-in one. */
export function builtInOf({ name, config }: Agent): BuiltIn | undefined {
  return config.command ? undefined : BUILT_INS.get(name);
}

/** The built-ins of one vendor, the custom agents, and then the other built-ins. */
export function allAgents(agents: Config["agents"]): Agent[] {
  return knownNames(agents).map((name) => resolveAgent(name, agents));
}

/** Where the agent's program is, found without starting it. */
export function locateAgent(agent: Agent, cwd: string): string | undefined {
  const find = builtInOf(agent) ? findAiProgram : findProgram;
  return find(programOf(agent), cwd, agent.config.env?.PATH);
}

export function programOf(agent: Agent): string {
  return agent.config.command?.[0] ?? agent.name;
}

/**
 * The vendors whose model may be doing the work: the one stated, or else that of each AI CLI whose variables are set.
 * Variables are inherited, so there can be several if one CLI started another.
 */
export function implementerVendors(
  agents: Config["agents"],
  stated: string | undefined,
  env: NodeJS.ProcessEnv = process.env,
): string[] {
  if (stated?.trim())
    return [allAgents(agents).find(({ name }) => name === stated.trim())?.vendor ?? vendorNamed(stated)];
  const running = [...BUILT_INS.values()].filter(({ markers }) => markers.some((name) => env[name]));
  // Where nothing is known, nothing is stored with the claim, so the user can still state the vendor later.
  return running.some(({ vendor }) => vendor) ? running.map(({ vendor }) => vendor ?? UNKNOWN_VENDOR) : [];
}

/** Each vendor has one spelling. With two, a model could count as an independent reviewer of its own work. */
function vendorNamed(word: string): string {
  const name = word.trim().toLowerCase();
  return BUILT_INS.get(name)?.vendor ?? name;
}

export function knownNames(agents: Config["agents"]): string[] {
  const ofOneVendor = [...BUILT_INS].flatMap(([name, { vendor }]) => (vendor ? name : []));
  const custom = Object.keys(agents).filter((name) => agents[name]?.command);
  return [...new Set([...ofOneVendor, ...custom, ...BUILT_INS.keys()])];
}

function notAnAgent(name: string, agents: Config["agents"]): Failure {
  const shown = brief(name, 80);
  const known = knownNames(agents);
  const near = closest(name, known);
  return new Failure(
    "invalid",
    Object.hasOwn(agents, name)
      ? `The agent "${shown}" is not built in and has no command.`
      : `There is no agent named "${shown}".`,
    `${near ? `Did you mean "${near}"? ` : ""}Use one of ${someOf(known, 8)}, or set agents.${shown}.command in ai/foreman.json.`,
  );
}

/** The variables that AI CLIs set for the commands they run. */
export function hostMarkers(): string[] {
  return [...BUILT_INS.values()].flatMap(({ markers }) => markers);
}

/** The name of a variable whose API key the agent's calls would be billed to, in place of a subscription. */
export function billedKey(agent: Agent, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const inherited = { ...env, ...agent.config.env };
  return builtInOf(agent)?.keys.find((key) => inherited[key]?.trim());
}

/** Each key is both the agent's name and its program. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({ codex, gemini, claude, opencode, copilot }),
);
