import { readConfig } from "../../project/config";
import type { FixableFinding } from "../../project/findings";
import type { Project } from "../../project/project";
import { settingWarnings } from "../../providers/agent";

export function checkSettings({ project }: { project: Project }): FixableFinding[] {
  return settingWarnings(project, readConfig(project)).map((message) => ({
    kind: "unknown-setting",
    severity: "warning",
    path: project.config.name,
    message,
    remedy: "Correct it or remove it. If a newer foreman wrote it, upgrade foreman.",
  }));
}
