import { groupBy } from "../../system/objects";
import { criterionOf, isWithin, type PlanFormat, rootOf, unstyled } from "./unit";

const URGENCY = ["critical", "high", "medium", "low"];
/** What Ralph's agent adds to a row when it ticks it, such as ` - **Done: 12 tests**`. */
const RESULT = /\s(?:[-—–]+ \*\*|\*\*(?:done|completed?|fixed):).*$/is;

/** Ralph's fix_plan.md, and any other checklist: a top-level row is a feature. */
export const checklist: PlanFormat = {
  places: [".ralph/fix_plan.md", "fix_plan.md", "@fix_plan.md", "TODO.md", "todo.md", "TASKS.md", "tasks.md"],
  recognises: ({ rows }) => rows.length > 0,
  units({ name, file, rows }) {
    const request = (text: string): string => (name.endsWith("fix_plan.md") ? text.replace(RESULT, "") : text);
    const { sections } = file.outline;
    const hasTitle = sections.filter(({ level }) => level === 1).length === 1;
    return [...groupBy(rows, rootOf)].map(([top, own]) => {
      const around = sections.filter((section) => isWithin(section, top));
      const rank = around.findLast(({ key }) => key.includes("priority"))?.key ?? "";
      return {
        title: unstyled(request(top.text)),
        heading: around.flatMap(({ level, title }) => (hasTitle && level === 1 ? [] : title)).join("/"),
        criteria: own.map((row) => criterionOf(row, request(row.text))),
        notes: own.flatMap(({ text }) => text.slice(request(text).length).replace(/^[\s—–-]+/, "") || []),
        priority: URGENCY.findIndex((word) => rank.includes(word)) + 1 || undefined,
      };
    });
  },
};
