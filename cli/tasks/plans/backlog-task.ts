import { oneLine } from "../../system/text";
import { criterionOf, type Plan, type PlanFormat, type Unit } from "./unit";

/** Such as `task-12 - Title.md` or `back-4.1.md`. */
export const TASK_FILE = /(^|\/)\p{L}+-\d+(\.\d+)*( [^/]*)?\.md$/iu;

/** One task of Backlog.md is one feature. `import` finds these by their folder. */
export const backlogTask: PlanFormat = {
  places: [],
  recognises: ({ name, file }) => TASK_FILE.test(name) && /^\s*---/.test(file.text) && /^id:/m.test(file.text),
  units: (plan) => [taskUnit(plan)],
};

export function taskUnit({ file, rows }: Plan): Unit {
  const title = file.field(["title"]);
  return {
    id: file.field(["id"])?.value,
    title: oneLine([title?.value, ...(title?.below ?? []).map(({ text }) => text)].join(" ")) || "Untitled",
    criteria: rows.map((row) => criterionOf(row, row.text.replace(/^#\d+\s/, ""))),
  };
}
