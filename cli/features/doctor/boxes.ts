import type { FixableFinding } from "../../project/findings";
import { readRows } from "../../system/markdown/checklist";
import { readMarkdown } from "../../system/markdown/file";
import { count, shellWord, someOf } from "../../system/text";
import { handTicks } from "../hand-ticks";
import { unverifiedIds } from "../workspace";
import type { ListState } from "./list";

export function checkPlanTicks({ project, features = [] }: ListState): FixableFinding[] {
  return handTicks(project, features).map(({ feature: { id }, plan, ticked, awaitsAudit }) => {
    const rows = someOf(
      ticked.map(({ text }) => `"${text}"`),
      3,
    );
    const message = `${plan} has ${count(ticked.length, "ticked box", "ticked boxes")} of ${id}, which has not passed the gate: ${rows}.`;
    const remedy = awaitsAudit
      ? "Commit the plan, and run `foreman done --claimed`."
      : `The gate judges the whole feature: \`foreman next ${shellWord(id)}\`, then \`foreman done\`.`;
    return { kind: "ticked-by-hand", severity: "warning", path: plan, message, remedy };
  });
}

/** In a tick.md, the rows under a task are its criteria. Only a receipt shows that an open one was met. */
export function checkOpenRows({ project, features = [], config }: ListState): FixableFinding[] {
  const { file, name } = project.list;
  const board = project.format !== "json" && config && readMarkdown(file, name);
  if (!board) return [];
  const unverified = new Set(unverifiedIds(project, features, config.tier));
  const criteria = new Set(features.flatMap(({ id, acceptance }) => (unverified.has(id) ? acceptance : [])));
  const open = readRows(board).filter(
    ({ isTicked, parent, text }) => !isTicked && parent?.isTicked && criteria.has(text),
  );
  if (open.length === 0) return [];
  const message = `${count(open.length, "row is", "rows are")} open under a ticked task: ${someOf(open.map(({ text }) => text))}.`;
  const remedy = "Untick the task, or run `foreman done --claimed`, which judges these rows too.";
  return [{ kind: "open-row", severity: "warning", path: name, message, remedy }];
}
