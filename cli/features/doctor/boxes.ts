import type { FixableFinding } from "../../project/findings";
import { count, shellWord, someOf } from "../../system/text";
import { handTicks } from "../hand-ticks";
import { openRowsWarning } from "../open-rows";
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

export function checkOpenRows({ project, features = [], config }: ListState): FixableFinding[] {
  const message = config && openRowsWarning(project, features);
  if (!message) return [];
  const remedy = "Untick the task, or run `foreman done --claimed`, which judges these rows too.";
  return [{ kind: "open-row", severity: "warning", path: project.list.name, message, remedy }];
}
