import type { Project } from "../project/project";
import { readRows } from "../system/markdown/checklist";
import { readMarkdown } from "../system/markdown/file";
import { count, someOf } from "../system/text";
import type { Feature } from "../tasks/feature";
import { unverifiedIds } from "./loaded-list";

/** In a tick.md, the rows under a task are its criteria. Only a receipt shows that an open one was met. */
export function openRowsWarning(project: Project, features: readonly Feature[]): string | undefined {
  const board = project.format !== "json" && readMarkdown(project.list.file, project.list.name);
  if (!board) return undefined;
  const unverified = new Set(unverifiedIds(project, features));
  const criteria = new Set(features.flatMap(({ id, acceptance }) => (unverified.has(id) ? acceptance : [])));
  const open = readRows(board).filter(
    ({ isTicked, parent, text }) => !isTicked && parent?.isTicked && criteria.has(text),
  );
  if (open.length === 0) return undefined;
  return `${count(open.length, "row is", "rows are")} open under a ticked task: ${someOf(open.map(({ text }) => text))}.`;
}
