import { readRows } from "../../system/markdown/checklist";
import { Markdown } from "../../system/markdown/markdown";
import { commandOf } from "../feature";
import { backlogTask } from "./backlog-task";
import { checklist } from "./checklist";
import { kiroRequirements, kiroTasks } from "./kiro";
import { openSpec } from "./openspec";
import { specKit } from "./spec-kit";
import { superpowers } from "./superpowers";
import type { Plan, PlanFormat, Unit } from "./unit";

/** The first that recognises a plan reads it. */
export const PLAN_FORMATS = [backlogTask, specKit, kiroTasks, kiroRequirements, openSpec, superpowers, checklist];

/** `name` is the path from the project's root. A file with no tasks has no format. */
export function readPlan(name: string, text: string): Plan & { format?: PlanFormat; units: Unit[] } {
  const file = new Markdown(text);
  const plan = { name, file, rows: readRows(file) };
  const format = PLAN_FORMATS.find((each) => each.recognises(plan));
  const units = format?.units(plan) ?? [];
  for (const criterion of units.flatMap(({ criteria }) => criteria)) criterion.text = asProse(criterion.text);
  return { ...plan, format, units };
}

/** The gate runs a criterion that reads "run: `command`". A plan must never make it do that. */
export function asProse(text: string): string {
  return commandOf(text) ? `The plan says: ${text}` : text;
}
