import path from "node:path";
import { type Subject, type Symptom, unreadable } from "../../project/findings";
import { type Project, withProjectLock } from "../../project/project";
import { readText, writeFile } from "../../system/files";
import { tryGit } from "../../system/git";
import { someOf } from "../../system/text";
import { resolveConflict } from "../../tasks/formats/feature-list/conflict";
import { keepLastGood } from "../../tasks/formats/feature-list/last-good";
import { isConflict, readList } from "../../tasks/read-list";
import { staleListWarning } from "../stale-list";

export function list({ project, features }: Subject): Symptom[] {
  try {
    if (!features) readList(project);
    return [];
  } catch (error) {
    if (!isConflict(error)) throw error;
    const fix = (): string => withProjectLock(project, () => merge(project));
    return [{ ...unreadable(error, project.list.name), kind: "conflict", fix }];
  }
}

export function staleList({ project }: Subject): Symptom[] {
  const message = staleListWarning(project);
  const remedy = "Import it, or remove it if it is no longer used.";
  return message ? [{ kind: "stale-list", severity: "warning", path: project.list.name, message, remedy }] : [];
}

function merge(project: Project): string {
  const { file, name } = project.list;
  const source = readText(file, name) ?? { text: "", bom: false };
  const merged = resolveConflict(project, source);
  const backup = path.join(project.local, `feature_list.conflict.${Date.now()}.json`);
  writeFile(backup, source);
  writeFile(file, merged);
  keepLastGood(project);
  const isStaged = tryGit(project.root, ["add", "--", name]) !== undefined;
  return [
    `Merged it by feature${isStaged ? " and staged it" : `, but could not stage it: run \`git add ${name}\``}.`,
    ...(merged.disputed.length > 0 ? [`The sides disagreed on ${someOf(merged.disputed)}: see the notes.`] : []),
    `The file as it was is ${backup}.`,
  ].join(" ");
}
