import { readRows } from "../../system/markdown/checklist";
import { Markdown } from "../../system/markdown/markdown";
import { plain } from "../../system/text";
import { commandOf } from "../feature";
import { backlogTask } from "./backlog-task";
import { checklist } from "./checklist";
import { kiroRequirements, kiroTasks } from "./kiro";
import { openSpec } from "./openspec";
import { specKit } from "./spec-kit";
import { superpowers } from "./superpowers";
import type { Criterion, Plan, PlanFormat, Unit } from "./unit";

/** The first that recognises a plan reads it. */
export const PLAN_FORMATS = [backlogTask, specKit, kiroTasks, kiroRequirements, openSpec, superpowers, checklist];

/** `name` is the path from the project's root. A file with no tasks has no format. */
export function readPlan(name: string, text: string): Plan & { format?: PlanFormat; units: Unit[] } {
  const file = planText(text);
  const plan = { name, file, rows: readRows(file) };
  const format = PLAN_FORMATS.find((each) => each.recognises(plan));
  const units = format?.units(plan) ?? [];
  for (const criterion of units.flatMap(({ criteria }) => criteria)) criterion.text = asProse(criterion.text);
  markNumbered(units);
  return { ...plan, format, units };
}

/** `2.3` counts rows if it is in unit 2, or if another row starts with `2`, `2.2` or `2.4`. */
function markNumbered(units: readonly Unit[]): void {
  const numberOf = ({ text }: Criterion): string => /^\d+(?:\.\d+)*/.exec(text)?.[0] ?? "";
  const numbers = new Set(units.flatMap(({ criteria }) => criteria.map(numberOf)));
  for (const { id, criteria } of units) {
    for (const criterion of criteria) {
      const [, parent, last] = /^(.+)\.(\d+)$/.exec(numberOf(criterion)) ?? [];
      if (!parent) continue;
      const relatives = [parent, `${parent}.${Number(last) - 1}`, `${parent}.${Number(last) + 1}`];
      criterion.isNumbered = `${parent}.`.startsWith(`${id}.`) || relatives.some((each) => numbers.has(each));
    }
  }
}

/** Without the colour codes and no-break spaces that come with pasted text. Every line keeps its number. */
export function planText(text: string): Markdown {
  return new Markdown(plain(text.replace(/\r\n?/g, "\n")).replaceAll("\u00a0", " "));
}

/** The gate runs a criterion that reads "run: `command`". A plan must never make it do that. */
export function asProse(text: string): string {
  return commandOf(text) ? `The plan says: ${text}` : text;
}
