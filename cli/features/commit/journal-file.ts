import path from "node:path";
import type { Project } from "../../project/project";

/** Exists from the first write of a pass until its last. Every command looks for it, so this file imports little. */
export function journalFile(project: Project): string {
  return path.join(project.repository?.gitDir ?? project.shared, "foreman", "recording.json");
}
