import type { Config } from "../project/config";
import { configWarnings } from "../project/config-keys";
import type { Project } from "../project/project";
import { closest, someOf } from "../system/text";
import { allAgents } from "./agent";

/** What in the config has no effect, and so is probably a slip. */
export function settingWarnings(project: Project, { agents }: Config): string[] {
  const warnings = configWarnings(project);
  if (Object.keys(agents).length === 0) return warnings;
  const known = allAgents(agents).map(({ name }) => name);
  const idle = Object.keys(agents).filter((name) => !known.includes(name));
  if (idle.length === 0) return warnings;
  const near = closest(idle[0] ?? "", known);
  const advice = near ? `Did you mean "${near}"?` : "An agent of your own needs a command.";
  return [...warnings, `${project.config.name} tunes an unknown agent, which is ignored: ${someOf(idle)}. ${advice}`];
}
