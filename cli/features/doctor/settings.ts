import { readConfig, readUserLayer } from "../../project/config";
import { userConfig } from "../../project/config-user";
import { type FixableFinding, unreadable } from "../../project/findings";
import type { Project } from "../../project/project";
import { projectSettingWarnings, userSettingWarnings } from "../../providers/setting-warnings";

export function checkSettings({ project }: { project: Project }): FixableFinding[] {
  const user = userConfig().name;
  try {
    readUserLayer();
  } catch (error) {
    return [unreadable(error, user)];
  }
  const config = readConfig(project);
  const findings = (path: string, messages: string[]): FixableFinding[] =>
    messages.map((message) => ({
      kind: "unknown-setting",
      severity: "warning",
      path,
      message,
      remedy: "Correct it or remove it. If a newer foreman wrote it, upgrade foreman.",
    }));
  return [
    ...findings(project.config.name, projectSettingWarnings(project, config)),
    ...findings(user, userSettingWarnings(config)),
  ];
}
