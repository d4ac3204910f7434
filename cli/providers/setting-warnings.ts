import { type Config, readProjectLayer, readUserLayer } from "../project/config";
import { configWarnings, userConfigWarnings } from "../project/config-keys";
import { type Layer, userConfig } from "../project/config-user";
import type { Project } from "../project/project";
import { closest, someOf } from "../system/text";
import { knownNames } from "./agent";

/** Warnings about settings that have no effect, and so are probably mistakes. */
export function settingWarnings(project: Project, config: Config): string[] {
  return [...projectSettingWarnings(project, config), ...userSettingWarnings(config)];
}

export function projectSettingWarnings(project: Project, config: Config): string[] {
  return [...configWarnings(project), ...unknownAgents(readProjectLayer(project), project.config.name, config)];
}

export function userSettingWarnings(config: Config): string[] {
  return [...userConfigWarnings(), ...unknownAgents(readUserLayer().kept, userConfig().name, config)];
}

function unknownAgents(layer: Layer, file: string, { agents }: Config): string[] {
  const known = knownNames(agents);
  const unknown = Object.keys(layer.agents ?? {}).filter((name) => !known.includes(name));
  if (unknown.length === 0) return [];
  const near = closest(unknown[0] ?? "", known);
  const advice = near ? `Did you mean "${near}"?` : "An agent of your own needs a command.";
  return [`${file} has settings for an unknown agent, which are ignored: ${someOf(unknown)}. ${advice}`];
}
