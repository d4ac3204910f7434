import fs from "node:fs";
import path from "node:path";
import type { Project } from "../project/project";
import { commitTime } from "../system/git";
import { shellWord } from "../system/text";
import { recentEntries } from "../tasks/log";

const INDEXES = ["ai/tasks/index.json", "ai/features/index.json"];

/** Later versions of agent-foreman moved to a file for each task, and stopped updating the old list. */
export function staleListWarning(project: Project): string | undefined {
  const index = INDEXES.find((name) => fs.existsSync(path.join(project.root, name)));
  if (!index) return undefined;
  const imported = recentEntries(project, { limit: Number.POSITIVE_INFINITY, thorough: true }).findLast(
    ({ action, note }) => action === "import" && note?.startsWith(path.posix.dirname(index)),
  );
  const since = imported ? Date.parse(imported.timestamp) : changedAt(project, project.list.name);
  if (changedAt(project, index) <= since) return undefined;
  return `${index} is newer than ${project.list.name}, which is the one that foreman reads. To bring it in: foreman import ${shellWord(index)}`;
}

/** A fresh clone resets file times, so the file's `updatedAt` comes first, and then the time of its last commit. */
function changedAt({ root }: Project, name: string): number {
  const file = path.join(root, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return 0;
  const stated = Date.parse(/"updatedAt"\s*:\s*"([^"]+)"/.exec(fs.readFileSync(file, "utf8"))?.[1] ?? "");
  return stated || commitTime(root, "--", name) || fs.statSync(file).mtimeMs;
}
