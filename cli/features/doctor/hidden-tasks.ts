// What a feature list hides. `init` warns of it too.
import type { Finding } from "../../project/findings";
import { STREAM_FOLDERS } from "../../project/layouts/workstreams";
import { type Project, tickProjectAt } from "../../project/project";
import { existsIn } from "../../system/files";
import { count, someOf } from "../../system/text";
import { type Feature, isFinished } from "../../tasks/feature";
import { featuresIfReadable } from "../../tasks/read-list";

interface Subject {
  project: Project;
  features?: readonly Feature[];
}

/** The open tasks of a tick.md beside the list that the list lacks. A workstream's tasks are still in its context. */
export function checkHiddenTasks({ project, features = [] }: Subject): Finding[] {
  const tick = project.format === "json" && tickProjectAt(project.root);
  if (!tick) return [];
  const letters = (text: string): string => text.replace(/\([^()]*\)\s*$|[^\p{L}\p{N}]/gu, "");
  const known = new Set(features.map(({ description }) => letters(description)));
  const isStream = (tag: string): boolean => STREAM_FOLDERS.some((name) => existsIn(project.root, `${name}/${tag}`));
  const titles = (featuresIfReadable(tick) ?? [])
    .filter((task) => !isFinished(task) && !known.has(letters(task.description)) && !task.tags.some(isStream))
    .map(({ description }) => description);
  if (titles.length === 0) return [];
  const { name } = tick.list;
  const message = `${name} has ${count(titles.length, "open task")} that \`foreman next\` does not offer, because the feature list comes first: ${someOf(titles, 3)}.`;
  const remedy = `To bring them in: foreman import ${name}`;
  return [{ kind: "hidden-backlog", severity: "warning", path: name, message, remedy }];
}
