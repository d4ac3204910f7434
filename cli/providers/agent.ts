import type { AgentConfig, Config } from "../project/config";
import { findProgram } from "../system/environment";
import { Failure } from "../system/errors";
import { brief, closest, someOf } from "../system/text";
import { BUILT_INS } from "./built-ins";

/** Plain data, so that a claim can keep it among its terms. */
export interface Agent {
  name: string;
  vendor: string;
  config: AgentConfig;
}

export function resolveAgent(name: string, agents: Config["agents"]): Agent {
  const config = Object.hasOwn(agents, name) ? agents[name] : undefined;
  if (config?.command) return { name, vendor: vendorNamed(config.vendor ?? name), config };
  if (BUILT_INS.has(name)) return { name, vendor: vendorNamed(config?.vendor ?? name), config: config ?? {} };
  throw notAnAgent(name, agents);
}

/** The built-ins, then the custom agents. */
export function allAgents(agents: Config["agents"]): Agent[] {
  return knownNames(agents).map((name) => resolveAgent(name, agents));
}

/** Where the agent's program is, found without starting it. */
export function locateAgent(agent: Agent, cwd: string): string | undefined {
  return findProgram(programOf(agent), cwd, agent.config.env?.PATH);
}

export function programOf(agent: Agent): string {
  return agent.config.command?.[0] ?? agent.name;
}

/**
 * Whose model may be doing the work: the one stated, or else each AI CLI whose variables are set.
 * Those are inherited, so nested CLIs give several.
 */
export function implementerVendors(
  agents: Config["agents"],
  stated: string | undefined,
  env: NodeJS.ProcessEnv = process.env,
): string[] {
  if (stated?.trim())
    return [allAgents(agents).find(({ name }) => name === stated.trim())?.vendor ?? vendorNamed(stated)];
  return [...BUILT_INS.values()].filter(({ markers }) => markers.some((name) => env[name])).map(({ vendor }) => vendor);
}

/** One spelling a vendor, or a model could pass for independent of itself. */
function vendorNamed(word: string): string {
  const name = word.trim().toLowerCase();
  return BUILT_INS.get(name)?.vendor ?? name;
}

function knownNames(agents: Config["agents"]): string[] {
  return [...new Set([...BUILT_INS.keys(), ...Object.keys(agents).filter((name) => agents[name]?.command)])];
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
